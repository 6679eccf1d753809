"""A message comes in: it is checked, stored and screened, and the last turn is cleared away."""

from collections.abc import Sequence
from itertools import takewhile

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage
from langgraph.config import get_config
from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.human_approval import if_waiting
from ledgerly.agent.state import MESSAGE_TOKENS, State, ThreadState, TurnState, Update, new_turn
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.guards.redaction import redact
from ledgerly.language.chat_text import words_of
from ledgerly.language.sentences import clip
from ledgerly.memory.working import Line
from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Request
from ledgerly.support.tickets import Message, Turn, new_message, new_ticket_id


def receive(state: State, runtime: Runtime[Context]) -> Update:
    """A message that cannot be taken in gets the reason as its reply, since a chat client shows nothing else."""
    context, typed = runtime.context, [] if state.text else _unanswered(state.messages)
    # Each takes the place of the message as it was typed, which may hold a secret or be of any length.
    said: list[AnyMessage] = [HumanMessage(clip(redact(words_of(each)), MESSAGE_TOKENS), id=each.id) for each in typed]
    cleared = Update(customer_id="", text="", message_id=None, at=None, unverified=False)
    try:
        message = _message(state, state.text or "\n\n".join(map(words_of, typed)), context)
        context.admit(message)
    except (InvalidInputError, NotFoundError) as error:
        return cleared | Update(messages=[*said, AIMessage(str(error))], reply=str(error), outcome=None)
    context.tickets.receive(message)
    answers = context.tickets.answers_before(message.ticket_id, message.id) if state.turn else []
    said += [AIMessage(clip(each.text, MESSAGE_TOKENS), name="colleague") for each in answers]
    said += [] if typed else [HumanMessage(clip(message.text, MESSAGE_TOKENS), id=message.id)]
    thread = _with_answers(state.thread, answers, context)
    return new_turn() | cleared | Update(messages=said, thread=thread, turn=turn_for(message, context))


def after_receive(state: State) -> str:
    """A reply at this point means that the message was refused. The thread then goes back to any pending approval."""
    return if_waiting(state) if state.reply else "read_memory"


def _unanswered(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    return list(takewhile(lambda message: message.type == "human", reversed(messages)))[::-1]


def _message(state: State, text: str, context: Context) -> Message:
    """The input as a `Message`. The thread's id is the ticket's, and a run without a thread is a new ticket."""
    ticket_id = str(get_config()["configurable"].get("thread_id") or new_ticket_id())
    customer_id = state.customer_id or context.customer_for(state.turn.message.customer_id if state.turn else "")
    return new_message(
        customer_id, text, ticket_id, state.message_id, state.at or context.clock(), state.unverified or False
    )


def turn_for(message: Message, context: Context) -> TurnState:
    """The state at the start of a message's turn. If the turn runs again, the approvals that it opened are left out."""
    ticket, approvals = context.tickets.get(message.ticket_id), context.approvals.in_brief(message.customer_id)
    return TurnState(
        message=message,
        approvals=[approval for approval in approvals if approval.id != message.approval_id(approval.subject)],
        with_a_person=bool(ticket and ticket.escalation),
        suspected_injection=bool(context.screening.sift(message.text).suspect),
    )


def _with_answers(thread: ThreadState, answers: Sequence[Turn], context: Context) -> ThreadState:
    """The thread with what colleagues have written since. The last of that takes the place of our open question."""
    for answer in answers:
        line = Line(speaker="staff", text=answer.text)
        working = thread.working.with_turn(line, context.memory.policy.working, context.reasoner.summarise)
        said = Request(intent="human_request", quote=clip(answer.text, MESSAGE_TOKENS))
        question = Question(request=said, optional=True, colleague=answer.by)
        thread = thread.replace(working=working, question=question, answers_given=[])
    return thread
