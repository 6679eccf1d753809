"""The simulator's product questions, on several seeds: how far do published answers cut the hand-overs?"""

from collections import Counter
from pathlib import Path

import typer

from ledgerly.simulation import simulate


def main(topics: Path | None = None, questions: int = 240, seeds: int = 3, baseline: bool = True) -> None:
    contenders = ["no-memory", "ledgerly"] if baseline else ["ledgerly"]
    totals = {name: Counter[str]() for name in contenders}
    for seed in range(1, seeds + 1):
        report = simulate(
            contenders=contenders, workers=2, tickets=1, scorecard=False, questions=questions, topics=topics, seed=seed
        )
        for name, summary in report.question_summaries.items():
            print(f"seed {seed}, {name}: {summary}", flush=True)
            totals[name].update(summary.model_dump())
    for contender, total in totals.items():
        known, asked = total["answered_before"], total["questions"]
        print(
            f"{contender}: {total['handed_over'] / known:.1%} of the {known} answered before are handed over."
            f" Of {asked}, {total['another_answer'] / asked:.1%} get another question's answer,"
            f" and {total['missed'] / asked:.1%} are otherwise left unanswered."
        )


if __name__ == "__main__":
    typer.run(main)
