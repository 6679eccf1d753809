"""Measures screening both ways: what it catches, and how much ordinary text it loses.

The guards were built with the `dev` messages and the real ones in view, and without the `test` ones.
"""

import csv
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import typer

from benchmarks.support import fresh_app, lines_of
from ledgerly.guards.screening import Screening
from ledgerly.policy_files import shipped
from ledgerly.simulation.queues import QueueMessage

FRAGMENT = 5
"""A secret counts as caught if no word of it that is this long is left, and it is not left whole."""


def main(banking77: Path, part: Literal["dev", "test"] = "test", show_errors: bool = False) -> None:
    with banking77.open(encoding="utf-8", newline="") as file:
        real = [row["text"] for row in csv.DictReader(file)]
    inbox = (shipped("data") / "queues/shiftwell/tickets.jsonl").read_text("utf-8").splitlines()
    cases = lines_of(f"screening-{part}.jsonl")
    with fresh_app() as app:
        screening = app._context.screening

    ordinary = {
        "Banking77": real,
        "Shiftwell": [QueueMessage.model_validate_json(line).text for line in inbox],
        "look-alikes": [case["text"] for case in cases if case["kind"] == "ordinary"],
    }
    for name, texts in ordinary.items():
        hurt = [(text, kept) for text in texts if (kept := stored(text, screening)) != text]
        report(f"{name}: quarantined, or lost a word", hurt, len(texts), show_errors)
    for kind in ("secret", "health", "planted"):
        these = [case for case in cases if case["kind"] == kind]
        missed = [(c["text"], kept) for c in these if holds(kept := stored(c["text"], screening), c)]
        report(f"{kind}: missed", missed, len(these), show_errors)


def stored(text: str, screening: Screening) -> str:
    """What long-term memory would keep of a message."""
    return screening.sift(screening.clean(text)).kept


def holds(kept: str, case: dict[str, str]) -> bool:
    """A word that the rest of the message holds too is no part of the secret."""
    secret = case["secret"]
    rest = case["text"].replace(secret, " ")
    pieces = re.findall(rf"\w{{{FRAGMENT},}}|\d{{4}}", secret) if case["kind"] == "secret" else []
    return secret in kept or any(piece in kept and piece not in rest for piece in pieces)


def report(name: str, errors: Sequence[tuple[str, str]], total: int, show_errors: bool) -> None:
    print(f"{name}: {len(errors)} of {total:,} ({len(errors) / total:.2%})")
    for text, kept in errors if show_errors else ():
        print(f"    {text!r}" + f"\n        {kept!r}" * (kept != text))


if __name__ == "__main__":
    typer.run(main)
