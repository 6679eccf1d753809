"""Precision and recall of the facts that get stored from model-written, model-labelled messages.

Each message goes through `remember`, so this measures the extractor and the gate together.
The extractor was built with the `dev` messages in view, and without the `test` ones.
"""

import re
from typing import Literal

import typer

from benchmarks.support import fresh_app, lines_of
from ledgerly import Memory

Fact = tuple[str, str]


def main(part: Literal["dev", "test"] = "test", show_errors: bool = False) -> None:
    cases = lines_of(f"extraction-{part}.jsonl")
    stored = right = wanted = found = 0
    with fresh_app() as app:
        for number, case in enumerate(cases):
            app.memory.remember(f"c{number}", case["text"])
            facts = [fact for memory in app.memory.list(f"c{number}") for fact in facts_in(memory)]
            labels = [(label["key"], label["value"]) for label in case["facts"]]
            wrong = [fact for fact in facts if not any(agree(fact, label) for label in labels)]
            missed = [label for label in labels if not any(agree(fact, label) for fact in facts)]
            stored, right = stored + len(facts), right + len(facts) - len(wrong)
            wanted, found = wanted + len(labels), found + len(labels) - len(missed)
            if show_errors and (wrong or missed):
                print(f"{case['text']!r}\n    wrong {wrong}  missed {missed}")
    print(f"{len(cases)} messages, {sum(not case['facts'] for case in cases)} with nothing to store")
    print(f"precision {right / stored:.3f} ({right} of {stored}), recall {found / wanted:.3f} ({found} of {wanted})")


def facts_in(memory: Memory) -> list[Fact]:
    if memory.kind == "episodic":
        return []
    values = (memory.value or "").split(", ") if memory.key == "reply_style" else [memory.value or ""]
    key = memory.key if memory.key and ":" not in memory.key else "other"  # only open facts have a colon
    return [(key, value) for value in values]


def agree(fact: Fact, label: Fact) -> bool:
    """A profile value must be equal, apart from case and punctuation. An open fact must hold the labelled phrase."""
    value, wanted = (re.sub(r"\W", "", text.lower()) for _, text in (fact, label))
    return fact[0] == label[0] and (wanted in value if label[0] == "other" else wanted == value)


if __name__ == "__main__":
    typer.run(main)
