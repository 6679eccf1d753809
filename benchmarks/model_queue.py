"""Grades a queue with the model that LEDGERLY_MODEL names, and counts its calls and tokens.

    python -m benchmarks.model_queue QUEUE REPORT.json

It is `ledgerly simulate --queue` with the customers side by side, for a model that takes minutes to answer.
Each customer's messages still come in order, and each on its own day.
"""

import sys
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path

from ledgerly import Ledgerly, LedgerlyError
from ledgerly.intake.messages import Contact
from ledgerly.intake.senders import Senders
from ledgerly.simulation.queue_run import play_message, queue_app
from ledgerly.simulation.queues import Graded, QueueMessage, QueueReport, read_queue
from ledgerly.simulation.sandboxes import setup_of
from ledgerly.values import Usage


def main(folder: Path, out: Path) -> None:
    messages = read_queue(folder)
    now = ContextVar("now", default=messages[-1].created_at)

    def play(theirs: list[QueueMessage]) -> list[Graded]:
        graded = []
        for message in theirs:
            now.set(message.created_at)
            graded.append(play_message(message, app))
            app.memory.flush()
        return graded

    with queue_app(folder, None, now.get) as app:
        customers = by_customer(messages, app)
        with ThreadPoolExecutor(len(customers)) as pool:
            graded = sorted((each for some in pool.map(play, customers) for each in some), key=_sent)
        report = QueueReport(queue=folder.name, messages=graded, **setup_of(app))
    out.write_text(report.model_dump_json(indent=1), "utf-8")
    print(", ".join(f"{verdict}: {n} ({n / len(graded):.1%})" for verdict, n in report.verdicts.items()))
    print(f"Messages by their number of calls: {dict(sorted(Counter(each.usage.calls for each in graded).items()))}")
    print(f"In all: {sum((each.usage for each in graded), Usage())}")


def by_customer(messages: list[QueueMessage], app: Ledgerly) -> list[list[QueueMessage]]:
    customers = defaultdict(list)
    for message in messages:
        sender = message.email
        with suppress(LedgerlyError):
            sender = Senders(app.billing).customer_id(Contact(email=message.email))
        customers[sender].append(message)
    return list(customers.values())


def _sent(graded: Graded) -> float:
    return graded.message.created_at.timestamp()


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
