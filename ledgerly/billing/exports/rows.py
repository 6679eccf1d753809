"""One row of each kind of export as records. Only the columns named here are read, so no card or address is kept."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

from ledgerly.billing.exports.cells import Row
from ledgerly.billing.records import Charge, Customer, Invoice, Record, Refund, Subscription

R = TypeVar("R", bound=Record)

AMOUNTS = ("amount", "amount_refunded", "amount_due", "total", "tax", "total_discount_amount")

_TAKEN = ("paid", "succeeded", "refunded", "partially_refunded", "partial_refund", "refund_pending")
_WAITING = ("pending", "processing", "uncaptured", "requires_capture")
_NOT_TAKEN = ("failed", "blocked", "canceled", "cancelled", "incomplete", "expired", "reversed")
_MONEY_STAYED = ("won", "warning_closed", "dispute_won", "inquiry_closed")
_INVOICE_STATUSES = {"paid": "paid", "void": "void"} | dict.fromkeys(("open", "past_due", "uncollectible"), "open")


class Export(NamedTuple):
    name: str
    told_by: set[str]
    """The columns that identify this kind of export. A file is the first kind in `EXPORTS` of which it has one."""
    needs: tuple[str, ...]
    """The required columns, as the Dashboard names them."""
    customer: str
    """The column that says whose a row is."""
    records: Callable[[Row], Iterator[Record]]


def _payment(row: Row) -> Iterator[Record]:
    status, amount, refunded = _payment_status(row), row.amount("amount"), row.amount("amount_refunded") or 0
    if status == "failed" and not row.text("id"):
        return  # a payment that was begun and never tried
    row.needed("amount")
    said = row.keyword("status")
    dispute = row.keyword("dispute_status") or (said if _is_dispute(said) else "")
    charge = _record(
        Charge,
        id=row.needed("id"),
        customer_id=row.needed("customer_id"),
        invoice_id=row.text("invoice_id"),
        invoice_number=row.text("invoice_number"),
        amount=amount,
        currency=row.needed("currency"),
        status=status,
        disputed=dispute not in _MONEY_STAYED if dispute else None,
        created_at=row.moment("created"),
        failure_reason=row.text("decline_reason"),
        source="export",
    )
    yield _record(Customer, id=charge.customer_id, email=row.text("customer_email"))
    yield charge
    if status == "succeeded" and "refund" in said and not refunded:
        raise ValueError(f"Status is {row.text('status')}, but Amount Refunded does not say how much")
    if status == "succeeded" and refunded:
        yield _record(
            Refund,
            id=f"re_export_{charge.id}",
            charge_id=charge.id,
            amount=refunded,
            status="succeeded",
            created_at=row.moment("refunded") or charge.created_at,
        )


def _payment_status(row: Row) -> str:
    """A hold that was never captured took no money, and releasing it shows as a refund."""
    status = row.keyword("status")
    if status in _WAITING:
        return "pending"
    if status in _NOT_TAKEN or status.startswith("requires_"):
        return "failed"
    if status not in _TAKEN and not _is_dispute(status):
        raise ValueError(
            f"Status is {row.needed('status')!r:.40}. Expected Paid, Refunded, Pending, Failed or the like"
        )
    if row.truth("captured") is False:
        return "failed" if row.amount("amount_refunded") else "pending"
    return "succeeded"


def _is_dispute(status: str) -> bool:
    return status.startswith(("dispute", "inquiry"))


def _invoice(row: Row) -> Iterator[Record]:
    """`Period Start` and `Period End` look back, so the service period is that of the lines."""
    if (status := row.keyword("status")) == "draft":
        return
    if status and status not in _INVOICE_STATUSES:
        raise ValueError(f"Status is {status!r:.40}. Expected paid, open, void, draft or uncollectible")
    total, due = row.amount("total"), row.amount("amount_due")
    start, end = row.moment("minimum_line_item_period_start"), row.moment("maximum_line_item_period_end")
    period = {"period_start": start.date(), "period_end": end.date()} if start and end and start < end else {}
    yield _customer_of(row, "customer")
    yield _record(
        Invoice,
        id=row.needed("id"),
        customer_id=row.needed("customer"),
        number=row.text("number"),
        status=_INVOICE_STATUSES.get(status),
        amount=due if total is None else max(total, 0),
        due=due,
        tax=max(row.amount("tax") or 0, 0) or None,
        discount=max(row.amount("total_discount_amount") or 0, 0) or None,
        coupon=row.text("applied_coupons") or row.text("coupon"),
        currency=row.needed("currency"),
        created_at=row.moment("date") or row.moment("created"),
        subscription_id=row.text("subscription"),
        description=row.text("description"),
        **period,
    )


def _subscription(row: Row) -> Iterator[Record]:
    row.needed("status")
    period_end = row.moment("current_period_end")
    subscription = _record(
        Subscription,
        id=row.needed("id"),
        customer_id=row.needed("customer_id"),
        plan=row.needed("plan"),
        status=row.keyword("status"),
        quantity=row.text("quantity"),
        currency=row.text("currency"),
        started_at=row.moment("start") or row.moment("created"),
        trial_ends_at=row.moment("trial_end"),
    )
    end = (
        row.moment("ended_at") or row.moment("cancel_at") or (period_end if row.truth("cancel_at_period_end") else None)
    )
    renews = period_end and subscription.wanted and subscription.status != "paused" and not (end and end <= period_end)
    yield _customer_of(row, "customer_id")
    yield subscription.replace(ends_at=end, renews_at=period_end if renews else None)


def _customer(row: Row) -> Iterator[Record]:
    created = row.moment("created")
    yield _record(Customer, id=row.needed("id"), name=row.text("name"), email=row.text("email"), created_at=created)


def _customer_of(row: Row, column: str) -> Customer:
    return _record(Customer, id=row.needed(column), name=row.text("customer_name"), email=row.text("customer_email"))


def _record(kind: type[R], **fields: Any) -> R:
    """What the export leaves blank stays unset, so that it does not replace what is already known."""
    return kind.model_validate({name: value for name, value in fields.items() if value is not None})


EXPORTS = (
    Export(
        "payments",
        {"amount_refunded", "captured"},
        ("id", "Created date (UTC)", "Amount", "Amount Refunded", "Currency", "Status", "Customer ID"),
        "customer_id",
        _payment,
    ),
    Export(
        "invoices", {"amount_due"}, ("id", "Date (UTC)", "Amount Due", "Currency", "Customer"), "customer", _invoice
    ),
    Export(
        "subscriptions", {"current_period_end"}, ("id", "Customer ID", "Plan", "Status"), "customer_id", _subscription
    ),
    Export("customers", {"email"}, ("id", "Email"), "id", _customer),
)
