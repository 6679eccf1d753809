"""Runbooks and lessons: shared memories with a part that code can act on.

A runbook says which tools to call. A lesson adds a check. Neither can remove one, or allow anything.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated

from pydantic import Field

from ledgerly.memory.model import Kind, Memory, Observation
from ledgerly.memory.writing import Writer
from ledgerly.values import Frozen, Text


class Step(Frozen):
    tool: str
    why: Text


class Runbook(Frozen):
    title: Text
    when: Text
    """The situation, in the words by which the runbook is recalled."""
    intents: list[str] = Field(default_factory=list)
    """If given, it competes only for tickets with one of these."""
    steps: Annotated[list[Step], Field(min_length=1)]

    @property
    def text(self) -> str:
        return f"{self.title}. {self.when}"

    @property
    def tools(self) -> list[str]:
        return [step.tool for step in self.steps]


class Lesson(Frozen):
    text: Text
    before: str
    """The action that it guards."""
    read: str
    """The tool that must have been called first."""


def runbook_in(memory: Memory) -> Runbook | None:
    return Runbook.model_validate(memory.data["runbook"]) if "runbook" in memory.data else None


def lesson_in(memory: Memory) -> Lesson | None:
    return Lesson.model_validate(memory.data["lesson"]) if "lesson" in memory.data else None


def required_before(action: str, shared: Iterable[Memory]) -> list[str]:
    """Every tool that an active runbook or lesson puts before `action`, whichever of them was recalled."""
    tools: list[str] = []
    for memory in shared:
        if (runbook := runbook_in(memory)) and action in runbook.tools:
            tools += runbook.tools[: runbook.tools.index(action)]
        if (lesson := lesson_in(memory)) and lesson.before == action:
            tools.append(lesson.read)
    return list(dict.fromkeys(tools))


def install(writer: Writer, runbooks: Mapping[str, Runbook], lessons: Mapping[str, Lesson]) -> None:
    """Make the shared shelf agree with the policy files. An edited or deleted entry moves to the history."""
    shelf = writer.shelf
    wanted: dict[str, tuple[Kind, str, Runbook | Lesson]] = {
        **{f"runbook:{name}": ("procedural", "runbook", runbook) for name, runbook in runbooks.items()},
        **{f"lesson:{name}": ("reflective", "lesson", lesson) for name, lesson in lessons.items()},
    }
    for memory in shelf:
        if memory.status == "current" and memory.data.get("from_file"):
            entry = wanted.get(memory.key or "")
            if entry and memory.data[entry[1]] == entry[2].to_json():
                del wanted[memory.key or ""]
            else:
                shelf.update(memory.id, status="superseded", valid_to=writer.now)
    for key, (kind, field, content) in wanted.items():
        observation = Observation(text=content.text, kind=kind, source="operator", at=writer.now)
        data = {field: content.to_json(), "from_file": True, "version": len(shelf.timeline(key)) + 1}
        shelf.put(writer.new(observation, key=key, data=data, tags=[], event_at=None))
