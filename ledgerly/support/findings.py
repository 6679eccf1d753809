"""A finding is one thing that code has established about a ticket. Replies are made of findings alone."""

from typing import Any, Literal

from pydantic import Field

from ledgerly.billing.policy import Ground
from ledgerly.support.intents import Intent
from ledgerly.values import Frozen, Json

Action = Literal["issue_refund", "change_plan"]


class Proposal(Frozen):
    action: Action
    args: Json
    diagnosis: str
    ground: Ground | None = None
    currency: str | None = None
    charges: list[str] = Field(default_factory=list)
    """The charges that the diagnosis rests on."""

    @property
    def subject(self) -> str:
        """A customer has at most one pending approval for each subject."""
        return f"charge:{self.args['charge_id']}" if self.action == "issue_refund" else "plan"


class Question(Frozen):
    """Something asked of the customer. Their answer is read together with `text`, the request behind it."""

    intent: Intent
    text: str
    on_yes: Intent | None = None
    optional: bool = False
    """An offer: the ticket counts as answered whether or not they take it."""


class Finding(Frozen):
    kind: str
    """Names its wording in `policies/replies.yaml`."""
    facts: Json = Field(default_factory=dict)
    proposal: Proposal | None = None
    question: Question | None = None
    escalation: str | None = None
    waiting_on: str | None = None
    """The id of a pending approval that it tells of."""
    withdraws: list[str] = Field(default_factory=list)
    """The ids of pending approvals that the customer no longer wants."""
    refunded: list[str] = Field(default_factory=list)
    """The charges whose refund it may report as paid."""
    quotes: list[str] = Field(default_factory=list)
    """Text from articles and memories that the reply may repeat word for word."""
    memories: list[str] = Field(default_factory=list)


def found(kind: str, **facts: Any) -> Finding:
    """Records among the facts are stored as JSON, since findings are checkpointed."""
    return Finding.model_validate(Finding(kind=kind, facts=facts).to_json())
