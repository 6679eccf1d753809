"""A case is one judgement by the agent, with what people made of it. Lessons and runbooks are derived from cases."""

from collections.abc import Collection, Iterator, Mapping
from typing import Any, Literal

from pydantic import Field
from sqlalchemy import insert, select, update

from ledgerly.billing.records import Customer
from ledgerly.storage.database import Database
from ledgerly.storage.tables import cases
from ledgerly.support.findings import Proposal
from ledgerly.support.interpretation import Request
from ledgerly.support.registry import Registry
from ledgerly.values import Frozen, Moment


class Case(Frozen):
    id: str
    customer_id: str
    ticket_id: str
    intent: str
    text: str
    request: Request | None = None
    """How the text was read, without its words. Cases from the first release lack it."""
    at: Moment
    tools: list[str]
    """The look-ups that were made, in order."""
    runbook_id: str | None = None
    action: str | None = None
    """What the records supported, if anything."""
    attributes: dict[str, str | float] = Field(default_factory=dict)
    approval_id: str | None = None
    escalated_by: str | None = None
    """The key of the lesson that sent it to a person instead."""

    decision: Literal["approved", "lowered", "rejected"] | None = None
    correct: bool | None = None
    """Later feedback, which overrules the decision."""
    missed: list[str] = Field(default_factory=list)
    """The look-ups that would have changed the diagnosis."""
    dismissed: bool = False
    """An operator deleted the lesson that it supported, so it supports no other."""

    @property
    def went_right(self) -> bool | None:
        by_decision = {"approved": True, "rejected": False}.get(self.decision or "")
        return by_decision if self.correct is None else self.correct

    @property
    def action_was_wanted(self) -> bool | None:
        """Whether people wanted the action. If a lesson stopped it, calling that wrong means that they did."""
        return self.went_right if self.went_right is None or not self.escalated_by else not self.went_right


def attributes_of(proposal: Proposal, customer: Customer | None, registry: Registry) -> dict[str, str | float]:
    """What a house rule can turn on. Names, emails and ids are left out, since a lesson is shared."""
    account = {"plan": customer.plan, "metadata": customer.metadata} if customer else {}
    return dict(_flattened(account | registry.action(proposal.action).lesson_attributes(proposal)))


def _flattened(values: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, str | float]]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{name}.")
        elif isinstance(value, list):
            yield from ((f"{prefix}{name}.{item}", "true") for item in value)
        elif isinstance(value, bool):
            yield f"{prefix}{name}", str(value).lower()
        elif value is not None:
            yield f"{prefix}{name}", float(value) if isinstance(value, int | float) else str(value)


class Cases:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, case: Case) -> bool:
        """Store a case, and return whether it is new. A step that runs again finds it there."""
        with self._database.transaction() as connection:
            if connection.scalar(select(cases.c.seq).filter_by(id=case.id)):
                return False
            connection.execute(insert(cases), case.model_dump(include={"id", "customer_id", "ticket_id"}) | _row(case))
            return True

    def change(self, case: Case, **changes: object) -> None:
        with self._database.transaction() as connection:
            connection.execute(update(cases).filter_by(id=case.id).values(_row(case.replace(**changes))))

    def of_ticket(self, ticket_id: str) -> list[Case]:
        query = select(cases.c.body).filter_by(ticket_id=ticket_id).order_by(cases.c.seq)
        return [Case.model_validate(row.body) for row in self._database.rows(query)]

    def tickets_of(self, ids: Collection[str]) -> dict[str, str]:
        """The ticket of each of these cases that still exists."""
        query = select(cases.c.id, cases.c.ticket_id).where(cases.c.id.in_(ids)).order_by(cases.c.seq)
        return {row.id: row.ticket_id for row in self._database.rows(query)}

    def judged(self, most: int) -> list[Case]:
        """The latest cases on which a person has given a verdict, oldest first."""
        query = select(cases.c.body).filter_by(judged=True).order_by(cases.c.seq.desc()).limit(most)
        return [Case.model_validate(row.body) for row in reversed(self._database.rows(query))]


def _row(case: Case) -> dict[str, object]:
    return {"judged": case.decision is not None or case.correct is not None, "body": case.to_json()}
