"""The `Ledgerly` class, which is the public API. `wiring.py` puts its parts together."""

import logging
from asyncio import wrap_future
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from contextvars import ContextVar
from datetime import datetime
from functools import partial
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, cast

from ledgerly.agent.context import Context
from ledgerly.agent.progress import Progress
from ledgerly.agent.runner import TicketRunner
from ledgerly.agent.streaming import TurnThreads
from ledgerly.billing.backend import Backend
from ledgerly.billing.choice import Billing
from ledgerly.display import Listing
from ledgerly.errors import InvalidInputError, LedgerlyError
from ledgerly.guards.redaction import Redacted
from ledgerly.memory.model import KINDS, Memory
from ledgerly.memory.store.sql import MemoryStore
from ledgerly.parts import checked_parts
from ledgerly.policy_files import policy_files_for
from ledgerly.policy_folder import Policies
from ledgerly.settings import read_settings
from ledgerly.storage.stores import open_stores
from ledgerly.support.actions.base import Action
from ledgerly.support.approvals import Approval
from ledgerly.support.learning.answers import Answers
from ledgerly.support.learning.lessons import Lessons
from ledgerly.support.learning.reflection import unlearn
from ledgerly.support.threads import Thread
from ledgerly.support.tickets import Feedback, Message, Outcome, Status, Ticket, TicketQuery, new_message, new_ticket_id
from ledgerly.tokens import Tokens
from ledgerly.upkeep import backup as backups
from ledgerly.upkeep.erasure import Eraser, Receipt
from ledgerly.upkeep.export import export
from ledgerly.upkeep.retention import expire_threads
from ledgerly.upkeep.scan import files_holding, needle
from ledgerly.values import Clock, Id, Json, checked, checked_clock
from ledgerly.wiring import Wiring

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool

log = logging.getLogger(__name__)

RECOVER_ON_OPENING = ContextVar("recover_on_opening", default=True)
"""The doctor switches it off, to see a home as a crash left it. An argument could not pass through `LEDGERLY_APP`."""


