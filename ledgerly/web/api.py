"""The JSON API. The guard has checked the token; a route checks its role."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from typing import Annotated, Any, TypeVar

from fastapi import APIRouter, Depends, HTTPException, Query, Request, Response
from fastapi.security import HTTPBearer
from pydantic import Field, JsonValue, StrictBool, StrictInt
from starlette.concurrency import run_in_threadpool

from ledgerly import Approval, Ledgerly, Memory, Outcome, Recalled
from ledgerly.memory.model import Kind
from ledgerly.memory.observe import Quarantined
from ledgerly.memory.retrieve.provenance import Provenance
from ledgerly.support.learning.answers import Answer, Draft, Gap
from ledgerly.support.threads import Thread
from ledgerly.support.tickets import Status, Ticket
from ledgerly.support.visibility import Model, for_a_submitter
from ledgerly.upkeep.erasure import Receipt
from ledgerly.values import Frozen, Json, Moment
from ledgerly.web.failures import Failure
from ledgerly.web.waiting import ApprovalsTurn, CustomersTurn, Room, TicketsTurn

T = TypeVar("T")


async def _ledgerly(request: Request) -> Ledgerly:
    return request.app.state.ledgerly  # type: ignore[no-any-return]


async def _reviewer(request: Request) -> str:
    if request.state.holder.role != "review":
        raise HTTPException(403, f"The token {request.state.holder.name} may only submit and read tickets.")
    return str(request.state.holder.name)


def _for_the_caller(request: Request, value: Model) -> Model:
    return value if request.state.holder.role == "review" else for_a_submitter(value)


class Paging:
    """A page is a plain list. If there is more, the `Link` header gives the next one."""

    def __init__(
        self,
        request: Request,
        response: Response,
        offset: Annotated[int, Query(ge=0, le=10**9)] = 0,
        limit: Annotated[int, Query(ge=1, le=1000)] = 100,
    ) -> None:
        self.offset, self.limit, self._request, self._response = offset, limit, request, response

    def of(self, everything: Sequence[T]) -> list[T]:
        return self.first_of(everything[self.offset :])

    def first_of(self, rest: Sequence[T]) -> list[T]:
        if len(rest) > self.limit:
            query = self._request.url.include_query_params(offset=self.offset + self.limit).query
            self._response.headers["Link"] = f'<?{query}>; rel="next"'
        return list(rest[: self.limit])


App = Annotated[Ledgerly, Depends(_ledgerly)]
Reviewer = Annotated[str, Depends(_reviewer)]
Page = Annotated[Paging, Depends()]


class NewMessage(Frozen):
    customer_id: str
    text: str
    ticket_id: str | None = Field(default=None, description="A known one continues its thread.")
    message_id: str | None = Field(default=None, description="A repeated one returns the first outcome.")
    at: Moment | None = None


class Approve(Frozen):
    amount: StrictInt | None = Field(default=None, description="Lowers a refund. In minor units.")
    args: dict[str, JsonValue] | None = Field(default=None, description="Changes arguments of an action of your own.")


class Reject(Frozen):
    reason: str


class Verdict(Frozen):
    correct: StrictBool
    note: str = ""


class Words(Frozen):
    text: str


class Change(Words):
    at: datetime | None = None


class Publish(Frozen):
    question: str = Field(description="In your own words. Customers see it.")
    text: str | None = Field(default=None, description="By default, the draft's.")


health = APIRouter()
_FAILURES: dict[int | str, dict[str, Any]] = {
    status: {"model": Failure} for status in (400, 401, 403, 404, 409, 413, 422, 429, 503)
}
routes = APIRouter(prefix="/api", responses=_FAILURES, dependencies=[Depends(HTTPBearer(auto_error=False))])


@health.get("/healthz")
async def healthz() -> dict[str, str]:
    """Answers while the server runs. It needs no token."""
    return {"status": "ok"}


@routes.post("/tickets")
async def submit_message(app: App, request: Request, room: Room, message: NewMessage) -> Outcome:
    """Hand the agent a customer's message. Either role may."""
    async with room.for_a_ticket(message.customer_id):
        return _for_the_caller(request, await run_in_threadpool(partial(app.handle, **dict(message))))


@routes.get("/tickets")
def list_tickets(
    app: App,
    _: Reviewer,
    page: Page,
    status: Status | None = None,
    customer_id: str | None = None,
    q: str | None = None,
) -> list[Ticket]:
    """Oldest first. `q` is looked for in ids and messages."""
    found = app.tickets(status=status, customer_id=customer_id, words=q, offset=page.offset, limit=page.limit + 1)
    return page.first_of(found)


@routes.get("/tickets/{ticket_id:path}")
def read_ticket(app: App, request: Request, ticket_id: str) -> Thread:
    """Every turn, among them the reply to send after a decision. Either role may; reasons are for reviewers."""
    return _for_the_caller(request, app.thread(ticket_id))


@routes.post("/tickets/{ticket_id:path}/answer", status_code=204)
def answer_ticket(app: App, by: Reviewer, _: TicketsTurn, ticket_id: str, answer: Words) -> None:
    """Record a person's answer to an escalated ticket, and close it."""
    app.answer(ticket_id, answer.text, by=by)


@routes.post("/tickets/{ticket_id:path}/feedback")
def give_feedback(app: App, by: Reviewer, _: TicketsTurn, ticket_id: str, verdict: Verdict) -> list[Memory]:
    """Say how a ticket really turned out. Returns the lessons that changed."""
    return app.feedback(ticket_id, by=by, **dict(verdict))


