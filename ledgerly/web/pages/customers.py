"""One customer's memory."""

import json
from collections import defaultdict
from datetime import UTC, date, datetime, time
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.web.pages.visit import Visit, address
from ledgerly.web.waiting import CustomersTurn

routes = APIRouter()

Typed = Annotated[str, Form()]
MOST_SHOWN = 200


@routes.get("/customers")
def search(visit: Visit, q: str = "") -> Response:
    ids = [id for id in visit.app.customers() if q.strip().casefold() in id.casefold()]
    return visit.page(
        "customers.html", ids=ids[:MOST_SHOWN], count=len(ids), q=q, receipts=visit.app.erasures()[:-21:-1]
    )


@routes.get("/customers/{id:path}")
def one(visit: Visit, id: str, as_of: date | Literal[""] = "") -> Response:
    memory, then = visit.app.memory, datetime.combine(as_of, time.max, UTC) if as_of else None
    everything, record = memory.list(id, history=True), visit.app.billing.customer(id)
    tickets = visit.app.tickets(customer_id=id, newest_first=True, limit=10)
    if not (everything or record or tickets):
        raise NotFoundError(f"Nothing is held on {id}, and billing does not know them.")
    standing, timelines = memory.list(id, as_of=then), defaultdict(list)
    for fact in (each for each in everything if each.key and (not then or each.valid_from <= then)):
        timelines[fact.key].append(fact)
    waiting = [] if then else [each for each in everything if each.status == "outranked" and each.in_conflict]
    ahead = [] if then else [each for each in everything if each.status == "scheduled"]
    shown = {each.id for each in (*standing, *waiting, *ahead)}
    return visit.page(
        "customer.html",
        fields=visit.app.memory.policy.profile,
        id=id,
        record=record,
        as_of=as_of,
        then=then or visit.app.now(),
        profile=memory.profile(id, as_of=then),
        contested=waiting,
        facts=[each for each in (*standing, *ahead) if each.kind != "episodic"],
        episodes=[each for each in standing if each.kind == "episodic"][: -MOST_SHOWN - 1 : -1],
        gone=[] if then else [each for each in everything if each.id not in shown][: -MOST_SHOWN - 1 : -1],
        timelines=timelines,
        drawing=memory.draw(id, as_of=then),
        lasting=memory.policy.forgetting.lasting_importance,
        tickets=tickets,
    )


@routes.get("/export/{id:path}")
def export(visit: Visit, id: str) -> Response:
    headers = {"Content-Disposition": 'attachment; filename="customer.json"'}
    return Response(json.dumps(visit.app.export(id), indent=2), media_type="application/json", headers=headers)


@routes.post("/customers/{id:path}/correct")
def correct(visit: Visit, id: str, memory_id: Typed, text: Typed = "") -> Response:
    def put_right() -> str:
        visit.app.memory.correct(memory_id, text, by=visit.name)
        return "Corrected."

    return visit.act(put_right, address("customers", id))


@routes.post("/customers/{id:path}/change")
def change(
    visit: Visit, id: str, memory_id: Typed, text: Typed = "", since: Annotated[date | Literal[""], Form()] = ""
) -> Response:
    def put_in_place() -> str:
        at = datetime.combine(since, time.min, UTC) if since and since != visit.app.now().date() else None
        visit.app.memory.change(memory_id, text, at=at, by=visit.name)
        return "Changed. The earlier value stays true of the time before."

    return visit.act(put_in_place, address("customers", id))


@routes.post("/customers/{id:path}/accept")
def accept(visit: Visit, id: str, memory_id: Typed) -> Response:
    def let_it_take_over() -> str:
        visit.app.memory.accept(memory_id, by=visit.name)
        return "Accepted."

    return visit.act(let_it_take_over, address("customers", id))


@routes.post("/customers/{id:path}/forget")
def forget(visit: Visit, id: str, memory_id: Typed) -> Response:
    def remove() -> str:
        visit.app.memory.forget(memory_id)
        return "Forgotten, with whatever came from it alone."

    return visit.act(remove, address("customers", id))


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
