"""Recall: `exclusion` says what may not be recalled, relevance ranks the rest, and other signals break ties.

No filter keeps customers apart, because none is needed: a corpus holds one customer's memories and the shared ones.
"""

import re
from bisect import bisect_right
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import tokens
from ledgerly.language.terms import ordered_terms
from ledgerly.memory.model import KINDS, Explanation, HeldBack, Kind, Memory, Recalled
from ledgerly.memory.policy import MemoryPolicy, Recall
from ledgerly.memory.retrieve.budget import SHORTEST_EXCERPT, excerpt, longest_allowed
from ledgerly.memory.retrieve.corpus import Corpus, Mask
from ledgerly.memory.retrieve.neighbours import Neighbours
from ledgerly.memory.retrieve.outdated import successor
from ledgerly.memory.retrieve.relevance import Query, Relevance, relevance_of
from ledgerly.memory.store.snapshot import Snapshot

_SIGNS = re.compile("[$€£¥%]")


def exclusion(memory: Memory, now: datetime, as_of: datetime | None) -> str | None:
    """Why a memory may not be recalled, however well it matches."""
    then = as_of or now
    if memory.status in ("retracted", "merged", "outranked", "disabled"):
        return memory.status
    if memory.status == "faded" and not (as_of and as_of < datetime.fromisoformat(memory.data["faded_at"])):
        return "faded"
    if (as_of or memory.status == "scheduled") and memory.customer_id and then < memory.valid_from:
        return "not yet true"
    if memory.valid_to and (memory.valid_to <= then or (as_of is None and memory.status != "current")):
        return "superseded"
    if memory.expired(then):
        return "expired"
    return "outdated" if memory.outdated and memory.still_true(then) is None else None


def corpus_for(own: Snapshot, shared: Snapshot | None, embedder: Embedder, then: datetime) -> Corpus | None:
    """The corpus to search. Its episodes lack the words that no longer hold, so that those cannot match.

    The corpus is kept on the customer's snapshot until either snapshot changes, or more words lapse.
    """
    snapshots = [each for each in ([own, shared] if own.customer_id else [shared]) if each and each.memories]
    key, (held_key, corpus) = (shared and shared.version, bisect_right(own.lapses, then)), own.cached_corpus
    if snapshots and held_key != key:
        retold = {m.id: told for m in own if m.outdated and (told := m.still_true(then)) and told is not m}
        memories = [retold.get(memory.id, memory) for snapshot in snapshots for memory in snapshot]
        vectors = np.concatenate([snapshot.vectors(snapshot) for snapshot in snapshots])
        for row, memory in enumerate(memories):
            if memory.id in retold:
                vectors[row] = embedder.embed(memory.text)
        links = [link for link in own.links if link.relation != "related_to"]
        records = Neighbours(links, own.policy.graph.hubs) if links else None
        own.cached_corpus = key, (corpus := Corpus(memories, vectors, own.policy.profile, records))
    return corpus


class Weighed(NamedTuple):
    row: int
    score: float
    signals: dict[str, float]


