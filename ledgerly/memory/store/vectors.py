"""Keeps Chroma in step with the records.

A row commits with `indexed` false and is indexed afterwards, so neither a crash nor a broken index
costs anything but time: a missing vector is computed from its text.
"""

import logging
from collections.abc import Sequence

from sqlalchemy import delete, select, update

from ledgerly.errors import ModelError, StorageError
from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.memory.model import KINDS, Memory
from ledgerly.memory.profile import ProfileFields, searchable
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.storage.database import Database
from ledgerly.storage.index import IndexUnavailableError, VectorIndex, batches
from ledgerly.storage.tables import SHARED, dropped_vectors, home_facts, memories

log = logging.getLogger(__name__)

COMPUTED_AT_MOST = 100
"""While the index is down, this many of a customer's latest memories are embedded again. Keywords find the rest."""


class MemoryVectors:
    def __init__(self, database: Database, index: VectorIndex, embedder: Embedder, profile: ProfileFields) -> None:
        self._profile = profile
        self._database = database
        self._index = index
        self._embedder = embedder
        self._left_some_blank = False
        self._check_is_due = False

    def check_embedder(self) -> None:
        """Raise if another model made the index. Their vectors cannot be compared, and nothing else would show it."""
        self._check_is_due = True  # if the model cannot be had now, it is checked when it is first used
        first = self._database.set_once("embedder", self._embedder.identity())
        if not self._embedder.has_identity(first):
            raise StorageError(
                f"The memories were indexed with the embedder {first['name']}, and {self._embedder.name} is another"
                " model. Go back to it, or run `ledgerly doctor --repair` to index them again."
                " LEDGERLY_EMBEDDER or `embeddings=` chooses the model, and LEDGERLY_APP gives that to the doctor."
            )
        self._check_is_due = False

    def check_embedder_on_opening(self) -> None:
        """If the embedder cannot be loaded, a folder that has been used still opens, since erasure needs none."""
        try:
            self.check_embedder()
        except ModelError as error:
            if not self.made_with():
                raise
            log.warning("%s Until then, no ticket can be handled and no memory searched.", error)

    def made_with(self) -> str:
        """The fingerprint of the index's embedder, if there is one yet. Removing vectors needs no more than that."""
        stored = self._database.home_fact("embedder")
        return str(stored["fingerprint"]) if stored else ""

    def fetch(self, wanted: Sequence[Memory], indexed: bool) -> dict[str, Vectors]:
        if self._check_is_due:
            self.check_embedder()
        found: dict[str, Vectors] = {}
        try:
            for kind in {memory.kind for memory in wanted} if indexed else ():
                ids = [memory.id for memory in wanted if memory.kind == kind]
                found |= self._index.get(kind, self._embedder.fingerprint, ids)
        except IndexUnavailableError as error:
            log.warning("%s Recall is degraded until it is back, or `ledgerly doctor --repair` mends it.", error)
            if unembedded := wanted[:-COMPUTED_AT_MOST]:
                self._left_some_blank = True
                found = dict.fromkeys((memory.id for memory in unembedded), 0 * self._embedder.embed("blank")) | found
        texts = {memory.id: searchable(memory, self._profile) for memory in wanted if memory.id not in found}
        return found | dict(zip(texts, self._embedder.embed_all(list(texts.values())), strict=True))

    def available(self) -> bool:
        return self._index.available()

    def blanks_can_be_filled(self) -> bool:
        """True once, when the index is back after some vectors had to be left blank."""
        if back := self._left_some_blank and self.available():
            self._left_some_blank = False
        return back

    def catch_up(self, snapshot: Snapshot) -> None:
        """Index the snapshot's unindexed memories, and drop removed ones. The caller holds the customer's lock."""
        waiting = (memories.c.customer_id == (snapshot.customer_id or SHARED)) & ~memories.c.indexed
        if fresh := [snapshot[row.id] for row in self._database.rows(select(memories.c.id).where(waiting))]:
            for kind in {memory.kind for memory in fresh}:
                some = [memory for memory in fresh if memory.kind == kind]
                vectors = {memory.id: vector for memory, vector in zip(some, snapshot.vectors(some), strict=True)}
                self._index.put(kind, self._embedder.fingerprint, vectors)
            self._database.run(update(memories).where(waiting).values(indexed=True))
        self._drop_removed()

    def behind(self) -> list[str]:
        """The ids of the customers, or SHARED, that have unindexed memories."""
        return [
            row[0] for row in self._database.rows(select(memories.c.customer_id).filter_by(indexed=False).distinct())
        ]

    def purge(self) -> None:
        """Leave no byte of any vector whose memory has gone."""
        self._drop_removed()
        self._index.scrub(self.made_with(), keeping=self._ids)

    def holds_a_stray(self) -> bool:
        """Whether the index has a vector that has no memory, and that is not about to be dropped."""
        return self.mismatch()[1] > 0

    def start_over(self) -> None:
        """Empty the index for the present embedder. Every row then waits to be indexed."""
        mark_as_waiting = update(memories).values(indexed=False)
        self._database.run(mark_as_waiting)  # first, so that a crash leaves no row claiming a vector that has gone
        self._index.clear(self._embedder.fingerprint)
        self._database.run(
            mark_as_waiting,  # again, for what another process has indexed meanwhile
            delete(dropped_vectors),
            update(home_facts).filter_by(name="embedder").values(value=self._embedder.identity()),
        )

    def mismatch(self) -> tuple[int, int]:
        """How many rows lack the vector that they claim, and how many vectors have no row."""
        missing = stray = 0
        for kind in KINDS:
            # Another process may write meanwhile, so only what holds both before and after counts.
            claimed, known = self._ids(kind, indexed=True), self._ids(kind)
            held = self._index.ids(kind, self.made_with())
            leaving = {row.memory_id for row in self._database.rows(select(dropped_vectors))}
            missing += len((claimed & self._ids(kind, indexed=True)) - held)
            stray += len(held - known - self._ids(kind) - leaving)
        return missing, stray

    def _ids(self, kind: str, **conditions: bool) -> set[str]:
        return {row.id for row in self._database.rows(select(memories.c.id).filter_by(kind=kind, **conditions))}

    def _drop_removed(self) -> None:
        dropped = self._database.rows(select(dropped_vectors))
        for kind in {row.kind for row in dropped}:
            for ids in batches(row.memory_id for row in dropped if row.kind == kind):
                self._index.drop(kind, self.made_with(), ids)
                self._database.run(delete(dropped_vectors).where(dropped_vectors.c.memory_id.in_(ids)))
