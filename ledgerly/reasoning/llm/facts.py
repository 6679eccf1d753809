"""A model extracts the facts in a message. A `verbatim` profile value that is not in the message is dropped."""

import logging
import re
from collections.abc import Callable, Sequence
from datetime import UTC, date, datetime, time, timedelta
from typing import Literal

from langchain_core.messages import HumanMessage, SystemMessage
from pydantic import Field

from ledgerly.errors import ModelError
from ledgerly.language.terms import fold
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim, Reader, Retraction
from ledgerly.memory.profile import ProfileFields
from ledgerly.reasoning.llm.chat import Chat
from ledgerly.reasoning.llm.shape import Shape
from ledgerly.values import Usage, storable

log = logging.getLogger(__name__)

KNOWN_FACTS = 50
"""The model is shown this many of the customer's latest facts, so that it can say which one a message replaces."""


class Fact(Shape):
    quote: str = Field(description="The exact words of the message that state it.")
    key: str | None = Field(None, description="The key of the profile that it sets, or null for any other fact.")
    attribute: str | None = Field(
        None,
        description="For any other fact: what it is about, in English, without the value. Two facts have the same one"
        " only if they cannot both be true: 'hosting', 'purchase order 2026', 'Berlin office'.",
    )
    value: str
    whose: Literal["own", "other"] = Field("own", description="other: somebody else's, or only quoted from somewhere.")
    change: Literal["holds", "no_longer_holds", "this_once"] = "holds"
    first_day: date | None = Field(None, description="If it holds only from a later day, or tells of a past time.")
    last_day: date | None = Field(None, description="If it ends, or has ended.")
    certain: bool = Field(True, description="False if the customer hedges, or if you infer it.")
    importance: float = Field(0.5, description="From 0 (trivia) to 1 (needed on every ticket).")
    replaces: int | None = Field(None, description="The number of the known fact that it makes untrue.")


class Extraction(Shape):
    """The lasting facts that the message states about the customer."""

    facts: list[Fact]


class ModelReader:
    """Memory's `Reader`, with a model. `prompt` words the task, and `rules` read what the model fails at."""

    def __init__(self, chat: Chat, prompt: Callable[..., str], profile: ProfileFields, rules: Reader) -> None:
        self.memory_usage = Usage()
        """What has been spent on memory. It belongs to no one reply."""
        self._chat = chat
        self._prompt = prompt
        self._profile = profile
        self._fallback = rules

    def extract(self, text: str, known: Sequence[Memory], at: datetime) -> list[Claim]:
        known = known[-KNOWN_FACTS:]
        task = self._prompt(known=known, fields=self._profile, alone=True, today=at.date())
        try:
            answer = self._chat.ask_for(Extraction, [SystemMessage(task), HumanMessage(text)], self.memory_usage)
        except ModelError as error:
            log.warning("Facts were extracted by rule, because %s", error)
            return self._fallback.extract(text, known, at)
        return as_claims(answer.facts, text, known, self._profile)

    def retraction_in(self, text: str) -> Retraction | None:
        return self._fallback.retraction_in(text)


def as_claims(facts: Sequence[Fact], text: str, known: Sequence[Memory], profile: ProfileFields) -> list[Claim]:
    claims = []
    for fact in facts:
        field = profile.get(fact.key or "")
        # An open fact is kept in the customer's words, so that it says no more than they did.
        value = fact.quote if not field else field.choice(fact.value) if field.choices else fact.value
        invented = field and field.verbatim and _letters(fact.value) not in _letters(text)
        if value and value.strip() and not invented:
            replaced = numbered(known, fact.replaces)
            claim = Claim(
                quote=storable(fact.quote),
                key=fact.key if field else None,
                attribute=storable(fact.attribute),
                value=storable(value),
                whose=fact.whose,
                since=_start_of(fact.first_day),
                until=_start_of(fact.last_day, days_later=1),
                once=fact.change == "this_once",
                denies=fact.change == "no_longer_holds",
                guess=not fact.certain,
                importance=min(max(fact.importance, 0), 1),
                replaces=replaced.id if replaced else None,
            )
            claims.append(claim)
    return claims


def _start_of(day: date | None, days_later: int = 0) -> datetime | None:
    return datetime.combine(day, time(), UTC) + timedelta(days_later) if day and 1900 <= day.year < 2999 else None


def numbered(known: Sequence[Memory], number: int | None) -> Memory | None:
    return known[number - 1] if number and 0 < number <= len(known) else None


def _letters(text: str) -> str:
    return re.sub(r"\W", "", fold(text))
