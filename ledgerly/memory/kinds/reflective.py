"""Reflective memory: lessons. A lesson adds a check or an escalation before an action, and cannot remove one.

Insights across customers are reflective too, and are made in `consolidate/insights.py`.
"""

from collections.abc import Mapping
from typing import Self

from pydantic import ConfigDict, Field, model_validator

from ledgerly.memory.model import Memory
from ledgerly.values import Frozen, Text

Attributes = Mapping[str, str | float]
"""What a lesson's conditions can ask about a case, by name."""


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
    before: str
    """The action that it guards."""
    read: str | None = None
    """A tool that must have been called before the action. A lesson has either this or `escalate_if`."""
    escalate_if: list[Condition] = Field(default_factory=list)
    """Where all of these hold, the ticket is escalated and the action is not proposed."""

    @model_validator(mode="after")
    def _has_one_effect(self) -> Self:
        if bool(self.read) == bool(self.escalate_if):
            raise ValueError("a lesson has either read or escalate_if")
        return self

    def escalates(self, action: str, attributes: Attributes) -> bool:
        return action == self.before and bool(self.escalate_if) and all(c.holds(attributes) for c in self.escalate_if)


def spelt(value: str | float) -> str:
    return value if isinstance(value, str) else f"{value:.15g}"


def lesson_in(memory: Memory) -> Lesson | None:
    return Lesson.model_validate(memory.data["lesson"]) if "lesson" in memory.data else None
