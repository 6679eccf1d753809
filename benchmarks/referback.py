"""One customer's 100 tickets go through `handle`; then each is referred to again, in other words.

The messages are model-written. The `natural` ones are worded afresh; the `oblique` ones also avoid the ticket's
distinctive words. Each later message stays in memory too, as it would in real use.
"""

from datetime import timedelta
from pathlib import Path
from typing import Literal

import typer

from benchmarks.support import Clock, account, fresh_app, lines_of


def main(wording: Literal["natural", "oblique"] = "natural", off_topic: Path | None = None) -> None:
    cases, clock = lines_of(f"referback-{wording}.jsonl"), Clock()
    with fresh_app(clock) as app:
        app.billing.add(account("c", "renewal"))
        for number, case in enumerate(cases):
            clock.now += timedelta(days=3)
            app.handle("c", case["ticket"], ticket_id=f"t{number}")
        if off_topic:
            queries = off_topic.read_text("utf-8").splitlines()
            empty = sum(not app.memory.recall("c", query) for query in queries)
            print(f"recall returned nothing for {empty} of {len(queries)} off-topic queries")
        hits = 0
        for number, case in enumerate(cases):
            clock.now += timedelta(hours=6)
            recalled = [entry.memory for entry in app.handle("c", case["later"]).recalled]
            hits += any(memory.ticket_id == f"t{number}" and memory.speaker == "customer" for memory in recalled)
    print(f"the right episode was among those recalled for {hits} of {len(cases)} later tickets")


if __name__ == "__main__":
    typer.run(main)
