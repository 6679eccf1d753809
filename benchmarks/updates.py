"""A customer states a fact, and weeks later says something that replaces it, takes it back, or only seems to.

The pairs are model-written and model-labelled. The rules were built with the `dev` pairs in view, and without `test`.
"""

from collections import Counter
from datetime import timedelta
from typing import Literal

import typer

from benchmarks.support import NOW, Clock, fresh_app, lines_of
from ledgerly import Ledgerly
from ledgerly.values import Json


def main(part: Literal["dev", "test"] = "test", show_errors: bool = False) -> None:
    cases = lines_of(f"updates-{part}.jsonl")
    results: Counter[tuple[str, str]] = Counter()
    with fresh_app(Clock(NOW + timedelta(days=1))) as app:
        for number, case in enumerate(cases):
            result = what_became_of(case, f"c{number}", app)
            results[case["then"], result] += 1
            if show_errors and result not in RIGHT[case["then"]]:
                print(f"{case['then']}, {result}: {case['first']} | {case['second']}")
    for then, right in RIGHT.items():
        counts = {result: count for (label, result), count in sorted(results.items()) if label == then}
        print(f"{then:9} {sum(counts.get(result, 0) for result in right):3} of {sum(counts.values()):3}  {counts}")


RIGHT = {
    "replaces": ("ended", "marked"),
    "retracts": ("ended", "marked"),
    "both": ("stands",),
    "stays": ("stands",),
    "later": ("stands", "marked"),
}


def what_became_of(case: Json, customer_id: str, app: Ledgerly) -> str:
    """The first statement has ended, is marked as possibly outdated, or stands as it did."""
    first = app.memory.remember(customer_id, case["first"], at=NOW - timedelta(days=50))
    app.memory.remember(customer_id, case["second"], at=NOW)
    if first is None:
        return "refused"
    its = [m for m in app.memory.list(customer_id, history=True) if first.id in (m.id, *m.derived_from)]
    if any(memory.status in ("superseded", "retracted") and not memory.data.get("denies") for memory in its):
        return "ended"
    recalled = {entry.memory.id: entry.memory for entry in app.memory.recall(customer_id, case["question"])}
    return "marked" if any(recalled[m.id].possibly_outdated for m in its if m.id in recalled) else "stands"


if __name__ == "__main__":
    typer.run(main)
