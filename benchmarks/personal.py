"""What `open_memory`, with no model, makes of things that people tell an assistant.

The messages are model-written and model-labelled. The reader was built with `dev` in view, and without `test`.
"""

from collections import Counter
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory
from typing import Literal

import typer

from benchmarks.support import lines_of
from ledgerly.memory import open_memory
from ledgerly.values import Json

LABELS = {
    "fact": "Lasting facts that are stored as facts",
    "none": "Other messages that give no fact",
    "change": "Changes after which the old statement is gone or marked",
    "new": "Changes whose new statement is a fact, and so is in every prompt with its date",
    "both": "Pairs that can both be true, and still stand",
}


def main(part: Literal["dev", "test"] = "test", show_errors: bool = False) -> None:
    cases = lines_of(f"personal-{part}.jsonl")
    now, right, total = datetime.now(UTC), Counter[str](), Counter[str]()
    with TemporaryDirectory() as home, open_memory(home) as memory:
        for user, case in ((f"u{number}", case) for number, case in enumerate(cases)):
            for turn, text in enumerate(case["says"]):
                memory.remember(user, text, at=now - timedelta(weeks=4 - 3 * turn))
            quotes = [mention.quote for fact in memory.list(user) for mention in fact.mentions]
            recalled = (entry.memory for entry in memory.recall(user, case["says"][0]))
            results = judged(case, quotes, [each.text for each in recalled if not each.possibly_outdated])
            right[case["sort"]] += sum(results)
            total[case["sort"]] += len(results)
            if case["sort"] == "change":
                right["new"] += any(case["new"] in quote for quote in quotes)
                total["new"] += 1
            if show_errors and not all(results):
                print(case["sort"], case["says"], quotes)
    for sort, label in LABELS.items():
        print(f"{label}: {right[sort]} of {total[sort]}")


def judged(case: Json, facts: list[str], standing: list[str]) -> list[bool]:
    if case["sort"] == "fact":
        return [any(phrase in fact for fact in facts) for phrase in case["holds"]]
    if case["sort"] == "none":
        return [not facts]
    stands = any(case["old"] in text and text.strip(".") not in case["says"][1] for text in standing)
    return [stands == (case["sort"] == "both")]


if __name__ == "__main__":
    typer.run(main)
