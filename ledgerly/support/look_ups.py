"""The look-ups: named reads of one customer's billing records. Runbooks, lessons and tools all use these names."""

from collections.abc import Iterable
from datetime import timedelta
from typing import NamedTuple

from ledgerly.billing.backend import Backend
from ledgerly.billing.records import Evidence

CLOCK_SKEW = timedelta(days=1)
"""A message is handled as of its time, with this much room for dates that carry no hour or zone."""


class LookUp(NamedTuple):
    description: str
    gives: tuple[str, ...]
    """Fields of the evidence, each read by the backend's method of that name."""


LOOK_UPS = {
    "get_subscription": LookUp(
        "The customer's account, their subscriptions, and the plans on offer.", ("customer", "subscriptions", "plans")
    ),
    "list_invoices": LookUp("The customer's invoices, with the service period of each.", ("invoices",)),
    "list_charges": LookUp("The customer's charges, with their status and whether they are disputed.", ("charges",)),
    "list_refunds": LookUp("The refunds on the customer's charges.", ("refunds",)),
    "read_migration_log": LookUp(
        "The customer's plan changes, and which charge was the proration for each.", ("migrations",)
    ),
}


def read_afresh(names: Iterable[str], backend: Backend, customer_id: str) -> Evidence:
    """Run the named look-ups against the billing system."""
    fields = [field for name in names for field in LOOK_UPS[name].gives]
    return Evidence(**{field: getattr(backend, field)(*[customer_id] * (field != "plans")) for field in fields})
