"""Billing records, what Ledgerly needs from a billing system, and the ledger through which money leaves."""

from ledgerly.billing.backend import Backend, RefusedError
from ledgerly.billing.records import (
    Charge,
    Customer,
    Evidence,
    Invoice,
    InvoiceLine,
    Migration,
    Plan,
    Refund,
    Subscription,
)
from ledgerly.errors import BillingError

__all__ = [
    "Backend",
    "BillingError",
    "Charge",
    "Customer",
    "Evidence",
    "Invoice",
    "InvoiceLine",
    "Migration",
    "Plan",
    "Refund",
    "RefusedError",
    "Subscription",
]
