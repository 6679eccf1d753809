"""The face of long-term memory.

Every read first finishes the customer's queued writes, so no caller can tell that they ran in the background.
"""

from __future__ import annotations

import builtins
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

import numpy as np
from pydantic import PositiveInt

from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.memory import consolidation, forgetting, insights, links
from ledgerly.memory.corpus import Corpus
from ledgerly.memory.extraction import Extractor
from ledgerly.memory.jobs import Job, JobQueue
from ledgerly.memory.library import Library
from ledgerly.memory.model import (
    KINDS,
    PROFILE,
    Explanation,
    Kind,
    Link,
    Memory,
    Observation,
    Recalled,
    Refusal,
    Source,
)
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.recall import Search, barred
from ledgerly.memory.shelf import Shelf
from ledgerly.memory.store import MemoryStore
from ledgerly.memory.writing import Writer
from ledgerly.values import Clock, Frozen, Moment, Text, checked, digest

List = builtins.list  # `list` is a method here
_ARGUMENTS = {"text", "kind", "source", "speaker", "ticket_id", "at"}


class Maintenance(Frozen):
    """How many memories one run of maintenance changed."""

    merged: int = 0
    consolidated: int = 0
    insights: int = 0
    expired: int = 0
    faded: int = 0
    deleted: int = 0


class _Lookup(Frozen):
    query: str
    k: PositiveInt
    kinds: List[Kind]
    as_of: Moment | None


