"""What a ticket costs for a customer with 2,000 charges, beside one with 200. Each ticket has a new customer."""

from datetime import timedelta
from statistics import mean
from time import perf_counter

import typer

from benchmarks.support import NOW, account, fresh_app
from ledgerly.values import Json

SIZES = (200, 2000)
TICKETS = (
    "You billed us twice.",
    "Why is this bill higher than the last one?",
    "What was invoice AC-00150 for?",
    "When do we renew, and for how much?",
)


def history(id: str, charges: int) -> Json:
    """A bill for every week, the latest of which was paid twice."""
    records = account(id, "paid_twice")
    for week in range(charges - 2):
        at, seats = NOW - timedelta(days=10 + 7 * week), 5 + week % 3
        both = {"customer_id": id, "amount": 1000 * seats, "currency": "usd", "created_at": at}
        line = {"description": f"{seats} seats", "amount": 1000 * seats, "quantity": seats, "plan": "pro"}
        period = {"period_start": at.date(), "period_end": (at + timedelta(days=7)).date()}
        records["invoices"].append(
            both | period | {"id": f"in_{id}_{week}", "number": f"AC-{week:05}", "lines": [line]}
        )
        records["charges"].append(
            both | {"id": f"ch_{id}_{week}", "invoice_id": f"in_{id}_{week}", "status": "succeeded"}
        )
    return records


def main(runs: int = 10) -> None:
    with fresh_app() as app:
        app.billing.add(history("warm", 2))
        for number, text in enumerate(TICKETS):
            app.handle("warm", text)
            seconds: dict[int, list[float]] = {size: [] for size in SIZES}
            customers = {f"c{number}_{run}_{size}": size for run in range(runs) for size in SIZES}
            for id, size in customers.items():
                app.billing.add(history(id, size))
            for id, size in customers.items():
                start = perf_counter()
                app.handle(id, text)
                seconds[size].append(perf_counter() - start)
            # The mean, since a median would hide the garbage collections that many records bring on.
            small, large = (mean(seconds[size]) for size in SIZES)
            print(f"{text:45} {1000 * small:5.0f} ms {1000 * large:5.0f} ms {large / small:5.1f} times")


if __name__ == "__main__":
    typer.run(main)
