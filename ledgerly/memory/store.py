"""Keeps shelves in SQL and their vectors in Chroma.

SQL is the truth. A row commits with `indexed` false and is indexed afterwards, so a crash in between
costs nothing: a missing vector is computed from the text, and the next edit indexes it.
"""

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from threading import Lock
from uuid import uuid4

from sqlalchemy import Connection, bindparam, delete, insert, select, union, update

from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.memory.model import KINDS, Link, Memory, Refusal
from ledgerly.memory.shelf import Shelf
from ledgerly.storage.database import Database
from ledgerly.storage.index import VectorIndex
from ledgerly.storage.locks import Locks
from ledgerly.storage.tables import SHARED, dropped_vectors, jobs, links, memories, refusals, scopes

CACHED_MEMORIES = 20_000


class MemoryStore:
    def __init__(self, database: Database, index: VectorIndex, embedder: Embedder, locks: Locks) -> None:
        self.database = database
        self.embedder = embedder
        self._index = index
        self._locks = locks
        self._cache: OrderedDict[str, Shelf] = OrderedDict()
        self._cache_size = 0
        self._cache_lock = Lock()

    def read(self, customer_id: str | None) -> Shelf:
        """The current shelf, which must not be edited. A cached one is checked against SQL every time."""
        scope = customer_id or SHARED
        version = self.database.value(select(scopes.c.version).filter_by(customer_id=scope)) or ""
        shelf = self._cache.get(scope)
        if shelf is None or shelf.version != version:
            rows = self.database.rows(select(memories.c.body).filter_by(customer_id=scope).order_by("seq"))
            found = {row.body["id"]: Memory.model_validate(row.body) for row in rows}
            edges = self.database.rows(select(links).filter_by(customer_id=scope))
            known = dict(shelf.known_vectors) if shelf else {}
            vectors = {id: known[id] for id in known.keys() & found if shelf and shelf.holds_text_of(found[id])}
            shelf = Shelf(
                customer_id,
                version,
                found,
                {Link(row.source, row.relation, row.target) for row in edges},
                self._vectors,
                vectors,
            )
        return self._keep(shelf)

    @contextmanager
    def edit(self, customer_id: str | None, finishing: list[int] | None = None) -> Iterator[Shelf]:
        """A copy to change, committed in one transaction with the removal of the jobs in `finishing`."""
        scope = customer_id or SHARED
        with self._locks.hold("memory", scope):
            before = self.read(customer_id)
            shelf = before.copy()
            yield shelf
            changed = shelf.memories != before.memories or shelf.links != before.links
            if changed or shelf.refusals or finishing:
                with self.database.transaction() as connection:
                    if changed:
                        shelf.version = uuid4().hex
                        _save(connection, scope, before, shelf)
                    for refusal in shelf.refusals:
                        row = {"customer_id": scope, "at": refusal.at.isoformat(), "body": refusal.to_json()}
                        connection.execute(insert(refusals), row)
                    connection.execute(delete(jobs).where(jobs.c.seq.in_(finishing or [])))
            self._index_vectors(shelf)
            self._keep(shelf.copy())

    def customers(self) -> list[str]:
        """Everyone who has memories, or writes waiting."""
        everyone = union(select(scopes.c.customer_id), select(jobs.c.customer_id))
        return sorted(row[0] for row in self.database.rows(everyone) if row[0] != SHARED)

    def owner_of(self, memory_id: str) -> str | None:
        """The memory's customer, SHARED, or None if there is no such memory."""
        owner: str | None = self.database.value(select(memories.c.customer_id).filter_by(id=memory_id))
        return owner

    def refusals(self, customer_id: str) -> list[Refusal]:
        query = select(refusals.c.body).filter_by(customer_id=customer_id).order_by("seq")
        return [Refusal.model_validate(row.body) for row in self.database.rows(query)]

    def drop_refusals(self, before: datetime) -> None:
        with self.database.transaction() as connection:
            connection.execute(delete(refusals).where(refusals.c.at < before.isoformat()))

    def _index_vectors(self, shelf: Shelf) -> None:
        waiting = select(memories.c.id).filter_by(customer_id=shelf.customer_id or SHARED, indexed=False)
        fresh = [shelf[row.id] for row in self.database.rows(waiting)]
        dropped = self.database.rows(select(dropped_vectors))
        for kind in KINDS:
            if some := [memory for memory in fresh if memory.kind == kind]:
                self._index.put(kind, {m.id: v for m, v in zip(some, shelf.vectors(some), strict=True)})
            if ids := [row.memory_id for row in dropped if row.kind == kind]:
                self._index.drop(kind, ids)
        if fresh or dropped:
            with self.database.transaction() as connection:
                connection.execute(update(memories).where(waiting.whereclause).values(indexed=True))  # type: ignore[arg-type]
                for row in dropped:
                    connection.execute(delete(dropped_vectors).filter_by(memory_id=row.memory_id))

    def _vectors(self, wanted: Sequence[Memory], stored: bool) -> dict[str, Vectors]:
        found: dict[str, Vectors] = {}
        for kind in {memory.kind for memory in wanted} if stored else ():
            found |= self._index.get(kind, [memory.id for memory in wanted if memory.kind == kind])
        return found | {m.id: self.embedder.embed(m.searchable) for m in wanted if m.id not in found}

    def _keep(self, shelf: Shelf) -> Shelf:
        scope = shelf.customer_id or SHARED
        with self._cache_lock:
            if (old := self._cache.pop(scope, None)) is not None:
                self._cache_size -= len(old.memories) + 1
            self._cache[scope] = shelf
            self._cache_size += len(shelf.memories) + 1
            while self._cache_size > CACHED_MEMORIES and len(self._cache) > 2:
                self._cache_size -= len(self._cache.popitem(last=False)[1].memories) + 1
        return shelf


def _save(connection: Connection, scope: str, before: Shelf, after: Shelf) -> None:
    added = [memory for memory in after if memory.id not in before.memories]
    altered = [memory for memory in after if before.memories.get(memory.id, memory) != memory]
    removed = [memory for memory in before if memory.id not in after.memories]
    this_memory = memories.c.id == bindparam("memory_id")
    this_link = [column == bindparam(column.name) for column in links.c]
    for statement, rows in (
        (
            insert(memories).values(customer_id=scope, indexed=False),
            [{"id": m.id, "kind": m.kind, "body": m.to_json()} for m in added],
        ),
        (update(memories).where(this_memory), [{"memory_id": m.id, "body": m.to_json()} for m in altered]),
        (
            update(memories).where(this_memory).values(indexed=False),
            [{"memory_id": m.id} for m in altered if not before.holds_text_of(m)],
        ),
        (delete(memories).where(this_memory), [{"memory_id": m.id} for m in removed]),
        (insert(dropped_vectors), [{"memory_id": m.id, "kind": m.kind} for m in removed]),
        (insert(links), [{"customer_id": scope, **link._asdict()} for link in after.links - before.links]),
        (
            delete(links).where(*this_link),
            [{"customer_id": scope, **link._asdict()} for link in before.links - after.links],
        ),
    ):
        if rows:
            connection.execute(statement, rows)
    connection.execute(delete(scopes).filter_by(customer_id=scope))
    connection.execute(insert(scopes).values(customer_id=scope, version=after.version))
