"""Erases a customer from every store, in steps that can each be run again.

    note the request → delete the rows → relearn what was shared → rewrite the files → verify → receipt

The request is noted outside the database first, so that it outlives both a crash and a restore.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from secrets import token_hex

from pydantic import Field, ValidationError
from sqlalchemy import Connection, delete, func, insert, select, update

from ledgerly.display import Shown
from ledgerly.errors import StorageError
from ledgerly.memory.store.sql import MemoryStore
from ledgerly.storage.stores import Stores
from ledgerly.storage.tables import (
    CUSTOMER_TABLES,
    approvals,
    dropped_vectors,
    erasures,
    home_facts,
    ledger,
    memories,
    tickets,
)
from ledgerly.support.erased import ErasedMessages
from ledgerly.upkeep.scratch import sweep
from ledgerly.upkeep.traces import Traces, traces_of
from ledgerly.values import Clock, Frozen, Moment

LOG = "erasures.jsonl"


class Receipt(Shown):
    id: str
    customer_id: str
    requested_at: Moment
    erased: dict[str, int] = Field(default_factory=dict)
    """How much each store held. It is empty until the rows have been deleted."""
    approvals_cancelled: int = 0
    ledger_entries_kept: int = 0
    verified_at: Moment | None = None
    bytes_gone: bool = False
    """Whether the files were rewritten. A server's files are out of reach."""


class _Request(Frozen):
    """A line of the log."""

    id: str
    customer_id: str
    requested_at: Moment
    messages: list[str] = Field(default_factory=list)
    """Hashes of their messages. A backup that is restored may be older than some of those."""

    def receipt(self) -> Receipt:
        return Receipt(id=self.id, customer_id=self.customer_id, requested_at=self.requested_at)


