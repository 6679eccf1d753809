"""Tickets, their messages, and the outcome of each."""

from typing import Literal

from pydantic import Field, StrictBool
from sqlalchemy import ColumnElement, insert, select, update

from ledgerly.agent.approvals import Approval
from ledgerly.memory.model import Recalled
from ledgerly.reasoning.intents import Intent, Lane
from ledgerly.reasoning.protocol import ToolCall, Usage
from ledgerly.storage.database import Database
from ledgerly.storage.tables import messages, tickets
from ledgerly.values import Frozen, Moment, Text, digest

Status = Literal["answered", "needs_info", "awaiting_approval", "escalated"]


class Message(Frozen):
    id: Text
    ticket_id: Text
    customer_id: Text
    text: Text
    at: Moment

    def approval_id(self, subject: str) -> str:
        return "apr_" + digest(self.customer_id, self.id, subject)[:12]


class Feedback(Frozen):
    correct: StrictBool
    by: Text
    note: str
    at: Moment


class Outcome(Frozen):
    ticket_id: str
    customer_id: str
    status: Status
    intent: Intent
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


class Ticket(Frozen):
    id: str
    customer_id: str
    subject: str
    opened_at: Moment
    status: Status | Literal["working"] = "working"
    """It stays `working` if the process dies mid-turn, which is how such turns are found and finished."""
    escalation: str | None = None
    waiting_on: list[str] = Field(default_factory=list)
    feedback: Feedback | None = None


class Tickets:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> Ticket | None:
        return next(iter(self._find(tickets.c.id == id)), None)

    def find(self, *, customer_id: str | None = None, status: str | None = None) -> list[Ticket]:
        wanted = {tickets.c.customer_id: customer_id, tickets.c.status: status}
        return self._find(*(column == value for column, value in wanted.items() if value))

    def receive(self, message: Message) -> None:
        """Keep the message, and open its ticket if it is the first."""
        ticket = Ticket(
            id=message.ticket_id,
            customer_id=message.customer_id,
            subject=message.text[:200],
            opened_at=message.at,
        )
        owner = {"customer_id": message.customer_id}
        with self._database.transaction() as connection:
            if not connection.scalar(select(tickets.c.seq).filter_by(id=ticket.id)):
                connection.execute(
                    insert(tickets),
                    owner | {"id": ticket.id, "status": ticket.status, "body": ticket.to_json()},
                )
            if not connection.scalar(select(messages.c.seq).filter_by(id=message.id, **owner)):
                connection.execute(
                    insert(messages),
                    owner | {"id": message.id, "ticket_id": ticket.id, "body": message.to_json()},
                )
        self.change(ticket.id, status="working")

    def change(self, id: str, **changes: object) -> None:
        ticket = self.get(id)
        if ticket and (changed := ticket.model_copy(update=changes)) != ticket:
            with self._database.transaction() as connection:
                connection.execute(
                    update(tickets).filter_by(id=id).values(status=changed.status, body=changed.to_json())
                )

    def messages(self, ticket_id: str) -> list[Message]:
        rows = self._database.rows(select(messages.c.body).filter_by(ticket_id=ticket_id).order_by(messages.c.seq))
        return [Message.model_validate(row.body) for row in rows]

    def first_outcome(self, customer_id: str, message_id: str) -> Outcome | None:
        stored = self._database.value(select(messages.c.outcome).filter_by(customer_id=customer_id, id=message_id))
        return Outcome.model_validate(stored) if stored else None

    def outcomes(self, ticket_id: str) -> list[Outcome]:
        rows = self._database.rows(select(messages.c.outcome).filter_by(ticket_id=ticket_id).order_by(messages.c.seq))
        return [Outcome.model_validate(row.outcome) for row in rows if row.outcome]

    def answer(self, message: Message, outcome: Outcome) -> None:
        this = update(messages).filter_by(customer_id=message.customer_id, id=message.id)
        with self._database.transaction() as connection:
            connection.execute(this.where(messages.c.outcome.is_(None)).values(outcome=outcome.to_json()))

    def _find(self, *conditions: ColumnElement[bool]) -> list[Ticket]:
        rows = self._database.rows(select(tickets.c.body).where(*conditions).order_by(tickets.c.seq))
        return [Ticket.model_validate(row.body) for row in rows]
