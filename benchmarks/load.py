"""Concurrent clients against `ledgerly serve` on loopback. It fails if anything is lost or mixed up."""

import re
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from pathlib import Path
from statistics import quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import typer

from benchmarks.serving import serving
from benchmarks.support import account
from ledgerly import Ledgerly

STORY = (
    "Our VAT number is DE{number}.",
    "We were billed twice this month.",
    "Which cards do you accept?",
    "What VAT number do you have for us?",
)


def main(tickets: int = 2000, clients: int = 20) -> None:
    numbers = range(900_000_000, 900_000_000 + tickets // len(STORY))
    with TemporaryDirectory() as folder:
        with Ledgerly(home := Path(folder, "home")) as app:
            for number in numbers:
                app.billing.add(account(f"c{number}", "paid_twice", datetime.now(UTC)))

        with serving(home) as worker, ThreadPoolExecutor(clients) as pool:

            def customer(number: int) -> list[tuple[float, str, bool]]:
                results = []
                for text in STORY:
                    started = perf_counter()
                    answer = worker.api.post(
                        "/tickets", json={"customer_id": f"c{number}", "text": text.format(number=number)}
                    )
                    found = map(int, re.findall(r"(?:DE|c)(9\d{8})", answer.text))
                    mixed = {each for each in found if each in numbers} != {number}  # a random id can match too
                    results.append((perf_counter() - started, answer.raise_for_status().json()["ticket_id"], mixed))
                return results

            started = perf_counter()
            seconds, ids, mixed = zip(
                *(each for results in pool.map(customer, numbers) for each in results), strict=True
            )
            elapsed = perf_counter() - started

        with Ledgerly(home) as app:
            lost = len(set(ids) - {ticket.id for ticket in app.tickets()}) + len(numbers) - len(app.approvals())
            lost += sum(app.memory.profile(f"c{number}").get("tax_id") != f"DE{number}" for number in numbers)

    cuts = quantiles(seconds, n=20)
    print(f"{len(ids)} tickets from {clients} clients: {len(ids) / elapsed:.1f} a second.")
    print(f"Time to an answer: p50 {cuts[9]:.2f} s, p95 {cuts[18]:.2f} s.")
    print(f"Tickets, approvals or facts lost: {lost}. Answers with another customer's data: {sum(mixed)}.")
    raise typer.Exit(bool(lost or any(mixed)))


if __name__ == "__main__":
    typer.run(main)
