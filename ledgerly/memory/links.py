"""The memory graph: memories, the things they are about, and typed edges between them."""

from collections import defaultdict
from collections.abc import Iterable

import numpy as np

from ledgerly.language.terms import is_latin
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.shelf import Shelf

HUBS = ("customer:", "policy:", "subscription:")
"""Nearly everything touches these, so a walk that crossed one would reach everything."""


def connect(shelf: Shelf, memory: Memory, about: Iterable[str], policy: MemoryPolicy) -> None:
    """Link a new memory to its subjects, and to similar memories of other tickets, as in A-MEM."""
    shelf.links |= {Link(node(memory.id), "about", subject) for subject in about}
    if policy.recall.embedder_reads == "latin" and not is_latin(memory.text):
        return
    others = [
        other
        for other in shelf.memories.values()
        if other.status == "current"
        and other.id != memory.id
        and memory.id not in other.derived_from
        and (other.ticket_id is None or other.ticket_id != memory.ticket_id)
    ]
    if not others:
        return
    similarity = shelf.vectors(others) @ shelf.vectors([memory])[0]
    nearest = np.argsort(-similarity, kind="stable")[: policy.writing.related_most]
    related = [others[i] for i in nearest if similarity[i] >= policy.writing.related_similarity]
    for other in related:
        shelf.links.add(Link(node(memory.id), "related_to", node(other.id)))
        for one, source in ((memory.id, other), (other.id, memory)):
            shelf.update(one, tags=list(dict.fromkeys([*shelf[one].tags, *source.data.get("own_tags", [])])))


def retag(shelf: Shelf) -> None:
    """Derive every memory's tags again, from its own and its neighbours', after some have gone."""
    around = _adjacency(link for link in shelf.links if link.relation == "related_to")
    by_node = {node(memory.id): memory for memory in shelf}
    for name, memory in by_node.items():
        sources = [memory, *(by_node[other] for other in around[name])]
        allowed = {tag for source in sources for tag in source.data.get("own_tags", [])}
        shelf.update(memory.id, tags=[tag for tag in memory.tags if tag in allowed])


def reach(links: Iterable[Link], start: Iterable[str], steps: int) -> dict[str, int]:
    """The nodes within `steps` edges of `start`, each with its distance."""
    around = _adjacency(links)
    distance = dict.fromkeys(start, 0)
    frontier = list(distance)
    for step in range(1, steps + 1):
        found = {other for name in frontier if not name.startswith(HUBS) for other in around[name]}
        frontier = [name for name in found if name not in distance]
        distance |= dict.fromkeys(frontier, step)
    return distance


def all_links(shelf: Shelf) -> list[Link]:
    """The stored edges, with those that a memory's own fields imply."""
    implied = [Link(node(m.id), "from", f"ticket:{m.ticket_id}") for m in shelf if m.ticket_id]
    implied += [
        Link(node(memory.id), "derived_from", node(source))
        for memory in shelf
        for source in memory.derived_from
        if source in shelf.memories
    ]
    return sorted({*shelf.links, *implied})


def _adjacency(links: Iterable[Link]) -> defaultdict[str, set[str]]:
    around = defaultdict(set)
    for source, _, target in links:
        around[source].add(target)
        around[target].add(source)
    return around
