"""Procedural memory: runbooks, which say what tools to call in a situation. They cannot allow anything.

A customer's own wishes, such as a reply style, are procedural too, and are stored as facts of the profile.
"""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field, model_validator

from ledgerly.memory.model import Memory
from ledgerly.values import Frozen, Text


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


def runbook_in(memory: Memory) -> Runbook | None:
    """The runbook that a memory holds, with those that it calls written out, and with what lessons have added."""
    return Runbook.model_validate(memory.data["runbook"]) if "runbook" in memory.data else None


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
