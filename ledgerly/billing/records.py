"""What a billing system knows. Amounts are integers in minor units."""

from datetime import date
from typing import Annotated, Any, Literal

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictInt

from ledgerly.billing.money import money
from ledgerly.billing.timestamps import read_moment
from ledgerly.guards.redaction import redact, redact_within
from ledgerly.values import Frozen, Moment, Text, storable


def _known_currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise ValueError("not an ISO 4217 currency code, such as usd")
    return code.lower()


def _day(value: object) -> object:
    return read_moment(value).date() if isinstance(value, str | int) else value


Amount = Annotated[StrictInt, Field(ge=0, lt=2**63)]
Count = Annotated[int, Field(ge=0, lt=2**31)]
Currency = Annotated[str, AfterValidator(_known_currency)]
Day = Annotated[date, BeforeValidator(_day)]
Remark = Annotated[str, AfterValidator(redact)]


class Record(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    id: Text
    metadata: Annotated[dict[str, Any], AfterValidator(storable), AfterValidator(redact_within)] = Field(
        default_factory=dict
    )


class Customer(Record):
    name: str | None = None
    email: str | None = None
    plan: str | None = None
    created_at: Moment | None = None
    contacts: list[str] = Field(default_factory=list)
    """The emails of colleagues who may write about this account."""


class Plan(Record):
    amount: Amount
    currency: Currency
    interval: str
    name: str | None = None
    per_seat: bool = False
    prices: dict[Currency, Amount] = Field(default_factory=dict)
    """The amount in other currencies."""


class Subscription(Record):
    customer_id: Text
    plan: str
    status: str = "active"
    started_at: Moment | None = None
    quantity: Count | None = None
    currency: Currency | None = None
    renews_at: Moment | None = None
    ends_at: Moment | None = None
    """When it ended, or is set to."""
    trial_ends_at: Moment | None = None

    @property
    def wanted(self) -> bool:
        return self.status not in ("canceled", "cancelled", "ended", "expired", "incomplete_expired")


class InvoiceLine(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    description: Remark | None = None
    amount: Annotated[StrictInt, Field(gt=-(2**63), lt=2**63)]
    """Negative for a credit, such as the unused time on an old plan."""
    quantity: Count | None = None
    plan: str | None = None
    proration: bool = False


class Invoice(Record):
    customer_id: Text
    amount: Amount
    currency: Currency
    created_at: Moment
    period_start: Day | None = None
    period_end: Day | None = None
    subscription_id: str | None = None
    description: Remark | None = None
    credited: Amount = 0
    """What has gone back to the customer as credit since it was paid."""
    number: str | None = None
    """What the customer sees on it, such as INV-2041."""
    status: Literal["paid", "open", "void"] | None = None
    tax: Amount = 0
    discount: Amount = 0
    coupon: Remark | None = None
    lines: list[InvoiceLine] = Field(default_factory=list)


class Charge(Record):
    customer_id: Text
    invoice_id: str | None = None
    amount: Amount
    currency: Currency
    status: Literal["succeeded", "pending", "failed"]
    disputed: bool = False
    created_at: Moment
    failure_reason: Remark | None = None


class Migration(Record):
    customer_id: Text
    from_plan: str | None = None
    to_plan: str
    created_at: Moment
    proration_charge_id: str | None = None


class Refund(Record):
    charge_id: Text
    amount: Amount
    currency: Currency | None = None
    """A file may leave it out. A backend always gives it: it is the charge's."""
    status: Literal["succeeded", "pending", "failed"]
    created_at: Moment
    reference: str | None = None
    """The ledger's id, on refunds that Ledgerly asked for."""


class Evidence(Frozen):
    """The records of one customer that have been read. What has not been read is empty."""

    customer: Customer | None = None
    plans: list[Plan] = Field(default_factory=list)
    subscriptions: list[Subscription] = Field(default_factory=list)
    invoices: list[Invoice] = Field(default_factory=list)
    charges: list[Charge] = Field(default_factory=list)
    refunds: list[Refund] = Field(default_factory=list)
    migrations: list[Migration] = Field(default_factory=list)

    def with_records(self, more: "Evidence") -> "Evidence":
        """This evidence, with each kind of record that `more` has in place of its own."""
        return self.replace(**{name: some for name, some in more if some})

    def invoice_of(self, charge: Charge) -> Invoice | None:
        return next((invoice for invoice in self.invoices if invoice.id == charge.invoice_id), None)

    def is_paid(self, invoice: Invoice) -> bool:
        paid = sum(c.amount for c in self.charges if c.invoice_id == invoice.id and c.status == "succeeded")
        return paid >= invoice.amount

    def refunds_of(self, charge: Charge) -> list[Refund]:
        """Those that were paid or may yet be. A failed refund leaves its amount claimable."""
        return [r for r in self.refunds if r.charge_id == charge.id and r.status != "failed"]

    def kept(self, charge: Charge) -> int:
        """What the business still holds of a charge. A disputed one is the bank's to return."""
        if charge.status != "succeeded" or charge.disputed:
            return 0
        return charge.amount - sum(refund.amount for refund in self.refunds_of(charge))

    def events(self) -> list[tuple[Charge | Invoice | Refund | Migration, str]]:
        """Each charge, described invoice, refund and migration, oldest first, in words for a person."""
        events: list[tuple[Charge | Invoice | Refund | Migration, str]] = [
            *((c, f"{money(c.amount, c.currency)} {c.status}, invoice {c.invoice_id}") for c in self.charges),
            *((i, f"{money(i.amount, i.currency)} billed: {i.description}") for i in self.invoices if i.description),
            *((r, f"{money(r.amount, r.currency or '')} back on {r.charge_id}, {r.status}") for r in self.refunds),
            *(
                (m, f"moved from {m.from_plan} to {m.to_plan}, proration {m.proration_charge_id or 'none'}")
                for m in self.migrations
            ),
        ]
        return sorted(events, key=lambda event: (event[0].created_at, event[0].id))

    def timeline(self) -> list[str]:
        return [f"{record.created_at:%Y-%m-%d %H:%M}  {record.id}  {what}" for record, what in self.events()]

    def proration_for(self, charge: Charge) -> Migration | None:
        return next((m for m in self.migrations if m.proration_charge_id == charge.id), None)
