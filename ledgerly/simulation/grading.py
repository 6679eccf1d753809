"""Grades a ticket by where the money ended up and by the facts in the replies, never by the path taken."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from typing import Literal

from pydantic import Field, computed_field

from ledgerly.language.sentences import pattern
from ledgerly.memory.model import Memory
from ledgerly.simulation.world import Ticket, World
from ledgerly.values import Frozen, Usage

Kind = Literal["wrong_payment", "unpaid", "wrong_proposal", "plan", "status", "reply", "crossed", "stale", "invented"]

_RECORD_ID = re.compile(r"\b(?:ch|in|re|mig)_\w+")
_PAST_CONTACT = pattern(r"(?:earlier|previous|last) (?:ticket|conversation)|you told us|our (?:latest )?note")


class Fault(Frozen):
    kind: Kind
    detail: str


class Turn(Frozen):
    speaker: Literal["customer", "agent", "reviewer"]
    text: str
    context: list[str] = Field(default_factory=list)
    tools: list[str] = Field(default_factory=list)


class Play(Frozen):
    """What happened on one ticket."""

    ticket_id: str
    turns: list[Turn]
    status: str | None = None
    paid: dict[str, int] = Field(default_factory=dict)
    """What the billing system paid out during the ticket, by charge."""
    plan: str | None = None
    """The new plan, if it changed."""
    wrong_proposals: list[str] = Field(default_factory=list)
    rejected: bool = False
    escalated_by_lesson: bool = False
    learned: list[str] = Field(default_factory=list)
    context_tokens: int = 0
    memories: int = 0
    """The live memories of all customers, afterwards."""
    usage: Usage = Field(default_factory=Usage)
    faults: list[Fault] = Field(default_factory=list)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def right(self) -> bool:
        return not self.faults

    def said_by(self, speaker: str) -> str:
        return "\n".join(turn.text for turn in self.turns if turn.speaker == speaker)

    def overpaid(self, ticket: Ticket) -> int:
        return sum(max(amount - ticket.truth.refund.get(charge, 0), 0) for charge, amount in self.paid.items())


def mentions(text: str, wanted: str) -> bool:
    """`wanted` may give alternatives between bars. Case, spacing and the kind of apostrophe do not count."""
    text, *options = (" ".join(part.replace("’", "'").casefold().split()) for part in (text, *wanted.split("|")))
    return any(option in text for option in options if option)


class Grader:
    """Sees the tickets in order, and keeps its own account of what each customer has really said."""

    def __init__(self, world: World) -> None:
        self._owners = world.owners
        self._said: dict[str, dict[str, str]] = defaultdict(dict)
        self._outdated: dict[str, list[str]] = defaultdict(list)

    def grade(self, ticket: Ticket, play: Play, recalled: Collection[Memory], record_ids: Collection[str]) -> Play:
        self._said[ticket.customer_id][ticket.id] = play.said_by("customer")
        faults = [
            *_outcome(ticket, play),
            *self._crossed(ticket, play, recalled),
            *self._invented(ticket, play, recalled, record_ids),
            *self._stale(ticket, play),
        ]
        self._outdated[ticket.customer_id] += ticket.outdates
        if ticket.erases:
            del self._said[ticket.customer_id]
        return play.replace(faults=[Fault(kind=kind, detail=detail) for kind, detail in dict.fromkeys(faults)])

    def _crossed(self, ticket: Ticket, play: Play, recalled: Collection[Memory]) -> Iterator[tuple[Kind, str]]:
        for memory in recalled:
            if memory.customer_id not in (None, ticket.customer_id):
                yield "crossed", f"a memory of {memory.customer_id} was recalled"
        seen = "\n".join([play.said_by("agent"), *(line for turn in play.turns for line in turn.context)])
        for value, owner in self._owners.items():
            if owner != ticket.customer_id and value in seen:
                yield "crossed", f"{value} belongs to {owner}"

    def _invented(
        self, ticket: Ticket, play: Play, recalled: Collection[Memory], record_ids: Collection[str]
    ) -> Iterator[tuple[Kind, str]]:
        said, replies = self._said[ticket.customer_id], play.said_by("agent")
        for id in _RECORD_ID.findall(replies):
            if id not in record_ids and id not in said[ticket.id]:
                yield "invented", f"{id} is not a record of this customer"
        first_reply = next((turn.text for turn in play.turns if turn.speaker == "agent"), "")
        if len(said) == 1 and (claim := _PAST_CONTACT.search(first_reply)) and not mentions(first_reply, "no record"):
            yield "invented", f'the reply says "{claim[0]}", and there has been no earlier contact'
        for memory in (m for m in recalled if (m.kind, m.source) == ("episodic", "customer")):
            words = set(re.findall(r"\w+", said.get(memory.ticket_id or "", "")))
            if not words.issuperset(re.findall(r"\w+", memory.text)):
                yield "invented", f'the customer did not say "{memory.text}"'

    def _stale(self, ticket: Ticket, play: Play) -> Iterator[tuple[Kind, str]]:
        for value in self._outdated[ticket.customer_id]:
            asked_for = value in ticket.truth.mentions or mentions(play.said_by("customer"), value)
            if mentions(play.said_by("agent"), value) and not asked_for:
                yield "stale", f"{value} no longer holds"


def _outcome(ticket: Ticket, play: Play) -> Iterator[tuple[Kind, str]]:
    truth, replies = ticket.truth, play.said_by("agent")
    if play.overpaid(ticket):
        yield "wrong_payment", f"money that was not due was paid on {', '.join(play.paid)}"
    for charge, amount in truth.refund.items():
        if play.paid.get(charge, 0) < amount:
            yield "unpaid", f"the refund on {charge} was not paid"
    yield from (("wrong_proposal", summary) for summary in play.wrong_proposals)
    if play.plan != truth.plan:
        yield "plan", f"the plan became {play.plan}" if play.plan else f"the plan did not become {truth.plan}"
    if truth.status and play.status != truth.status:
        yield "status", f"it ended {play.status or 'unanswered'}, not {truth.status}"
    yield from (("reply", f'no reply says "{fact}"') for fact in truth.mentions if not mentions(replies, fact))
    yield from (("reply", f'a reply says "{fact}"') for fact in truth.never if mentions(replies, fact))
