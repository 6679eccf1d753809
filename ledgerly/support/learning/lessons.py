"""What an operator can do with lessons."""

from collections.abc import Mapping, Sequence
from typing import Any

from ledgerly.display import Listing
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.guards.redaction import Redacted
from ledgerly.memory.kinds.reflective import Lesson
from ledgerly.memory.kinds.shared import SharedMemory
from ledgerly.memory.model import Memory
from ledgerly.support.learning.learner import Learner
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.registry import Registry
from ledgerly.values import checked, digest

_ATTRIBUTES = ("plan", "new_plan", "currency", "ground")


def check_lesson(lesson: Lesson, registry: Registry) -> str | None:
    """Why the agent could not enforce a lesson, as a field and a cause."""
    if lesson.read and lesson.read not in (tools := [*LOOK_UPS, *registry.own_tools]):
        return f"read: {lesson.read!r} is not one of {', '.join(tools)}"
    if lesson.before not in registry.actions:
        return f"before: {lesson.before!r} is not one of {', '.join(registry.actions)}"
    own_fields = registry.actions[lesson.before].model_fields if lesson.before in registry.intents else {}
    known = [*_ATTRIBUTES, *(f"args.{name}" for name in own_fields)]
    for name in (condition.attribute for condition in lesson.escalate_if):
        if name not in known and not name.startswith(("metadata.", "amount.")):
            return f"escalate_if: {name!r} is not one of {', '.join(known)}, amount.CURRENCY or metadata.KEY"
    return None


class Lessons:
    def __init__(self, learner: Learner) -> None:
        self._learner = learner

    def write(
        self,
        text: str,
        *,
        before: str = "issue_refund",
        read: str | None = None,
        escalate_if: Sequence[Mapping[str, Any]] = (),
    ) -> Memory:
        """Add a lesson with one effect: a look-up to `read` first, or conditions under which to escalate."""
        lesson = checked(
            Lesson, {"text": text, "before": before, "read": read, "escalate_if": escalate_if}, "The lesson"
        )
        lesson = lesson.replace(text=checked(Redacted, lesson.text, "The lesson"))
        if fault := check_lesson(lesson, self._learner.registry):
            raise InvalidInputError(f"The lesson: {fault}.")
        with self._learner.memory.edit_shared() as shared:
            return shared.put(f"lesson:written-{digest(lesson.to_json())[:6]}", lesson, "operator")

    def tickets(self, id: str) -> Sequence[str]:
        """The ids of the tickets that taught it."""
        return list(
            dict.fromkeys(self._learner.cases.tickets_of(self._learner.memory.why(id).memory.derived_from).values())
        )

    def delete(self, id: str) -> None:
        """Remove a lesson with its history. Only new cases can teach it again."""
        cases = self._learner.cases
        with self._learner.memory.edit_shared() as shared:
            lesson = _find(shared, id)
            if lesson.data["origin"] == "file":
                raise InvalidInputError(
                    f"{id} comes from lessons.yaml, and would return. Remove it there, or disable it."
                )
            for case in cases.judged(self._learner.memory.policy.learning.cases):
                if case.id in lesson.derived_from:
                    cases.change(case, dismissed=True)
            for version in shared.writer.snapshot.timeline(lesson.key or ""):
                shared.writer.snapshot.remove(version.id)

    def list(self, *, history: bool = False) -> list[Memory]:
        """The lessons in force and the disabled ones. With `history`, the revised and retired ones too."""
        found = [memory for memory in self._learner.memory.list(None, history=True) if "lesson" in memory.data]
        return Listing(memory for memory in found if history or memory.status != "superseded")


def _find(shared: SharedMemory, id: str) -> Memory:
    for memory in shared.entries().values():
        if memory.id == id and "lesson" in memory.data:
            return memory
    raise NotFoundError(f"No lesson in use has the id {id}. `ledgerly lessons list` shows them.")
