"""Consolidates, decays and finds insights. It visits only customers whose memory has changed, or has something due."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, select, update

from ledgerly.memory.consolidate import insights, repeats
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import forgetting
from ledgerly.memory.write.queue import WriteQueue
from ledgerly.memory.write.writer import Writer
from ledgerly.storage.tables import SHARED, home_facts, scopes
from ledgerly.values import Frozen, digest


class Maintenance(Frozen):
    """How many memories one run of maintenance changed, and how many old threads it removed."""

    merged: int = 0
    consolidated: int = 0
    insights: int = 0
    expired: int = 0
    faded: int = 0
    deleted: int = 0
    threads: int = 0


class Maintainer:
    def __init__(self, writes: WriteQueue) -> None:
        self._writes = writes
        self._database = writes.store.database

    def consolidate(self) -> Counter[str]:
        steps = [repeats.merge_duplicates, repeats.summarise_repeats]
        return self._visit(~scopes.c.consolidated, steps, lambda writer: {"consolidated": True})

    def decay(self) -> Counter[str]:
        rules, now = self._writes.policy.forgetting, self._writes.clock()
        self._writes.store.drop_turned_away(before=now - timedelta(days=rules.retention_days))

        def age(writer: Writer) -> None:
            forgetting.decay(writer.snapshot, writer.now, rules)

        # A summary that is rebuilt because a source was deleted has to age in the same run.
        return self._visit(
            scopes.c.ages_at <= now.isoformat(),
            [age, repeats.refresh_summaries, age],
            lambda writer: {"ages_at": forgetting.next_change(writer.snapshot, writer.now, rules).isoformat()},
        )

    def find_insights(self) -> Counter[str]:
        with self._writes.write(None) as writer:
            before = set(writer.snapshot.memories)
            insights.update_insights(writer, self._sightings())
            return Counter(insights=sum(insights.is_insight(m) and m.id not in before for m in writer.snapshot))

    def mend_insights(self) -> int:
        """Compute the insights again after a removal, if there are any. Returns how many were removed or replaced."""
        if held := {memory.id for memory in self._writes.read(None) if insights.is_insight(memory)}:
            self.find_insights()
        return len(held - self._writes.read(None).memories.keys())

    def _sightings(self) -> list[insights.Sighting]:
        rows = self._database.rows(select(scopes.c.cases).order_by(scopes.c.customer_id))
        return [insights.Sighting(*seen) for row in rows for seen in row.cases]

    def _visit(
        self,
        due: ColumnElement[bool],
        steps: Sequence[Callable[[Writer], None]],
        done: Callable[[Writer], dict[str, object]],
    ) -> Counter[str]:
        self._writes.flush()
        self._notice_a_new_policy()
        changes: Counter[str] = Counter()
        marks = select(scopes.c.customer_id, scopes.c.version, scopes.c.consolidated)
        for row in self._database.rows(marks.where(due, scopes.c.customer_id != SHARED)):
            with self._writes.write(row.customer_id) as writer:
                # Maintenance's own changes are no reason to consolidate again. Anyone else's are.
                kept = {"consolidated": row.consolidated and writer.snapshot.version == row.version}
                before = {memory.id: memory.status for memory in writer.snapshot}
                for step in steps:
                    step(writer)
                changes.update(_changes(before, writer.snapshot))
            # If another write has come in since, the version differs, and the customer stays due.
            this = update(scopes).filter_by(customer_id=row.customer_id, version=writer.snapshot.version)
            self._database.run(this.values(kept | done(writer)))
        return changes

    def _notice_a_new_policy(self) -> None:
        policy = digest(self._writes.policy.to_json())
        if self._database.set_once("maintained_under", policy) != policy:
            self._database.run(
                update(scopes).values(consolidated=False, ages_at=""),
                update(home_facts).filter_by(name="maintained_under").values(value=policy),
            )


def _changes(before: Mapping[str, str], snapshot: Snapshot) -> Iterator[str]:
    for memory in snapshot:
        if memory.id not in before:
            yield "consolidated"
        elif memory.status != before[memory.id]:
            yield memory.status
    yield from ("deleted" for id, status in before.items() if id not in snapshot.memories and status != "current")
