"""The public API of long-term memory: remember, recall, correct, forget and maintain."""

from __future__ import annotations

import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any

from pydantic import PositiveInt
from sqlalchemy import Executable, delete, insert, select

from ledgerly.display import Listing
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.memory.consolidate.maintenance import Maintainer, Maintenance
from ledgerly.memory.kinds.shared import SharedMemory
from ledgerly.memory.model import KINDS, Explanation, Kind, Link, Memory, Recalled, Source
from ledgerly.memory.observe import Claim, Job, Observation, Quarantined, Refusal, cleaned
from ledgerly.memory.retrieve import drawing, provenance
from ledgerly.memory.retrieve.recall import Retrieval, corpus_for, exclusion
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import correction, value_removal
from ledgerly.memory.write import links, pipeline
from ledgerly.memory.write.queue import WriteQueue
from ledgerly.storage.tables import imported, quarantine
from ledgerly.values import Frozen, Id, Moment, Prose, When, checked

List = builtins.list  # `list` is a method here
_ARGUMENTS = {"text", "kind", "source", "speaker", "ticket_id", "at", "unverified"}


class _Lookup(Frozen):
    query: str
    k: PositiveInt
    kinds: List[Kind]
    as_of: When | None


class LongTermMemory:
    def __init__(
        self,
        writes: WriteQueue,
        *,
        background: bool = True,
        with_shared: bool = True,
        on_record: Callable[[str], Mapping[str, str]] = lambda customer_id: {},
        tend_threads: Callable[[], int] = lambda: 0,
    ) -> None:
        """`with_shared` lets recall find the shared memories too. `on_record` gives the facts that another system owns.

        `tend_threads` is the agent's own share of maintenance, and says how many threads it removed.
        """
        self.policy = writes.policy
        self.maintainer = Maintainer(writes)
        self._writes = writes
        self._store = writes.store
        self._clock = writes.clock
        self._background = background
        self._with_shared = with_shared
        self._on_record = on_record
        self._tend_threads = tend_threads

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
        item = {"text": text, "kind": kind, "source": source, "speaker": speaker, "ticket_id": ticket_id, "at": at}
        return self.remember_many(customer_id, [item])[0]

    def remember_many(self, customer_id: str, items: Iterable[Mapping[str, Any]]) -> List[Memory | None]:
        """Like `remember` for each item, in one transaction: a bad item writes none of them."""
        if not isinstance(items, Iterable):
            raise InvalidInputError(f"items: expected a list of dicts, not {items!r}.")
        observations = [self._observation(item, f"item {number}") for number, item in enumerate(items)]
        with self._writes.write(checked(Id, customer_id, "customer_id")) as writer:
            written = [pipeline.write(writer, observation) if observation else None for observation in observations]
        return [writer.snapshot.memories.get(memory.id, memory) if memory else None for memory in written]

    def remember_once(self, customer_id: str, items: Mapping[str, Mapping[str, Any]]) -> List[Memory | None]:
        """Like `remember_many`, for the items whose key is new. So an import cannot bring back what was forgotten."""
        marks: List[Executable] = []
        with self._writes.write(checked(Id, customer_id, "customer_id"), marks) as writer:
            seen = select(imported.c.id).where(imported.c.customer_id == customer_id, imported.c.id.in_(items))
            known = {row.id for row in self._store.database.rows(seen)}
            new = {key: self._observation(item, key) for key, item in items.items() if key not in known}
            if new:
                marks.append(insert(imported).values([{"customer_id": customer_id, "id": key} for key in new]))
            return [pipeline.write(writer, observation) if observation else None for observation in new.values()]

    def remember_later(self, customer_id: str, texts: Iterable[str], ticket_id: str | None) -> None:
        """Queue the customer's words durably, and write them in the background. The next read waits for them."""
        said = (self._observation({"text": text, "ticket_id": ticket_id}, "The message") for text in texts)
        if screened := [cleaned(observation, self._writes.screen) for observation in said if observation]:
            self.submit(customer_id, Job(at=self._clock(), observations=screened))
            self.start_writes(customer_id)

    def preview(self, customer_id: str, observation: Observation, *, reviewed: bool = False) -> pipeline.Effect:
        """What writing the observation would do to the customer's facts. Nothing is stored."""
        return pipeline.effect_of(self._writes.rehearse(customer_id), observation, reviewed=reviewed)

    def submit(self, customer_id: str, job: Job) -> None:
        """Queue a turn's writes durably. With `background` they run at `start_writes` or the next read; else now."""
        self._writes.put(customer_id, job)
        if not self._background:
            self._writes.catch_up(customer_id)

    def start_writes(self, customer_id: str) -> None:
        """Run the queued writes in the background. Call it when the turn is over: both need the database's lock."""
        self._writes.run_in_background(customer_id)

    def recall(
        self,
        customer_id: str | None,
        query: str,
        *,
        k: int = 5,
        kinds: Iterable[Kind] | None = None,
        as_of: datetime | None = None,
    ) -> List[Recalled]:
        """The most relevant of this customer's and the shared memories, if any is. Recalling reinforces nothing."""
        return Listing(self.explain(customer_id, query, k=k, kinds=kinds, as_of=as_of).recalled)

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
        embedder, now = self._store.embedder, self._clock()
        own, shared, _ = self._writes.view(customer_id)
        corpus = corpus_for(own, shared if self._with_shared else None, embedder, lookup.as_of or now)
        if corpus is None or not query.strip():
            return Explanation(recalled=[], held_back=[])
        retrieval = Retrieval(corpus, embedder, self.policy, now, lookup.as_of, lookup.kinds)
        return retrieval.run(self._writes.screen.redact(checked(Prose, query, "query")), lookup.k)

    def list(
        self, customer_id: str | None, *, kind: Kind | None = None, history: bool = False, as_of: datetime | None = None
    ) -> List[Memory]:
        """Current memories, or those that were current at `as_of`, oldest first. None lists the shared ones."""
        kinds = KINDS if kind is None else [checked(Kind, kind, "kind")]  # type: ignore[arg-type]
        found = sorted((m for m in self._writes.read(customer_id) if m.kind in kinds), key=lambda m: m.valid_from)
        then, now = as_of and checked(Moment, as_of, "as_of"), self._clock()
        if history:
            return Listing(found)
        if then:
            return Listing(told for m in found if not exclusion(m, now, then) and (told := m.still_true(then)))
        return Listing(
            told for m in found if m.status == "current" and not m.expired(now) and (told := m.still_true(now))
        )

    def profile(self, customer_id: str, *, as_of: datetime | None = None) -> dict[str, str]:
        """The facts that are always in context. A guess is not among them."""
        then = as_of and checked(Moment, as_of, "as_of")
        stated = {
            fact.key: fact.value or ""
            # What was on file at the time comes last, and so wins over what was told of that time afterwards.
            for fact in sorted(self._writes.read(customer_id).facts(), key=lambda fact: not fact.data.get("history"))
            if fact.key in self.policy.profile and fact.confidence == 1 and not exclusion(fact, self._clock(), then)
        }
        on_record = {} if then else self._on_record(customer_id)
        return {key: stated[key] for key in self.policy.profile if key in stated} | dict(on_record)

    def links(self, customer_id: str) -> List[Link]:
        """The edges of the customer's memory graph."""
        return links.all_links(self._writes.read(customer_id))

    def draw(self, customer_id: str, *, as_of: datetime | None = None) -> drawing.Drawing:
        """The graph as a picture, which Jupyter shows and whose `svg` can be saved."""
        return drawing.draw(self.links(customer_id), self.list(customer_id, as_of=as_of), self.policy.graph)

    def why(self, memory_id: str) -> provenance.Provenance:
        """Where a memory came from, what came of it, and how much of it is left."""
        snapshot = self._writes.read(self._owner_of(memory_id))
        return provenance.trace(snapshot, _on(snapshot, memory_id), self._clock())

    def refusals(self, customer_id: str) -> List[Refusal]:
        """What the write gate turned away, and why."""
        self._writes.read(customer_id)
        return Listing(self._store.refusals(customer_id))

    def quarantined(self) -> List[Quarantined]:
        """The writes that wait for review, oldest first. `release` stores one, and `forget` discards it."""
        self.flush()
        return Listing(self._store.quarantined())

    def release(self, id: str, *, claims: List[Claim] | None = None) -> Memory | None:
        """Store a quarantined write after all. It is then the customer's claim like any other, and no rule.

        `claims` are those that the reviewer was shown. With them, the text is not read again.
        """
        for held in self._store.quarantined(id=checked(Id, id, "id")):
            said = held.observation if claims is None else held.observation.replace(claims=claims)
            with self._writes.write(held.customer_id, [delete(quarantine).filter_by(id=id)]) as writer:
                if self._store.quarantined(id=id):  # it was not erased while the lock was awaited
                    return pipeline.write(writer, said, reviewed=True)
        raise NotFoundError(f"No quarantined write has the id {id}. `ledgerly memory quarantined` lists them.")

    def correct(self, memory_id: str, text: str, *, by: str | None = None) -> Memory:
        """A fact or an episode was never true: replace it from its start. For a profile fact, the value will do."""
        text, by = checked(Prose, text, "The correction"), _name(by)
        with self._writes.write(self._owner_of(memory_id)) as writer:
            right = correction.correct(writer, _on(writer.snapshot, memory_id), text, by)
        self.maintainer.mend_insights()
        return right

    def change(self, memory_id: str, text: str, *, at: datetime | None = None, by: str | None = None) -> Memory:
        """A fact is different from now on, or from `at`. Until then, the old one stays true."""
        text, by = checked(Prose, text, "The change"), _name(by)
        at = None if at is None else checked(When, at, "at")
        with self._writes.write(self._owner_of(memory_id)) as writer:
            return correction.change(writer, _on(writer.snapshot, memory_id), text, at, by)

    def accept(self, memory_id: str, *, by: str | None = None) -> Memory:
        """Let a claim take over from the operator's word, or the record, that outranked it."""
        by = _name(by)
        with self._writes.write(self._owner_of(memory_id)) as writer:
            return correction.accept(writer, _on(writer.snapshot, memory_id), by)

    def forget(self, memory_id: str) -> None:
        """Remove a memory and what was derived from it alone. A fact's value is cut from every other memory too."""
        if self._store.quarantined(id=checked(Id, memory_id, "memory_id")):
            self._store.database.run(delete(quarantine).filter_by(id=memory_id))
            return
        with self._writes.write(self._owner_of(memory_id)) as writer:
            if (memory := _on(writer.snapshot, memory_id)).data.get("origin") == "file":
                raise InvalidInputError(f"{memory.key} comes from a policy file, and would return. Remove it there.")
            gone = value_removal.forget_everywhere(writer.snapshot, memory_id)
        if any(gone.intersection(shared.derived_from) for shared in self._store.read(None)):
            self.maintainer.find_insights()

    def disable(self, memory_id: str) -> Memory:
        """Switch off a runbook, a lesson or an insight. It stays off when it is revised."""
        with self.edit_shared() as shared:
            return shared.switch(checked(Id, memory_id, "memory_id"), on=False)

    def enable(self, memory_id: str) -> Memory:
        with self.edit_shared() as shared:
            return shared.switch(checked(Id, memory_id, "memory_id"), on=True)

    @property
    def degraded(self) -> bool:
        """Whether the vector index is down, so that recall leans on the profile and keywords."""
        return not self._store.vectors.available()

    def flush(self) -> None:
        """Finish every queued write, including those that another process left."""
        self._writes.flush()

    def maintain(self) -> Maintenance:
        """Consolidate, decay and expire. It is idempotent: a second run changes nothing until time has passed."""
        changes = self.maintainer.consolidate() + self.maintainer.decay() + self.maintainer.find_insights()
        return Maintenance(**changes, threads=self._tend_threads())

    @contextmanager
    def edit_shared(self) -> Iterator[SharedMemory]:
        """Edit the shared runbooks and lessons in one transaction."""
        with self._writes.write(None) as writer:
            yield (shared := SharedMemory(writer))
            shared.amend_runbooks()

    def _observation(self, item: Mapping[str, Any], where: str) -> Observation | None:
        if not isinstance(item, Mapping) or item.keys() - _ARGUMENTS:
            raise InvalidInputError(f"{where}: expected a dict with keys among {', '.join(sorted(_ARGUMENTS))}.")
        if isinstance(text := item.get("text"), str) and not text.strip():
            return None
        checked(Prose, text, f"{where}: text")
        return checked(Observation, {**item, "at": item.get("at") or self._clock()}, where)

    def _owner_of(self, memory_id: str) -> str | None:
        """The memory's customer. It is None for a shared memory, and for an unknown id."""
        return self._store.owner_of(checked(Id, memory_id, "memory_id")) or None


def _name(by: str | None) -> str | None:
    return None if by is None else checked(Id, by, "by")


def _on(snapshot: Snapshot, memory_id: str) -> Memory:
    if memory_id not in snapshot.memories:
        raise NotFoundError(f"No memory has the id {memory_id}. `ledgerly memory list` shows the ids.")
    return snapshot[memory_id]
