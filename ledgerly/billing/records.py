"""What a billing system knows. Amounts are integers in minor units."""

from collections import defaultdict
from datetime import date, datetime
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from babel.numbers import is_currency
from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, StrictInt

from ledgerly.billing.money import money
from ledgerly.billing.timestamps import read_moment
from ledgerly.guards.redaction import redact, redact_within
from ledgerly.values import Frozen, Moment, Text, storable


@cache
def _known_currency(code: str) -> str:
    if not is_currency(code.upper()):
        raise ValueError("not an ISO 4217 currency code, such as usd")
    return code.lower()


def _day(value: object) -> object:
    if isinstance(value, list) and list(map(type, value)) == [int] * 3:
        return date(*value)  # as LangGraph's server gives a date back from a checkpoint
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

    def price_in(self, currency: str) -> int | None:
        return self.amount if currency == self.currency else self.prices.get(currency)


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

    @property
    def in_arrears(self) -> bool:
        return self.status in ("past_due", "unpaid")

    def is_over(self, at: datetime) -> bool:
        """A subscription that is cancelled with a later end runs until then."""
        return self.ends_at <= at if self.ends_at else not self.wanted


class InvoiceLine(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    description: Remark | None = None
    amount: Annotated[StrictInt, Field(gt=-(2**63), lt=2**63)]
    """Negative for a credit, such as the unused time on an old plan."""
    quantity: Count | None = None
    plan: str | None = None
    proration: bool = False
    credits: str | None = None
    """For unused time, the id of the invoice that had billed it."""


class Invoice(Record):
    customer_id: Text
    amount: Amount
    """The total, after the discount and with the tax."""
    currency: Currency
    created_at: Moment
    period_start: Day | None = None
    period_end: Day | None = None
    subscription_id: str | None = None
    description: Remark | None = None
    credited: Amount = 0
    """What has gone back to the customer as credit since it was paid. Refunds and proration lines are not in it."""
    due: Amount | None = None
    """What was left for charges to pay, if not the total: a credit balance may have paid some."""
    number: str | None = None
    """What the customer sees on it, such as INV-2041."""
    status: Literal["paid", "open", "void"] | None = None
    tax: Amount = 0
    discount: Amount = 0
    coupon: Remark | None = None
    lines: list[InvoiceLine] = Field(default_factory=list)

    @property
    def payable(self) -> int:
        return self.amount if self.due is None else self.due

    @property
    def is_proration(self) -> bool:
        """It bills a change in the middle of a period, and nothing else."""
        return bool(self.lines) and all(line.proration for line in self.lines)

    @property
    def tax_is_included(self) -> bool:
        """Whether its lines already hold the tax. Without lines to show that, tax is taken to be added."""
        return bool(self.tax and self.lines) and sum(line.amount for line in self.lines) - self.discount == self.amount


class Charge(Record):
    customer_id: Text
    invoice_id: str | None = None
    amount: Amount
    currency: Currency
    status: Literal["succeeded", "pending", "failed"]
    disputed: bool = False
    created_at: Moment
    failure_reason: Remark | None = None
    source: Literal["export"] | None = None
    """Set if it came from a CSV export, which shows no credit and may come without its invoice."""
    invoice_number: str | None = None
    """Lets a customer name the charge by its invoice's number when that invoice is not on record."""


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

    @property
    def plan_names(self) -> dict[str | None, str]:
        return {plan.id: plan.name or plan.id.replace("_", " ") for plan in self.plans}

    def invoice_of(self, charge: Charge) -> Invoice | None:
        return self._index.invoices.get(charge.invoice_id)

    def charges_of(self, invoice: Invoice) -> list[Charge]:
        return self._index.charges.get(invoice.id, [])

    def subscription_of(self, invoice: Invoice) -> Subscription | None:
        return self._index.subscriptions.get(invoice.subscription_id)

    def proration_for(self, charge: Charge) -> Migration | None:
        return self._index.prorations.get(charge.id)

    def is_paid(self, invoice: Invoice) -> bool:
        """Whether its status says so, or its charges cover it. One paid by transfer or from a balance has no charge."""
        paid = sum(charge.amount for charge in self.charges_of(invoice) if charge.status == "succeeded")
        return invoice.status == "paid" or paid >= invoice.payable

    def refunds_of(self, charge: Charge) -> list[Refund]:
        """The charge's succeeded and pending refunds. A failed refund leaves its amount claimable."""
        return [refund for refund in self._index.refunds.get(charge.id, []) if refund.status != "failed"]

    def kept(self, charge: Charge) -> int:
        """What the business still holds of a charge. A disputed one is the bank's to return."""
        if charge.status != "succeeded" or charge.disputed:
            return 0
        return charge.amount - sum(refund.amount for refund in self.refunds_of(charge))

    def events(self) -> list[tuple[Charge | Invoice | Refund | Migration, str]]:
        """Each charge, described invoice, refund and migration, oldest first, in words for a person."""
        events: list[tuple[Charge | Invoice | Refund | Migration, str]] = [
            *((c, f"{money(c.amount, c.currency)} {c.status}, invoice {c.invoice_id}") for c in self.charges),
            *((i, _billed(i)) for i in self.invoices if i.description or i.lines or i.credited),
            *((r, f"{money(r.amount, r.currency or '')} back on {r.charge_id}, {r.status}") for r in self.refunds),
            *(
                (m, f"moved from {m.from_plan} to {m.to_plan}, proration {m.proration_charge_id or 'none'}")
                for m in self.migrations
            ),
        ]
        return sorted(events, key=lambda event: (event[0].created_at, event[0].id))

    def timeline(self) -> list[str]:
        return [f"{record.created_at:%Y-%m-%d %H:%M}  {record.id}  {what}" for record, what in self.events()]

    @cached_property
    def _index(self) -> "_Index":
        return _Index(self)

    def __copy__(self) -> Self:
        """Without the index, since a copy is made in order to change it."""
        copy = super().__copy__()
        copy.__dict__.pop("_index", None)
        return copy


class _Index:
    """Records by the ids that point to them, so that a long history is not searched once for each charge."""

    def __init__(self, evidence: Evidence) -> None:
        self.invoices: dict[str | None, Invoice] = {invoice.id: invoice for invoice in evidence.invoices}
        self.subscriptions: dict[str | None, Subscription] = {each.id: each for each in evidence.subscriptions}
        self.prorations = {migration.proration_charge_id: migration for migration in evidence.migrations}
        self.charges: dict[str | None, list[Charge]] = defaultdict(list)
        self.refunds: dict[str, list[Refund]] = defaultdict(list)
        for charge in evidence.charges:
            self.charges[charge.invoice_id].append(charge)
        for refund in evidence.refunds:
            self.refunds[refund.charge_id].append(refund)


def _billed(invoice: Invoice) -> str:
    what = "; ".join(filter(None, (line.description for line in invoice.lines))) or invoice.description
    credit = f", {money(invoice.credited, invoice.currency)} credited since" * bool(invoice.credited)
    return f"{money(invoice.amount, invoice.currency)} billed{credit}" + f": {what}" * bool(what)
