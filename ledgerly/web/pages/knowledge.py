"""What is shared between customers, and what waits for review before it is."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response

from ledgerly import LedgerlyError, Memory
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.language.terms import spelling
from ledgerly.memory.consolidate.insights import is_insight
from ledgerly.memory.observe import Claim, Quarantined
from ledgerly.memory.write.pipeline import Effect
from ledgerly.web.directory import holds
from ledgerly.web.pages.visit import Typed, Visit, Visitor, with_its_query
from ledgerly.web.paging import FEW, Page, page_of

routes = APIRouter(prefix="/knowledge")

_DONE = {
    "disable": "Disabled. It stays off, even if it is revised.",
    "enable": "Enabled.",
    "forget": "Discarded.",
}


@routes.get("")
def overview(visit: Visit) -> Response:
    app, words, here = visit.app, visit.search, visit.here
    shared = [memory for memory in app.memory.list(None, history=True) if holds(words, memory.text)]
    in_use = [memory for memory in shared if memory.status != "superseded"]
    drafts, gaps, unavailable = [], [], None
    try:
        drafts, gaps = app.answers.suggested(), app.answers.gaps()
    except LedgerlyError as error:  # grouping needs the embedder, and the rest of the page does not
        unavailable = str(error)

    def paged(name: str, memories: Iterable[Memory]) -> Page[Memory]:
        return page_of(list(memories), here, name, 2 * FEW)

    published = app.answers.list()
    held = [each for each in app.memory.quarantined() if holds(words, each.observation.text, each.customer_id)]
    held_page, lessons = page_of(held, here, "held", FEW), paged("lessons", (m for m in in_use if "lesson" in m.data))
    return visit.page(
        "knowledge.html",
        (each.customer_id for each in held_page.items),
        unavailable=unavailable,
        drafts=page_of([each for each in drafts if holds(words, each.question, each.text)], here, "drafts", FEW),
        gaps=page_of([each for each in gaps if holds(words, each.question)], here, "gaps", FEW),
        answers=page_of([a for a in published[::-1] if holds(words, a.question, a.text)], here, "answers", FEW),
        published={each.id: each for each in published},
        held=held_page,
        effects={each.id: _effect_of(each, visit) for each in held_page.items},
        lessons=lessons,
        evidence={memory.id: app.lessons.tickets(memory.id) for memory in lessons.items},
        retired=paged("retired", (m for m in shared if m.status == "superseded" and "lesson" in m.data)),
        runbooks=paged("runbooks", (memory for memory in in_use if "runbook" in memory.data)),
        demoted=[memory for memory in in_use if memory.data.get("demoted") and memory.status == "current"],
        insights=paged("insights", filter(is_insight, in_use)),
    )


@routes.post("/answers/{id}/publish")
def publish(visit: Visit, id: str, question: Typed = "", text: Typed = "") -> Response:
    def share() -> str:
        published = visit.app.answers.list()
        if any(each.id != id and spelling(each.question) == spelling(question) for each in published):
            raise InvalidInputError("A published answer has that question. Edit that one, or word this one otherwise.")
        answer = visit.app.answers.publish(id, by=visit.name, question=question, text=text.replace("\r\n", "\n"))
        return f'Published. It now answers "{answer.question}" for every customer.'

    return _act(visit, share)


@routes.post("/answers/{id}/join")
def join(visit: Visit, id: str, answer_id: Typed = "") -> Response:
    def add_the_wording() -> str:
        if not (answer := next((each for each in visit.app.answers.list() if each.id == answer_id), None)):
            raise NotFoundError("That answer is no longer published, so nothing has changed.")
        visit.app.answers.publish(id, by=answer.by, question=answer.question, text=answer.text)
        return f'The answer to "{answer.question}" now knows this wording too.'

    return _act(visit, add_the_wording)


@routes.post("/answers/{id}/withdraw")
def withdraw(visit: Visit, id: str) -> Response:
    def take_away() -> str:
        visit.app.answers.withdraw(id)
        return "Taken away. Only new tickets can bring it back."

    return _act(visit, take_away)


@routes.post("/{id}/release")
def release(visit: Visit, id: str) -> Response:
    def store() -> str:
        held = next((each for each in visit.app.memory.quarantined() if each.id == id), None)
        visit.app.memory.release(id, claims=_claims_in(held, visit) if held else None)
        return "Released. It is stored as the customer's claim, and is still no rule."

    return _act(visit, store)


@routes.post("/{id}/{action}")
def change(visit: Visit, id: str, action: Literal["disable", "enable", "forget"]) -> Response:
    def run() -> str:
        getattr(visit.app.memory, action)(id)
        return _DONE[action]

    return _act(visit, run)


def _act(visit: Visitor, action: Callable[[], str]) -> Response:
    here = with_its_query("/knowledge", visit.request)
    return visit.act(action, here, here, overview)


def _claims_in(held: Quarantined, visit: Visitor) -> list[Claim]:
    """The facts in a quarantined write. No model is asked, so that what is released is what the page has shown."""
    said = held.observation
    return visit.request.app.state.extractor(said.text) if said.claims is None else said.claims


def _effect_of(held: Quarantined, visit: Visitor) -> Effect | None:
    with suppress(LedgerlyError):
        said = held.observation.replace(claims=_claims_in(held, visit))
        return visit.app.memory.preview(held.customer_id, said, reviewed=True)
    return None
