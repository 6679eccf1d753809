"""Memories laid out as arrays, so that ranking all of them exactly takes about a millisecond."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ledgerly.language.embedder import Vectors
from ledgerly.language.terms import is_latin, terms
from ledgerly.memory.model import KINDS, Link, Memory, node
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.profile import searchable
from ledgerly.memory.retrieve.neighbours import Neighbours

Scores = NDArray[np.float64]

SATURATION = 1.2
LENGTH_PENALTY = 0.4
"""BM25's k1 and b. The penalty is mild because a longer turn usually does say more."""


class Corpus:
    def __init__(self, memories: Sequence[Memory], vectors: Vectors, links: set[Link], policy: MemoryPolicy) -> None:
        self.memories = memories
        self.vectors = vectors
        self.similar = Neighbours(link for link in links if link.relation == "related_to")
        self.through_records = Neighbours((link for link in links if link.relation != "related_to"), policy.graph.hubs)
        self.kinds = np.array([KINDS.index(memory.kind) for memory in memories])
        self.exclusions: NDArray[np.str_] | None = None
        """Why each memory may not be recalled at present. Recall fills it in."""
        self.row_of = {node(memory.id): row for row, memory in enumerate(memories)}
        self.terms = [Counter(terms(searchable(memory, policy.profile))) for memory in memories]
        self.lengths = np.array([counts.total() for counts in self.terms], dtype=np.float64)
        self.blank = ~vectors.any(axis=1)
        """The memories whose vectors were out of reach. Any keyword finds those."""
        self.latin = np.array([is_latin(memory.text) for memory in memories])
        self.shared = np.array([memory.customer_id is None for memory in memories])
        self.asks = np.array(["?" in memory.text for memory in memories])
        speakers = np.array([memory.speaker or "" for memory in memories])
        self.spoken_by = {name: speakers == name for name in sorted(set(speakers.tolist()) - {""})}
        self.said_at = np.array([memory.valid_from.timestamp() for memory in memories])
        self.event_at = np.array([(memory.event_at or memory.valid_from).timestamp() for memory in memories])
        # Some memories are a little like everything. With few of them that cannot be told, so it fades in.
        likeness = (vectors @ vectors.mean(axis=0)).astype(np.float64)
        self.hubness = (likeness - likeness.mean()) * min(len(memories) / 100, 1)
        self.tells_when = np.array([memory.event_at is not None for memory in memories])
        self.new_terms = self._count_new_terms()
        self._postings = self._index_terms()
        self._threads, self._turns = self._index_threads()
        self._neighbours: dict[int, tuple[NDArray[np.intp], NDArray[np.bool_]]] = {}

    def __len__(self) -> int:
        return len(self.memories)

    def earlier_like(self, row: int, similarity: float) -> list[int]:
        """The rows before `row` that are at least this similar to it."""
        return list(map(int, np.flatnonzero(self.vectors[:row] @ self.vectors[row] >= similarity)))

    def term_weights(self, term: str) -> tuple[Scores, float]:
        """Each memory's saturated count of `term`, and how rare the term is."""
        weights = np.zeros(len(self))
        rows = self._postings.get(term, {})
        weights[list(rows)] = list(rows.values())
        return weights, float(np.log1p((len(self) - len(rows) + 0.5) / (len(rows) + 0.5)))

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

    def _index_terms(self) -> dict[str, dict[int, float]]:
        norms = 1 - LENGTH_PENALTY + LENGTH_PENALTY * self.lengths / max(self.lengths.mean(), 1)
        postings: dict[str, dict[int, float]] = defaultdict(dict)
        for row, (memory, counts, norm) in enumerate(zip(self.memories, self.terms, norms.tolist(), strict=True)):
            # A tag counts for half a word, since it may have come from a related memory.
            for term, count in (
                dict.fromkeys(terms(" ".join(memory.tags)), 0.5) | counts if memory.tags else counts
            ).items():
                postings[term][row] = count * (SATURATION + 1) / (count + SATURATION * norm)
        return postings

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
