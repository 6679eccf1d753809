"""A memory's provenance: where it came from and what was derived from it, as `why` returns it."""

from datetime import datetime

from ledgerly.display import Shown
from ledgerly.memory.model import Memory
from ledgerly.memory.store.snapshot import Snapshot

_SOURCES = {
    "customer": "The customer said it",
    "operator": "An operator wrote it",
    "record": "It came from a record",
    "agent": "The agent noted it",
    "inferred": "It was inferred",
}
_ORIGINS = {
    "file": "It was read from a policy file",
    "replay": "It was proved by replaying {count} cases",
    "pattern": "It was found as a pattern in {count} rejections",
    "practice": "It was drawn from {count} tickets that ended well",
}


class Provenance(Shown):
    memory: Memory
    reason: str
    sources: list[Memory]
    """What it was derived from. A shared memory only counts its sources, which belong to customers."""
    derived: list[Memory]
    history: list[Memory]
    """Everything stated about the same thing, oldest first."""
    retention: float


def trace(snapshot: Snapshot, memory: Memory, now: datetime) -> Provenance:
    return Provenance(
        memory=memory,
        reason=_reason(memory),
        sources=[snapshot[id] for id in memory.derived_from if id in snapshot.memories],
        derived=[other for other in snapshot if memory.id in other.derived_from],
        history=sorted((m for m in snapshot if memory.key and m.key == memory.key), key=lambda m: m.valid_from),
        retention=memory.retention(now),
    )


def _reason(memory: Memory) -> str:
    count = len(memory.derived_from)
    if memory.data.get("origin") in _ORIGINS:
        how = _ORIGINS[memory.data["origin"]].format(count=count).replace(" 1 cases", " one case")
    elif memory.source == "inferred" and count and not memory.mentions:
        how = f"Maintenance consolidated it from {count} episodes"
    else:
        corrects = "corrects" in memory.data and memory.source == "operator"
        how = "An operator wrote it as a correction" if corrects else _SOURCES[memory.source]
    where = f" in ticket {memory.ticket_id}" if memory.ticket_id else ""
    again = f" It has been stated {len(memory.mentions)} times." if len(memory.mentions) > 1 else ""
    said = memory.mentions[0].at if memory.mentions else memory.valid_from
    holds = f", to hold from {memory.valid_from:%Y-%m-%d}" if said.date() != memory.valid_from.date() else ""
    edits = "".join(
        f" It was {edit['what']} by {edit['by'] or 'an operator'} on {edit['at'][:10]}."
        for edit in memory.data.get("edits", [])
    )
    return f"{how}{where} on {said:%Y-%m-%d}{holds}.{again}{edits}"
