"""What the nodes work with, and how they turn checkpointed state back into typed values."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic import Field

from ledgerly.agent.state import State
from ledgerly.billing.backend import Backend
from ledgerly.billing.ledger import Ledger
from ledgerly.billing.policy import RefundPolicy
from ledgerly.billing.records import Evidence
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import Claim, Link, Recalled
from ledgerly.memory.working import WorkingMemory
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.protocol import Briefing, Reasoner, ToolCall, Usage
from ledgerly.support.approvals import Approvals
from ledgerly.support.articles import Articles
from ledgerly.support.findings import Finding, Proposal, Question
from ledgerly.support.intents import Examples, Intent, Part
from ledgerly.support.learning.cases import Cases
from ledgerly.support.replies import Replies
from ledgerly.support.tickets import Message, Tickets
from ledgerly.values import Clock, Frozen, Json


class Context(Frozen):
    """What long-term memory puts before the reasoner for one message."""

    profile: dict[str, str]
    recalled: list[Recalled]
    held_back: dict[str, str] = Field(default_factory=dict)
    links: list[Link] = Field(default_factory=list)
    then: str | None = None


@dataclass(frozen=True)
class Services:
    clock: Clock
    backend: Backend
    look_up: Callable[[str, str], Evidence]
    """Runs a billing tool, by name, for a customer. The guards do not rely on it: they read `backend`."""
    ledger: Ledger
    memory: LongTermMemory
    recollect: Callable[[Message, "Services"], Context]
    tickets: Tickets
    approvals: Approvals
    cases: Cases
    reasoner: Reasoner
    refund_policy: RefundPolicy
    intents: dict[Intent, Examples]
    facts: BuiltInExtractor
    replies: Replies
    articles: Articles

    def admit(self, message: Message) -> None:
        """Raise if the message cannot be handled. Nothing has been written when this runs."""
        if self.backend.customer(message.customer_id) is None:
            raise NotFoundError(f"No customer has the id {message.customer_id}. Add them to the billing records first.")
        ticket = self.tickets.get(message.ticket_id)
        if ticket and ticket.customer_id != message.customer_id:
            raise InvalidInputError(
                f"Ticket {ticket.id} belongs to another customer. Give {message.customer_id} a new one."
            )
        self.refund_policy.in_force(message.at)

    def standing(self, message: Message) -> Json:
        """What is open as a turn begins. The customer's lock keeps it so until the turn is recorded."""
        ticket, pending = self.tickets.get(message.ticket_id), self.approvals.pending(message.customer_id)
        return {
            "pending": {a.id: a.model_dump(mode="json", include=set(Proposal.model_fields)) for a in pending},
            "with_a_person": bool(ticket and ticket.escalation),
        }

    def briefing(self, state: State) -> Briefing:
        message = message_in(state)
        question = state.get("question")
        return Briefing(
            message=message.text,
            at=message.at,
            ticket_id=message.ticket_id,
            policy=self.refund_policy.in_force(message.at),
            working=WorkingMemory.model_validate(state.get("working", {})),
            question=Question.model_validate(question) if question else None,
            profile=state["profile"],
            recalled=[Recalled.model_validate(entry) for entry in state["recalled"]],
            links=[Link(*link) for link in state["links"]],
            claims=[Claim.model_validate(claim) for claim in state["claims"]],
            pending={id: Proposal.model_validate(proposal) for id, proposal in state["pending"].items()},
            waiting=state.get("waiting", []),
            then=state["then"],
            planted=state["planted"],
            with_a_person=state["with_a_person"],
            parts=[Part.model_validate(part) for part in state["parts"]],
            calls=[ToolCall.model_validate(call) for call in state["calls"]],
            evidence=Evidence.model_validate(state["evidence"]),
            usage=Usage.model_validate(state["usage"]),
        )


def message_in(state: State) -> Message:
    """The ticket's customer is read from here, never from the input, which anyone resuming could change."""
    return Message.model_validate(state["message"])


def findings_in(state: State) -> list[Finding]:
    return [Finding.model_validate(finding) for finding in state["findings"]]
