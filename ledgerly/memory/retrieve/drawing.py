"""Lays out a customer's memory graph in columns: the records on the left, and what was said of them on the right."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean
from typing import NamedTuple

from ledgerly.display import render
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.policy import Graph
from ledgerly.memory.retrieve.neighbours import Neighbours

MOST_MEMORIES, MOST_IMPORTANT = 14, 10
ROW_HEIGHT, COLUMN_GAP = 46, 100
RECORD_WIDTH = 124
MEMORY_COLUMNS = [(["episodic"], 204), (["semantic", "procedural", "reflective"], 176)]
_LEFT_OUT = ("opened", "from", "decided_under", "related_to")
"""Relations that are not drawn. Nearly every node has them, and they would hide the rest."""


class Box(NamedTuple):
    kind: str
    caption: str
    label: str
    title: str
    x: int
    y: int
    width: int


class Edge(NamedTuple):
    relation: str
    path: str
    x: int
    y: int
    labelled: bool


@dataclass(frozen=True, repr=False)
class Drawing:
    boxes: list[Box]
    edges: list[Edge]
    width: int
    height: int

    @property
    def svg(self) -> str:
        return render("Drawing", self)

    def _repr_svg_(self) -> str:
        return self.svg


def draw(links: Sequence[Link], memories: Sequence[Memory], graph: Graph) -> Drawing:
    """The most important memories that are about a record, the latest others, and the records that they link to."""
    about_a_record = {link.source for link in links if link.relation == "about"}
    by_importance = sorted((m for m in memories if node(m.id) in about_a_record), key=lambda memory: memory.importance)
    chosen = list(dict.fromkeys(m.id for m in reversed([*memories, *by_importance[-MOST_IMPORTANT:]])))[:MOST_MEMORIES]
    shown = {node(memory.id): memory for memory in memories if memory.id in chosen}
    links = [
        link
        for link in links
        if link.relation not in _LEFT_OUT and all(end in shown or not end.startswith("memory:") for end in link[::2])
    ]
    names = sorted(Neighbours(links, graph.hubs).within(4, shown) - shown.keys())
    kinds = {name: memory.kind for name, memory in shown.items()} | {name: name.partition(":")[0] for name in names}
    links = [link for link in links if link.source in kinds and link.target in kinds]

    rows, boxes, x = _rows(kinds, links, graph), {}, 64
    for types, width in [*((types, RECORD_WIDTH) for types in graph.columns), *MEMORY_COLUMNS]:
        for name in (column := [name for name in kinds if kinds[name] in types]):
            title = " ".join(shown[name].text.split()) if name in shown else name.partition(":")[2]
            caption = kinds[name].replace("_", " ") + (f" · {shown[name].valid_from:%d %b %Y}" if name in shown else "")
            label = title if len(title) <= width // 7 else f"{title[: width // 7 - 1]}…"
            boxes[name] = Box(kinds[name], caption, label, title, x, 24 + ROW_HEIGHT * rows[name], width)
        x += width + COLUMN_GAP if column else 0
    edges = [_edge(link, boxes) for link in links if link.source in boxes and link.target in boxes]
    return Drawing(
        list(boxes.values()), edges, max(x - COLUMN_GAP, 0) + 8, 48 + ROW_HEIGHT * max(rows.values(), default=0)
    )


def _rows(kinds: dict[str, str], links: Sequence[Link], graph: Graph) -> dict[str, int]:
    """Episodes run down in the order of time. Each other column follows its neighbours, which avoids most crossings."""
    around = Neighbours(links)
    rows: dict[str, int] = {}
    for types in (*(types for types, _ in MEMORY_COLUMNS), *reversed(graph.columns)):
        wishes = {n: mean([rows[m] for m in around.of(n) if m in rows] or [-1]) for n in kinds if kinds[n] in types}
        # One that touches only its own column goes just above its neighbour there.
        wishes |= {
            n: min((wishes[m] - 1 for m in around.of(n) if m in wishes), default=-1) for n in wishes if wishes[n] < 0
        }
        row = -1
        for name in sorted(wishes, key=wishes.__getitem__):
            row = rows[name] = max(row + 1, int(wishes[name]))
    return rows


def _edge(link: Link, boxes: dict[str, Box]) -> Edge:
    left, right = sorted((boxes[link.source], boxes[link.target]), key=lambda box: box.x)
    relation, y = link.relation.replace("_", " "), (left.y + right.y) // 2
    if left.x == right.x:
        bulge = left.x - min(24 + abs(left.y - right.y) // 6, 54)
        path = f"M{left.x} {left.y} C{bulge} {left.y} {bulge} {right.y} {left.x} {right.y}"
        beside = y if left.kind == right.kind else boxes[link.source].y + 9  # clear of the edges that leave this level
        return Edge(relation, path, left.x - 30, beside, labelled=True)
    start, middle = left.x + left.width, (left.x + left.width + right.x) // 2
    path = f"M{start} {left.y} C{middle} {left.y} {middle} {right.y} {right.x} {right.y}"
    return Edge(
        relation, path, start + 6 + 3 * len(relation), left.y + (right.y - left.y) // 4, labelled=left.y == right.y
    )
