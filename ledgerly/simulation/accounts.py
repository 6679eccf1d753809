"""A simulated customer's billing: regular renewals, and the extra charges that scenarios put beside them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from dateutil.relativedelta import relativedelta

from ledgerly.simulation.scenarios import ExtraCharge
from ledgerly.values import Json

PRICES = {"starter": 2900, "team": 7900, "business": 19900, "enterprise": 64000}
BY_THE_SEAT, SEAT_PRICE, COUPON = "studio", 1200, "WELCOME"
PLANS = [
    {"id": plan, "amount": amount, "currency": "usd", "interval": "month", "per_seat": plan == BY_THE_SEAT}
    for plan, amount in (*PRICES.items(), (BY_THE_SEAT, SEAT_PRICE))
]


@dataclass
class Account:
    id: str
    plan: str
    currency: str
    metadata: dict[str, Any]
    first_renewal: datetime
    months: int = 1
    """The length of a billing period."""
    seats: dict[int, int] = field(default_factory=dict)
    """The seats added in each cycle, where cycle -1 is the first. Empty unless the plan is by the seat."""
    coupon: float = 0
    coupon_ends: int | None = None
    """The first cycle without it."""
    topics: set[str] = field(default_factory=set)
    cycles_taken: set[int] = field(default_factory=set)
    extras: list[tuple[str, Json]] = field(default_factory=list)

    def seats_in(self, cycle: int) -> int:
        return sum(added for since, added in self.seats.items() if since <= max(cycle, -1))

    def price(self, cycle: int) -> int:
        return (SEAT_PRICE * self.seats_in(cycle) if self.seats else PRICES[self.plan]) * self.months

    def amount(self, cycle: int) -> int:
        """What a renewal costs, after any coupon."""
        runs = self.coupon_ends is None or cycle < self.coupon_ends
        return self.price(cycle) - round(self.price(cycle) * self.coupon) * runs

    @property
    def other_plan(self) -> str:
        return list(PRICES)[list(PRICES).index(self.plan) - 1 if self.plan in PRICES else 0]

    def renews_at(self, cycle: int) -> datetime:
        return self.first_renewal + relativedelta(months=cycle * self.months)

    def next_cycle(self, after: datetime) -> int:
        cycle = 0
        while self.renews_at(cycle) < after:
            cycle += 1
        return cycle

    def record_id(self, prefix: str, cycle: int, number: int = 0) -> str:
        """Ids are numbers, and so say nothing of what a charge really is."""
        return f"{prefix}_{self.id.removeprefix('cus_')}{cycle + 10:03}{number}"

    def add_charge(self, cycle: int, number: int, extra: ExtraCharge) -> Json:
        at = self.renews_at(cycle) + timedelta(hours=extra.hours_later)
        invoice, charge = self._bill(cycle, number, at)
        charge |= {"status": extra.status, "disputed": extra.disputed}
        if extra.status == "failed":
            charge["failure_reason"] = "card_declined"
        if extra.item:
            invoice |= {
                "lines": [{"description": extra.item, "amount": invoice["amount"]}],
                "discount": 0,
                "coupon": None,
            }
        if extra.invoice == "new" or extra.item:
            self.extras.append(("invoices", invoice))
        else:
            charge["invoice_id"] = self.record_id("in", cycle)
        self.extras.append(("charges", charge))
        if extra.migration:
            move = {"from_plan": self.other_plan, "to_plan": self.plan, "created_at": at, "customer_id": self.id}
            proration = {"proration_charge_id": charge["id"] if extra.migration == "proration" else None}
            self.extras.append(("migrations", {"id": self.record_id("mig", cycle, number), **move, **proration}))
        if extra.refunded:
            refund = {"id": self.record_id("re", cycle, number), "charge_id": charge["id"], "status": "succeeded"}
            given = {"amount": round(charge["amount"] * extra.refunded), "created_at": at + timedelta(minutes=30)}
            self.extras.append(("refunds", refund | given))
        return charge

    def records(self, until: datetime) -> list[tuple[str, Json]]:
        """Each record with the list of the billing file that it belongs in."""
        customer = {"id": self.id, "plan": self.plan, "metadata": self.metadata, "created_at": self.renews_at(-1)}
        bills = [self._bill(cycle, 0, self.renews_at(cycle)) for cycle in range(-1, self.next_cycle(until))]
        regular = [pair for bill in bills for pair in zip(("invoices", "charges"), bill, strict=True)]
        return [("customers", customer), *regular, *self.extras]

    def _bill(self, cycle: int, number: int, at: datetime) -> tuple[Json, Json]:
        priced = {"customer_id": self.id, "amount": self.amount(cycle), "currency": self.currency, "created_at": at}
        start, end = self.renews_at(cycle).date(), self.renews_at(cycle + 1).date() - timedelta(days=1)
        invoice = {"id": self.record_id("in", cycle, number), "period_start": start, "period_end": end, **priced}
        if self.seats or self.coupon:
            line = {"description": f"{self.plan.title()} plan", "plan": self.plan, "amount": self.price(cycle)}
            discount = self.price(cycle) - self.amount(cycle)
            invoice["lines"] = [line | {"quantity": self.seats_in(cycle) or 1}]
            invoice |= {"discount": discount, "coupon": COUPON if discount else None}
        charge = {"id": self.record_id("ch", cycle, number), "invoice_id": invoice["id"], "status": "succeeded"}
        return invoice, charge | priced