class LongTermMemory:
    def __init__(
        self,
        store: MemoryStore,
        policy: MemoryPolicy,
        extract: Extractor,
        clock: Clock,
        *,
        background: bool = True,
        on_record: Callable[[str], Mapping[str, str]] = lambda customer_id: {},
    ) -> None:
        """`on_record` gives the profile's facts that another system owns, such as the plan."""
        self.policy = policy
        self._store = store
        self._extract = extract
        self._clock = clock
        self._background = background
        self._on_record = on_record
        self._jobs = JobQueue(store.database)

    def remember(
        self,
        customer_id: str,
        text: str,
        *,
        kind: Kind = "episodic",
        source: Source = "customer",
        speaker: str | None = None,
        ticket_id: str | None = None,
        at: datetime | None = None,
    ) -> Memory | None:
        """Write now. Returns the memory, the existing one for a repeat, or None where the gate refuses."""
        item = {
            "text": text,
            "kind": kind,
            "source": source,
            "speaker": speaker,
            "ticket_id": ticket_id,
            "at": at,
        }
        return self.remember_many(customer_id, [item])[0]

    def remember_many(self, customer_id: str, items: Iterable[Mapping[str, Any]]) -> List[Memory | None]:
        """Like `remember` for each item, in one transaction: a bad item writes none of them."""
        if not isinstance(items, Iterable):
            raise InvalidInputError(f"items: expected a list of dicts, not {items!r}.")
        observations = [self._observation(item, f"item {number}") for number, item in enumerate(items)]
        with self._writer(checked(Text, customer_id, "customer_id")) as writer:
            written = [writer.write(observation) if observation else None for observation in observations]
        return [writer.shelf.memories.get(memory.id, memory) if memory else None for memory in written]

    def submit(self, customer_id: str, job: Job) -> None:
        """Queue a turn's writes durably, and run them now or in the background, by the setting."""
        self._jobs.add(customer_id, job)
        if self._background:
            self._jobs.in_background(lambda: self._catch_up(customer_id))
        else:
            self._catch_up(customer_id)

    def recall(
        self,
        customer_id: str | None,
        query: str,
        *,
        k: int = 5,
        kinds: Iterable[Kind] | None = None,
        as_of: datetime | None = None,
    ) -> List[Recalled]:
        """The best of this customer's and the shared memories, or none. A look-up reinforces nothing."""
        return self.explain(customer_id, query, k=k, kinds=kinds, as_of=as_of).recalled

    def explain(
        self,
        customer_id: str | None,
        query: str,
        *,
        k: int = 5,
        kinds: Iterable[Kind] | None = None,
        as_of: datetime | None = None,
    ) -> Explanation:
        """What `recall` returns, with the matches that it held back and why."""
        kinds = KINDS if kinds is None else kinds
        lookup = checked(_Lookup, {"query": query, "k": k, "kinds": kinds, "as_of": as_of}, "recall")
        corpus = self._corpus(customer_id, lookup.as_of or self._clock())
        if corpus is None or not query.strip():
            return Explanation(recalled=[], held_back=[])
        search = Search(corpus, self._store.embedder, self.policy.recall, self._clock(), lookup.as_of, lookup.kinds)
        return search.run(checked(Text, query, "query"), lookup.k)

    def list(self, customer_id: str | None, *, kind: Kind | None = None, history: bool = False) -> List[Memory]:
        """Current memories, oldest first. None lists the shared ones."""
        kinds = KINDS if kind is None else [checked(Kind, kind, "kind")]  # type: ignore[arg-type]
        found = sorted((m for m in self._shelf(customer_id) if m.kind in kinds), key=lambda m: m.valid_from)
        if history:
            return found
        now = self._clock()
        return [told for m in found if m.status == "current" and not m.expired(now) and (told := m.still_true(now))]

    def profile(self, customer_id: str, *, as_of: datetime | None = None) -> dict[str, str]:
        """The facts that are always in context. A guess is not among them."""
        then = as_of and checked(Moment, as_of, "as_of")
        stated = {
            fact.key: fact.value or ""
            for fact in self._shelf(customer_id)
            if fact.key in PROFILE and fact.confidence == 1 and not barred(fact, self._clock(), then)
        }
        return {key: stated[key] for key in PROFILE if key in stated} | dict(
            {} if then else self._on_record(customer_id)
        )

    def links(self, customer_id: str) -> List[Link]:
        """The edges of the customer's memory graph."""
        return links.all_links(self._shelf(customer_id))

    def refusals(self, customer_id: str) -> List[Refusal]:
        """What the write gate turned away, and why."""
        self._catch_up(customer_id)
        return self._store.refusals(customer_id)

    def forget(self, memory_id: str) -> None:
        """Remove a memory and what was derived from it alone. What it only contributed to is rebuilt."""
        owner = self._store.owner_of(checked(Text, memory_id, "memory_id"))
        if owner is None:
            raise NotFoundError(f"No memory has the id {memory_id}. `ledgerly memory list` shows the ids.")
        with self._writer(owner or None) as writer:
            if (memory := writer.shelf.memories.get(memory_id)) and memory.data.get("origin") == "file":
                raise InvalidInputError(f"{memory.key} comes from a policy file, and would return. Remove it there.")
            gone = forgetting.forget(writer.shelf, memory_id) if memory else set()
        if any(gone.intersection(shared.derived_from) for shared in self._store.read(None)):
            self.find_insights()

    def flush(self) -> None:
        """Finish every queued write, including those that another process left."""
        for customer_id in self._jobs.customers():
            self._catch_up(customer_id)

    def maintain(self) -> Maintenance:
        """Consolidate, decay and expire. Running it again at the same time changes nothing."""
        return Maintenance(**(self.consolidate() + self.decay() + self.find_insights()))

    def consolidate(self) -> Counter[str]:
        return self._for_everyone(consolidation.merge_duplicates, consolidation.summarise_repeats)

    def find_insights(self) -> Counter[str]:
        cases = [case for id in self._store.customers() for case in insights.cases_in(self._shelf(id))]
        with self._writer(None) as writer:
            insights.update_insights(writer, cases)
            return Counter(insights=len(writer.shelf.unsaved))

    def decay(self) -> Counter[str]:
        rules = self.policy.forgetting
        self._store.drop_refusals(before=self._clock() - timedelta(days=rules.retention_days))

        def age(writer: Writer) -> None:
            forgetting.decay(writer.shelf, writer.now, rules)

        # A summary that is rebuilt because a source was deleted has to age in the same run.
        return self._for_everyone(age, consolidation.refresh_summaries, age)

    @contextmanager
    def library(self) -> Iterator[Library]:
        """An edit of the shared runbooks and lessons."""
        with self._writer(None) as writer:
            yield (library := Library(writer))
            library.amend_runbooks()

    def close(self) -> None:
        self._jobs.close()

    def _observation(self, item: Mapping[str, Any], where: str) -> Observation | None:
        if not isinstance(item, Mapping) or item.keys() - _ARGUMENTS:
            raise InvalidInputError(f"{where}: expected a dict with keys among {', '.join(sorted(_ARGUMENTS))}.")
        if isinstance(item.get("text"), str) and not item["text"].strip():
            return None
        return checked(Observation, {**item, "at": item.get("at") or self._clock()}, where)

    @contextmanager
    def _writer(self, customer_id: str | None) -> Iterator[Writer]:
        """An edit of the customer's shelf, which begins with their queued jobs."""
        finished: List[int] = []
        with self._store.edit(customer_id, finishing=finished) as shelf:
            writer = Writer(shelf, self.policy, self._extract, self._clock())
            for number, job in self._jobs.waiting(customer_id).items() if customer_id else ():
                writer.run(job)
                finished.append(number)
            yield writer
            consolidation.refresh_summaries(writer)

    def _catch_up(self, customer_id: str) -> None:
        if self._jobs.waiting(customer_id):
            with self._writer(customer_id):
                pass

    def _shelf(self, customer_id: str | None) -> Shelf:
        if customer_id is not None:
            self._catch_up(checked(Text, customer_id, "customer_id"))
        return self._store.read(customer_id)

    def _corpus(self, customer_id: str | None, then: datetime) -> Corpus | None:
        """Episodes are searched as they may be retold, so that words which no longer hold cannot match.

        The corpus is kept on the customer's shelf until either shelf changes, or more words lapse.
        """
        own, shared = self._shelf(customer_id), self._store.read(None)
        shelves = [shelf for shelf in ([own, shared] if customer_id else [shared]) if shelf.memories]
        retold = {m.id: told for m in own if m.outdated and (told := m.still_true(then)) and told is not m}
        key = digest(shared.version, [memory.text for memory in retold.values()])
        if shelves and own.searchable[0] != key:
            memories = [retold.get(memory.id, memory) for shelf in shelves for memory in shelf]
            vectors = np.concatenate([shelf.vectors(shelf) for shelf in shelves])
            for row, memory in enumerate(memories):
                if memory.id in retold:
                    vectors[row] = self._store.embedder.embed(memory.text)
            own.searchable = key, Corpus(memories, vectors, own.links)
        return own.searchable[1]

    def _for_everyone(self, *steps: Callable[[Writer], None]) -> Counter[str]:
        changes: Counter[str] = Counter()
        for customer_id in self._store.customers():
            with self._writer(customer_id) as writer:
                before = {memory.id: memory.status for memory in writer.shelf}
                for step in steps:
                    step(writer)
                changes.update(_changes(before, writer.shelf))
        return changes


def _changes(before: Mapping[str, str], shelf: Shelf) -> Iterator[str]:
    for memory in shelf:
        if memory.id not in before:
            yield "consolidated"
        elif memory.status != before[memory.id]:
            yield memory.status
    yield from ("deleted" for id, status in before.items() if id not in shelf.memories and status != "current")
