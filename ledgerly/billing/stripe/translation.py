"""Stripe's objects as Ledgerly's records. Pure functions: a list inside an object must already be whole."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any

import stripe

from ledgerly.billing.records import Charge, Customer, Invoice, InvoiceLine, Migration, Plan, Refund, Subscription
from ledgerly.billing.stripe.currencies import from_stripe

REFERENCE = "ledgerly_id"
"""The key in a refund's metadata that holds the ledger's id."""


def plan_name(price: stripe.Price) -> str:
    return price.lookup_key or price.nickname or price.id


def plans(prices: Iterable[stripe.Price]) -> list[Plan]:
    """A plan is shown by its product's name, with its interval if that is needed to tell it from another."""
    found = sorted(filter(None, map(_plan, prices)), key=lambda plan: plan.id)
    names, shapes = Counter(plan.name for plan in found), Counter((plan.name, plan.interval) for plan in found)

    def shown(plan: Plan) -> str | None:
        if not plan.name or names[plan.name] == 1:
            return plan.name
        how_often = {"month": "Monthly", "year": "Annual"}.get(plan.interval)
        return f"{plan.name} {how_often}" if how_often and shapes[plan.name, plan.interval] == 1 else None

    return [plan.replace(name=shown(plan)) for plan in found]


def _plan(price: stripe.Price) -> Plan | None:
    """None for a price with no fixed amount for a unit and a period: a one-off, tiered, packaged or metered one."""
    if not price.recurring or price.recurring.usage_type == "metered" or price.unit_amount is None:
        return None
    if _field(price, "transform_quantity"):
        return None
    count, unit = price.recurring.interval_count, price.recurring.interval
    options = found.to_dict() if (found := _field(price, "currency_options")) else {}
    return Plan(
        id=plan_name(price),
        name=_field(price, "product.name"),
        amount=from_stripe(price.unit_amount, price.currency),
        currency=price.currency,
        interval=unit if count == 1 else f"{count} {unit}s",
        per_seat=True,
        prices={
            currency: from_stripe(option["unit_amount"], currency)
            for currency, option in options.items()
            if currency != price.currency and option.get("unit_amount") is not None
        },
    )


def subscription(found: stripe.Subscription) -> Subscription:
    """One that is set to cancel stays `active` until its last day, and its period's end is then no renewal."""
    items = found.items.data
    period_end = min(filter(None, (_field(item, "current_period_end") for item in items)), default=None)
    end = _field(found, "ended_at") or _field(found, "cancel_at")
    end = end or (period_end if _field(found, "cancel_at_period_end") else None)
    paused = found.status == "paused" or _field(found, "pause_collection")
    record = Subscription(
        id=found.id,
        customer_id=_id(found.customer),
        plan=" + ".join(sorted(plan_name(item.price) for item in items)),
        status=found.status,
        started_at=_moment(found.start_date),
        quantity=_field(items[0], "quantity") if len(items) == 1 else None,
        currency=_field(found, "currency"),
        ends_at=_moment(end) if end else None,
        trial_ends_at=_moment(trial_end) if (trial_end := _field(found, "trial_end")) else None,
    )
    renews = period_end and record.wanted and not paused and not (end and end <= period_end)
    return record.replace(renews_at=_moment(period_end)) if period_end and renews else record


def customer(found: stripe.Customer, subscriptions: Iterable[Subscription]) -> Customer:
    plans = " + ".join(sorted({each.plan for each in subscriptions if each.wanted}))
    return Customer(
        id=found.id,
        name=found.name,
        email=found.email,
        plan=plans or None,
        created_at=_moment(found.created),
        metadata=metadata.to_dict() if (metadata := _field(found, "metadata")) else {},
    )


def invoice(found: stripe.Invoice, prices: Mapping[str, stripe.Price], notes: Iterable[stripe.CreditNote]) -> Invoice:
    """The part of a credit note that was refunded is among the refunds, so it is taken out of the credit."""

    def ours(amount: int) -> int:
        return from_stripe(max(amount, 0), found.currency)

    def total(of: str) -> int:
        return ours(sum(each.amount for each in _field(found, of) or ()))

    period = _service_period(found.lines.data)
    own_notes = [note for note in notes if _id(note.invoice) == found.id and note.status != "void"]
    refunded = sum(part.amount_refunded for note in own_notes for part in note.refunds if _is_on_a_charge(part))
    coupons = (_field(each, "source.coupon") for each in _field(found, "discounts") or ())
    due = found.amount_due - (_field(found, "amount_paid_off_stripe") or 0)
    return Invoice(
        id=found.id,
        customer_id=_id(found.customer),
        number=_field(found, "number"),
        status="paid" if found.status == "paid" else "open",
        amount=ours(found.total),
        due=None if ours(due) == ours(found.total) else ours(due),
        tax=total("total_taxes"),
        discount=total("total_discount_amounts"),
        coupon=", ".join(_field(coupon, "name") or _id(coupon) for coupon in coupons if coupon) or None,
        currency=found.currency,
        created_at=_moment(found.created),
        period_start=_moment(period.start).date() if period else None,
        period_end=_moment(period.end).date() if period else None,
        subscription_id=_id(_field(found, "parent.subscription_details.subscription")) or None,
        description=found.description,
        credited=ours(found.amount_overpaid + max(found.post_payment_credit_notes_amount - refunded, 0)),
        lines=[_line(line, prices.get(price_of(line)), found.currency) for line in found.lines.data],
    )


