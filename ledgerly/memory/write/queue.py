"""The durable queue of writes. Every read and edit runs the customer's queued writes first, so nothing looks stale.

A job leaves the queue in the transaction that stores its memories, so a crash neither loses nor repeats it.
"""

import logging
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from sqlalchemy import Executable, bindparam, delete, insert, select

from ledgerly.errors import LedgerlyError
from ledgerly.memory.consolidate import repeats
from ledgerly.memory.observe import Job, Reader, Screen, cleaned
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.store.sql import MemoryStore, View
from ledgerly.memory.update import supersession
from ledgerly.memory.write import links, pipeline
from ledgerly.memory.write.writer import Writer
from ledgerly.storage.tables import jobs
from ledgerly.values import Clock, Id, checked

log = logging.getLogger(__name__)

_QUEUED = select(jobs.c.seq, jobs.c.body).filter_by(customer_id=bindparam("customer")).order_by(jobs.c.seq)


class WriteQueue:
    def __init__(self, store: MemoryStore, reader: Reader, screen: Screen, clock: Clock) -> None:
        self.store = store
        self.policy = store.policy
        self.screen = screen
        self.clock = clock
        self._reader = reader
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="ledgerly-memory")

    def view(self, customer_id: str | None) -> View:
        """The snapshots, after running queued writes and starting due facts. So a read can call the reader's model."""
        view = self.store.view(None if customer_id is None else checked(Id, customer_id, "customer_id"))
        if view.own.next_start and view.own.next_start <= self.clock():
            with self.write(customer_id):
                pass
        elif customer_id and view.writes_queued:
            self.catch_up(customer_id)
        else:
            return view
        return self.store.view(customer_id)

    def read(self, customer_id: str | None) -> Snapshot:
        return self.view(customer_id).own

    @contextmanager
    def write(self, customer_id: str | None, also: list[Executable] | None = None) -> Iterator[Writer]:
        """An edit of a customer's memory. Whatever statements `also` holds at the end commit with it."""
        statements = [] if also is None else also
        with self.store.edit(customer_id, statements) as snapshot:
            writer = Writer(snapshot, self._reader, self.screen, self.clock())
            for job in self.store.database.rows(_QUEUED, customer=customer_id) if customer_id else ():
                _run(Job.model_validate(job.body), writer)
                statements.append(delete(jobs).filter_by(seq=job.seq))
            supersession.start_what_is_due(snapshot, writer.now)
            yield writer
            links.relate(writer)
            repeats.refresh_summaries(writer)

    def rehearse(self, customer_id: str) -> Writer:
        """A writer on a copy of the customer's memory that is never committed, for previews."""
        return Writer(self.read(customer_id).copy(), self._reader, self.screen, self.clock())

    def put(self, customer_id: str, job: Job) -> None:
        self.store.database.run(insert(jobs).values(customer_id=customer_id, body=job.to_json()))

    def run_in_background(self, customer_id: str) -> None:
        def attempt() -> None:
            try:
                self.catch_up(customer_id)
            except Exception as error:
                log.warning("A memory write failed, and stays queued for the next read: %r", error)

        with suppress(RuntimeError):  # it has been closed, and the next read will run them
            self._worker.submit(attempt)

    def flush(self) -> None:
        for scope in self.store.waiting():
            with self.write(scope or None):
                pass

    def close(self) -> None:
        self._worker.shutdown()

    def catch_up(self, customer_id: str) -> None:
        if self.store.database.rows(_QUEUED, customer=customer_id):
            with self.write(customer_id):
                pass


def _run(job: Job, writer: Writer) -> None:
    """Write one job. One that can never succeed is quarantined, since every read waits for the queue."""
    before = writer.snapshot.copy()
    try:
        pipeline.run(writer, job)
    except LedgerlyError:
        raise  # storage or the embedder, which will be back
    except Exception as error:
        log.warning("A memory write failed, and was quarantined: %r", error)
        writer.snapshot.revert_to(before)
        for observation in job.observations:
            pipeline.quarantine(writer, cleaned(observation, writer.screen), "it could not be written")
