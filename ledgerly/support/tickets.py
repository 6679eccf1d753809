"""Tickets, their messages, and the outcome of each."""

from datetime import datetime
from typing import Literal
from uuid import uuid4

from pydantic import Field, StrictBool
from sqlalchemy import Executable, bindparam, delete, func, insert, select, update

from ledgerly.display import Shown
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.guards.redaction import Redacted
from ledgerly.memory.model import Recalled
from ledgerly.storage.database import Database
from ledgerly.storage.tables import messages, tickets
from ledgerly.support.approvals import Approval
from ledgerly.support.look_ups import CLOCK_SKEW
from ledgerly.support.registry import Lane
from ledgerly.support.requests import RequestOutcome
from ledgerly.support.requests import Status as Status
from ledgerly.support.ticket_search import TicketFilter
from ledgerly.support.turn import ToolCall
from ledgerly.values import Frozen, Id, Moment, Prose, Text, Usage, When, checked, digest

_ONE = select(tickets.c.body).filter_by(id=bindparam("id"))  # built once: every node asks
_SPOKEN = (
    select(messages.c.id, messages.c.speaker, messages.c.body)
    .where(messages.c.ticket_id == bindparam("ticket"), messages.c.speaker != "reviewer")
    .order_by(messages.c.seq)
)


class Message(Frozen):
    id: Id
    ticket_id: Id
    customer_id: Id
    text: Text
    at: When
    unverified: bool = False
    """The sender only claims to be the customer, as on a contact form."""

    def approval_id(self, subject: str) -> str:
        return "apr_" + digest(self.customer_id, self.id, subject)[:12]


def new_ticket_id() -> str:
    return f"tkt_{uuid4().hex[:12]}"


def new_message(
    customer_id: object, text: object, ticket_id: str, id: str | None, at: object, unverified: bool = False
) -> Message:
    """Validate a message and redact its secrets, before anything can store or send them."""
    said = checked(Redacted, text, "The message's text")
    given = {"id": id or f"msg_{uuid4().hex}", "ticket_id": ticket_id, "customer_id": customer_id, "at": at}
    return checked(Message, given | {"text": said, "unverified": unverified}, "The message")


def refuse_the_future(at: datetime, now: datetime) -> None:
    """A message is judged as of its date, so a wrong one would put a fresh charge outside the refund window."""
    if at > now + CLOCK_SKEW:
        raise InvalidInputError(
            f"The message is dated {at:%Y-%m-%d %H:%M}, more than 24 hours ahead of now ({now:%Y-%m-%d %H:%M} UTC)."
            " Correct its date, or leave the date out."
        )


class Feedback(Frozen):
    correct: StrictBool
    by: Text
    note: str
    at: Moment


class Outcome(Shown):
    ticket_id: str
    customer_id: str
    status: Status
    intent: str
    lane: Lane
    reply: str
    approvals: list[Approval]
    """The pending approvals that the ticket waits on."""
    recalled: list[Recalled]
    tool_calls: list[ToolCall]
    escalation: str | None
    """The cause and a summary, for the person who takes over."""
    reasoner: str
    usage: Usage
    degraded: bool = False
    """The vector index was down, so recall may have missed something."""
    requests: list[RequestOutcome] = Field(default_factory=list)
    """What the message asked for, and where each part ended."""


class Trace(Frozen):
    path: list[str]
    """The nodes that the turn ran through."""
    held_back: dict[str, str]
    """The ids of memories that matched and were not recalled, each with the reason."""


class Turn(Frozen):
    """A customer's message or a reviewer's decision with what the agent made of it, or a colleague's answer."""

    speaker: Literal["customer", "reviewer", "staff"]
    by: str | None = None
    text: str
    at: Moment
    outcome: Outcome | None = None
    trace: Trace | None = None


class Ticket(Frozen):
    id: str
    customer_id: str
    subject: str
    opened_at: Moment
    active_at: Moment
    status: Status | Literal["working"] = "working"
    """It stays `working` if the process dies mid-turn, which is how such turns are found and finished."""
    escalation: str | None = None
    waiting_on: list[str] = Field(default_factory=list)
    feedback: Feedback | None = None


class TicketQuery(Frozen):
    status: Status | None
    customer_id: Id | None
    words: Prose | None
    newest_first: bool
    offset: int = Field(ge=0, lt=2**31)
    limit: int | None = Field(ge=1, lt=2**31)