def charges(
    found: Iterable[stripe.Charge], invoices: Iterable[stripe.Invoice], disputes: Iterable[stripe.Dispute] = ()
) -> list[Charge]:
    """A charge does not name its invoice. The invoice's payments name the charge, or its payment intent."""
    payments: dict[str, list[stripe.InvoicePayment]] = defaultdict(list)
    for paid in (paid for bill in invoices for paid in bill.payments or ()):
        if means := getattr(paid.payment, "payment_intent", None) or getattr(paid.payment, "charge", None):
            payments[_id(means)].append(paid)
    return [
        _charge(each, payments[_id(each.payment_intent or each)], [d for d in disputes if _id(d.charge) == each.id])
        for each in found
    ]


def refund(found: stripe.Refund) -> Refund:
    """One that waits on the customer, or has a status not known here, may yet be paid, so it is pending."""
    failed = found.status in ("failed", "canceled")
    return Refund(
        id=found.id,
        charge_id=_id(found.charge),
        amount=from_stripe(found.amount, found.currency),
        currency=found.currency,
        status="succeeded" if found.status == "succeeded" else "failed" if failed else "pending",
        created_at=_moment(found.created),
        reference=getattr(found.metadata, REFERENCE, None),
    )


def price_of(line: stripe.InvoiceLineItem) -> str:
    """The price's id, or "" for a line that was typed in by hand."""
    return _id(_field(line, "pricing.price_details.price"))


def priced_lines(found: stripe.Invoice) -> list[tuple[str, stripe.InvoiceLineItem]]:
    """The lines that bill or credit a subscription, each with its price's id, from the lowest amount up."""
    return [
        (price, line)
        for line in sorted(found.lines.data, key=lambda line: line.amount)
        if (price := price_of(line)) and line.period.end > line.period.start
    ]


def migration(update: stripe.Invoice, prices: Mapping[str, stripe.Price], paid: Iterable[Charge]) -> Migration:
    """A subscription-update invoice credits the unused time on the old price, and bills the new one."""
    lines, names = priced_lines(update), {id: plan_name(price) for id, price in prices.items()}
    credited = [price for price, line in lines if line.amount < 0 and _is_proration(line)]
    payments = [charge.id for charge in paid if charge.invoice_id == update.id and charge.status == "succeeded"]
    prorated = any(_is_proration(line) for _, line in lines)
    return Migration(
        id=f"mig_{update.id}",
        customer_id=_id(update.customer),
        from_plan=names.get(credited[0], credited[0]) if credited else None,
        to_plan=names.get(lines[-1][0], lines[-1][0]),
        created_at=_moment(update.created),
        proration_charge_id=payments[0] if prorated and payments else None,
    )


def _charge(found: stripe.Charge, payments: list[stripe.InvoicePayment], disputes: list[stripe.Dispute]) -> Charge:
    """Stripe calls a mere hold on a card succeeded, and calls a charge disputed even after the dispute is won."""
    taken = found.status == "succeeded" and found.captured
    released = found.status == "succeeded" and not found.captured and found.refunded
    failed = found.status == "failed" or released
    invoices = {_id(paid.invoice) for paid in payments if failed or paid.status != "canceled"}
    settled = bool(disputes) and all(map(_money_stayed, disputes))
    return Charge(
        id=found.id,
        customer_id=_id(found.customer),
        # A payment spread over several invoices cannot be compared with any one of them.
        invoice_id=invoices.pop() if len(invoices) == 1 else None,
        amount=from_stripe(found.amount_captured if taken else found.amount, found.currency),
        currency=found.currency,
        status="succeeded" if taken else "failed" if failed else "pending",
        disputed=found.disputed and not settled,
        created_at=_moment(found.created),
        failure_reason="the hold was released" if released else found.failure_message,
    )


def _service_period(lines: list[stripe.InvoiceLineItem]) -> stripe.InvoiceLineItem.Period | None:
    """The invoice's own period looks back, as do metered lines and prorations carried into a renewal."""
    periods = [line.period for line in lines if line.period.end > line.period.start and line.amount >= 0]
    return max(periods, key=lambda period: (period.start, period.end), default=None)


def _line(line: stripe.InvoiceLineItem, price: stripe.Price | None, currency: str) -> InvoiceLine:
    return InvoiceLine(
        description=_field(line, "description"),
        amount=from_stripe(line.amount, currency),
        quantity=_field(line, "quantity"),
        plan=plan_name(price) if price and price.recurring else None,
        proration=_is_proration(line),
        credits=_field(_origin(line), "proration_details.credited_items.invoice"),
    )


def _origin(line: stripe.InvoiceLineItem) -> object:
    return _field(line, "parent.subscription_item_details") or _field(line, "parent.invoice_item_details")


def _is_proration(line: stripe.InvoiceLineItem) -> bool:
    return bool(_field(_origin(line), "proration"))


def _is_on_a_charge(refunded: stripe.CreditNote.Refund) -> bool:
    return bool(_field(refunded, "type") != "payment_record_refund")


def _money_stayed(dispute: stripe.Dispute) -> bool:
    """A prevented dispute was either blocked, or resolved by returning the money."""
    blocked = dispute.status == "prevented" and _field(dispute, "payment_method_details.card.case_type") == "block"
    return blocked or dispute.status in ("won", "warning_closed")


def _field(found: object, path: str) -> Any:
    """None if any step is missing: Stripe leaves out what does not apply, and gives an id for what is not expanded."""
    for name in path.split("."):
        found = getattr(found, name, None)
    return found


def _id(expandable: object) -> str:
    return expandable if isinstance(expandable, str) else getattr(expandable, "id", "")


def _moment(timestamp: int) -> datetime:
    return datetime.fromtimestamp(timestamp, UTC)
