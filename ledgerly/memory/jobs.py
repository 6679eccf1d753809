"""Durable background writes. A job leaves the queue in the transaction that stores its memories."""

import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from pydantic import Field
from sqlalchemy import insert, select

from ledgerly.memory.model import Link, Observation
from ledgerly.storage.database import Database
from ledgerly.storage.tables import jobs
from ledgerly.values import Frozen, Moment

log = logging.getLogger(__name__)


class Job(Frozen):
    """What one turn of a ticket leaves for memory."""

    at: Moment
    observations: list[Observation] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    helped: list[str] = Field(default_factory=list)
    """The ids of memories that the turn made use of."""


class JobQueue:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="ledgerly-memory")

    def add(self, customer_id: str, job: Job) -> None:
        with self._database.transaction() as connection:
            connection.execute(insert(jobs).values(customer_id=customer_id, body=job.to_json()))

    def waiting(self, customer_id: str) -> dict[int, Job]:
        rows = self._database.rows(select(jobs.c.seq, jobs.c.body).filter_by(customer_id=customer_id).order_by("seq"))
        return {row.seq: Job.model_validate(row.body) for row in rows}

    def customers(self) -> list[str]:
        return [row.customer_id for row in self._database.rows(select(jobs.c.customer_id).distinct())]

    def in_background(self, work: Callable[[], object]) -> None:
        def attempt() -> None:
            try:
                work()
            except Exception:
                log.exception("A memory write failed. It stays queued, and the next read will try it again.")

        self._worker.submit(attempt)

    def close(self) -> None:
        self._worker.shutdown()
