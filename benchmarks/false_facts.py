"""Banking77's messages go through `remember`. Hardly any states a fact, so each one that is set is shown."""

import csv
from pathlib import Path

import typer

from benchmarks.support import fresh_app


def main(banking77: Path) -> None:
    with banking77.open(encoding="utf-8", newline="") as file:
        messages = [row["text"] for row in csv.DictReader(file)]
    setting = 0
    with fresh_app() as app:
        for number, text in enumerate(messages):
            app.memory.remember(f"c{number}", text)
            held = app.memory.list(f"c{number}", history=True)
            if facts := [fact.text for fact in held if fact.key in app.memory.policy.profile]:
                setting += 1
                print(f"{text!r}\n    {facts}", flush=True)
    print(f"{setting} of {len(messages)} messages set a fact of the profile, or deny one")


if __name__ == "__main__":
    typer.run(main)
