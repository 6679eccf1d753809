"""A finding is one thing that code has established about a ticket. Templates make a reply of findings alone."""

from typing import Literal

from pydantic import Field, JsonValue, model_validator
from pydantic_core import to_jsonable_python

from ledgerly.billing.money import money
from ledgerly.billing.policy import Ground
from ledgerly.memory.model import Decision
from ledgerly.support.interpretation import Request
from ledgerly.values import Frozen, Json

FindingKind = Literal[
    "duplicate", "annual_renewal", "waiting", "refund_paid", "refund_succeeded", "refund_pending",
    "refund_failed", "refund_unknown", "blocked", "rejected", "no_refund", "proration", "renewal", "failed_retry",
    "pending", "already_refunded", "disputed", "instalments", "separate_subscriptions", "conflict",
    "out_of_window", "not_covered", "nothing_paid", "which_charge", "renewal_wanted", "no_duplicate",
    "no_such_charge", "is_it_this", "charge_explained", "failed_payment", "no_failed_payment", "invoices",
    "no_such_invoice", "which_plan", "scheduled_change", "subscription", "prices", "withdrawn", "alarm",
    "same_plan", "confirm_plan", "plan_change", "plan_changed", "cancellation", "already_cancelled", "noted",
    "which_detail", "which_value", "taken_back", "not_by_message", "kept_on_file", "on_record", "no_record",
    "returning", "chain", "last_outcome", "article", "no_article", "small_talk", "nothing_open",
    "still_with_a_person", "unclear", "out_of_scope", "handed_over", "flagged", "needs_review", "human_request",
    "exception_request", "forget_request", "part_asked", "rest_not_approved", "was_rejected", "action_proposed",
    "action_waiting", "action_done", "action_recorded", "action_rejected", "tool_result", "not_changed",
    "nothing_taken_back", "back_to_colleague", "already_credited", "separate_purchases", "after_the_end",
    "older_duplicates", "ending_passed_on", "bill", "bill_compared", "not_explained", "subscription_details",
    "estimate", "seats_passed_on", "in_arrears", "suggestion", "not_sure", "unreadable",
    "different_things", "answered", "did_not_help",
]  # fmt: skip
"""Each has its wording in `policies/replies.yaml`."""


class Proposal(Frozen):
    """An action that the records support, and that a person must approve."""

    action: str
    args: Json
    diagnosis: str
    summary: str
    subject: str
    """A customer has at most one pending approval for each subject."""
    ground: Ground | None = None
    currency: str | None = None
    """Set if `args["amount"]` is money that the ledger will pay."""
    charges: list[str] = Field(default_factory=list)
    """The charges that the diagnosis rests on."""

    @model_validator(mode="before")
    @classmethod
    def _read_format_1(cls, values: object) -> object:
        """The first release had two actions, and stored neither a summary nor a subject."""
        if not isinstance(values, dict) or "subject" in values:
            return values
        args = values["args"]
        if values["action"] == "change_plan":
            return values | {"subject": "plan", "summary": f"Move to the {args['plan']} plan"}
        summary = f"Refund {money(args['amount'], values['currency'])} on {args['charge_id']}"
        return values | {"subject": f"charge:{args['charge_id']}", "summary": summary}


class Question(Frozen):
    """Something asked of the customer. Their answer is read together with the request behind it."""

    request: Request
    on_yes: str | None = None
    """The intent that a yes asks for."""
    optional: bool = False
    """An offer: the ticket counts as answered whether or not they take it."""
    colleague: str | None = None
    """Who wrote last, if it was a person and not the agent. The request's quote is then their answer."""

    @property
    def intent(self) -> str:
        return self.request.intent

    @property
    def text(self) -> str:
        return self.request.quote


class Finding(Frozen):
    kind: FindingKind
    facts: dict[str, JsonValue] = Field(default_factory=dict)
    """The values for its template. No decision depends on them."""
    names: dict[str, str] = Field(default_factory=dict)
    """What the customer is told in place of the id of a charge or a plan."""
    invoice_numbers: dict[str, str] = Field(default_factory=dict)
    """By the id of a charge."""
    requests: list[int] = Field(default_factory=list)
    """The places, among the message's requests, of those that it deals with."""
    proposal: Proposal | None = None
    question: Question | None = None
    offer_dropped: bool = False
    """Its offer to reply "yes" is left out, because the reply makes another."""
    escalation: str | None = None
    tentative: bool = False
    """It is handed over only because the rules found no answer. A model that finds one in the sources may give it."""
    waiting_on: str | None = None
    """The id of a pending approval that it tells of."""
    withdraws: list[str] = Field(default_factory=list)
    """The ids of pending approvals that the customer no longer wants."""
    withheld: Proposal | None = None
    """What would have been proposed, if a lesson had not sent it to a person."""
    lesson: str | None = None
    decision: Decision | None = None
    """The reason and the policy behind a reviewer's decision. Memory keeps it, and the customer is not told."""
    charges: list[str] = Field(default_factory=list)
    """The ids of the charges that it is about, the main one first."""
    ground: Ground | None = None
    sum: tuple[int, str] | None = None
    """The amount and the currency of a refund that it pays, or has worked out and asks for. The reply must give it."""
    refunded: list[str] = Field(default_factory=list)
    """The charges whose refund it may report as paid."""
    quotes: list[str] = Field(default_factory=list)
    """Text from articles, memories and tools that the reply may repeat word for word."""
    source: str | None = None
    """The title of the article that the reply must name."""
    link: str | None = None
    answer_id: str | None = None
    """The published answer that it gives."""
    memories: list[str] = Field(default_factory=list)
    """The ids of the memories that it draws on, which are then counted as helpful."""

    @property
    def goes_to_a_person(self) -> bool:
        """Whether it escalates the ticket even if a model writes the reply."""
        return bool(self.escalation) and not self.tentative


def found(kind: FindingKind, /, **facts: object) -> Finding:
    """A finding, with the values for its template. Records among them become JSON."""
    return Finding(kind=kind, facts=to_jsonable_python(facts))


def handed_over(cause: str) -> Finding:
    return Finding(kind="handed_over", escalation=cause)


def unanswered(cause: str, kind: FindingKind = "handed_over") -> Finding:
    """A tentative hand-over, which is dropped if a model finds the answer in the sources."""
    return Finding(kind=kind, escalation=cause, tentative=True)
