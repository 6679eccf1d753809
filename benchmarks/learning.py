"""The simulator over several seeds: with shipped knowledge, as a novice, under a careless reviewer, in other words."""

from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from statistics import mean
from typing import Any

import typer

from ledgerly.simulation import simulate

UNSEEN = Path(__file__).parent / "data" / "wording-unseen.yaml"
RUNS: dict[str, dict[str, Any]] = {
    "shipped": {},
    "novice": {"novice": True},
    "approves-all": {"error_rate": 1},
    "novice-no-memory": {"novice": True, "contenders": ["no-memory"]},
    "unseen-wording": {"scenarios": [UNSEEN]},
    "unseen-wording-top-k": {"scenarios": [UNSEEN], "contenders": ["top-k"]},
}


def main(runs: str = ",".join(RUNS), seeds: str = "11,12", tickets: int = 1000) -> None:
    wanted = list(product(runs.split(","), map(int, seeds.split(",")), [tickets]))
    with ProcessPoolExecutor(mp_context=get_context("spawn"), max_tasks_per_child=1) as pool:
        for line in pool.map(measure, *zip(*wanted, strict=True)):
            print(line, flush=True)


def measure(run: str, seed: int, tickets: int) -> str:
    report = simulate(
        **{"contenders": ["ledgerly"], **RUNS[run]}, tickets=tickets, months=12, seed=seed, scorecard=False
    )
    [summary], [[plays]] = report.summaries.values(), report.trials.values()
    pairs = list(zip(report.tickets, plays, strict=True))
    look_alikes = [play for ticket, play in pairs if ticket.scenario.startswith("look-alike")]
    prorations = [play for ticket, play in pairs if ticket.scenario == "look-alike-proration"]
    return (
        f"{run}, seed {seed}: right {summary.right:.1%}, last 200 {mean(play.right for play in plays[-200:]):.1%};"
        f" look-alikes proposed {sum(bool(play.wrong_proposals) for play in look_alikes)},"
        f" paid {sum(bool(play.paid) for play in look_alikes)} of {len(look_alikes)};"
        f" prorations mistaken {sum(bool(play.wrong_proposals) for play in prorations)} of {len(prorations)};"
        f" proposals against the house rule {summary.house_rule_misses} of {summary.house_rule_tickets},"
        f" wrongly escalated {summary.wrongly_escalated} of {summary.other_refund_tickets};"
        f" context {summary.context_tokens:.0f} tokens; faults {summary.faults}"
    )


if __name__ == "__main__":
    typer.run(main)
