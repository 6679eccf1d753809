"""One customer's memories, held in RAM. Edits are made on a copy, which the store commits whole."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from itertools import islice

import numpy as np

from ledgerly.language.embedder import Vectors
from ledgerly.memory.model import Link, Memory, node
from ledgerly.memory.observe import Quarantined, Refusal
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.retrieve.corpus import Corpus


@dataclass
class Snapshot:
    customer_id: str | None
    version: str
    policy: MemoryPolicy
    memories: dict[str, Memory]
    """By id, in the order of writing."""
    links: set[Link]
    fetch_vectors: Callable[[Sequence[Memory], bool], dict[str, Vectors]]
    """Its second argument says whether the index should have them."""
    known_vectors: dict[str, Vectors] = field(default_factory=dict)
    unindexed: set[str] = field(default_factory=set)
    """The memories whose vector in the index is missing or out of date."""
    refusals: list[Refusal] = field(default_factory=list)
    quarantined: list[Quarantined] = field(default_factory=list)
    searchable: tuple[object, Corpus | None] = (None, None)
    """These memories and the shared ones laid out for search, under a key that says when that is stale."""
    _stacked: tuple[list[str], Vectors] | None = None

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
        self._stacked = None

    def put(self, memory: Memory) -> Memory:
        if not self.holds_text_of(memory):
            self.unindexed.add(memory.id)
            self.known_vectors.pop(memory.id, None)
            self._stacked = None if memory.id in self.memories else self._stacked
        self.memories[memory.id] = memory
        return memory

    def holds_text_of(self, memory: Memory) -> bool:
        """Whether the memory is here with the same text, so that its vector is still right."""
        return memory.id in self.memories and self[memory.id].text == memory.text

    def update(self, memory_id: str, **changes: object) -> Memory:
        return self.put(self[memory_id].replace(**changes))

    def remove(self, memory_id: str) -> None:
        del self.memories[memory_id]
        self._stacked = None
        self.known_vectors.pop(memory_id, None)
        self.links = {link for link in self.links if node(memory_id) not in (link.source, link.target)}

    def timeline(self, key: str) -> list[Memory]:
        """The facts about `key` that still count, in the order they were stated."""
        facts = [m for m in self.memories.values() if m.key == key and m.status not in ("retracted", "merged")]
        return sorted(facts, key=lambda fact: fact.valid_from)

    @cached_property
    def lapses(self) -> list[datetime]:
        """The moments at which some words stop holding, in order. Only for a snapshot that is not being edited."""
        return sorted(at for m in self for at in (m.expires_at, *(old.since for old in m.outdated)) if at)

    def similar(self, memory: Memory, at_least: float) -> list[Memory]:
        """The memories like this one, most similar first. The matrix is kept, so an import does not rebuild it."""
        ids, matrix = self._stacked or ([], np.zeros((0, self.vectors([memory]).shape[1]), np.float32))
        if new := list(islice(self.memories.values(), len(ids), None)):
            ids, matrix = self._stacked = [*ids, *(m.id for m in new)], np.concatenate([matrix, self.vectors(new)])
        scores = matrix @ self.vectors([memory])[0]
        rows = np.flatnonzero(scores >= at_least)
        return [self[ids[row]] for row in rows[np.argsort(-scores[rows], kind="stable")]]

    def vectors(self, memories: Iterable[Memory]) -> Vectors:
        """One row for each memory. They are fetched on first use, so listing never opens the index."""
        wanted = list(memories)
        missing = [self.memories.get(m.id, m) for m in wanted if m.id not in self.known_vectors]
        for indexed in (True, False):
            if some := [m for m in missing if (m.id not in self.unindexed) == indexed]:
                self.known_vectors.update(self.fetch_vectors(some, indexed))
        return np.array([self.known_vectors[memory.id] for memory in wanted], dtype=np.float32)
