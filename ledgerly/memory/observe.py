"""The observe stage: the types that are offered to memory, and the `Reader` and `Screen` that its owner supplies."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from pydantic import Field

from ledgerly.memory.model import Decision, Kind, Link, Memory, Share, Source
from ledgerly.values import Frozen, Id, Moment, Text, When


class Claim(Frozen):
    """A fact that was read in a text: whose it is, which attribute, which value, and from and until when."""

    quote: str
    whose: Literal["own", "other"] = "own"
    """It is "other" if it is somebody else's, or only quoted from somewhere."""
    key: str | None = None
    """A field of the profile. Without one it is an open fact."""
    attribute: str | None = None
    """What an open fact is about, if the reader can tell. A later fact with the same attribute replaces it."""
    value: str
    since: When | None = None
    until: When | None = None
    once: bool = False
    """It is meant for one occasion only."""
    denies: bool = False
    """The text says that `value` has stopped being true."""
    guess: bool = False
    importance: Share | None = None
    replaces: str | None = None
    """The id of the open fact that this one makes untrue, if the reader can tell."""


class Retraction(Frozen):
    """A text takes something back: "that was wrong, forget it"."""

    what: str
    """The words that say what is taken back. Without any, it is the message before."""
    rest: str
    """What the text goes on to say."""
    of_a_detail: bool = False
    """`what` says which detail is meant: "the VAT number I sent". If none is on file, the text is an ordinary one."""
    only_if_named: bool = False
    """The same, but `what` must hold the value itself: "Kai never was"."""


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
    """Nodes of the memory graph that it concerns, each written `type:id`."""
    topic: str | None = None
    """What kind of event it is. Repeats of a topic are consolidated."""
    circumstances: list[str] | None = None
    """What was true of the account at the time. Insights are counted from these."""
    reading: str | None = None
    """The text to take facts from, where `text` has to be reworded for that."""
    claims: list[Claim] | None = None
    """Given if the text has been read already. Memory then stores these and `retracts`, and does not read it again."""
    retracts: Retraction | None = None
    unverified: bool = False
    """Anyone could have said it. It is kept as an episode, and neither states a fact nor takes one back."""


class Job(Frozen):
    """What one turn of a ticket leaves for memory. It is stored in the queue, so its fields keep their names."""

    at: Moment
    observations: list[Observation] = Field(default_factory=list)
    links: list[Link] = Field(default_factory=list)
    helped: list[str] = Field(default_factory=list)
    """The ids of memories that the turn made use of."""


class Reader(Protocol):
    """Finds what a text claims. Whether a claim is meant, how sure it is and how long it lasts is for the gate."""

    def extract(self, text: str, known: Sequence[Memory], at: datetime) -> list[Claim]:
        """`known` holds the customer's current facts, which a claim may replace. `at` is when the text was written."""

    def retraction_in(self, text: str) -> Retraction | None: ...


class Sifted(NamedTuple):
    kept: str
    """The text, with a gap where each suspect sentence stood."""
    suspect: dict[str, str]
    """Each suspect sentence, with why it should be quarantined."""


class Screen(Protocol):
    """Keeps out what must not be stored, whatever a reader makes of it."""

    def redact(self, text: str) -> str:
        """The text without secrets."""

    def clean(self, text: str) -> str:
        """The text without secrets or health details."""

    def sift(self, text: str) -> Sifted:
        """Separate the sentences that give orders or lay down rules from the rest."""


def cleaned(observation: Observation, screen: Screen) -> Observation:
    """The observation as it may be stored. A claim that holds something screened out is dropped whole."""
    decision, claims, retracts = observation.decision, observation.claims, observation.retracts
    return observation.replace(
        text=screen.clean(observation.text),
        reading=observation.reading and screen.clean(observation.reading),
        decision=decision and decision.replace(reason=screen.clean(decision.reason)),
        claims=claims and [c for c in claims if all(screen.clean(words) == words for words in (c.quote, c.value))],
        retracts=retracts and retracts.replace(rest=screen.clean(retracts.rest)),
    )


def only_from(kept: str, claims: list[Claim] | None) -> list[Claim] | None:
    """The claims that were read in the sentences which passed the screen."""
    return claims and [claim for claim in claims if claim.quote in kept]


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
    def at(self) -> Moment:
        return self.observation.at
