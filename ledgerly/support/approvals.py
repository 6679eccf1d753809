"""Requests that wait for a person, and the record of who decided them."""

import json
from collections.abc import Mapping
from contextlib import suppress
from datetime import datetime
from typing import Literal

from pydantic import ConfigDict, Field
from sqlalchemy import ColumnElement, bindparam, func, insert, select, update

from ledgerly.billing.money import money
from ledgerly.billing.records import Evidence
from ledgerly.display import Shown
from ledgerly.errors import NotFoundError
from ledgerly.memory.model import Memory
from ledgerly.storage.database import Database
from ledgerly.storage.tables import approvals
from ledgerly.support.findings import Proposal
from ledgerly.values import Id, Json, Moment, checked

_PENDING = select(approvals.c.body).filter_by(status="pending").order_by(approvals.c.seq)
_PENDING_FOR = (
    select(approvals.c.body)
    .where(approvals.c.customer_id == bindparam("customer"), approvals.c.pending_subject.is_not(None))
    .order_by(approvals.c.seq)
)
_STANDING = (
    select(approvals.c.body)
    .where(approvals.c.customer_id == bindparam("customer"), approvals.c.status.not_in(["replaced", "withdrawn"]))
    .order_by(approvals.c.seq)
)

Status = Literal["pending", "approved", "rejected", "escalated", "replaced", "withdrawn"]

DECIDED_IN_VIEW = 5

UNVERIFIED = "the sender is unverified, so check that the customer wrote this"
"""What a reviewer is told of a message that anyone could have sent."""


class ApprovalBrief(Proposal):
    """An approval as a turn sees it. It lacks the reviewer's name and reason, so no reply can give them away."""

    model_config = ConfigDict(extra="ignore")

    id: str
    ticket_id: str
    status: Status = "pending"
    approved_amount: int | None = None

    @property
    def verdict(self) -> Literal["approved", "lowered", "rejected"] | None:
        """What the reviewer thought of it. A request that a guard stopped says nothing either way."""
        if self.status == "approved":
            return "lowered" if self.currency and self.approved_amount != self.args["amount"] else "approved"
        return "rejected" if self.status == "rejected" else None


class Approval(ApprovalBrief, Shown):
    model_config = ConfigDict(extra="forbid")

    customer_id: str
    requested_at: Moment
    policy_version: str
    messages: list[str]
    """The customer's words, including any that arrived while it waited."""
    unverified: bool = False
    """Some of those words are from a sender who only claims to be the customer."""
    evidence: Evidence
    checks: list[str]
    """The look-ups behind the evidence. They are made again before anything is paid."""
    memories: list[Memory] = Field(default_factory=list)

    decided_by: str | None = None
    decided_at: Moment | None = None
    approved_args: Json | None = None
    """The arguments as the reviewer left them, if they edited any."""
    reason: str | None = None
    started_at: Moment | None = None
    """When a user's action passed its last check and began to run."""
    result: str | None = None
    """What came of the decision. None until it has been carried out."""

    @property
    def headline(self) -> str:
        """The summary, with the amount or the arguments that were approved where the reviewer edited them."""
        if self.currency and self.verdict == "lowered":
            asked, approved = (money(each or 0, self.currency) for each in (self.args["amount"], self.approved_amount))
            return f"{self.summary.replace(asked, approved, 1)} (lowered from {asked})"
        if self.approved_args and not self.currency:
            edited = ", ".join(f"{name}: {value}" for name, value in self.approved_args.items())
            return f"{self.summary.partition(' (')[0]} ({edited})"
        return self.summary

    @property
    def went_wrong(self) -> bool:
        """It was approved, and then a guard refused it or the refund did not go through."""
        return self.status == "escalated" or self.result in ("refund failed", "refund unknown")

    @property
    def warnings(self) -> list[str]:
        """What the reviewer should know before reading the request."""
        return [f"{UNVERIFIED.capitalize()}."] if self.unverified else []

    def read_edits(self, typed: Mapping[str, str]) -> Json:
        """Arguments from what a reviewer typed for them: JSON, except where the argument is text."""
        edits: Json = dict(typed)
        for name in (name for name in typed if not isinstance(self.args.get(name), str)):
            with suppress(ValueError):  # the action's own validation then says what is wrong
                edits[name] = json.loads(typed[name].strip() or "null")
        return edits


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

    def count_pending(self) -> int:
        return int(self._database.value(select(func.count()).select_from(approvals).filter_by(status="pending")))

    def in_brief(self, customer_id: str) -> list[ApprovalBrief]:
        """The pending ones, those that were lowered, and the latest that were decided, oldest first."""
        found = [ApprovalBrief.model_validate(r.body) for r in self._database.rows(_STANDING, customer=customer_id)]
        return [a for a in found if a.status == "pending" or a.verdict == "lowered" or a in found[-DECIDED_IN_VIEW:]]

    def history(self, customer_id: str | None = None) -> list[Approval]:
        return self._find(*_of(customer_id))

    def unfinished(self, customer_id: str | None = None) -> list[Approval]:
        """The approvals that were decided and not carried out, because the process stopped."""
        return self._find(approvals.c.unfinished, *_of(customer_id))

    def open(self, approval: Approval, now: datetime) -> None:
        """Store a request. It replaces a pending one for the same subject, so a yes to that cannot reach this."""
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
        """Change an approval, if its status is still what the caller saw. Returns it as it then stands."""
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
