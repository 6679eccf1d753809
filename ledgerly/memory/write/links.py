"""The memory graph: memories, the things they are about, and typed edges between them."""

from collections.abc import Iterable
from itertools import islice

from ledgerly.language.terms import is_latin
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.retrieve.likeness import COMPARED, earlier_like
from ledgerly.memory.retrieve.neighbours import Neighbours
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.write.writer import Writer


def connect(writer: Writer, memory: Memory, about: Iterable[str]) -> None:
    """Link a new memory to its subjects. `relate` does the rest, for all of an edit's memories at once."""
    writer.snapshot.links.update(Link(node(memory.id), "about", subject) for subject in about)
    if writer.policy.recall.embedder_reads == "any" or is_latin(memory.text):
        writer.to_relate.append(memory.id)


def relate(writer: Writer) -> None:
    """Link each new memory to similar ones of other tickets, and let them take over each other's tags, as in A-MEM."""
    snapshot, rules = writer.snapshot, writer.policy.writing
    if not (new := snapshot.memories.keys() & writer.to_relate):
        return
    ids = list(snapshot.memories)
    first = next(row for row, id in enumerate(ids) if id in new)
    ids, first = ids[max(first - COMPARED, 0) :], min(first, COMPARED)
    vectors = snapshot.vectors(snapshot[id] for id in ids)
    for id, rows in zip(ids[first:], earlier_like(vectors, rules.related_similarity, first), strict=True):
        alike = (other for row in rows if id in new and _may_relate(snapshot[id], other := snapshot[ids[row]]))
        for other in list(islice(alike, rules.related_most)):
            snapshot.links.add(Link(node(id), "related_to", node(other.id)))
            for one, source in ((snapshot[id], other), (snapshot[other.id], snapshot[id])):
                if more := [tag for tag in source.data.get("own_tags", []) if tag not in one.tags]:
                    snapshot.update(one.id, tags=[*one.tags, *more])


def _may_relate(memory: Memory, other: Memory) -> bool:
    elsewhere = other.ticket_id is None or other.ticket_id != memory.ticket_id
    return other.status == "current" and elsewhere and memory.id not in (other.id, *other.derived_from)


def retag(snapshot: Snapshot) -> None:
    """Derive every memory's tags again, from its own and its neighbours', after some have gone."""
    around = Neighbours(link for link in snapshot.links if link.relation == "related_to")
    by_node = {node(memory.id): memory for memory in snapshot}
    for name, memory in by_node.items():
        sources = [memory, *(by_node[other] for other in around.of(name))]
        allowed = {tag for source in sources for tag in source.data.get("own_tags", [])}
        if not allowed.issuperset(memory.tags):
            snapshot.update(memory.id, tags=[tag for tag in memory.tags if tag in allowed])


def all_links(snapshot: Snapshot) -> list[Link]:
    """The stored edges, with those that a memory's own fields imply."""
    implied = [Link(node(m.id), "from", f"ticket:{m.ticket_id}") for m in snapshot if m.ticket_id]
    implied += [
        Link(node(memory.id), "derived_from", node(source))
        for memory in snapshot
        for source in memory.derived_from
        if source in snapshot.memories
    ]
    return sorted({*snapshot.links, *implied})