@dataclass(frozen=True)
class Retrieval:
    corpus: Corpus
    embedder: Embedder
    memory_policy: MemoryPolicy
    now: datetime
    as_of: datetime | None
    kinds: Collection[Kind]

    @property
    def policy(self) -> Recall:
        return self.memory_policy.recall

    def run(self, text: str, k: int) -> Explanation:
        corpus = self.corpus
        exclusions = self._exclusions()
        wanted = np.array([kind in self.kinds for kind in KINDS])[corpus.kinds]
        allowed = wanted & (exclusions == "")
        query = Query.parse(text, corpus, self.as_of or self.now)
        relevance = relevance_of(query, corpus, allowed, self.embedder, self.policy)

        held_back = [
            HeldBack(memory=corpus.memories[row], reason=str(exclusions[row]))
            for row in np.flatnonzero(relevance.matches & wanted & ~allowed).tolist()
        ]
        chosen: dict[int, tuple[Weighed, bool]] = {}
        budget = room = self.policy.token_budget
        for entry, outdated in self._newest_first(relevance, allowed, k):
            memory = corpus.memories[entry.row]
            if any(self._alike(entry.row, other) for other in chosen):
                held_back.append(HeldBack(memory=memory, reason="near-duplicate of a better match"))
            elif (least := min(tokens(memory.text), SHORTEST_EXCERPT, budget // 3)) > room:
                held_back.append(HeldBack(memory=memory, reason="over the token budget"))
            else:
                room -= least
                chosen[entry.row] = entry, outdated
                if len(chosen) == k:
                    break
        longest = longest_allowed([tokens(corpus.memories[row].text) for row in chosen], budget)
        recalled = []
        for (row, score, signals), outdated in chosen.values():
            memory = corpus.memories[row]
            if (text := excerpt(memory.text, query.terms, longest)) != memory.text or outdated:
                memory = memory.replace(text=text, possibly_outdated=outdated)
            signals["sureness"] = relevance.sureness.item(row)
            signals |= {f"relevance.{name}": scores.item(row) for name, scores in relevance.parts.items()}
            signals["relevance.links"] = 0.0  # a part of the first release, which programs may read by name
            rounded = {name: round(value, 3) for name, value in signals.items()}
            recalled.append(Recalled(memory=memory, score=score, signals=rounded))
        return Explanation(recalled=sorted(recalled, key=lambda r: -r.score), held_back=held_back)

    def _newest_first(self, relevance: Relevance, allowed: Mask, k: int) -> Iterator[tuple[Weighed, bool]]:
        """The ranking, with whether each may be outdated. What may have replaced it comes just before it."""
        given: set[int] = set()

        def with_its_successors(entry: Weighed) -> Iterator[tuple[Weighed, bool]]:
            given.add(entry.row)
            newer = successor(entry.row, self.corpus, allowed, self.memory_policy)
            if newer is not None and newer not in given:
                relevance.sureness[newer] = relevance.sureness[[newer, entry.row]].max()
                lifted = self._weigh(newer, entry.signals["relevance"])._replace(score=entry.score)
                yield from with_its_successors(lifted)
            yield entry, newer is not None

        for entry in self._ranked(relevance, allowed, k):
            yield from () if entry.row in given else with_its_successors(entry)

    def _exclusions(self) -> NDArray[np.str_]:
        """Why each memory is excluded, or "" if it is not. Cached unless the search is about the past."""
        if self.as_of is None and self.corpus.exclusions is not None:
            return self.corpus.exclusions
        exclusions = np.array([exclusion(memory, self.now, self.as_of) or "" for memory in self.corpus.memories])
        self.corpus.exclusions = self.corpus.exclusions if self.as_of else exclusions
        return exclusions

    def _ranked(self, relevance: Relevance, allowed: Mask, k: int) -> Iterator[Weighed]:
        """Best first. The other signals move a score only a little, so only a few more than `k` need weighing."""
        total = np.sum(list(relevance.parts.values()), axis=0)
        rows = np.flatnonzero(relevance.supported & allowed)
        rows = rows[np.argsort(-total[rows], kind="stable")].tolist()
        batch = 2 * k + 10
        for start in range(0, len(rows), batch):
            weighed = [self._weigh(row, total.item(row)) for row in rows[start : start + batch]]
            yield from sorted(weighed, key=lambda entry: (-entry.score, -entry.row))

    def _weigh(self, row: int, total: float) -> Weighed:
        memory, policy = self.corpus.memories[row], self.policy
        age = max((self.as_of or self.now) - max(memory.valid_from, memory.last_used_at), timedelta())
        swaying = {
            "recency": 0.5 ** (age / timedelta(days=policy.recency_half_life_days)),
            "importance": memory.importance,
            "trust": policy.trust[memory.source] * memory.confidence,
            "conflict": 0.0 if memory.in_conflict else 1.0,
            "helped": 1 - 0.5 ** (memory.times_helped + 1),
        }
        score = total
        for name, value in swaying.items():
            score *= 1 + getattr(policy.sway, name) * (2 * value - 1)
        return Weighed(row, round(score, 4), {"relevance": total, **swaying, "scope": 1.0, "validity": 1.0})

    def _alike(self, one: int, other: int) -> bool:
        return near_duplicates(self.corpus, one, other, self.policy.duplicate_similarity)


def near_duplicates(corpus: Corpus, one: int, other: int, similarity: float) -> bool:
    """Whether two memories say the same. Vectors barely notice a changed number or "not", so words count too."""
    first, second = corpus.memories[one], corpus.memories[other]
    for fact, episode in ((first, second), (second, first)):
        quotes = [mention.quote for mention in fact.mentions if mention.episode_id == episode.id]
        if quotes and len(quotes[0]) >= 0.8 * len(episode.text):
            return True  # the episode says nothing but the fact
    if corpus.vectors[one] @ corpus.vectors[other] < similarity:
        return False
    words, other_words = ordered_terms(first.text), ordered_terms(second.text)
    common, differing = set(words) & set(other_words), set(words) ^ set(other_words)
    return (
        len(differing) <= len(common) / 2
        and all(word.isalpha() and word.isascii() for word in differing)
        and differing <= corpus.terms[one].keys() | corpus.terms[other].keys()
        and [word for word in words if word in common] == [word for word in other_words if word in common]
        and _SIGNS.findall(first.text) == _SIGNS.findall(second.text)
        and bool(NEGATION.search(first.text)) == bool(NEGATION.search(second.text))
    )