@routes.get("/approvals")
def list_approvals(app: App, _: Reviewer, page: Page, history: bool = False) -> list[Approval]:
    """The pending ones, oldest first. `history` adds the decided ones."""
    return page.of(app.approvals(history=history))


@routes.get("/approvals/{id}")
def read_approval(app: App, _: Reviewer, id: str) -> Approval:
    """One approval, pending or decided."""
    return app.approval(id)


@routes.post("/approvals/{id}/approve")
def approve(app: App, by: Reviewer, _: ApprovalsTurn, id: str, decision: Approve | None = None) -> Outcome:
    """Carry the request out. One that is decided already gives 409, and nothing is paid."""
    return app.approve(id, by=by, **dict(decision or Approve()))


@routes.post("/approvals/{id}/reject")
def reject(app: App, by: Reviewer, _: ApprovalsTurn, id: str, decision: Reject) -> Outcome:
    """The customer is not shown the reason."""
    return app.reject(id, by=by, reason=decision.reason)


@routes.get("/customers/{customer_id:path}/profile")
def read_profile(app: App, _: Reviewer, customer_id: str, as_of: Moment | None = None) -> dict[str, str]:
    """The facts that are always in context."""
    return app.memory.profile(customer_id, as_of=as_of)


@routes.get("/customers/{customer_id:path}/memories")
def list_memories(
    app: App, _: Reviewer, page: Page, customer_id: str, kind: Kind | None = None, history: bool = False
) -> list[Memory]:
    """Oldest first. `history` adds superseded and faded ones."""
    return page.of(app.memory.list(customer_id, kind=kind, history=history))


@routes.get("/customers/{customer_id:path}/recall")
def recall(
    app: App,
    _: Reviewer,
    customer_id: str,
    q: str,
    k: Annotated[int, Query(ge=1, le=100)] = 5,
    as_of: Moment | None = None,
) -> list[Recalled]:
    """The best of this customer's and the shared memories, or none."""
    return app.memory.recall(customer_id, q, k=k, as_of=as_of)


@routes.get("/customers/{customer_id:path}/export")
def export(app: App, _: Reviewer, customer_id: str) -> dict[str, list[Json]]:
    """Everything held on the customer, by store."""
    return app.export(customer_id)


@routes.post("/customers/{customer_id:path}/erase")
def erase(app: App, _: Reviewer, __: CustomersTurn, customer_id: str) -> Receipt:
    """Erase the customer for good."""
    return app.erase(customer_id)


@routes.get("/knowledge")
def list_knowledge(app: App, _: Reviewer, page: Page, history: bool = False) -> list[Memory]:
    """The shared runbooks, lessons, insights and published answers."""
    return page.of(app.memory.list(None, history=history))


@routes.get("/answers")
def list_answers(app: App, _: Reviewer, page: Page) -> list[Answer]:
    """The team's published answers, with their record of use."""
    return page.of(app.answers.list())


@routes.get("/answers/suggested")
def list_drafts(app: App, _: Reviewer, page: Page) -> list[Draft]:
    """Answers that are back for review, and then drafts from people's replies, the most asked first."""
    return page.of(app.answers.suggested())


@routes.get("/answers/gaps")
def list_gaps(app: App, _: Reviewer, page: Page) -> list[Gap]:
    """Questions that no article covers and nobody has answered, the most asked first."""
    return page.of(app.answers.gaps())


@routes.post("/answers/{id}/publish")
def publish_answer(app: App, by: Reviewer, id: str, wording: Publish) -> Answer:
    """Publish a draft, answer a gap, or edit a published answer."""
    return app.answers.publish(id, by=by, **dict(wording))


@routes.delete("/answers/{id}", status_code=204)
def withdraw_answer(app: App, _: Reviewer, id: str) -> None:
    """Take away a draft, a gap or a published answer."""
    app.answers.withdraw(id)


@routes.get("/memories/{id}")
def read_memory(app: App, _: Reviewer, id: str) -> Provenance:
    """A memory, with why it exists."""
    return app.memory.why(id)


@routes.post("/memories/{id}/correct")
def correct_memory(app: App, by: Reviewer, id: str, correction: Words) -> Memory:
    """Replace a fact or an episode that was never true. Returns the new one."""
    return app.memory.correct(id, correction.text, by=by)


@routes.post("/memories/{id}/change")
def change_memory(app: App, by: Reviewer, id: str, change: Change) -> Memory:
    """Give a fact a new value, from now or from `at`. Returns the new one."""
    return app.memory.change(id, change.text, at=change.at, by=by)


@routes.post("/memories/{id}/accept")
def accept_memory(app: App, by: Reviewer, id: str) -> Memory:
    """Let an outranked claim take over."""
    return app.memory.accept(id, by=by)


@routes.delete("/memories/{id}", status_code=204)
def forget_memory(app: App, _: Reviewer, id: str) -> None:
    """Forget a memory, or discard a quarantined write."""
    app.memory.forget(id)


@routes.get("/quarantine")
def list_quarantined(app: App, _: Reviewer, page: Page) -> list[Quarantined]:
    """The writes that wait for review."""
    return page.of(app.memory.quarantined())


@routes.post("/quarantine/{id}/release")
def release(app: App, _: Reviewer, id: str) -> Memory | None:
    """Store a quarantined write as the customer's claim."""
    return app.memory.release(id)
