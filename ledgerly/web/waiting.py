"""Where a request waits for its customer's turn, or for the model, without holding a thread.

A turn can take as long as the model does. So only a fixed number run at once, and the rest wait here, in the event
loop. Reviewers have places of their own, and go ahead of their customer's waiting tickets.
"""

from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Annotated
from weakref import WeakValueDictionary

from anyio import Semaphore
from fastapi import Depends, HTTPException, Request
from starlette.concurrency import run_in_threadpool

from ledgerly.errors import LedgerlyError

CHORES_AT_ONCE = 4
"""How many answers, feedback calls and erasures run at once. They wait for their customer, and draft no reply."""
ONE_CUSTOMERS_SHARE = 0.25
"""The share of the queue that one customer may take, so that nobody can fill it for the others."""
RETRY_AFTER = 10
"""In seconds."""


class WaitingRoom:
    def __init__(self, tickets_at_once: int, queue_limit: int) -> None:
        self.threads = 2 * tickets_at_once + CHORES_AT_ONCE
        """How many threads the admitted requests can hold at once."""
        self._limit = queue_limit
        self._tickets, self._decisions = Semaphore(tickets_at_once), Semaphore(tickets_at_once)
        self._chores = Semaphore(CHORES_AT_ONCE)
        self._sent, self._decided = Counter[str](), Counter[str]()
        self._gates: WeakValueDictionary[tuple[str, str], Semaphore] = WeakValueDictionary()

    @asynccontextmanager
    async def for_a_ticket(self, customer_id: str) -> AsyncIterator[None]:
        """A customer's tickets go in one at a time, in the order in which they came."""
        line, turn = self._gate("line", customer_id), self._gate("turn", customer_id)
        async with self._counted(self._sent, customer_id), line, self._tickets, turn:
            yield

    @asynccontextmanager
    async def for_a_reviewer(self, customer_id: str, *, drafts_a_reply: bool = False) -> AsyncIterator[None]:
        places = self._decisions if drafts_a_reply else self._chores
        async with self._counted(self._decided, customer_id), self._gate("turn", customer_id), places:
            yield

    def _gate(self, purpose: str, customer_id: str) -> Semaphore:
        return self._gates.setdefault((purpose, customer_id), Semaphore(1))

    @asynccontextmanager
    async def _counted(self, present: Counter[str], customer_id: str) -> AsyncIterator[None]:
        full = present.total() >= self._limit
        if full or present[customer_id] >= self._limit * ONE_CUSTOMERS_SHARE:
            whose = "" if full else " of this customer's"
            message = f"Too many{whose} requests are waiting. This one was not taken, so send it again later."
            raise HTTPException(429, message, {"Retry-After": str(RETRY_AFTER)})
        present[customer_id] += 1
        try:
            yield
        finally:
            present -= Counter([customer_id])


async def _room(request: Request) -> WaitingRoom:
    return request.app.state.waiting_room  # type: ignore[no-any-return]


Room = Annotated[WaitingRoom, Depends(_room)]


async def _turn_of_the_approval(request: Request, room: Room, id: str) -> AsyncIterator[None]:
    with suppress(LedgerlyError):  # the route says what is wrong with the id
        id = (await run_in_threadpool(request.app.state.ledgerly.approval, id)).customer_id
    async with room.for_a_reviewer(id, drafts_a_reply=True):
        yield


async def _turn_of_the_ticket(request: Request, room: Room) -> AsyncIterator[None]:
    [id] = request.path_params.values()
    with suppress(LedgerlyError):
        id = (await run_in_threadpool(request.app.state.ledgerly.thread, id)).ticket.customer_id
    async with room.for_a_reviewer(id):
        yield


async def _turn_of_the_customer(request: Request, room: Room) -> AsyncIterator[None]:
    [id] = request.path_params.values()
    async with room.for_a_reviewer(id):
        yield


# A route names one of these after the check of its caller's role, and so runs in its customer's turn.
ApprovalsTurn = Annotated[None, Depends(_turn_of_the_approval, scope="function")]
TicketsTurn = Annotated[None, Depends(_turn_of_the_ticket, scope="function")]
CustomersTurn = Annotated[None, Depends(_turn_of_the_customer, scope="function")]
