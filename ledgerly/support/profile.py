"""The customer's profile as support sees it: the fields that memory keeps, and the two that billing owns."""

from ledgerly.billing.backend import Backend
from ledgerly.errors import BillingError
from ledgerly.memory.profile import ProfileFields

OWNED_BY_BILLING = {"plan": "Plan", "tenure": "With us"}
ON_INVOICES = ("billing_email", "billing_address", "tax_id")
"""Noting one of these changes no invoice, and the customer is told so."""


def label_of(key: str, fields: ProfileFields) -> str:
    return fields[key].label if key in fields else OWNED_BY_BILLING.get(key, key)


def on_record(backend: Backend, customer_id: str) -> dict[str, str]:
    """The part of a customer's profile that billing owns."""
    try:
        if (customer := backend.customer(customer_id)) is None:
            return {}
        since = customer.created_at or next((invoice.created_at for invoice in backend.invoices(customer_id)), None)
    except BillingError:
        return {}  # the ticket's own look-ups will report it
    facts = {"plan": customer.plan, "tenure": since and f"since {since:%B %Y}"}
    return {key: value for key, value in facts.items() if value}
