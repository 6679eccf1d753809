"""A memory as it is stored, and as it comes back from recall."""

import re
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Annotated, Literal, NamedTuple, Self, get_args

from pydantic import Field
from typing_extensions import TypedDict

from ledgerly.display import Shown
from ledgerly.language.mood import is_pleasantry
from ledgerly.values import Frozen, Json, Moment

Kind = Literal["episodic", "semantic", "procedural", "reflective"]
Source = Literal["record", "operator", "customer", "agent", "inferred"]
Status = Literal[
    "current", "scheduled", "superseded", "outranked", "retracted", "merged", "expired", "faded", "disabled"
]
Share = Annotated[float, Field(ge=0, le=1)]

Origin = Literal["file", "operator", "replay", "pattern", "practice"]
"""Where a runbook or a lesson came from."""

KINDS: tuple[Kind, ...] = get_args(Kind)

SPEAKS_FOR_THE_CUSTOMER: tuple[Source, ...] = ("customer", "operator", "record")
"""The sources that facts are read from. What the agent said or recalled is never extracted again."""

OPEN = "about:"
"""The prefix of an open fact's key. An open fact is a lasting fact that is no field of the profile."""

GAP = "[…]"
"""Stands where words were left out."""


class Decision(Frozen):
    reason: str = ""
    policy_version: str = ""


class Mention(Frozen):
    """One time that a fact was stated."""

    at: Moment
    episode_id: str | None = None
    quote: str = ""
    since: Moment | None = None
    """From when it was said to hold, if that is not `at`."""

    @property
    def start(self) -> datetime:
        return self.since or self.at


class Edit(TypedDict):
    """An operator corrected, changed or accepted a memory."""

    what: str
    by: str | None
    at: str


class PublishedAnswer(TypedDict):
    question: str
    by: str
    version: int


class Outdated(Frozen):
    """Words in an episode that have stopped being true. Without `since`, they were taken back."""

    quote: str
    since: Moment | None = None


class Details(TypedDict, total=False):
    """The contents of `Memory.data`: fields that only some memories have."""

    own_tags: list[str]
    """Its tags, without those taken over from related memories."""
    faded_at: str
    corrects: str
    edits: list[Edit]

    # Episodes
    topic: str
    circumstances: list[str]
    decision: dict[str, str]
    summary_forgotten: bool

    # Facts
    denies: bool
    attribute: str
    """What an open fact is about, which its own words may not say."""
    ahead: bool
    """It is dated ahead, and its day has not come."""
    history: bool
    """It tells of a time that had ended when it was said, and so replaces nothing."""
    accepted_at: str
    """An operator let it take over from a fact that outranks it."""
    ended: bool
    """It keeps its end date, though the fact that superseded it has been forgotten."""
    first_confidence: float

    answer: PublishedAnswer
    """It is an answer that a person has published for all customers. The memory's `value` is its text."""

    # Runbooks and lessons
    runbook: Json
    unamended: Json
    """The runbook without the steps that lessons have added."""
    lesson: Json
    origin: Origin
    version: int
    retired: str
    successes: int
    failures: int
    demoted: bool
    supporting: int
    contradicting: int
    switched_off: list[str]


class Memory(Shown):
    id: str
    kind: Kind
    customer_id: str | None
    text: str
    source: Source
    status: Status = "current"
    confidence: float = 1
    importance: float = 0.5
    in_conflict: bool = False
    possibly_outdated: bool = False
    """Set only on what recall returns: something said later may have replaced it."""
    derived_from: list[str] = Field(default_factory=list)
    speaker: str | None = None
    ticket_id: str | None = None
    tags: list[str] = Field(default_factory=list)

    key: str | None = None
    """What a fact is about. Facts with one key form a timeline."""
    value: str | None = None
    mentions: list[Mention] = Field(default_factory=list)
    outdated: list[Outdated] = Field(default_factory=list)
    data: Details = Field(default_factory=Details)

    recorded_at: Moment
    valid_from: Moment
    """When it was said, or the day from which a fact was said to hold."""
    valid_to: Moment | None = None
    event_at: Moment | None = None
    """When the thing it tells of happened, if it says."""
    expires_at: Moment | None = None

    last_used_at: Moment
    half_life_days: float
    times_helped: int = 0

    def retention(self, now: datetime) -> float:
        """The share of the memory that is left, from 1 down to 0. Helping a ticket lengthens its half-life."""
        return float(0.5 ** max((now - self.last_used_at) / timedelta(days=self.half_life_days), 0))

    def expired(self, now: datetime) -> bool:
        return self.expires_at is not None and self.expires_at <= now

    def still_true(self, now: datetime | None) -> Self | None:
        """This memory without the words that are outdated at `now`, or None if they were all it said.

        With no `now`, only words that were taken back are left out.
        """
        gone = [old.quote for old in self.outdated if old.since is None or (now and old.since <= now)]
        text = self.text
        for quote in gone:
            text = text.replace(quote, GAP)
        text = re.sub(r"\[…\](?:\W*\[…\])+", GAP, text)
        return self if not gone else None if is_pleasantry(text) else self.replace(text=text)


class Recalled(Shown):
    memory: Memory
    score: float
    signals: dict[str, float]


class HeldBack(Frozen):
    memory: Memory
    reason: str


class Explanation(Shown):
    recalled: list[Recalled]
    held_back: list[HeldBack]


class Link(NamedTuple):
    """A typed edge of the memory graph. A node is written `type:id`."""

    source: str
    relation: str
    target: str


def node(memory_id: str) -> str:
    return f"memory:{memory_id}"


def new_id() -> str:
    """A new memory's id. It is random, so that it says nothing about its customer or its text."""
    return token_hex(8)