class Eraser:
    def __init__(
        self,
        stores: Stores,
        memory_store: MemoryStore,
        clock: Clock,
        relearn: Callable[[], int] = lambda: 0,
        abandon_payments: Callable[[str], object] = lambda customer_id: None,
    ) -> None:
        """`relearn` makes the shared memories again from the customers who are left, and says how many changed."""
        self._stores = stores
        self._memory_store = memory_store
        self._clock = clock
        self._relearn = relearn
        self._abandon_payments = abandon_payments
        self._erased = ErasedMessages(stores.database)
        self._log = stores.home / LOG

    def erase(self, customer_id: str) -> Receipt:
        request = _Request(
            id=f"era_{token_hex(6)}",
            customer_id=customer_id,
            requested_at=self._clock(),
            messages=self._erased.hashes_of_all(customer_id),
        )
        with self._stores.locks.hold("erasure"):
            try:
                self._note(request)
            except OSError as error:
                raise StorageError(f"Cannot write {self._log}: {error.strerror}. Nothing was erased.") from None
            return next(finished for finished in self._finish(own=request.id) if finished.id == request.id)

    def recover(self) -> list[Receipt]:
        """Finish what a crash cut short or a restore undid, unless another process is at it."""
        with self._stores.locks.hold("erasure", wait=False) as taken:
            return self._finish() if taken else []

    def receipts(self, customer_id: str | None = None) -> list[Receipt]:
        query = select(erasures.c.body).order_by(erasures.c.seq)
        rows = self._stores.database.rows(query.filter_by(customer_id=customer_id) if customer_id else query)
        return [Receipt.model_validate(row.body) for row in rows]

    def unfinished(self) -> list[Receipt]:
        known = {receipt.id: receipt for receipt in (*map(_Request.receipt, self._noted()), *self.receipts())}
        return [receipt for receipt in known.values() if not receipt.verified_at]

    def delete_rows(self, customer_id: str) -> None:
        """Delete the customer's rows if an erasure is due and has not done so. The caller holds their lock."""
        checkpoints, database, erased = self._stores.checkpoints, self._stores.database, self._erased
        for receipt in (receipt for receipt in self.receipts(customer_id) if not receipt.erased):
            with self._stores.locks.hold("memory", customer_id):
                database.set_once(_traces_name(receipt), traces_of(customer_id, self._stores).to_json())
                hashes = erased.hashes_of_all(customer_id)
                hashes += [each for request in self._noted() if request.id == receipt.id for each in request.messages]
                # Threads go first, because only the tickets say which they are.
                threads = {thread: checkpoints.ids(thread) for thread in self._threads(customer_id)}
                for thread in threads:
                    checkpoints.delete_thread(thread)
                with database.transaction() as connection:
                    erased.add(connection, customer_id, hashes)
                    receipt = _delete(connection, receipt, checkpoints=sum(map(len, threads.values())))
                    connection.execute(update(erasures).filter_by(id=receipt.id).values(body=receipt.to_json()))
                    self._memory_store.expire_caches(connection)
            self._abandon_payments(customer_id)

    def _finish(self, own: str | None = None) -> list[Receipt]:
        """Finish every unfinished erasure. Raises if one cannot be verified; with `own`, only if that one cannot."""
        database = self._stores.database
        sweep(self._stores.home)
        if not (unfinished := self.unfinished()):
            return []
        for receipt in unfinished:
            if not database.value(select(erasures.c.seq).filter_by(id=receipt.id)):
                database.run(
                    insert(erasures).values(id=receipt.id, customer_id=receipt.customer_id, body=receipt.to_json())
                )
            with self._stores.locks.hold("customer", receipt.customer_id):
                self.delete_rows(receipt.customer_id)
        try:
            rebuilt = self._relearn()
            self._memory_store.vectors.purge()
            database.scrub()
            self._stores.checkpoints.scrub()
        except StorageError as error:
            raise StorageError(f"{error} The erasure is unfinished: run `ledgerly doctor --repair`.") from error
        left = {receipt.id: self._still_holding(receipt) for receipt in unfinished}
        done = {"verified_at": self._clock(), "bytes_gone": self._stores.all_in_home}
        clean = [receipt for receipt in self.unfinished() if not left[receipt.id]]
        finished = [receipt.replace(erased=receipt.erased | {"shared_rebuilt": rebuilt}, **done) for receipt in clean]
        database.run(
            *(update(erasures).filter_by(id=receipt.id).values(body=receipt.to_json()) for receipt in finished),
            delete(home_facts).where(home_facts.c.name.in_([_traces_name(receipt) for receipt in finished])),
        )
        if places := left[own] if own else sorted({place for places in left.values() for place in places}):
            raise StorageError(
                f"The erasure is unfinished: {', '.join(places)} still holds some of it. If that is a copy which"
                f" Ledgerly did not make, delete it or move it out of {self._stores.home}."
                " Then run `ledgerly doctor --repair`."
            )
        return finished

    def _still_holding(self, receipt: Receipt) -> list[str]:
        noted = self._stores.database.home_fact(_traces_name(receipt))
        files = Traces.model_validate(noted).found_in(self._stores) if noted else []  # the first release noted none
        return files + ["the index"] * self._memory_store.vectors.holds_a_stray()

    def _threads(self, customer_id: str) -> list[str]:
        return [row.id for row in self._stores.database.rows(select(tickets.c.id).filter_by(customer_id=customer_id))]

    def _note(self, request: _Request) -> None:
        """Append to the log. The line break comes first, so that a line which a crash tore cannot spoil the next."""
        with open(self._log, "ab", opener=lambda path, flags: os.open(path, flags, 0o600)) as log:
            log.write(b"\n" + request.model_dump_json(exclude_defaults=True).encode())
            log.flush()
            os.fsync(log.fileno())

    def _noted(self) -> Iterator[_Request]:
        for line in self._log.read_bytes().split(b"\n") if self._log.exists() else ():
            with suppress(ValidationError):
                yield _Request.model_validate_json(line)


def _traces_name(receipt: Receipt) -> str:
    return f"traces:{receipt.id}"


def _delete(connection: Connection, receipt: Receipt, checkpoints: int) -> Receipt:
    theirs = {"customer_id": receipt.customer_id}
    pending = connection.scalar(select(func.count()).select_from(approvals).filter_by(status="pending", **theirs))
    kept = connection.scalar(select(func.count()).select_from(ledger).filter_by(**theirs))
    vectors = select(memories.c.id, memories.c.kind).filter_by(**theirs)
    connection.execute(insert(dropped_vectors).from_select(["memory_id", "kind"], vectors))
    erased = {table.name: connection.execute(delete(table).filter_by(**theirs)).rowcount for table in CUSTOMER_TABLES}
    del erased["scopes"]
    erased |= {"vectors": erased["memories"], "checkpoints": checkpoints}
    return receipt.replace(erased=erased, approvals_cancelled=pending, ledger_entries_kept=kept)
