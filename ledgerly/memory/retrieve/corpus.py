"""The memories that one search ranks, laid out as arrays, so that all of them can be scored exactly."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ledgerly.language.embedder import Vectors
from ledgerly.language.terms import is_latin, terms
from ledgerly.memory.model import KINDS, Memory
from ledgerly.memory.profile import ProfileFields, searchable
from ledgerly.memory.retrieve.neighbours import Neighbours

Scores = NDArray[np.float64]
Mask = NDArray[np.bool_]

_ONLY_ASKS = re.compile(r"[^.!?\n]{0,120}\?")

SATURATION = 1.2
LENGTH_PENALTY = 0.4
"""BM25's k1 and b. The penalty is mild because a longer turn usually does say more."""


class Corpus:
    def __init__(
        self, memories: Sequence[Memory], vectors: Vectors, profile: ProfileFields, records: Neighbours | None = None
    ) -> None:
        self.memories = memories
        self.vectors = vectors
        self.records = records
        """The links from memories to records, and between those."""
        self.rows = np.arange(len(memories))
        self.kinds = np.array([KINDS.index(memory.kind) for memory in memories])
        self.exclusions: NDArray[np.str_] | None = None
        """Why each memory may not be recalled at present. Recall fills it in."""
        self.terms = [Counter(terms(searchable(memory, profile))) for memory in memories]
        self.lengths = np.array([counts.total() for counts in self.terms], dtype=np.float64)
        self.blank = ~vectors.any(axis=1)
        """The memories whose vectors were out of reach. Any keyword finds those."""
        self.latin = np.array([is_latin(memory.text) for memory in memories])
        self.shared = np.array([memory.customer_id is None for memory in memories])
        self.asks = np.array(["?" in memory.text for memory in memories])
        self.only_asks = np.array([bool(_ONLY_ASKS.fullmatch(memory.text)) for memory in memories])
        speakers = np.array([memory.speaker or "" for memory in memories])
        self.spoken_by = {name: speakers == name for name in sorted(set(speakers.tolist()) - {""})}
        self.said_at = np.array([memory.valid_from.timestamp() for memory in memories])
        self.event_at = np.array([(memory.event_at or memory.valid_from).timestamp() for memory in memories])
        # Hubness is how much a memory resembles all the others. It is unreliable among few, so it is phased in.
        likeness = (vectors @ vectors.mean(axis=0)).astype(np.float64)
        self.hubness = (likeness - likeness.mean()) * min(len(memories) / 100, 1)
        self.tells_when = np.array([memory.event_at is not None for memory in memories])
        self.new_terms = self._count_new_terms()
        self._norms = 1 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths / max(self.lengths.mean(), 1)
        self._tagged = {row: terms(" ".join(memory.tags)) for row, memory in enumerate(memories) if memory.tags}
        self._rows_with: dict[str, list[int]] = defaultdict(list)
        for row, counts in enumerate(self.terms):
            for term in counts:
                self._rows_with[term].append(row)
        self._threads, self._turns = self._index_threads()
        self._neighbours: dict[int, tuple[NDArray[np.intp], NDArray[np.bool_]]] = {}
        numbers = np.unique([memory.speaker or memory.source for memory in memories], return_inverse=True)[1]
        voices = numbers.astype(np.float64) + 1
        self.replies = ((before := self.from_turn(voices, -1)) > 0) & (before != voices)
        """Whether it follows somebody else's turn."""
        self.in_dialogue = np.bincount(self._threads, self.replies)[self._threads] > 1
        """Whether its ticket's speaker has changed twice. Only such turns get credit from nearby ones."""

    def __len__(self) -> int:
        return len(self.memories)

    @cached_property
    def distinct(self) -> Vectors:
        """The vectors without what all of these memories have in common."""
        apart = self.vectors - self.vectors.mean(axis=0)
        return np.asarray(apart / np.maximum(np.linalg.norm(apart, axis=1, keepdims=True), 1e-6))

    def term_weights(self, term: str) -> tuple[Scores, float]:
        """Each memory's saturated count of `term`, and how rare the term is."""
        rows, counts = self._postings_of(term)
        weights = np.zeros(len(self))
        weights[rows] = counts * (SATURATION + 1) / (counts + SATURATION * self._norms[rows])
        return weights, float(np.log1p((len(self) - len(rows) + 0.5) / (len(rows) + 0.5)))

    def holding(self, term: str) -> Mask:
        return self.term_weights(term)[0] > 0

    def from_turn(self, scores: Scores, offset: int) -> Scores:
        """For each episode, the score of the one `offset` turns after it in its ticket, or 0."""
        if offset not in self._neighbours:
            others, places = np.roll(self._turns, -offset), np.arange(len(self)) + offset
            same = (self._threads[others] == self._threads[self._turns]) & (places >= 0) & (places < len(self))
            by_row = np.argsort(self._turns)
            self._neighbours[offset] = others[by_row], same[by_row]
        rows, has_one = self._neighbours[offset]
        return scores.take(rows, axis=-1) * has_one

    def best_of_ticket(self, scores: Scores) -> Scores:
        best = np.zeros(len(self))
        np.maximum.at(best, self._threads, scores)
        return best[self._threads]

    def _count_new_terms(self) -> Scores:
        """How many keywords each memory was the first to use. What is told first is told most fully."""
        counts, seen = np.zeros(len(self)), set[str]()
        for row in np.argsort(self.said_at, kind="stable"):
            if not self.shared[row]:
                counts[row] = len(self.terms[row].keys() - seen)
                seen.update(self.terms[row])
        return counts

    def _postings_of(self, term: str) -> tuple[list[int], Scores]:
        """The rows that hold a term, and its counts. A tag counts half, since it may come from a related memory."""
        counts = {row: 0.5 for row, tags in self._tagged.items() if term in tags}
        counts |= {row: self.terms[row][term] for row in self._rows_with.get(term, ())}
        return list(counts), np.fromiter(counts.values(), np.float64, len(counts))

    def _index_threads(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """A number for each memory's ticket, and the rows in the order of ticket and time."""
        first_row: dict[str, int] = {}
        threads = np.array(
            [
                first_row.setdefault(memory.ticket_id, row) if memory.ticket_id and memory.kind == "episodic" else row
                for row, memory in enumerate(self.memories)
            ]
        )
        return threads, np.lexsort((self.said_at, threads))
