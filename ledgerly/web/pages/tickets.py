"""Tickets: the list, one conversation with what memory did in it, and a box to write as a sample customer."""

from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Form, Query, Response
from starlette.concurrency import run_in_threadpool

from ledgerly.errors import InvalidInputError
from ledgerly.support.tickets import Status
from ledgerly.web.pages.visit import PAGE, Visit, Visitor, address
from ledgerly.web.waiting import Room, TicketsTurn

routes = APIRouter(prefix="/tickets")

Typed = Annotated[str, Form()]


@routes.get("")
def search(
    visit: Visit, q: str = "", status: Status | Literal[""] = "", offset: Annotated[int, Query(ge=0, le=10**9)] = 0
) -> Response:
    """Escalated tickets are a queue, so they come oldest first."""
    wanted = {"words": q.strip() or None, "newest_first": status != "escalated", "offset": offset, "limit": PAGE + 1}
    found = visit.app.tickets(status=status or None, **wanted)  # type: ignore[arg-type]
    pages = {"Previous": max(offset - PAGE, 0) if offset else None, "Next": offset + PAGE if found[PAGE:] else None}
    return visit.page("tickets.html", tickets=found[:PAGE], q=q, status=status, pages=pages, **_sample_box(visit))


@routes.post("")
async def write_as_customer(
    visit: Visit, room: Room, customer_id: Typed, ticket_id: Typed, message_id: Typed, text: Typed = ""
) -> Response:
    """The form brings its own ids, so a double click sends one message."""

    def handle() -> str:
        if not _sample_box(visit)["samples"]:
            raise InvalidInputError("Only the sandbox's customers can be written for.")
        outcome = visit.app.handle(customer_id, text, ticket_id=ticket_id, message_id=message_id)
        return f"The agent has replied. The ticket is now: {outcome.status.replace('_', ' ')}."

    async with room.for_a_ticket(customer_id):
        return await run_in_threadpool(visit.act, handle, address("tickets", ticket_id) + "#latest", "/tickets")


@routes.get("/{id:path}")
def one(visit: Visit, id: str) -> Response:
    thread, memory = visit.app.thread(id), visit.app.memory
    customer_id = thread.ticket.customer_id
    memories = {each.id: each for each in memory.list(customer_id, history=True)}
    return visit.page(
        "ticket.html",
        **dict(thread),
        memories=memories,
        written=[each for each in memories.values() if each.ticket_id == id],
        refused=[each for each in memory.refusals(customer_id) if each.ticket_id == id],
        held=[each for each in memory.quarantined() if each.observation.ticket_id == id],
        **_sample_box(visit),
    )


@routes.post("/{id:path}/answer")
def answer(visit: Visit, _: TicketsTurn, id: str, text: Typed = "") -> Response:
    def close() -> str:
        visit.app.answer(id, text, by=visit.name)
        return f"{id} is answered and closed."

    return visit.act(close, "/tickets?status=escalated", otherwise=address("tickets", id))


@routes.post("/{id:path}/feedback")
def feedback(visit: Visit, _: TicketsTurn, id: str, correct: Annotated[bool, Form()], note: Typed = "") -> Response:
    def learn() -> str:
        changed = visit.app.feedback(id, correct=correct, by=visit.name, note=note)
        news = [f"{'Learned' if lesson.status == 'current' else 'Retired'}: {lesson.text}" for lesson in changed]
        return f"Recorded. {' '.join(news) or 'No lesson has changed.'}"

    return visit.act(learn, address("tickets", id))


def _sample_box(visit: Visitor) -> dict[str, object]:
    """Only a sandbox lists its customers. With real billing, nobody's memory should get words that they never wrote."""
    samples: list[object] = getattr(visit.app.billing, "customers", lambda most: [])(most=200)
    return {"samples": samples, "fresh": uuid4().hex[:12]}
