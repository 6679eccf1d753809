"""Loads and saves snapshots. SQL is the source of truth, and the snapshots in use are cached."""

import logging
from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from threading import Lock
from typing import NamedTuple
from uuid import uuid4

from sqlalchemy import Connection, Executable, String, bindparam, cast, delete, exists, insert, select

from ledgerly.errors import ModelError, StorageError
from ledgerly.language.embedder import Embedder
from ledgerly.memory.consolidate.insights import sightings_in
from ledgerly.memory.model import Link, Memory
from ledgerly.memory.observe import Quarantined, Refusal
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.store.vectors import MemoryVectors
from ledgerly.storage.stores import Stores
from ledgerly.storage.tables import (
    SHARED,
    dropped_vectors,
    home_facts,
    jobs,
    links,
    memories,
    quarantine,
    refusals,
    scopes,
)

log = logging.getLogger(__name__)

CACHED_MEMORIES = 10_000

_SCOPE = bindparam("scope", type_=String)
_FRESHNESS = select(
    select(scopes.c.version).filter_by(customer_id=_SCOPE).scalar_subquery(),
    select(scopes.c.version).filter_by(customer_id=SHARED).scalar_subquery(),
    select(home_facts.c.value).filter_by(name="last_erasure").scalar_subquery(),
    exists().where(jobs.c.customer_id == _SCOPE),
)
_MEMORIES = (
    select(cast(memories.c.body, String), memories.c.indexed)
    .where(memories.c.customer_id == _SCOPE)
    .order_by(memories.c.seq)
)
_LINKS = select(links.c.source, links.c.relation, links.c.target).where(links.c.customer_id == _SCOPE)


class View(NamedTuple):
    own: Snapshot
    shared: Snapshot
    writes_queued: bool


