"""Patterns across customers. An insight is made of counts and of labels that code chose, never of anyone's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import comb
from typing import NamedTuple

from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Observation
from ledgerly.memory.policy import Consolidation
from ledgerly.memory.update.switched_off import first_status, leave_stub
from ledgerly.memory.write.writer import Writer
from ledgerly.values import digest


class Sighting(NamedTuple):
    """A ticket's topic, with what was true of the account at the time."""

    customer_id: str
    memory_id: str
    topic: str | None
    circumstances: list[str]


def sightings_in(memories: Iterable[Memory]) -> list[Sighting]:
    """One customer's latest ticket in each set of circumstances, which is all that gets counted."""
    sightings = [
        Sighting(m.customer_id, m.id, m.data.get("topic"), m.data["circumstances"])
        for m in memories
        if m.customer_id and "circumstances" in m.data and m.status in ("current", "faded")
    ]
    latest = {tuple(sighting.circumstances): sighting for sighting in sightings}.values()
    return sorted(latest, key=sightings.index)


def update_insights(writer: Writer, sightings: list[Sighting]) -> None:
    """Make shared memory hold exactly the insights that the sightings support."""
    wanted = {
        "insight:" + digest(text, ids): (text, ids) for text, ids in _supported(sightings, writer.policy.consolidation)
    }
    # Only counts follow the colon in an insight's text, so the words before it identify the insight.
    for memory in list(writer.snapshot):
        if is_insight(memory) and wanted.pop(memory.key or "", None) is None:
            writer.snapshot.remove(memory.id)
            if memory.status == "disabled":
                leave_stub(writer, [memory.text.partition(":")[0]])
    for key, (text, ids) in wanted.items():
        observation = Observation(text=text, kind="reflective", source="inferred", at=writer.now)
        status = first_status(writer, [text.partition(":")[0]])
        writer.snapshot.put(writer.new(observation, key=key, derived_from=ids, confidence=1, status=status))


def is_insight(memory: Memory) -> bool:
    return (memory.key or "").startswith("insight:")


def _supported(sightings: list[Sighting], policy: Consolidation) -> Iterator[tuple[str, list[str]]]:
    """Each insight's text and sources. Customers are counted, so that one busy account cannot make a pattern.

    Each customer counts through one ticket in and one out of the circumstance, their latest. Counting
    "ever had the topic" would favour whichever side spans more tickets.
    """
    topics = sorted({sighting.topic for sighting in sightings if sighting.topic})
    circumstances = sorted({name for sighting in sightings for name in sighting.circumstances})
    for circumstance in circumstances:
        latest: dict[bool, dict[str, Sighting]] = defaultdict(dict)
        for sighting in sightings:
            latest[circumstance in sighting.circumstances][sighting.customer_id] = sighting
        inside, outside = list(latest[True].values()), list(latest[False].values())
        for topic in topics if outside else ():
            hits = [sighting.memory_id for sighting in inside if sighting.topic == topic]
            base = sum(sighting.topic == topic for sighting in outside)
            if (
                len(hits) >= policy.insight_customers
                and len(hits) / len(inside) >= policy.insight_lift * base / len(outside)
                # Every pair is tried, so each must clear a bar that is stricter by their number.
                and chance(len(hits), len(inside), base, len(outside)) * len(topics) * len(circumstances)
                <= policy.insight_significance
            ):
                text = (
                    f"Across customers, {topic} is more common {circumstance}:"
                    f" {len(hits)} of {len(inside)} customers then, against {base} of {len(outside)} at other times."
                )
                yield text, sorted(hits)


def chance(hits: int, inside: int, base: int, outside: int) -> float:
    """Fisher's exact test, one-sided: how often chance alone would put this many hits inside."""
    total = hits + base
    ways = sum(comb(inside, n) * comb(outside, total - n) for n in range(hits, min(inside, total) + 1))
    return ways / comb(inside + outside, total)
