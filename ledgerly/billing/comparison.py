"""Why one bill differs from the one before it. The changes always add up to the difference."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

from ledgerly.billing.records import Evidence, Invoice, InvoiceLine
from ledgerly.values import Frozen


class Change(Frozen):
    kind: Literal["seats", "price", "plan", "added", "removed", "item", "proration", "discount", "tax", "unexplained"]
    amount: int
    """What it adds to the bill. Negative if it lowers it."""
    currency: str
    name: str | None = None
    """The plan's id, the line's description or the coupon."""
    old: int | str | None = None
    new: int | str | None = None
    """Before and after: seats, a unit price, a plan's id or an amount, as fits the kind."""


class _Item(NamedTuple):
    """All the lines of an invoice that bill one thing."""

    amount: int
    seats: int | None
    plan: str | None


def regular_bills(evidence: Evidence, subscription_id: str | None) -> list[Invoice]:
    """A subscription's invoices, oldest first, without prorations. If it has none, those with no subscription."""
    regular = [each for each in evidence.invoices if each.status != "void" and not is_proration(each, evidence)]
    own = [each for each in regular if each.subscription_id == subscription_id]
    own = own or [each for each in regular if not each.subscription_id]
    return [each for each in own if each.period_start] or own


def is_proration(invoice: Invoice, evidence: Evidence) -> bool:
    charges = evidence.charges_of(invoice)
    return invoice.is_proration or (bool(charges) and all(map(evidence.proration_for, charges)))


def changes(old: Invoice, new: Invoice) -> list[Change]:
    """What changed, for two invoices in one currency. Whatever the records do not account for is `unexplained`."""

    def change(**fields: object) -> Change:
        return Change.model_validate(fields | {"currency": new.currency})

    found = [change(**each) for each in _in_the_lines(old, new)] if old.lines and new.lines else []
    if lost := old.discount - new.discount:
        coupon = new.coupon if new.discount else old.coupon
        found.append(change(kind="discount", amount=lost, name=coupon, old=old.discount, new=new.discount))
    before, after = (0 if each.tax_is_included else each.tax for each in (old, new))
    if after != before:
        found.append(change(kind="tax", amount=after - before, old=before, new=after))
    if rest := new.amount - old.amount - sum(each.amount for each in found):
        found.append(change(kind="unexplained", amount=rest))
    return found


def _in_the_lines(old: Invoice, new: Invoice) -> Iterator[dict[str, object]]:
    before, after = _items(old.lines), _items(new.lines)
    gone, come = ([name for name in some if name not in others] for some, others in ((before, after), (after, before)))
    left, taken = [name for name in gone if before[name].plan], [name for name in come if after[name].plan]
    if len(left) == len(taken) == 1:
        was, now = before[gone.pop(gone.index(left[0]))], after[come.pop(come.index(taken[0]))]
        yield from _seats_then(was, now, {"kind": "plan", "old": was.plan, "new": now.plan})
    for name, now in after.items():
        if name in before:
            was = before[name]
            if was.seats and now.seats and not (was.amount % was.seats or now.amount % now.seats):
                prices = {"old": was.amount // was.seats, "new": now.amount // now.seats}
                yield from _seats_then(was, now, {"kind": "price", "name": name, **prices})
            elif was.amount != now.amount:
                seats = was.seats and now.seats and was.seats != now.seats
                kind, values = ("seats", (was.seats, now.seats)) if seats else ("item", (was.amount, now.amount))
                yield {
                    "kind": kind,
                    "amount": now.amount - was.amount,
                    "name": name,
                    "old": values[0],
                    "new": values[1],
                }
    yield from ({"kind": "added", "amount": after[name].amount, "name": name} for name in come)
    yield from ({"kind": "removed", "amount": -before[name].amount, "name": name} for name in gone)
    carried = [sum(line.amount for line in invoice.lines if line.proration) for invoice in (old, new)]
    if carried[0] != carried[1]:
        yield {"kind": "proration", "amount": carried[1] - carried[0], "old": carried[0], "new": carried[1]}


def _seats_then(was: _Item, now: _Item, other: dict[str, object]) -> Iterator[dict[str, object]]:
    """A change of seats is priced at the old price, and the rest of the difference is put down to `other`."""
    for_seats = 0
    if was.seats and now.seats and was.seats != now.seats:
        for_seats = was.amount * now.seats // was.seats - was.amount
        name = None if was.plan else other.get("name")
        yield {"kind": "seats", "amount": for_seats, "name": name, "old": was.seats, "new": now.seats}
    if (rest := now.amount - was.amount - for_seats) or other["kind"] == "plan":
        yield other | {"amount": rest}


def _items(lines: list[InvoiceLine]) -> dict[str, _Item]:
    """The lines grouped by plan, or else by description, ignoring a quantity at the start of the description."""
    named: dict[str, list[InvoiceLine]] = defaultdict(list)
    for line in (line for line in lines if not line.proration):
        description = (line.description or "").removeprefix(f"{line.quantity} ").removeprefix("× ")
        named[line.plan or description].append(line)
    return {
        name: _Item(sum(line.amount for line in some), sum(line.quantity or 0 for line in some) or None, some[0].plan)
        for name, some in named.items()
    }
