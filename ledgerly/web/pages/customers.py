"""One customer's memory."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from datetime import UTC, date, datetime, time, timedelta
from functools import partial
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.language.terms import fold
from ledgerly.memory.model import Memory
from ledgerly.memory.retrieve import drawing
from ledgerly.memory.update.forgetting import fades_at
from ledgerly.web.directory import holds
from ledgerly.web.pages.history import incidents_in, links_as_of
from ledgerly.web.pages.visit import Typed, Visit, Visitor, address, with_its_query
from ledgerly.web.paging import FEW, page_of
from ledgerly.web.waiting import CustomersTurn

routes = APIRouter()

SOON = timedelta(days=30)


@routes.get("/customers")
def search(visit: Visit) -> Response:
    known = visit.app.customers()
    ids = visit.directory.matching(visit.search, known) if visit.search else known
    people = visit.directory.everyone(ids)
    ids.sort(key=lambda id: fold((id in people and people[id].name) or id))
    receipts = [each for each in visit.app.erasures()[::-1] if holds(visit.search, each.customer_id, each.id)]
    page = page_of(ids, visit.here)
    return visit.page("customers.html", page.items, ids=page, receipts=page_of(receipts, visit.here, "erasures", FEW))


@routes.get("/customers/{id:path}")
def one(visit: Visit, id: str, as_of: date | Literal[""] = "") -> Response:
    app, then = visit.app, datetime.combine(as_of, time.max, UTC) if as_of else None
    memory, rules, here = app.memory, app.memory.policy.forgetting, visit.here
    everything, tickets = memory.list(id, history=True), app.tickets(customer_id=id, newest_first=True)
    if not (everything or tickets or app.billing.customer(id)):
        raise NotFoundError(f"Nothing is held on {id}, and billing does not know them.")
    standing, timelines = memory.list(id, as_of=then), defaultdict(list)
    by_then = [each for each in everything if not then or each.valid_from <= then]
    for fact in (each for each in by_then if each.key):
        timelines[fact.key].append(fact)
    waiting = [] if then else [each for each in everything if each.status == "outranked" and each.in_conflict]
    ahead = [] if then else [each for each in everything if each.status == "scheduled"]
    shown = {each.id for each in (*standing, *waiting, *ahead)}
    fades = {} if then else {each.id: at for each in standing if (at := fades_at(each, rules))}

    def found(memories: Iterable[Memory]) -> list[Memory]:
        return [each for each in memories if holds(visit.search, each.text, each.ticket_id)]

    return visit.page(
        "customer.html",
        [id],
        fields=memory.policy.profile,
        id=id,
        as_of=as_of,
        then=then or app.now(),
        profile=memory.profile(id, as_of=then),
        incidents=page_of(incidents_in(by_then, then or app.now()), here, "incidents", FEW),
        contested=waiting,
        facts=page_of(found(each for each in (*standing, *ahead) if each.kind != "episodic"), here, "facts", 2 * FEW),
        episodes=page_of(found(each for each in standing[::-1] if each.kind == "episodic"), here, "episodes", 2 * FEW),
        gone=page_of([] if then else found(m for m in everything[::-1] if m.id not in shown), here, "gone", 2 * FEW),
        fades=fades,
        fading_soon=sorted(at for at in fades.values() if at < app.now() + SOON),
        timelines=timelines,
        drawing=drawing.draw(links_as_of(app, id, then), standing, memory.policy.graph),
        tickets=page_of([each for each in tickets if not then or each.opened_at <= then], here, "tickets", FEW),
    )


@routes.get("/export/{id:path}")
def export(visit: Visit, id: str) -> Response:
    name = re.sub(r"[^\w.-]+", "-", fold(id) if not id.isascii() else id, flags=re.ASCII).strip("-.") or "customer"
    headers = {"Content-Disposition": f'attachment; filename="{name}-{visit.app.now():%Y-%m-%d}.json"'}
    return Response(json.dumps(visit.app.export(id), indent=2), media_type="application/json", headers=headers)


@routes.post("/customers/{id:path}/correct")
def correct(visit: Visit, id: str, memory_id: Typed, text: Typed = "") -> Response:
    def put_right() -> str:
        visit.app.memory.correct(memory_id, text, by=visit.name)
        return "Corrected."

    return _edit(visit, id, put_right)


@routes.post("/customers/{id:path}/change")
def change(
    visit: Visit, id: str, memory_id: Typed, text: Typed = "", since: Annotated[date | Literal[""], Form()] = ""
) -> Response:
    def put_in_place() -> str:
        at = datetime.combine(since, time.min, UTC) if since and since != visit.app.now().date() else None
        visit.app.memory.change(memory_id, text, at=at, by=visit.name)
        return "Changed. The earlier value stays true of the time before."

    return _edit(visit, id, put_in_place)


@routes.post("/customers/{id:path}/accept")
def accept(visit: Visit, id: str, memory_id: Typed) -> Response:
    def let_it_take_over() -> str:
        visit.app.memory.accept(memory_id, by=visit.name)
        return "Accepted."

    return _edit(visit, id, let_it_take_over)


@routes.post("/customers/{id:path}/forget")
def forget(visit: Visit, id: str, memory_id: Typed) -> Response:
    def remove() -> str:
        visit.app.memory.forget(memory_id)
        return "Forgotten, with whatever came from it alone."

    return _edit(visit, id, remove)


@routes.post("/customers/{id:path}/erase")
def erase(visit: Visit, _: CustomersTurn, id: str, confirm: Typed = "") -> Response:
    def remove() -> str:
        if confirm.strip() != id.strip():
            raise InvalidInputError("Nothing was erased. Type the customer's id exactly to confirm.")
        receipt = visit.app.erase(id)
        return (
            f"{id} is erased. The receipt is {receipt.id}."
            if any(receipt.erased.values())
            else f"Nothing was held on {id}."
        )

    return visit.act(remove, "/customers", otherwise=address("customers", id))


def _edit(visit: Visitor, id: str, edit: Callable[[], str]) -> Response:
    here = with_its_query(address("customers", id), visit.request)
    return visit.act(edit, here, here, partial(one, id=id))
