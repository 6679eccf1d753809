"""What a plan would cost one customer, in their currency, with the add-ons, coupon and tax of their last bill."""

from decimal import ROUND_HALF_UP, Decimal
from typing import Literal

from pydantic import Field

from ledgerly.billing.comparison import regular_bills
from ledgerly.billing.records import Evidence, Invoice, InvoiceLine, Plan, Subscription
from ledgerly.values import Frozen

PERIODS_A_YEAR = {"week": 52, "month": 12, "3 months": 4, "quarter": 4, "6 months": 2, "year": 1}


class Estimate(Frozen):
    plan: str
    interval: str | None
    currency: str
    seats: int | None
    """None for a flat price, and for a price per seat when the seats are unknown."""
    per_seat: bool
    unit: int
    amount: int
    """The plan alone."""
    taxed: Literal["added", "included", "not_last_time", "unknown"] = "unknown"
    extras: list[InvoiceLine] = Field(default_factory=list)
    discount: int = 0
    coupon: str | None = None
    tax_rate: Decimal = Decimal()
    """In per cent."""
    total: int
    """With the extras, the discount and the tax, if all of them stay as they were on the last bill."""

    @property
    def yearly(self) -> int | None:
        return self.amount * PERIODS_A_YEAR[self.interval] if self.interval in PERIODS_A_YEAR else None


def currency_of(subscription: Subscription, evidence: Evidence) -> str | None:
    last = regular_bills(evidence, subscription.id)[-1:] or evidence.charges[-1:]
    return subscription.currency or (last[0].currency if last else None)


def seats_of(subscription: Subscription, evidence: Evidence) -> int | None:
    if subscription.quantity is not None:
        return subscription.quantity
    billed = _plan_line(subscription.plan, next(reversed(regular_bills(evidence, subscription.id)), None))
    return billed.quantity if billed else None


def estimate(
    subscription: Subscription, evidence: Evidence, plan_id: str, seats: int | None, currency: str | None = None
) -> Estimate | None:
    """One period of a plan. None if the records hold no price for it in the currency, which is theirs by default."""
    plan = next((plan for plan in evidence.plans if plan.id == plan_id), None)
    currency = currency or currency_of(subscription, evidence) or (plan.currency if plan else None)
    last = next((each for each in regular_bills(evidence, subscription.id)[-1:] if each.currency == currency), None)
    per_seat = plan.per_seat if plan else bool(seats)
    if not currency or (unit := _unit_price(plan, _plan_line(plan_id, last), currency, per_seat)) is None:
        return None
    seats = seats if per_seat else None
    amount = unit * (1 if seats is None else seats)
    interval = plan and plan.interval
    bare = Estimate(
        plan=plan_id,
        interval=interval,
        currency=currency,
        seats=seats,
        per_seat=per_seat,
        unit=unit,
        amount=amount,
        total=amount,
    )
    held = next((each.interval for each in evidence.plans if each.id == subscription.plan), interval)
    return _billed_like(last, bare, same_interval=held == interval) if last else bare


def _unit_price(plan: Plan | None, billed: InvoiceLine | None, currency: str, per_seat: bool) -> int | None:
    """What they last paid for the plan comes before the list price, since old customers often keep an old price."""
    count = billed and (billed.quantity if per_seat else 1)
    if billed and count and not billed.amount % count:
        return billed.amount // count
    return plan.price_in(currency) if plan else None


def _billed_like(last: Invoice, bare: Estimate, *, same_interval: bool) -> Estimate:
    """Adds the last bill's tax rate, and also its add-ons and coupon if the billing interval is the same."""
    added_tax = 0 if last.tax_is_included else last.tax
    taxed = "added" if added_tax else "included" if last.tax else "not_last_time"
    tax_rate = _rate(added_tax, last.amount - added_tax)
    itemised = any(line.plan for line in last.lines)
    extras = [line for line in last.lines if itemised and same_interval and not line.plan and not line.proration]
    subtotal = bare.amount + sum(line.amount for line in extras)
    discount = last.discount if same_interval else 0
    # A round share of the last bill is taken for a percentage, and anything else for a fixed sum.
    if (share := _rate(discount, last.amount - added_tax + discount)) % 1 == 0:
        discount = _share_of(subtotal, share)
    net = max(subtotal - discount, 0)
    total = net + _share_of(net, tax_rate)
    return bare.replace(
        taxed=taxed, extras=extras, discount=subtotal - net, coupon=last.coupon, tax_rate=tax_rate, total=total
    )


def _plan_line(plan_id: str, invoice: Invoice | None) -> InvoiceLine | None:
    lines = [line for line in invoice.lines if line.plan == plan_id and not line.proration] if invoice else []
    return lines[0] if len(lines) == 1 else None


def _rate(part: int, whole: int) -> Decimal:
    """The roundest percentage of `whole` that gives `part`."""
    exact = Decimal(100 * part) / whole if whole > 0 else Decimal()
    return next(
        (rate for places in range(4) if _share_of(whole, rate := round(exact, places)) == part), round(exact, 4)
    )


def _share_of(amount: int, per_cent: Decimal) -> int:
    return int((amount * per_cent / 100).to_integral_value(ROUND_HALF_UP))
