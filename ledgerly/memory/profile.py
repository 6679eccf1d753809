"""The profile: the facts that have one value at a time and are always in context. `memory.yaml` lists its fields."""

import re
from collections.abc import Mapping
from typing import Annotated

from pydantic import Field, StringConstraints

from ledgerly.language.letters import body_of
from ledgerly.language.terms import fold, words
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim
from ledgerly.values import Frozen, Text

FieldKey = Annotated[str, StringConstraints(pattern=r"^\w+$")]


class ProfileField(Frozen):
    label: Text
    examples: list[Text] = Field(default_factory=list)
    """Sentences in which a customer states it."""
    choices: list[str] = Field(default_factory=list)
    """If given, the only values that it takes."""
    verbatim: bool = True
    """The value must stand in the customer's message, so that a model cannot translate or invent one."""
    ignoring: re.Pattern[str] | None = None
    """The characters that do not count when two values are compared."""
    shape: re.Pattern[str] | None = None
    """What an operator's value must look like."""
    wish: bool = False
    """It says how to behave, which makes it procedural memory."""
    adds_up: bool = False
    """Its value is a list with commas between, and a new claim adds to that list."""
    opposites: dict[str, str] = Field(default_factory=dict)
    """In such a list, the entry that each one pushes out."""

    def content(self, value: str) -> list[str]:
        """A value in the form in which it is compared with another."""
        if self.ignoring:
            return [self.ignoring.sub("", fold(value))]
        return [" ".join(sorted(words(value)))] if self.adds_up else words(value)

    def choice(self, value: str) -> str | None:
        """The one of `choices` that the value spells, in any letter case."""
        return next((choice for choice in self.choices if fold(choice) == fold(value)), None)

    def combined(self, held: str, claim: Claim) -> str:
        """The list after a claim has added to it or taken from it."""
        named = claim.value.split(", ")
        dropped = named if claim.denies else [self.opposites.get(name) for name in named]
        return ", ".join(dict.fromkeys(name for name in (*held.split(", "), *named) if name and name not in dropped))


ProfileFields = Mapping[str, ProfileField]


def searchable(memory: Memory, fields: ProfileFields) -> str:
    """The text that is indexed: a letter without its greeting and signature, and a fact with what it is about."""
    label = fields[memory.key].label if memory.key and memory.key in fields else memory.data.get("attribute", "")
    return body_of(memory.text) if memory.text.startswith(label) else f"{label}: {memory.text}"