class MemoryStore:
    def __init__(self, stores: Stores, embedder: Embedder, policy: MemoryPolicy) -> None:
        self.policy = policy
        self.database = stores.database
        self.embedder = embedder
        self.vectors = MemoryVectors(stores.database, stores.index, embedder, policy.profile)
        self._locks = stores.locks
        self._cache: OrderedDict[str, Snapshot] = OrderedDict()
        self._cache_size = 0
        self._cache_lock = Lock()
        self._last_erasure = None

    def view(self, customer_id: str | None) -> View:
        """The current snapshots, which must not be edited. One query tells whether the cached ones are up to date."""
        [(version, shared_version, last_erasure, queued)] = self.database.rows(_FRESHNESS, scope=customer_id or SHARED)
        if last_erasure != self._last_erasure or self.vectors.blanks_can_be_filled():
            with self._cache_lock:
                self._cache, self._cache_size, self._last_erasure = OrderedDict(), 0, last_erasure
            self.embedder.forget_texts()
        return View(self._at(customer_id, version or ""), self._at(None, shared_version or ""), queued)

    def read(self, customer_id: str | None) -> Snapshot:
        return self.view(customer_id).own

    @contextmanager
    def edit(self, customer_id: str | None, also: Sequence[Executable] = ()) -> Iterator[Snapshot]:
        """A copy to change. It commits in one transaction with whatever `also` holds by then."""
        scope = customer_id or SHARED
        with self._locks.hold("memory", scope):
            before = self.read(customer_id)
            snapshot = before.copy()
            yield snapshot
            changed = snapshot.memories != before.memories or snapshot.links != before.links
            if changed or snapshot.refusals or snapshot.quarantined or also:
                with self.database.transaction() as connection:
                    for statement in (*also, *_turned_away(scope, snapshot)):
                        connection.execute(statement)
                    if changed:
                        snapshot.version = uuid4().hex
                        _save(connection, scope, before, snapshot)
            try:
                self.vectors.catch_up(snapshot)
            except (StorageError, ModelError) as error:
                log.warning("%s The memories are stored, and will be indexed later.", error)
            self._keep(snapshot.copy())

    def expire_caches(self, connection: Connection) -> None:
        """Make every process empty its caches at its next read, whichever customer that is for."""
        connection.execute(delete(home_facts).filter_by(name="last_erasure"))
        connection.execute(insert(home_facts).values(name="last_erasure", value=uuid4().hex))

    def index_again(self) -> None:
        self.vectors.start_over()
        for scope in self.vectors.behind():
            with self._locks.hold("memory", scope):
                self.vectors.catch_up(self.read(scope or None))

    def waiting(self) -> list[str]:
        """The ids of the customers, or SHARED, that have queued writes or unindexed memories."""
        queued = [row.customer_id for row in self.database.rows(select(jobs.c.customer_id).distinct())]
        return list(dict.fromkeys([*queued, *self.vectors.behind()]))

    def customers(self) -> list[str]:
        return [row[0] for row in self.database.rows(select(scopes.c.customer_id)) if row[0] != SHARED]

    def owner_of(self, memory_id: str) -> str | None:
        """The memory's customer, SHARED, or None if there is no such memory."""
        owner: str | None = self.database.value(select(memories.c.customer_id).filter_by(id=memory_id))
        return owner

    def refusals(self, customer_id: str) -> list[Refusal]:
        query = select(refusals.c.body).filter_by(customer_id=customer_id).order_by("seq")
        return [Refusal.model_validate(row.body) for row in self.database.rows(query)]

    def quarantined(self, **conditions: str) -> list[Quarantined]:
        query = select(quarantine.c.body).filter_by(**conditions).order_by("at", "id")
        return [Quarantined.model_validate(row.body) for row in self.database.rows(query)]

    def drop_turned_away(self, before: datetime) -> None:
        self.database.run(*(delete(table).where(table.c.at < before.isoformat()) for table in (refusals, quarantine)))

    def _at(self, customer_id: str | None, version: str) -> Snapshot:
        scope = customer_id or SHARED
        if (stale := self._cache.get(scope)) and stale.version == version:
            return self._keep(stale)
        rows = [
            (Memory.model_validate_json(body), indexed) for body, indexed in self.database.rows(_MEMORIES, scope=scope)
        ]
        found = {memory.id: memory for memory, _ in rows}
        edges = {Link(*row) for row in self.database.rows(_LINKS, scope=scope)}
        known = dict(stale.known_vectors) if stale else {}
        vectors = {id: known[id] for id in known.keys() & found if stale and stale.holds_text_of(found[id])}
        unindexed = {memory.id for memory, indexed in rows if not indexed}
        return self._keep(
            Snapshot(customer_id, version, self.policy, found, edges, self.vectors.fetch, vectors, unindexed)
        )

    def _keep(self, snapshot: Snapshot) -> Snapshot:
        scope = snapshot.customer_id or SHARED
        with self._cache_lock:
            if (old := self._cache.pop(scope, None)) is not None:
                self._cache_size -= len(old.memories) + 1
            self._cache[scope] = snapshot
            self._cache_size += len(snapshot.memories) + 1
            while self._cache_size > CACHED_MEMORIES and len(self._cache) > 2:
                self._cache_size -= len(self._cache.popitem(last=False)[1].memories) + 1
        return snapshot


def _turned_away(scope: str, snapshot: Snapshot) -> Iterator[Executable]:
    for refusal in snapshot.refusals:
        yield insert(refusals).values(customer_id=scope, at=refusal.at.isoformat(), body=refusal.to_json())
    for held in snapshot.quarantined:
        yield delete(quarantine).filter_by(id=held.id)  # said again, it is still one thing to review
        yield insert(quarantine).values(id=held.id, customer_id=scope, at=held.at.isoformat(), body=held.to_json())


def _save(connection: Connection, scope: str, before: Snapshot, after: Snapshot) -> None:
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
        (memories.update().where(this_memory), [{"memory_id": m.id, "body": m.to_json()} for m in altered]),
        (
            memories.update().where(this_memory).values(indexed=False),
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
    due = {"consolidated": False, "ages_at": ""}
    connection.execute(
        insert(scopes), {"customer_id": scope, "version": after.version, "cases": sightings_in(after), **due}
    )