class Tickets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> Ticket | None:
        return next((Ticket.model_validate(row.body) for row in self._database.rows(_ONE, id=id)), None)

    def require(self, id: str) -> Ticket:
        if (ticket := self.get(checked(Id, id, "The ticket's id"))) is None:
            raise NotFoundError(f"No ticket has the id {id}. `ledgerly tickets` lists them.")
        return ticket

    def find(self, *, customer_id: str | None = None, status: str | None = None) -> list[Ticket]:
        return self.page_of(
            TicketFilter(status=status, customer_id=customer_id), newest_first=False, offset=0, limit=None
        )

    def receive(self, message: Message) -> None:
        """Keep the message, open its ticket if it is the first, and mark the ticket as being worked on."""
        owner = {"customer_id": message.customer_id}
        if self._database.value(select(messages.c.seq).filter_by(id=message.id, **owner)):
            return
        if known := self.get(message.ticket_id):
            ticket = known.replace(status="working", active_at=max(known.active_at, message.at))
            save: Executable = update(tickets).filter_by(id=ticket.id).values(_row(ticket))
        else:
            times = {"opened_at": message.at, "active_at": message.at}
            ticket = Ticket(id=message.ticket_id, subject=message.text[:200], **owner, **times)
            save = insert(tickets).values(id=ticket.id, **owner, **_row(ticket))
        keep = insert(messages).values(
            id=message.id, ticket_id=ticket.id, speaker="customer", body=message.to_json(), **owner
        )
        self._database.run(save, keep)

    def change(self, id: str, **changes: object) -> None:
        ticket = self.get(id)
        if ticket and (changed := ticket.replace(**changes)) != ticket:
            self._database.run(update(tickets).filter_by(id=id).values(_row(changed)))

    def messages(self, ticket_id: str) -> list[Message]:
        rows = self._database.rows(
            select(messages.c.body).filter_by(ticket_id=ticket_id, speaker="customer").order_by(messages.c.seq)
        )
        return [Message.model_validate(row.body) for row in rows]

    def unanswered(self, ticket_id: str) -> list[Message]:
        query = (
            select(messages.c.body)
            .filter_by(ticket_id=ticket_id, speaker="customer")
            .where(messages.c.outcome.is_(None))
            .order_by(messages.c.seq)
        )
        return [Message.model_validate(row.body) for row in self._database.rows(query)]

    def answers_before(self, ticket_id: str, message_id: str | None) -> list[Turn]:
        """What colleagues wrote between a message and the customer's one before it. None stands for the next one."""
        answers: list[Turn] = []
        for row in self._database.rows(_SPOKEN, ticket=ticket_id):
            if row.speaker == "staff":
                answers.append(Turn(speaker="staff", **{name: row.body[name] for name in ("by", "text", "at")}))
            elif row.id == message_id:
                break
            else:
                answers = []
        return answers

    def first_outcome(self, customer_id: str, message_id: str) -> Outcome | None:
        stored = self._database.value(select(messages.c.outcome).filter_by(customer_id=customer_id, id=message_id))
        return Outcome.model_validate(stored) if stored else None

    def turns(self, ticket_id: str) -> list[Turn]:
        rows = self._database.rows(select(messages).filter_by(ticket_id=ticket_id).order_by(messages.c.seq))
        said = [{name: row.body.get(name) for name in ("by", "text", "at")} for row in rows]
        return [
            Turn(**words, speaker=r.speaker, outcome=r.outcome, trace=r.trace)
            for words, r in zip(said, rows, strict=True)
        ]

    def answer(self, message: Message, outcome: Outcome, trace: Trace) -> None:
        this = update(messages).filter_by(customer_id=message.customer_id, id=message.id)
        self._database.run(
            this.where(messages.c.outcome.is_(None)).values(outcome=outcome.to_json(), trace=trace.to_json())
        )

    def add_turn(self, message: Message, turn: Turn) -> None:
        """Add a reviewer's or a colleague's turn. `message` gives its place, and an id for a repeated step to find."""
        place = message.model_dump(include={"id", "customer_id", "ticket_id"})
        row = turn.to_json()
        row = {name: row.pop(name) for name in ("speaker", "outcome", "trace")} | {"body": row}
        self._database.run(delete(messages).filter_by(**place), insert(messages).values(place | row))

    def search(self, wanted: TicketQuery) -> list[Ticket]:
        chosen = TicketFilter(status=wanted.status, customer_id=wanted.customer_id, words=wanted.words)
        return self.page_of(chosen, newest_first=wanted.newest_first, offset=wanted.offset, limit=wanted.limit)

    def page_of(self, wanted: TicketFilter, *, newest_first: bool, offset: int, limit: int | None) -> list[Ticket]:
        query = select(tickets.c.body).where(*wanted.conditions()).offset(offset).limit(limit)
        rows = self._database.rows(query.order_by(tickets.c.seq.desc() if newest_first else tickets.c.seq))
        return [Ticket.model_validate(row.body) for row in rows]

    def count_of(self, wanted: TicketFilter) -> int:
        return int(self._database.value(select(func.count()).select_from(tickets).where(*wanted.conditions())))

    def customers(self) -> list[str]:
        return [row.customer_id for row in self._database.rows(select(tickets.c.customer_id).distinct())]


def _row(ticket: Ticket) -> dict[str, object]:
    return {"status": ticket.status, "active_at": ticket.active_at.isoformat(), "body": ticket.to_json()}
