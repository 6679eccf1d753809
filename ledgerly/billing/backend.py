"""What Ledgerly needs from a billing system. Lists come oldest first."""

from typing import Protocol

from ledgerly.billing.records import Charge, Customer, Invoice, Migration, Plan, Refund, Subscription
from ledgerly.errors import BillingError


class RefusedError(BillingError):
    """The billing system certainly did nothing. The message tells the reviewer why."""


class Backend(Protocol):
    def customer(self, customer_id: str) -> Customer | None: ...

    def customers_with_email(self, email: str) -> list[Customer]: ...

    def plans(self) -> list[Plan]: ...

    def subscriptions(self, customer_id: str) -> list[Subscription]: ...

    def invoices(self, customer_id: str) -> list[Invoice]: ...

    def charges(self, customer_id: str) -> list[Charge]: ...

    def refunds(self, customer_id: str) -> list[Refund]: ...

    def migrations(self, customer_id: str) -> list[Migration]: ...

    def check_writable(self) -> None:
        """Raise `ApprovalError` if writes are switched off, so that an approval can stay pending."""

    def create_refund(self, charge_id: str, amount: int, reference: str) -> Refund:
        """Move money. Only the ledger calls this, and it reads any error but `RefusedError` as "result unknown"."""

    def change_plan(self, customer_id: str, plan: str, reference: str) -> Migration:
        """Move the customer to `plan`. A repeated `reference` changes nothing more."""
