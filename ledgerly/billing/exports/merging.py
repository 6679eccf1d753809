"""Joins exported records to each other, and to those that the sandbox holds.

An export shows less than a billing file can. So it changes only the fields that it has, and never undoes a refund.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Protocol, TypeVar

from ledgerly.billing.records import Charge, Customer, Invoice, Record, Refund, Subscription

R = TypeVar("R", bound=Record)


class Held(Protocol):
    def __call__(self, kind: type[R], id: str) -> R | None: ...


class Exported:
    def __init__(self) -> None:
        self.left_out: list[str] = []
        """A sentence for each row or file that was not loaded."""
        self._records: dict[type[Record], dict[str, Record]] = defaultdict(dict)
        self._listed_customers: set[str] = set()

    def add(self, record: Record, *, is_customer_list: bool) -> None:
        """Exports may overlap, so a record may come again."""
        records = self._records[type(record)]
        records[record.id] = _both(records[record.id], record) if record.id in records else record
        if is_customer_list:
            self._listed_customers.add(record.id)

    def over(self, held: Held, refunds_of: Callable[[str], list[Refund]]) -> Iterator[Record]:
        """The records to save, each after the one that says whose it is. `refunds_of` takes a charge's id."""
        plans: dict[str, set[str]] = defaultdict(set)
        for subscription in self._all(Subscription):
            plans[subscription.customer_id].update([subscription.plan] if subscription.wanted else [])
        for customer in self._all(Customer):
            if old := held(Customer, customer.id):
                # The email on a payment or an invoice may be out of date, so it only fills a blank.
                listed = customer.id in self._listed_customers
                customer = _overlay(old, customer) if listed else _filled(old, customer)
            plan = " + ".join(sorted(plans[customer.id])) or None if customer.id in plans else customer.plan
            yield customer.replace(plan=plan)
        for record in (*self._all(Subscription), *self._all(Invoice), *self._all(Charge)):
            yield _overlay(old_record, record) if (old_record := held(type(record), record.id)) else record
        for total in self._all(Refund):
            # The export has one sum for each payment, which includes the refunds that are already on record.
            known = {each.id: each.amount for each in refunds_of(total.charge_id) if each.status != "failed"}
            if (more := total.amount - sum(known.values())) > 0:
                yield total.replace(amount=known.get(total.id, 0) + more)

    def _all(self, kind: type[R]) -> list[R]:
        return [record for record in self._records[kind].values() if isinstance(record, kind)]


def _both(one: Record, other: Record) -> Record:
    """Merges two rows for one record. Nothing shows which is newer, so the one by which less is owed wins."""
    for field in ("customer_id", "currency", *(() if isinstance(one, Refund) else ("amount",))):
        if getattr(one, field, None) != getattr(other, field, None):
            raise ValueError(f"an earlier row has {one.id} with another {field.removesuffix('_id')}")
    if isinstance(one, Refund) and isinstance(other, Refund):
        return max(one, other, key=lambda refund: refund.amount)
    if isinstance(one, Charge) and isinstance(other, Charge):
        one, other = sorted((one, other), key=lambda charge: ("failed", "succeeded", "pending").index(charge.status))
        return _filled(one, other).replace(disputed=one.disputed or other.disputed)
    if isinstance(one, Subscription) and isinstance(other, Subscription):
        if other.plan not in (plans := one.plan.split(" + ")):  # a row for each of its items
            return one.replace(plan=" + ".join(sorted([*plans, other.plan])), quantity=None)
        if (one.status, one.renews_at, one.ends_at) != (other.status, other.renews_at, other.ends_at):
            raise ValueError(f"an earlier row has {one.id} in another state. Keep only the newest subscriptions export")
    if isinstance(one, Invoice) and isinstance(other, Invoice) and one.status == "open":
        return _filled(other, one)
    return _filled(one, other)


def _overlay(old: R, new: R) -> R:
    return old.replace(**{field: getattr(new, field) for field in new.model_fields_set})


def _filled(record: R, more: R) -> R:
    return record.replace(**{field: value for field, value in more if value and getattr(record, field) is None})
