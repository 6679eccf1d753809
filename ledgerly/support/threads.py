"""A ticket's whole conversation, for a person to read and to take over."""

from datetime import datetime

from ledgerly.errors import InvalidInputError
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.observe import Job, Observation
from ledgerly.memory.working import WorkingMemory
from ledgerly.support.approvals import Approvals
from ledgerly.support.tickets import Ticket, Tickets, Turn, new_message
from ledgerly.values import Frozen


class Thread(Frozen):
    ticket: Ticket
    turns: list[Turn]
    working: WorkingMemory
    """What the next turn will have in view."""


def answer_in_person(
    ticket: Ticket, text: str, by: str, now: datetime, tickets: Tickets, approvals: Approvals, memory: LongTermMemory
) -> None:
    """Record a colleague's answer, which ends the escalation. Memory keeps it as our word, and reads no fact in it."""
    if ticket.status != "escalated":
        raise InvalidInputError(
            f"{ticket.id} is {ticket.status.replace('_', ' ')}. Only an escalated ticket is answered."
        )
    said = new_message(ticket.customer_id, text, ticket.id, None, now)
    pending = {approval.id for approval in approvals.pending(ticket.customer_id)}
    status = "answered" if pending.isdisjoint(ticket.waiting_on) else "awaiting_approval"
    tickets.add_turn(said, Turn(speaker="staff", by=by, text=said.text, at=now))
    tickets.change(ticket.id, status=status, escalation=None, active_at=now)
    noted = Observation(text=said.text, at=now, source="agent", speaker="staff", ticket_id=ticket.id)
    memory.submit(ticket.customer_id, Job(at=now, observations=[noted]))
    memory.start_writes(ticket.customer_id)
