"""Deletes old tickets: their messages and checkpoints, and the customer's words in approvals and cases.

What was decided, by whom and for how much stays, and so do the memories, which age by their own rules.
"""

from datetime import timedelta

from sqlalchemy import delete, select

from ledgerly.agent.context import Context
from ledgerly.storage.stores import Stores
from ledgerly.storage.tables import messages, questions, tickets


def expire_threads(stores: Stores, context: Context) -> int:
    """Returns how many tickets were deleted. One that waits for approval stays, however old."""
    cutoff = context.clock() - timedelta(days=context.memory.policy.forgetting.thread_days)
    old = select(tickets).where(tickets.c.active_at < cutoff.isoformat(), tickets.c.status != "working")
    stores.database.run(delete(questions).where(questions.c.recorded_at < cutoff.isoformat()))
    count = 0
    for ticket in stores.database.rows(old):
        with stores.locks.hold("customer", ticket.customer_id):
            requests = [a for a in context.approvals.history(ticket.customer_id) if a.ticket_id == ticket.id]
            if not stores.database.rows(old.filter_by(id=ticket.id)) or any(a.status == "pending" for a in requests):
                continue
            for approval in requests:
                context.approvals.change(approval, messages=[], memories=[])
            for case in context.learner.cases.of_ticket(ticket.id):
                context.learner.cases.change(case, text="", request=None)
            stores.checkpoints.delete_thread(ticket.id)
            stores.database.run(
                delete(messages).filter_by(ticket_id=ticket.id), delete(tickets).filter_by(id=ticket.id)
            )
            count += 1
    return count
