"""The graph's run-time context: what its nodes work with. `wiring.py` fills it in."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from ledgerly.agent.state import State
from ledgerly.billing.backend import Backend
from ledgerly.billing.ledger import Ledger
from ledgerly.billing.policy import RefundPolicy
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.guards.screening import Screening
from ledgerly.help_centre.search import HelpCentre, Passage
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.reasoning.protocol import Reasoner
from ledgerly.support.approvals import Approvals
from ledgerly.support.erased import ErasedMessages
from ledgerly.support.learning.answer_recording import AnswerRecorder
from ledgerly.support.learning.answer_search import AnswerSearch
from ledgerly.support.learning.learner import Learner
from ledgerly.support.recall import Recall
from ledgerly.support.registry import Registry
from ledgerly.support.replies import Replies
from ledgerly.support.tickets import Message, Tickets, refuse_the_future
from ledgerly.support.turn import TurnContext
from ledgerly.values import Clock

if TYPE_CHECKING:
    from ledgerly.agent.toolbox import Toolbox


@dataclass(frozen=True)
class Context:
    clock: Clock
    sandbox: bool
    """A user's action is then recorded, and not run."""

    # What is stored
    tickets: Tickets
    approvals: Approvals
    erased: ErasedMessages
    memory: LongTermMemory
    backend: Backend
    ledger: Ledger

    # What does the work
    reasoner: Reasoner
    toolbox: "Toolbox"
    recall: Recall
    learner: Learner
    answer_recorder: AnswerRecorder
    answer_search: AnswerSearch

    # What the policy folder and the user's parts say
    registry: Registry
    refund_policy: RefundPolicy
    screening: Screening
    replies: Replies
    help_centre: HelpCentre

    def search_help(self, question: str, most: int) -> list[Passage]:
        """The articles and the team's published answers, searched as one."""
        return self.help_centre.search(question, most, self.answer_search.scored(question))

    def customer_for(self, so_far: str) -> str:
        """Who is writing, if the input does not say. `so_far` is the thread's customer. Studio reads its settings."""
        return so_far

    def admit(self, message: Message) -> None:
        """Raise if the message cannot be handled. Nothing has been written when this runs."""
        if self.backend.customer(message.customer_id) is None:
            raise NotFoundError(f"No customer has the id {message.customer_id}. Add them to the billing records first.")
        if self.erased.among(message.customer_id, [message.id]):
            raise InvalidInputError(f"Message {message.id} was erased with its customer, so it is not taken in again.")
        ticket = self.tickets.get(message.ticket_id)
        if ticket and ticket.customer_id != message.customer_id:
            raise InvalidInputError(
                f"Ticket {ticket.id} belongs to another customer. Give {message.customer_id} a new one."
            )
        refuse_the_future(message.at, self.clock())
        self.refund_policy.in_force(message.at)

    def view(self, state: State) -> TurnContext:
        """The state as handlers and reasoners see it. Nothing is parsed or copied but the usage, which they add to."""
        turn, memory = state.current, state.memory
        return TurnContext(
            message=turn.message.text,
            at=turn.message.at,
            ticket_id=turn.message.ticket_id,
            policy=self.refund_policy.in_force(turn.message.at),
            registry=self.registry,
            short_help_centre=self.help_centre.all_if_short,
            working=state.thread.working,
            question=state.thread.question,
            approvals=turn.approvals,
            with_a_person=turn.with_a_person,
            after_an_answer=bool(state.thread.answers_given),
            decided_at=max(self.clock(), turn.message.at) if turn.decided else None,
            suspected_injection=turn.suspected_injection,
            unverified=turn.message.unverified,
            profile=memory.profile,
            recalled=memory.recalled,
            links=memory.links,
            last_topic=memory.last_topic,
            as_of=memory.as_of,
            interpretation=state.interpretation,
            calls=state.calls,
            exchanges=state.exchanges,
            evidence=state.evidence,
            usage=state.usage.model_copy(),
        )
