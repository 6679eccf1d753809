"""The runbooks and lessons that all customers share. Every change makes a new version, and the old one stays."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Unpack

from ledgerly.errors import NotFoundError
from ledgerly.memory.kinds.procedural import Runbook, Step
from ledgerly.memory.kinds.reflective import Lesson, lesson_in
from ledgerly.memory.model import Details, Memory, Origin
from ledgerly.memory.observe import Observation
from ledgerly.memory.update.switched_off import first_status, leave_stub
from ledgerly.memory.write.writer import Writer


@dataclass(frozen=True)
class SharedMemory:
    writer: Writer

    def entries(self, *origins: Origin) -> dict[str, Memory]:
        """The runbooks and lessons by key: those in force, and those that an operator has disabled."""
        live = [m for m in self.writer.snapshot if "origin" in m.data and m.status in ("current", "disabled")]
        return {memory.key or "": memory for memory in live if not origins or memory.data["origin"] in origins}

    def install(self, runbooks: Mapping[str, Runbook], lessons: Mapping[str, Lesson]) -> None:
        """Make the stored ones agree with the policy files."""
        wanted: dict[str, Runbook | Lesson] = {f"lesson:{name}": lesson for name, lesson in lessons.items()}
        wanted |= {f"runbook:{name}": runbook for name, runbook in runbooks.items()}
        for key, memory in self.entries("file").items():
            if key not in wanted:
                self.retire(memory, "removed from the policy files")
        for key, content in wanted.items():
            self.put(key, content, "file")

    def put(self, key: str, content: Runbook | Lesson, origin: Origin, derived_from: Iterable[str] = ()) -> Memory:
        """Add an entry or revise it. Putting what is there already changes only its sources."""
        snapshot, old = self.writer.snapshot, self.entries().get(key)
        data: Details
        if isinstance(content, Runbook):
            data = {"runbook": self._amended(content).to_json(), "unamended": content.to_json()}
        else:
            data = {"lesson": content.to_json()}
        if old and data.items() <= old.data.items():
            return snapshot.update(old.id, derived_from=list(derived_from) or old.derived_from)
        if old:
            self.retire(old, "revised")
        observation = Observation(
            text=content.text,
            kind="procedural" if isinstance(content, Runbook) else "reflective",
            source="operator" if origin in ("file", "operator") else "inferred",
            at=self.writer.now,
        )
        new = self.writer.new(
            observation,
            key=key,
            data={**data, "origin": origin, "version": len(snapshot.timeline(key)) + 1},
            derived_from=list(derived_from) or (old.derived_from if old else []),
            confidence=1,
            tags=[],
            event_at=None,
        )
        return snapshot.put(new.replace(status=old.status if old else first_status(self.writer, _marks(new))))

    def take_down(self, memory: Memory) -> None:
        """Remove a version without a trace, except that it was switched off."""
        self.writer.snapshot.remove(memory.id)
        if memory.status == "disabled":
            leave_stub(self.writer, _marks(memory))

    def switch(self, memory_id: str, *, on: bool) -> Memory:
        memory = self.writer.snapshot.memories.get(memory_id)
        if memory is None or memory.status not in ("current", "disabled"):
            raise NotFoundError(f"No runbook, lesson or insight in use has the id {memory_id}.")
        return self.writer.snapshot.update(memory_id, status="current" if on else "disabled")

    def note(self, memory: Memory, **data: Unpack[Details]) -> Memory:
        return self.writer.snapshot.update(memory.id, data=self.writer.snapshot[memory.id].data | data)

    def helped(self, keys: Collection[str], at: datetime) -> None:
        for memory in (memory for key, memory in self.entries().items() if key in keys):
            self.writer.snapshot.put(
                memory.replace(times_helped=memory.times_helped + 1, last_used_at=max(at, memory.last_used_at))
            )

    def retire(self, memory: Memory, why: str) -> None:
        self.note(memory, retired=why)
        self.writer.snapshot.update(memory.id, status="superseded", valid_to=self.writer.now)

    def amend_runbooks(self) -> None:
        """Give each runbook the checks of the lessons in force, and no others."""
        for key, memory in self.entries().items():
            if "unamended" in memory.data:
                self.put(key, Runbook.model_validate(memory.data["unamended"]), memory.data["origin"])

    def _amended(self, runbook: Runbook) -> Runbook:
        lessons = (lesson_in(memory) for memory in self.entries().values() if memory.status == "current")
        for lesson in filter(None, lessons):
            if lesson.read and lesson.before in runbook.tools and lesson.read not in runbook.before(lesson.before):
                steps = [step for step in runbook.steps if step.tool != lesson.read]
                steps.insert(
                    [step.tool for step in steps].index(lesson.before), Step(tool=lesson.read, why=lesson.text)
                )
                runbook = runbook.replace(steps=steps)
        return runbook


def _marks(memory: Memory) -> list[str]:
    """What identifies an entry if it is learned again. A house rule gets a new key, but shares some of its cases."""
    return [memory.key or "", memory.text, *(memory.derived_from if memory.data["origin"] == "pattern" else ())]
