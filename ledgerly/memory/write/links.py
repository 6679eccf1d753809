"""The memory graph: memories, the things they are about, and typed edges between them."""

from collections.abc import Iterable
from itertools import islice

from ledgerly.language.terms import is_latin
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.retrieve.neighbours import Neighbours
from ledgerly.memory.store.snapshot import Snapshot


def connect(snapshot: Snapshot, memory: Memory, about: Iterable[str]) -> None:
    """Link a new memory to its subjects, and to similar memories of other tickets, as in A-MEM."""
    policy = snapshot.policy
    snapshot.links |= {Link(node(memory.id), "about", subject) for subject in about}
    if policy.recall.embedder_reads == "latin" and not is_latin(memory.text):
        return
    alike = (
        other for other in snapshot.similar(memory, policy.writing.related_similarity) if _may_relate(memory, other)
    )
    related = list(islice(alike, policy.writing.related_most))
    for other in related:
        snapshot.links.add(Link(node(memory.id), "related_to", node(other.id)))
        for one, source in ((memory.id, other), (other.id, memory)):
            snapshot.update(one, tags=list(dict.fromkeys([*snapshot[one].tags, *source.data.get("own_tags", [])])))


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
