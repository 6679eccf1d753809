"""Which tickets a list shows, as conditions for SQL."""

from pydantic import Field
from sqlalchemy import ColumnElement, or_, select

from ledgerly.storage.tables import approvals, messages, tickets
from ledgerly.values import Frozen


class TicketFilter(Frozen):
    status: str | None = None
    waits: bool = False
    """In place of `status`: it waits for an approval, even if a person has the rest of it."""
    customer_id: str | None = None
    words: str | None = None
    """Looked for in ids and messages."""
    or_customers: list[str] = Field(default_factory=list)
    or_approval: str | None = None
    """With `words`, the tickets of these customers and of this approval match too."""

    def conditions(self) -> list[ColumnElement[bool]]:
        found = [tickets.c.customer_id == self.customer_id] if self.customer_id else []
        if self.waits:
            found += [tickets.c.status.in_(["awaiting_approval", "escalated"])]
            found += [tickets.c.body["waiting_on"][0].as_string().is_not(None)]
        elif self.status:
            found += [tickets.c.status == self.status]
        return [*found, self._holding(self.words)] if self.words else found

    def _holding(self, words: str) -> ColumnElement[bool]:
        said = messages.c.body["text"].as_string().icontains(words, autoescape=True)
        asked_on = select(approvals.c.body["ticket_id"].as_string()).where(approvals.c.id == (self.or_approval or ""))
        return or_(
            *(column.icontains(words, autoescape=True) for column in (tickets.c.id, tickets.c.customer_id)),
            tickets.c.id.in_(select(messages.c.ticket_id).where(said)),
            tickets.c.customer_id.in_(self.or_customers),
            tickets.c.id.in_(asked_on),
        )
