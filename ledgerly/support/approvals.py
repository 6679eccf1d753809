"""Requests that wait for a person, and the record of who decided them."""

from datetime import datetime
from typing import Literal

from pydantic import Field
from sqlalchemy import ColumnElement, bindparam, insert, select, update

from ledgerly.billing.money import money
from ledgerly.billing.records import Evidence
from ledgerly.display import Shown
from ledgerly.errors import NotFoundError
from ledgerly.memory.model import Memory
from ledgerly.storage.database import Database
from ledgerly.storage.tables import approvals
from ledgerly.support.findings import Proposal
from ledgerly.values import Id, Moment, checked

_PENDING = select(approvals.c.body).filter_by(status="pending").order_by(approvals.c.seq)
_PENDING_FOR = (
    select(approvals.c.body)
    .where(approvals.c.customer_id == bindparam("customer"), approvals.c.pending_subject.is_not(None))
    .order_by(approvals.c.seq)
)


class Approval(Proposal, Shown):
    id: str
    ticket_id: str
    customer_id: str
    requested_at: Moment
    policy_version: str
    messages: list[str]
    """The customer's words, including any that arrived while it waited."""
    evidence: Evidence
    checks: list[str]
    """The look-ups behind the evidence. They are made again before anything is paid."""
    memories: list[Memory] = Field(default_factory=list)

    status: Literal["pending", "approved", "rejected", "escalated", "replaced", "withdrawn"] = "pending"
    decided_by: str | None = None
    decided_at: Moment | None = None
    approved_amount: int | None = None
    reason: str | None = None
    result: str | None = None
    """What came of the decision. None until it has been carried out."""

    @property
    def verdict(self) -> str | None:
        """What the reviewer thought of it. A request that a guard stopped says nothing either way."""
        if self.status == "approved" and self.approved_amount != self.args.get("amount"):
            return "lowered"
        return self.status if self.status in ("approved", "rejected") else None

    @property
    def summary(self) -> str:
        if self.action == "change_plan":
            return f"Move to the {self.args['plan']} plan"
        return f"Refund {money(self.args['amount'], self.currency or '')} on {self.args['charge_id']}"


class Approvals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, id: str) -> Approval:
        if not (found := self._find(approvals.c.id == checked(Id, id, "The approval's id"))):
            raise NotFoundError(f"No approval has the id {id}. `ledgerly approvals` lists the pending ones.")
        return found[0]

    def pending(self, customer_id: str | None = None) -> list[Approval]:
        rows = self._database.rows(_PENDING_FOR, customer=customer_id) if customer_id else self._database.rows(_PENDING)
        return [Approval.model_validate(row.body) for row in rows]

    def history(self, customer_id: str | None = None) -> list[Approval]:
        return self._find(*_of(customer_id))

    def unfinished(self, customer_id: str | None = None) -> list[Approval]:
        """Decided, but cut off before the decision was carried out."""
        return self._find(approvals.c.unfinished, *_of(customer_id))

    def open(self, approval: Approval, now: datetime) -> None:
        """It replaces a pending request for the same subject, so a yes to the old one cannot reach the new."""
        if self._find(approvals.c.id == approval.id):
            return
        for old in self.pending(approval.customer_id):
            if old.subject == approval.subject:
                self.change(old, status="replaced", decided_at=now, result=f"replaced by {approval.id}")
        with self._database.transaction() as connection:
            connection.execute(
                insert(approvals), {"id": approval.id, "customer_id": approval.customer_id} | _row(approval)
            )

    def change(self, approval: Approval, **changes: object) -> Approval:
        """Applies only if the status is still what the caller saw. Returns the approval as it then stands."""
        changed = approval.replace(**changes)
        with self._database.transaction() as connection:
            connection.execute(
                update(approvals).filter_by(id=approval.id, status=approval.status).values(_row(changed))
            )
        return self.get(approval.id)

    def _find(self, *conditions: ColumnElement[bool]) -> list[Approval]:
        rows = self._database.rows(select(approvals.c.body).where(*conditions).order_by(approvals.c.seq))
        return [Approval.model_validate(row.body) for row in rows]


def _of(customer_id: str | None) -> list[ColumnElement[bool]]:
    return [approvals.c.customer_id == customer_id] if customer_id else []


def _row(approval: Approval) -> dict[str, object]:
    subject = approval.subject if approval.status == "pending" else None
    unfinished = approval.status in ("approved", "rejected") and approval.result is None
    return {"status": approval.status, "pending_subject": subject, "unfinished": unfinished, "body": approval.to_json()}
