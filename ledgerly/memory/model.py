"""What goes into memory, what is kept, and what comes back."""

import re
from datetime import datetime, timedelta
from secrets import token_hex
from typing import Annotated, Literal, NamedTuple, Self, get_args

from pydantic import Field

from ledgerly.display import Shown
from ledgerly.language.mood import is_pleasantry
from ledgerly.language.sentences import body_of
from ledgerly.values import Frozen, Id, Json, Moment, Text, When

Kind = Literal["episodic", "semantic", "procedural", "reflective"]
Source = Literal["record", "operator", "customer", "agent", "inferred"]
Status = Literal["current", "superseded", "outranked", "retracted", "merged", "expired", "faded", "disabled"]
Share = Annotated[float, Field(ge=0, le=1)]

KINDS: tuple[Kind, ...] = get_args(Kind)

PROFILE = {
    "billing_owner": "Billing owner",
    "contact_channel": "Preferred contact channel",
    "billing_email": "Billing email",
    "billing_address": "Billing address",
    "tax_id": "Tax id (VAT number)",
    "language": "Preferred language",
    "time_zone": "Time zone",
    "reply_style": "Reply style",
    "ask_first": "Ask before changing anything",
}
"""The facts that have one value at a time and are always in context, with their labels."""

WISHES = ("reply_style", "ask_first")
"""The profile's keys that say how to behave. They are procedural memory."""

GAP = "[…]"
"""Stands where words were left out."""


class Decision(Frozen):
    reason: str = ""
    policy_version: str = ""


class Observation(Frozen):
    """Something said or done, offered to the write gate."""

    text: Text
    at: When
    kind: Kind = "episodic"
    source: Source = "customer"
    speaker: Id | None = None
    ticket_id: Id | None = None
    importance: Share | None = None
    decision: Decision | None = None
    about: list[str] = Field(default_factory=list)
    """Nodes of the memory graph that it concerns, such as `charge:ch_2`."""
    topic: str | None = None
    """What kind of event it is. Repeats of a topic are consolidated."""
    circumstances: list[str] | None = None
    """What was true of the account at the time. Insights are counted from these."""
    reading: str | None = None
    """The text to take facts from, where an answer needs its question to make sense."""


class Claim(Frozen):
    """A fact that an extractor read in a text. Without a `key` it is an open fact."""

    quote: str
    key: str | None = None
    value: str
    denies: bool = False
    """The text says that `value` has stopped being true."""
    guess: bool = False
    importance: Share | None = None
    replaces: str | None = None
    """The id of the open fact that this one makes untrue, if the extractor can tell."""


class Mention(Frozen):
    """One time that a fact was stated."""

    at: Moment
    episode_id: str | None = None
    quote: str = ""


class Outdated(Frozen):
    """Words in an episode that have stopped being true. Without `since`, they were taken back."""

    quote: str
    since: Moment | None = None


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
    derived_from: list[str] = Field(default_factory=list)
    speaker: str | None = None
    ticket_id: str | None = None
    tags: list[str] = Field(default_factory=list)

    key: str | None = None
    """What a fact is about. Facts with one key form a timeline."""
    value: str | None = None
    mentions: list[Mention] = Field(default_factory=list)
    outdated: list[Outdated] = Field(default_factory=list)
    data: Json = Field(default_factory=dict)

    recorded_at: Moment
    valid_from: Moment
    """When it was said."""
    valid_to: Moment | None = None
    event_at: Moment | None = None
    """When the thing it tells of happened, if it says."""
    expires_at: Moment | None = None

    last_used_at: Moment
    half_life_days: float
    times_helped: int = 0

    def retention(self, now: datetime) -> float:
        """Share of the memory that is left; each helpful recall lengthens its half-life."""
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

    @property
    def searchable(self) -> str:
        label = PROFILE.get(self.key or "", "")
        return body_of(self.text) if self.text.startswith(label) else f"{label}: {self.text}"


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


class Refusal(Frozen):
    """A write that the gate turned away."""

    text: str
    reason: str
    ticket_id: str | None = None
    at: Moment


class Quarantined(Frozen):
    """A write that is set aside for review. Nothing reads it meanwhile."""

    id: str
    customer_id: str
    reason: str
    observation: Observation

    @property
    def at(self) -> datetime:
        return self.observation.at


class Link(NamedTuple):
    """A typed edge of the memory graph. A node is written `type:id`."""

    source: str
    relation: str
    target: str


class Job(Frozen):
    """What one turn of a ticket leaves for memory."""

    at: Moment
    observations: list[Observation] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    helped: list[str] = Field(default_factory=list)
    """The ids of memories that the turn made use of."""


def node(memory_id: str) -> str:
    return f"memory:{memory_id}"


def new_id() -> str:
    """Random, so that an id says nothing about its customer or its text."""
    return token_hex(8)


def restyle(style: str, claim: Claim) -> str:
    """A reply style after a claim has added to it or taken from it."""
    named, held = claim.value.split(", "), style.split(", ")
    dropped = named if claim.denies else [{"short": "detailed", "detailed": "short"}.get(name) for name in named]
    return ", ".join(dict.fromkeys(name for name in (*held, *named) if name and name not in dropped))
