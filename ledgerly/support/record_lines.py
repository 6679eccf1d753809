"""A customer's records in plain words, for a model. Metadata is left out, since it is the business's own."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from typing import Any

from ledgerly.billing.money import money
from ledgerly.billing.records import Charge, Customer, Evidence, Invoice, Migration, Plan, Refund, Subscription
from ledgerly.language.sentences import clip
from ledgerly.support.findings import Finding
from ledgerly.support.handlers import records
from ledgerly.support.handlers.bills import MOST_LINES
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.naming import day_name
from ledgerly.support.turn import TurnContext

NEWEST = 14
"""Of each kind of record: a year of monthly bills, and a little more. Those that the ticket is about are added."""
MOST_PLANS = 30


def record_lines(turn: TurnContext, findings: Sequence[Finding], only: Sequence[str] = ()) -> Iterator[str]:
    """One line for each record, or for those of the kinds in `only`.

    A kind that has not been looked up is named as such, so that the model does not take it for an empty one.
    """
    evidence, concerned = turn.evidence, _concerned(turn, findings)
    read = {kind for tool in (LOOK_UPS if turn.decided else turn.look_ups) for kind in LOOK_UPS[tool].gives}
    if evidence.customer and (not only or "customer" in only):
        yield _customer(evidence.customer, evidence)
    for kind, line in ((kind, line) for kind, line in _LINES.items() if not only or kind in only):
        some = getattr(evidence, kind)
        newest = len(some) - (MOST_PLANS if kind == "plans" else NEWEST)
        shown = [record for place, record in enumerate(some) if place >= newest or record.id in concerned]
        if not some:
            yield f"No {kind} are on record." if kind in read else f"The {kind} have not been looked up."
        elif len(shown) < len(some):
            yield f"Another {len(some) - len(shown)} {kind} are not shown."
        yield from (line(record, evidence) for record in shown)


def day(moment: date) -> str:
    return f"{moment:%a} {day_name(moment)}"


def _concerned(turn: TurnContext, findings: Sequence[Finding]) -> set[str | None]:
    evidence = turn.evidence
    ids: set[str | None] = {id for finding in findings for id in finding.charges}
    for about in turn.interpretation.records_named:
        ids |= {each.id for each in records.named(evidence.charges, about, evidence)[-NEWEST:]}
        ids |= {each.id for each in records.named(evidence.invoices, about, evidence)[-NEWEST:]}
    ids |= {each.plan for each in evidence.subscriptions} | {request.plan for request in turn.requests}
    ids |= {refund.id for refund in evidence.refunds if refund.charge_id in ids}
    return ids | {charge.invoice_id for charge in evidence.charges if charge.id in ids}


def _customer(customer: Customer, evidence: Evidence) -> str:
    plan = evidence.plan_names.get(customer.plan, customer.plan)
    return _joined(f"Account {customer.name or ''}".strip(), customer.email, plan and f"on the plan {plan}")


def _plan(plan: Plan, evidence: Evidence) -> str:
    prices = " or ".join(money(n, currency) for currency, n in {plan.currency: plan.amount, **plan.prices}.items())
    return (
        f"Plan {evidence.plan_names[plan.id]} (id {plan.id}): {prices}{' per seat' * plan.per_seat} a {plan.interval}"
    )


def _subscription(it: Subscription, evidence: Evidence) -> str:
    days = {"started": it.started_at, "trial until": it.trial_ends_at, "renews": it.renews_at, "ends": it.ends_at}
    return _joined(
        f"Subscription {it.id} to {evidence.plan_names.get(it.plan, it.plan)}: {it.status}",
        it.quantity and f"quantity {it.quantity}",
        it.currency and f"billed in {it.currency.upper()}",
        *(f"{name} {day(moment)}" for name, moment in days.items() if moment),
    )


def _invoice(it: Invoice, evidence: Evidence) -> str:
    known = it.status or evidence.charges  # with neither, the charge that paid it may not have been looked up
    status = known and ("void" if it.status == "void" else "paid" if evidence.is_paid(it) else "unpaid")
    lines = [
        f"{clip(line.description or evidence.plan_names.get(line.plan, line.plan) or 'Item', 50)}"
        f"{f' (quantity {line.quantity})' if line.quantity else ''} {money(line.amount, it.currency)}"
        for line in it.lines[:MOST_LINES]
    ]
    return _joined(
        f"Invoice {f'{it.number} ({it.id})' if it.number else it.id} of {day(it.created_at)}",
        f"total {money(it.amount, it.currency)}",
        status,
        it.period_start and it.period_end and f"for {day(it.period_start)} to {day(it.period_end)}",
        it.description and clip(it.description, 100),
        lines and f"lines: {'; '.join(lines)}{'; and more' * (len(it.lines) > MOST_LINES)}",
        it.discount and f"discount {money(it.discount, it.currency)}",
        it.coupon and f"coupon {it.coupon}",
        it.tax and f"tax {money(it.tax, it.currency)}{' (included in the lines)' * it.tax_is_included}",
        it.payable != it.amount and f"left to pay after their balance {money(it.payable, it.currency)}",
        it.credited and f"credited since {money(it.credited, it.currency)}",
    )


def _charge(it: Charge, evidence: Evidence) -> str:
    invoice = evidence.invoice_of(it)
    number = (invoice and invoice.number) or it.invoice_number or it.invoice_id
    return _joined(
        f"Charge {it.id} of {money(it.amount, it.currency)} on {day(it.created_at)} at {it.created_at:%H:%M} UTC",
        it.status + (f" ({clip(it.failure_reason, 30)})" if it.failure_reason else ""),
        it.disputed and "disputed with the bank",
        number and f"for invoice {number}",
    )


def _refund(it: Refund, evidence: Evidence) -> str:
    amount = money(it.amount, it.currency or "")
    return f"Refund {it.id} of {amount} on {day(it.created_at)}, {it.status}, for {it.charge_id}"


def _migration(it: Migration, evidence: Evidence) -> str:
    old, new = (evidence.plan_names.get(plan, plan) for plan in (it.from_plan, it.to_plan))
    return _joined(
        f"Plan change {it.id} {f'from {old} ' if old else ''}to {new} on {day(it.created_at)}",
        it.proration_charge_id and f"prorated by {it.proration_charge_id}",
    )


def _joined(*parts: object) -> str:
    return ", ".join(str(part) for part in parts if part)


_LINES: dict[str, Callable[[Any, Evidence], str]] = {
    "plans": _plan,
    "subscriptions": _subscription,
    "invoices": _invoice,
    "charges": _charge,
    "refunds": _refund,
    "migrations": _migration,
}
