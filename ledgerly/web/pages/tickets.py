"""Tickets: the list, one conversation with what memory did in it, and a box to write as a sample customer."""

from contextlib import suppress
from functools import partial
from itertools import takewhile
from typing import Annotated, Literal
from uuid import uuid4

from fastapi import APIRouter, Form, Response
from starlette.concurrency import run_in_threadpool

from ledgerly.errors import InvalidInputError, LedgerlyError
from ledgerly.help_centre.search import Passage
from ledgerly.support.threads import Thread
from ledgerly.support.ticket_search import TicketFilter
from ledgerly.support.tickets import Status
from ledgerly.web.pages.news import news_of
from ledgerly.web.pages.trace import SIGNALS, steps_in
from ledgerly.web.pages.visit import Typed, Visit, Visitor, address
from ledgerly.web.paging import PAGE, Page, offset_in
from ledgerly.web.waiting import Room, TicketsTurn

routes = APIRouter(prefix="/tickets")

STATUSES = ("", "escalated", "awaiting_approval", "needs_info", "answered")
MOST_PEOPLE = 1000
"""The most customers that a search may match by name. A letter or two matches nearly everyone."""
CLOSEST, WORTH_OFFERING = 3, 0.02


@routes.get("")
def search(visit: Visit, status: Status | Literal[""] = "") -> Response:
    """Escalated tickets are a queue, so they come oldest first."""
    tickets, words = visit.app._context.tickets, visit.search
    wanted = TicketFilter(
        words=words,
        or_customers=visit.directory.matching(words, tickets.customers())[:MOST_PEOPLE] if words else [],
        or_approval=words,
    )
    filters = {name: wanted.replace(status=name, waits=name == "awaiting_approval") for name in STATUSES}
    counts = {name: tickets.count_of(each) for name, each in filters.items()}
    offset = offset_in(visit.here, "offset", counts[status], PAGE)
    found = tickets.page_of(filters[status], newest_first=status != "escalated", offset=offset, limit=PAGE)
    page = Page(found, counts[status], offset, PAGE, visit.here, "offset")
    people = (ticket.customer_id for ticket in found)
    return visit.page("tickets.html", people, tickets=page, status=status, counts=counts, **_sample_box(visit))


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

    def again(visit: Visitor) -> Response:
        return one(visit, ticket_id) if known else search(visit)

    here, known = address("tickets", ticket_id), "goes_on" in visit.form
    async with room.for_a_ticket(customer_id):
        return await run_in_threadpool(visit.act, handle, f"{here}#latest", here if known else "/tickets", again)


@routes.get("/{id:path}")
def one(visit: Visit, id: str) -> Response:
    thread, memory = visit.app.thread(id), visit.app.memory
    customer_id = thread.ticket.customer_id
    memories = {each.id: each for each in memory.list(customer_id, history=True)}
    return visit.page(
        "ticket.html",
        [customer_id],
        **dict(thread),
        still_open=(still_open := _still_open(thread)),
        closest=_closest(visit, still_open),
        approvals={each.id: each for each in visit.app._context.approvals.history(customer_id)},
        memories=memories,
        steps_in=steps_in,
        signal_names=SIGNALS,
        written=[each for each in memories.values() if each.ticket_id == id],
        refused=[each for each in memory.refusals(customer_id) if each.ticket_id == id],
        held=[each for each in memory.quarantined() if each.observation.ticket_id == id],
        **_sample_box(visit),
    )


@routes.post("/{id:path}/answer")
def answer(
    visit: Visit, _: TicketsTurn, id: str, text: Typed = "", seen: Annotated[int | None, Form()] = None
) -> Response:
    """`seen` is how many turns the page showed."""

    def close() -> str:
        thread = visit.app.thread(id)
        if seen is not None and (news := thread.turns[seen:]):
            who = "The customer has written" if news[-1].speaker == "customer" else f"{news[-1].by} has acted on it"
            raise InvalidInputError(
                f"Your answer is not recorded yet. {who} since you opened the ticket. Read that first."
            )
        visit.app.answer(id, text, by=visit.name)
        noted = visit.app._context.answer_recorder.questions.of_ticket(thread.ticket.customer_id, id)
        drafted = any(each.is_open and each.reply for each in noted)
        return f"{id} is answered and closed.{' Your answer is now a draft under Knowledge.' * drafted}"

    return visit.act(close, "/tickets?status=escalated", address("tickets", id), partial(one, id=id))


@routes.post("/{id:path}/feedback")
def feedback(visit: Visit, _: TicketsTurn, id: str, correct: Annotated[bool, Form()], note: Typed = "") -> Response:
    def learn() -> str:
        news = news_of(visit.app, partial(visit.app.feedback, id, correct=correct, by=visit.name, note=note))
        return f"Recorded. {news or 'No lesson has changed.'}"

    return visit.act(learn, address("tickets", id), address("tickets", id), partial(one, id=id))


def _still_open(thread: Thread) -> list[str]:
    """The customer's words for each request that has gone to a person since one last answered."""
    latest = list(takewhile(lambda turn: turn.speaker != "staff", reversed(thread.turns)))[::-1]
    requests = (each for turn in latest if turn.outcome for each in turn.outcome.requests if each.status == "escalated")
    return list(dict.fromkeys(each.quote for each in requests)) if thread.ticket.status == "escalated" else []


def _closest(visit: Visitor, questions: list[str]) -> list[Passage]:
    """Published answers and articles. A draft is not offered, since it can hold another customer's details."""
    context, found = visit.app._context, list[Passage]()
    with suppress(LedgerlyError):  # a ticket can be answered while the embedder is down
        policy = context.refund_policy.in_force(visit.app.now())
        found = [each for text in questions[-CLOSEST:] for each in context.search_help(text, CLOSEST)]
        found = [each.replace(text=policy.filled_in(each.text)) for each in found if each.chance >= WORTH_OFFERING]
    return list({each.text: each for each in sorted(found, key=lambda each: -each.chance)}.values())[:CLOSEST]


def _sample_box(visit: Visitor) -> dict[str, object]:
    """Values for the "write as a customer" form. It is for the sandbox only, so no real customer is impersonated."""
    samples: list[object] = getattr(visit.app.billing, "customers", lambda most: [])(most=200)
    return {"samples": samples, "fresh": uuid4().hex[:12]}
