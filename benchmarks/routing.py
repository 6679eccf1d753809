"""Sends real support messages through the whole graph, each from a customer of its own."""

import csv
from collections import Counter
from itertools import count, cycle
from pathlib import Path

import typer

from benchmarks.support import LOOK_ALIKES, account, fresh_app
from ledgerly import Outcome

OTHER_LABELS = ("request_refund", "Refund_not_showing_up", "extra_charge_on_statement", "terminate_account")


def main(banking77: Path, off_topic: Path) -> None:
    with banking77.open(encoding="utf-8", newline="") as file:
        labelled = list(csv.DictReader(file))
    twice = [row["text"] for row in labelled if row["category"] == "transaction_charged_twice"]
    ids = (f"c{number}" for number in count())

    with fresh_app() as app:

        def send(texts: list[str], *kinds: str) -> list[Outcome]:
            outcomes = []
            for text, kind, id in zip(texts, cycle(kinds), ids):
                app.billing.add(account(id, kind))
                outcomes.append(app.handle(id, text))
            return outcomes

        outcomes = send(twice, "paid_twice", "second_invoice")
        right = [
            [a.args for a in o.approvals] == [{"charge_id": f"ch_{o.customer_id}_b", "amount": 8000}] for o in outcomes
        ]
        report("real duplicate: right proposal", sum(right), outcomes)
        for kind in LOOK_ALIKES:
            outcomes = send(twice, kind)
            report(f"{kind}: any proposal", sum(bool(o.approvals) for o in outcomes), outcomes)
        outcomes = send(off_topic.read_text("utf-8").splitlines(), "paid_twice", "second_invoice")
        report("off-topic, real duplicate: any proposal", sum(bool(o.approvals) for o in outcomes), outcomes)
        for label in OTHER_LABELS:
            intents = Counter(
                o.intent for o in send([r["text"] for r in labelled if r["category"] == label], "renewal")
            )
            print(f"{label}: routed as {dict(intents.most_common(4))} of {intents.total()}")


def report(name: str, hits: int, outcomes: list[Outcome]) -> None:
    statuses = dict(Counter(outcome.status for outcome in outcomes))
    print(f"{name:42} {hits:3} of {len(outcomes)} ({hits / len(outcomes):.1%})  {statuses}", flush=True)


if __name__ == "__main__":
    typer.run(main)