class Ledgerly:
    """A support agent and everything that it stores, in one folder. Several processes may share that folder."""

    def __init__(
        self,
        home: str | PathLike[str] | None = None,
        *,
        clock: Clock | None = None,
        novice: bool = False,
        sandbox: bool = False,
        model: "BaseChatModel | None" = None,
        embeddings: "Embeddings | None" = None,
        billing: Backend | None = None,
        tools: "Sequence[BaseTool]" = (),
        actions: Sequence[type[Action]] = (),
    ) -> None:
        """`clock` is the only source of "now". `novice` starts a new home with bare runbooks and no lessons.

        `sandbox` keeps everything in `home`: it replaces `billing` and any billing system or server that the settings
        name, and records your actions without running them. docs/extending.md describes the other arguments.
        """
        settings = read_settings()
        self.home = settings.folder(home)
        self._clock = checked_clock(clock)
        parts = checked_parts(model, embeddings, billing, tools, actions)
        files = policy_files_for(self.home, settings.policies)
        self._wiring = Wiring(settings, Policies.load(files, parts), parts, self.now, sandbox)

        with ExitStack() as opened:
            stores = self._stores = opened.enter_context(open_stores(self.home, KINDS, None if sandbox else settings))
            self._memory_store = MemoryStore(stores, self._wiring.embedder(), self._wiring.policies.memory)
            self._use(self._wiring.context(stores, self._memory_store, self._tend_threads, opened))
            self.tokens = Tokens(stores.database, settings.api_token.get_secret_value() if settings.api_token else None)
            self._install_knowledge(novice)
            if RECOVER_ON_OPENING.get():
                self._start()
            self._turns = opened.enter_context(closing(TurnThreads()))
            self._opened = opened.pop_all()

    def handle(
        self,
        customer_id: str,
        text: str,
        *,
        ticket_id: str | None = None,
        message_id: str | None = None,
        at: datetime | None = None,
        unverified: bool = False,
    ) -> Outcome:
        """Answer a message. A known `ticket_id` continues its thread; a repeated `message_id` does nothing.

        `unverified` is for a sender who only claims to be the customer. The reviewer is told, and no fact changes.
        """
        return self._runner.handle(self._message(customer_id, text, ticket_id, message_id, at, unverified))

    async def ahandle(
        self,
        customer_id: str,
        text: str,
        *,
        ticket_id: str | None = None,
        message_id: str | None = None,
        at: datetime | None = None,
        unverified: bool = False,
    ) -> Outcome:
        """`handle`, without blocking the event loop. A turn that has begun runs to its end, even if you cancel."""
        turn = partial(self.handle, ticket_id=ticket_id, message_id=message_id, at=at, unverified=unverified)
        return await wrap_future(self._turns.start(partial(turn, customer_id, text)))

    def stream(
        self,
        customer_id: str,
        text: str,
        *,
        ticket_id: str | None = None,
        message_id: str | None = None,
        at: datetime | None = None,
        unverified: bool = False,
    ) -> Iterator[Progress | Outcome]:
        """`handle`, yielding a `Progress` as each node finishes, and last the `Outcome`.

        The turn begins when you ask for the first event, and runs to its end even if you stop reading.
        """
        message = self._message(customer_id, text, ticket_id, message_id, at, unverified)
        yield from self._turns.stream(partial(self._runner.handle, message))

    def approvals(self, *, history: bool = False) -> list[Approval]:
        """The pending approvals, oldest first. With `history`, the decided ones too."""
        return Listing(self._context.approvals.history() if history else self._context.approvals.pending())

    def approval(self, id: str) -> Approval:
        return self._context.approvals.get(id)

    def approve(self, id: str, *, by: str, amount: int | None = None, args: Mapping[str, Any] | None = None) -> Outcome:
        """Carry out a request, once its guards have passed again.

        `amount` can only lower a refund. `args` holds the arguments to change, for an action of your own.
        """
        self._context.registry.require_action(approval := self.approval(id))
        if approval.action not in self._wiring.parts.actions:
            self._context.backend.check_writable()
        edits = checked(Json, args or {}, "args") | ({} if amount is None else {"amount": amount})
        if not edits:
            return self._runner.decide(id, {"type": "approve"}, by)
        return self._runner.decide(id, {"type": "edit", "edited_action": {"name": approval.action, "args": edits}}, by)

    def reject(self, id: str, *, by: str, reason: str) -> Outcome:
        """Turn a request down. The reason is recorded and remembered, and is not shown to the customer."""
        return self._runner.decide(id, {"type": "reject", "message": checked(Redacted, reason, "The reason")}, by)

    def feedback(self, ticket_id: str, *, correct: bool, by: str, note: str = "") -> list[Memory]:
        """Say how a ticket really turned out. Returns the lessons that this made, revised or retired."""
        note = checked(Redacted, note, "The note") if str(note).strip() else ""
        given = {"correct": correct, "by": by, "note": note, "at": self.now()}
        before = {lesson.id: lesson.status for lesson in self.lessons.list(history=True)}
        self._runner.feedback(ticket_id, checked(Feedback, given, "The feedback"))
        return [lesson for lesson in self.lessons.list(history=True) if before.get(lesson.id) != lesson.status]

    def tickets(
        self,
        *,
        status: Status | None = None,
        customer_id: str | None = None,
        words: str | None = None,
        newest_first: bool = False,
        offset: int = 0,
        limit: int | None = None,
    ) -> list[Ticket]:
        """List tickets. `words` are looked for in ids and messages. An escalated one carries a summary."""
        wanted = {"status": status, "customer_id": customer_id, "words": words, "newest_first": newest_first}
        return self._context.tickets.search(
            checked(TicketQuery, wanted | {"offset": offset, "limit": limit}, "tickets")
        )

    def thread(self, ticket_id: str) -> Thread:
        """A ticket with its turns and its working memory."""
        return self._runner.thread(ticket_id)

    def answer(self, ticket_id: str, text: str, *, by: str) -> None:
        """Record a person's answer to an escalated ticket, and close it."""
        self._runner.answer(ticket_id, text, checked(Id, by, "by"))

    def customers(self) -> list[str]:
        """The ids of those who have a ticket or a memory."""
        return sorted({*self._context.tickets.customers(), *self._memory_store.customers()})

    def erase(self, customer_id: str) -> Receipt:
        """Remove everything held on a customer, and verify that. Billing and the ledger's ids and amounts stay."""
        self._runner.recover(checked(Id, customer_id, "customer_id"))  # a refund that was approved is paid first
        return self._eraser.erase(customer_id)

    def erasures(self, customer_id: str | None = None) -> list[Receipt]:
        """The receipts, oldest first."""
        return self._eraser.receipts(customer_id)

    def export(self, customer_id: str) -> dict[str, list[Json]]:
        """Everything held on a customer, as JSON, by store."""
        self.memory.list(checked(Id, customer_id, "customer_id"))  # this finishes their queued writes
        return export(customer_id, self._stores)

    def files_holding(self, *texts: str) -> list[str]:
        """The data folder's files in which any of the texts stands, byte for byte, to check an erasure yourself."""
        return files_holding(self.home, [needle(text) for text in texts])

    def backup(self, folder: str | PathLike[str]) -> None:
        """Copy the data folder as it stands at one moment. Others may go on using it."""
        backups.back_up(self._stores, Path(folder))

    def now(self) -> datetime:
        """The time by the clock that was given, in UTC."""
        return self._clock()

    def close(self) -> None:
        """Finish the turns and the writes that run in the background, and release the folder."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _use(self, context: Context) -> None:
        """Build all that depends on the context. The simulator calls this again, with some parts swapped."""
        self._context = context
        self.billing = cast(Billing, context.backend)
        self.memory = context.memory
        self.lessons = Lessons(context.learner)
        self.answers = Answers(context.answer_recorder, context.backend)
        self._eraser = Eraser(
            self._stores, self._memory_store, context.clock, partial(unlearn, context.learner), context.ledger.abandon
        )
        self._runner = TicketRunner(context, self._stores, self._eraser.delete_rows)
        self.graph = self._runner.graph
        """The compiled graph, for reading states and checkpoints. Only `handle` and the decisions should run it."""

    def _install_knowledge(self, novice: bool) -> None:
        policies, is_novice = self._wiring.policies, self._stores.database.set_once("novice", novice)
        if novice and not is_novice:
            log.warning("%s was not started as a novice, so it keeps its runbooks and lessons", self.home)
        with self.memory.edit_shared() as shared:
            shared.install(*((policies.bare_runbooks(), {}) if is_novice else (policies.runbooks, policies.lessons)))

    def _start(self) -> None:
        self._memory_store.vectors.check_embedder_on_opening()
        self._recover(self._context.ledger.settle)

    def _recover(self, settle: Callable[[], object]) -> None:
        """Finish whatever a crash left. What cannot be finished now does not keep the rest from being used."""
        for step in (self._eraser.recover, self._runner.recover, settle):
            try:
                step()
            except LedgerlyError as error:
                log.warning("%s", error)

    def _tend_threads(self) -> int:
        self._recover(self._runner.follow_up_refunds)
        return expire_threads(self._stores, self._context)

    def _message(
        self, customer_id: str, text: str, ticket_id: str | None, id: str | None, at: datetime | None, unverified: bool
    ) -> Message:
        message = new_message(customer_id, text, ticket_id or new_ticket_id(), id, at or self.now(), unverified)
        if id and at and any(receipt.requested_at > message.at for receipt in self.erasures(message.customer_id)):
            raise InvalidInputError(
                f"{customer_id} was erased after this message was sent, so it is not taken in again."
            )
        return message
