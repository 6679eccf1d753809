"""Patterns across customers. An insight is made of counts and of labels that code chose, never of anyone's words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from math import comb
from typing import NamedTuple

from ledgerly.memory.model import Memory, Observation
from ledgerly.memory.policy import Consolidation
from ledgerly.memory.write.writer import Writer
from ledgerly.values import digest


class Case(NamedTuple):
    customer_id: str
    memory_id: str
    topic: str | None
    circumstances: list[str]


def cases_in(memories: Iterable[Memory]) -> list[Case]:
    """Of one customer: their latest ticket in each set of circumstances, which is all that gets counted."""
    cases = [
        Case(m.customer_id, m.id, m.data.get("topic"), m.data["circumstances"])
        for m in memories
        if m.customer_id and "circumstances" in m.data and m.status in ("current", "faded")
    ]
    latest = {tuple(case.circumstances): case for case in cases}.values()
    return sorted(latest, key=cases.index)


def update_insights(writer: Writer, cases: list[Case]) -> None:
    """Make the shared snapshot hold exactly the insights that the cases support."""
    wanted = {
        "insight:" + digest(text, ids): (text, ids) for text, ids in _supported(cases, writer.policy.consolidation)
    }
    disabled = {m.text.partition(":")[0] for m in writer.snapshot if is_insight(m) and m.status == "disabled"}
    for memory in writer.snapshot:
        if is_insight(memory) and wanted.pop(memory.key or "", None) is None:
            writer.snapshot.remove(memory.id)
    for key, (text, ids) in wanted.items():
        observation = Observation(text=text, kind="reflective", source="inferred", at=writer.now)
        status = "disabled" if text.partition(":")[0] in disabled else "current"  # only the counts follow the colon
        writer.snapshot.put(writer.new(observation, key=key, derived_from=ids, confidence=1, status=status))


def is_insight(memory: Memory) -> bool:
    return (memory.key or "").startswith("insight:")


def _supported(cases: list[Case], policy: Consolidation) -> Iterator[tuple[str, list[str]]]:
    """Customers are counted, not tickets, so that one busy account cannot make a pattern.

    Each customer counts through one ticket in and one out of the circumstance, their latest. Counting
    "ever had the topic" would favour whichever side spans more tickets.
    """
    topics = sorted({case.topic for case in cases if case.topic})
    circumstances = sorted({name for case in cases for name in case.circumstances})
    for circumstance in circumstances:
        latest: dict[bool, dict[str, Case]] = defaultdict(dict)
        for case in cases:
            latest[circumstance in case.circumstances][case.customer_id] = case
        inside, outside = list(latest[True].values()), list(latest[False].values())
        for topic in topics if outside else ():
            hits = [case.memory_id for case in inside if case.topic == topic]
            base = sum(case.topic == topic for case in outside)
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
