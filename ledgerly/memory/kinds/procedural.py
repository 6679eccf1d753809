"""Runbooks and lessons: shared memories with a part that code can act on.

A runbook says which tools to call. A lesson adds a check or an escalation. Neither can remove one, or allow anything.
"""

from collections.abc import Iterable, Mapping
from typing import Annotated, Self

from pydantic import ConfigDict, Field, model_validator

from ledgerly.memory.model import Memory
from ledgerly.values import Frozen, Text

Attributes = Mapping[str, str | float]
"""What a lesson's conditions can ask about a case, by name."""


class Step(Frozen):
    tool: str = ""
    runbook: str = ""
    """The name of a runbook whose steps are taken here."""
    why: Text

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if bool(self.tool) == bool(self.runbook):
            raise ValueError("a step names either a tool or a runbook")
        return self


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
        return [step.tool for step in self.steps if step.tool]

    def serves(self, intent: str) -> bool:
        return not self.intents or intent in self.intents

    def before(self, action: str) -> list[str]:
        return self.tools[: self.tools.index(action)] if action in self.tools else []


class Condition(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    attribute: Text
    equals: str | None = None
    at_least: float | None = None
    at_most: float | None = None

    @model_validator(mode="after")
    def _tests_something(self) -> Self:
        if (self.equals is None) == (self.at_least is None and self.at_most is None):
            raise ValueError("a condition has either equals, or at_least and at_most")
        return self

    def holds(self, attributes: Attributes) -> bool:
        value = attributes.get(self.attribute)
        if value is None or self.equals is not None:
            return value is not None and spelt(value).casefold() == (self.equals or "").casefold()
        if isinstance(value, str):
            return False
        return (self.at_least is None or value >= self.at_least) and (self.at_most is None or value <= self.at_most)

    def __str__(self) -> str:
        tests = {"": self.equals, "at least ": self.at_least, "at most ": self.at_most}
        return f"{self.attribute} is " + " and ".join(how + spelt(to) for how, to in tests.items() if to is not None)


class Lesson(Frozen):
    text: Text
    before: str = "issue_refund"
    """The action that it guards."""
    read: str | None = None
    """One effect: this tool must have been called first."""
    escalate_if: list[Condition] = Field(default_factory=list)
    """The other: where all of these hold, a person gets the ticket instead of a proposal."""

    @model_validator(mode="after")
    def _has_one_effect(self) -> Self:
        if bool(self.read) == bool(self.escalate_if):
            raise ValueError("a lesson has either read or escalate_if")
        return self

    def escalates(self, action: str, attributes: Attributes) -> bool:
        return action == self.before and bool(self.escalate_if) and all(c.holds(attributes) for c in self.escalate_if)


def spelt(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def runbook_in(memory: Memory) -> Runbook | None:
    """As it is followed: with the runbooks that it calls written out, and with what lessons have added."""
    return Runbook.model_validate(memory.data["runbook"]) if "runbook" in memory.data else None


def lesson_in(memory: Memory) -> Lesson | None:
    return Lesson.model_validate(memory.data["lesson"]) if "lesson" in memory.data else None


def required_before(action: str, shared: Iterable[Memory]) -> list[str]:
    """Every tool that a runbook or lesson puts before `action`, whichever was recalled, and even if demoted."""
    tools: list[str] = []
    for memory in shared:
        if runbook := runbook_in(memory):
            tools += runbook.before(action)
        if (lesson := lesson_in(memory)) and lesson.read and lesson.before == action:
            tools.append(lesson.read)
    return list(dict.fromkeys(tools))


def written_out(name: str, runbooks: Mapping[str, Runbook], callers: tuple[str, ...] = ()) -> list[Step]:
    """A runbook's steps, with each call to another replaced by that one's. A tool is called once."""
    if name in callers:
        raise ValueError(f"the runbooks call each other in a circle: {' > '.join((*callers, name))}")
    if name not in runbooks:
        raise ValueError(f"it calls {name}, and there is no such runbook")
    steps: dict[str, Step] = {}
    for step in runbooks[name].steps:
        for each in written_out(step.runbook, runbooks, (*callers, name)) if step.runbook else [step]:
            steps.setdefault(each.tool, each)
    return list(steps.values())
