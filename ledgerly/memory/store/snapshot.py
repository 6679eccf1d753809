"""One customer's memories, held in RAM. Edits are made on a copy, which the store commits whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property

import numpy as np

from ledgerly.language.embedder import Vectors
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.observe import Quarantined, Refusal
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.retrieve.corpus import Corpus
from ledgerly.memory.store.lookups import Lookups


@dataclass
class Snapshot:
    customer_id: str | None
    version: str
    policy: MemoryPolicy
    memories: dict[str, Memory]
    """By id, in the order of writing."""
    links: set[Link]
    fetch_vectors: Callable[[Sequence[Memory], bool], dict[str, Vectors]]
    """Gets memories' vectors by id. Its second argument says whether to look in the index before embedding them."""
    known_vectors: dict[str, Vectors] = field(default_factory=dict)
    unindexed: set[str] = field(default_factory=set)
    """The memories whose vector in the index is missing or out of date."""
    refusals: list[Refusal] = field(default_factory=list)
    quarantined: list[Quarantined] = field(default_factory=list)
    cached_corpus: tuple[object, Corpus | None] = (None, None)
    """These memories and the shared ones laid out for search, under a key that says when that is stale."""
    _lookups: Lookups | None = None

    def __iter__(self) -> Iterator[Memory]:
        """The memories, in the order of writing. It is safe to edit while iterating."""
        return iter(list(self.memories.values()))

    def __getitem__(self, memory_id: str) -> Memory:
        return self.memories[memory_id]

    def copy(self) -> "Snapshot":
        return Snapshot(
            self.customer_id,
            self.version,
            self.policy,
            dict(self.memories),
            set(self.links),
            self.fetch_vectors,
            dict(self.known_vectors),
            self.unindexed - self.known_vectors.keys(),
        )

    def revert_to(self, earlier: "Snapshot") -> None:
        self.memories, self.links, self.known_vectors = earlier.memories, earlier.links, earlier.known_vectors
        self._lookups = None

    def put(self, memory: Memory) -> Memory:
        if not self.holds_text_of(memory):
            self.unindexed.add(memory.id)
            self.known_vectors.pop(memory.id, None)
            if memory.id in self.memories:
                self._lookups = None
            elif self._lookups:
                self._lookups.add(memory)
        self.memories[memory.id] = memory
        return memory

    def holds_text_of(self, memory: Memory) -> bool:
        """Whether the memory is here with the same text, so that its vector is still right."""
        return memory.id in self.memories and self[memory.id].text == memory.text

    def update(self, memory_id: str, **changes: object) -> Memory:
        return self.put(self[memory_id].replace(**changes))

    def remove(self, *memory_ids: str) -> None:
        for id in memory_ids:
            del self.memories[id]
            self.known_vectors.pop(id, None)
            self._lookups = None
        if gone := set(map(node, memory_ids)):
            self.links = {link for link in self.links if link.source not in gone and link.target not in gone}

    def facts(self) -> list[Memory]:
        """The memories that were made from claims, whatever their status, in the order of writing."""
        return [self[id] for id in self._looked_up.facts]

    def timeline(self, key: str) -> list[Memory]:
        """The facts about `key` that still count, in the order in which they began to hold."""
        facts = (self[id] for id in self._looked_up.by_key.get(key, ()))
        counting = (f for f in facts if f.status not in ("retracted", "merged") and not f.data.get("history"))
        return sorted(counting, key=lambda fact: fact.valid_from)

    def spelled_like(self, text: str, ticket_id: str | None) -> list[Memory]:
        """The ticket's memories with the same words, apart from case and punctuation."""
        return [self[id] for id in self._looked_up.spelled_like(text, ticket_id, self.memories)]

    @cached_property
    def lapses(self) -> list[datetime]:
        """The moments at which some words stop holding, in order. Only for a snapshot that is not being edited."""
        return sorted(at for m in self for at in (m.expires_at, *(old.since for old in m.outdated)) if at)

    @cached_property
    def next_start(self) -> datetime | None:
        """When the next fact that is dated ahead takes effect. Only for a snapshot that is not being edited."""
        return min((memory.valid_from for memory in self if memory.data.get("ahead")), default=None)

    @property
    def _looked_up(self) -> Lookups:
        self._lookups = self._lookups or Lookups(self.memories.values())
        return self._lookups

    def vectors(self, memories: Iterable[Memory]) -> Vectors:
        """One row for each memory. They are fetched on first use, so listing never opens the index."""
        wanted = list(memories)
        missing = [self.memories.get(m.id, m) for m in wanted if m.id not in self.known_vectors]
        for indexed in (True, False):
            if some := [m for m in missing if (m.id not in self.unindexed) == indexed]:
                self.known_vectors.update(self.fetch_vectors(some, indexed))
        return np.array([self.known_vectors[memory.id] for memory in wanted], dtype=np.float32)
