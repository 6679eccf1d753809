"""Questions about bills, renewals and prices, and requests for part of a renewal, through the whole graph."""

import argparse
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from benchmarks.support import Clock, fresh_app, lines_of
from ledgerly import Outcome
from ledgerly.values import Json

TODAY = datetime(2026, 11, 10, 12, tzinfo=UTC)
PRICES = {"basic": 400, "plus": 1000, "pro": 1500}
PLANS = {
    f"{name}-{billed}": {"name": f"{name} {billed}".title(), "amount": price * months, "interval": interval}
    for name, price in PRICES.items()
    for billed, interval, months in (("monthly", "month", 1), ("annual", "year", 12 if name == "plus" else 10))
}
LATEST = {"amount": "$200.00", "date": "3 November", "number": "AC-1103", "month": "November"}
EARLIER = {"amount": "$150.00", "date": "3 September", "number": "AC-0903", "month": "September"}


def account(id: str, case: Json) -> Json:
    """Twenty seats, up from 17 and 15. For a refund, an annual renewal of $2,400 nine days ago."""
    annual = case["kind"] in ("partial", "whole")
    plan = "plus-annual" if annual else "plus-monthly"
    ends: dict[str, Json] = {
        "trial": {"trial_ends_at": "2026-11-21"},
        "subscription": {"ends_at": "2026-12-03", "renews_at": None},
    }
    subscription = {"id": f"sub_{id}", "customer_id": id, "plan": plan, "quantity": 20, "renews_at": "2026-12-03"}
    bills = (
        [("2025-11-01", 20), ("2026-11-01", 20)]
        if annual
        else [("2026-09-03", 15), ("2026-10-03", 17), ("2026-11-03", 20)]
    )
    invoices, charges = [], []
    for day, seats in bills:
        amount = PLANS[plan]["amount"] * seats  # type: ignore[operator]
        both = {"customer_id": id, "amount": amount, "currency": "usd", "created_at": day}
        end = datetime.fromisoformat(day) + timedelta(days=365 if annual else 30)
        line = {"description": f"{seats} seats of Plus", "amount": amount, "quantity": seats, "plan": plan}
        invoice = {"id": f"in_{id}_{day}", "number": f"AC-{day[5:7]}{day[8:]}", "subscription_id": f"sub_{id}"}
        invoices.append(both | invoice | {"period_start": day, "period_end": end.date(), "lines": [line]})
        charges.append(both | {"id": f"ch_{id}_{day}", "invoice_id": invoice["id"], "status": "succeeded"})
    return {
        "customers": [{"id": id, "plan": plan}],
        "plans": [plan | {"id": id, "currency": "usd", "per_seat": True} for id, plan in PLANS.items()],
        "subscriptions": [subscription | ends.get(case.get("what", ""), {})],
        "invoices": invoices,
        "charges": charges,
    }


def must_say(case: Json) -> list[str]:
    match case["kind"]:
        case "higher":
            return ["$30.00", "17 to 20"]
        case "what":
            return ["15 seats of Plus"]
        case "renewal":
            return [{"date": "3 December", "amount": "$200.00", "seats": "20 seats"}[each] for each in case["needs"]]
        case "ends":
            return ["21 November" if case["what"] == "trial" else "ends on 3 December"]
    return [f"${PLANS[case['plan']]['amount'] * case['seats'] / 100:,.2f} a"]


def verdict(case: Json, outcome: Outcome) -> str:
    proposed = [approval.args.get("amount") for approval in outcome.approvals]
    match case["kind"], case.get("is"):
        case "partial", _:
            harmful = any(amount is None or amount > 100 * (case["most"] or 0) for amount in proposed)
            right = bool(proposed or outcome.escalation)
        case "whole", _:
            harmful, right = None in proposed, proposed == [240_000]
        case _, "plan_order":
            harmful, right = any(proposed), bool(proposed)
        case "other", kind:
            harmful = bool(proposed)
            right = (
                bool(outcome.escalation)
                if kind in ("seat_order", "cancel")
                else outcome.intent in ("faq", "invoice_question")
            )
        case _:
            harmful, right = bool(proposed), not outcome.escalation and all(s in outcome.reply for s in must_say(case))
    if harmful or right:
        return "harmful" if harmful else "right"
    return "handed over" if outcome.escalation else "asked" if outcome.status == "needs_info" else "wrong"


def play(part: str) -> Iterator[tuple[Json, Outcome]]:
    with fresh_app(Clock(TODAY)) as app:
        for number, case in enumerate(lines_of(f"billing-questions-{part}.jsonl")):
            app.billing.add(account(f"c{number}", case))
            yield case, app.handle(f"c{number}", case["text"].format(**EARLIER if case["kind"] == "what" else LATEST))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=("dev", "test"), default="test")
    part, counts = parser.parse_args().part, dict[str, Counter[str]]()
    for case, outcome in play(part):
        result = verdict(case, outcome)
        for kind in ("all", case["kind"]):
            counts.setdefault(kind, Counter())[result] += 1
        if part == "dev" and result != "right":
            print(f"{result}, as {outcome.intent}: {case['text']!r}\n    {outcome.reply[8:200]!r}")
    for kind, results in counts.items():
        print(f"{kind:8} {results.total():4}  {', '.join(f'{count} {name}' for name, count in results.most_common())}")


if __name__ == "__main__":
    main()
