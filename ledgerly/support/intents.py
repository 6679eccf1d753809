"""What a customer can want, and what each wish needs."""

from typing import Annotated, Literal

from pydantic import Field

from ledgerly.language.phrases import Phrases
from ledgerly.values import Frozen, Text

Intent = Literal[
    "duplicate_charge",
    "refund_request",
    "refund_status",
    "unexpected_charge",
    "failed_payment",
    "invoice_question",
    "subscription_question",
    "plan_change",
    "cancellation",
    "account_update",
    "memory_question",
    "forget_request",
    "human_request",
    "small_talk",
    "ticket_status",
    "withdrawal",
    "faq",
    "technical_issue",
    "out_of_scope",
    "exception_request",
    "unclear",
]
Lane = Literal["faq", "refund", "complex"]

MAY_REFUND: tuple[Intent, ...] = ("duplicate_charge", "refund_request", "unexpected_charge")
"""Ways of talking about a charge. In one message, the first of them covers the others."""

CHATTER: tuple[Intent, ...] = ("small_talk", "ticket_status")

_PAYMENTS = ("list_charges", "list_invoices", "list_refunds", "get_subscription")

NEEDS: dict[Intent, tuple[str, ...]] = {
    **dict.fromkeys((*MAY_REFUND, "refund_status", "unclear"), _PAYMENTS),
    "failed_payment": ("list_charges", "list_invoices"),
    "invoice_question": ("list_invoices", "list_charges"),
    "subscription_question": ("get_subscription", "list_invoices", "list_charges"),
    "plan_change": ("get_subscription",),
    "cancellation": ("get_subscription",),
    "exception_request": ("list_charges",),
}
"""The least that must be read to say anything true. Runbooks and lessons add to it."""

ACTIONS: dict[Intent, str] = {
    **dict.fromkeys((*MAY_REFUND, "unclear"), "issue_refund"),
    "plan_change": "change_plan",
}
"""The action that an intent can lead to, and whose checks therefore apply to it."""

TOPICS: dict[Intent, str] = {
    "duplicate_charge": "a duplicate charge",
    "refund_request": "a refund request",
    "refund_status": "a refund's progress",
    "unexpected_charge": "an unexpected charge",
    "failed_payment": "a failed payment",
    "invoice_question": "an invoice question",
    "plan_change": "a plan change",
    "cancellation": "cancelling",
    "technical_issue": "a technical problem",
}
"""How memory names the matters that are worth counting."""


class Examples(Frozen):
    description: Text
    cues: Phrases = Field(default_factory=list)
    examples: Annotated[list[Text], Field(min_length=1)]


class Part(Frozen):
    """One of the things that a message asks for."""

    intent: Intent
    text: str
    asked: bool = False
    """The customer has already been asked about it once."""
    confirmed: bool = False


def lane_for(parts: list[Part]) -> Lane:
    intent = parts[0].intent
    if len(parts) > 1 or intent in ("unclear", "human_request", "technical_issue"):
        return "complex"
    return "refund" if intent in NEEDS else "faq"
