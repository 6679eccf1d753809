"""A thread's state. It is plain JSON, so that it survives any checkpointer and reads well in Studio."""

from typing import Annotated, NotRequired

from typing_extensions import TypedDict  # pydantic cannot make Studio's form from typing's before Python 3.12

from ledgerly.support.intents import Lane
from ledgerly.values import Json


def _merge(old: Json, new: Json) -> Json:
    return old | new


def _by_id(old: list[Json], new: list[Json]) -> list[Json]:
    """A call is added when it is made and replaced when its result arrives, so it has exactly one."""
    return list({call["id"]: call for call in (*old, *new)}.values())


def _this_turn(old: list[str], new: list[str]) -> list[str]:
    return new if new in (["receive"], ["human_approval"]) else old + new


class TicketInput(TypedDict):
    customer_id: str
    text: str
    message_id: NotRequired[str | None]
    at: NotRequired[str | None]


class State(TicketInput, total=False):
    # What lasts from turn to turn
    ticket_id: str
    working: Json
    question: Json | None
    waiting: list[str]
    """The ids of this ticket's pending approvals."""

    # What was read for this turn
    message: Json
    pending: dict[str, Json]
    with_a_person: bool
    profile: dict[str, str]
    recalled: list[Json]
    held_back: dict[str, str]
    links: list[list[str]]
    claims: list[Json]
    reading: str | None
    planted: bool
    degraded: bool
    then: str | None

    # What was done about it
    path: Annotated[list[str], _this_turn]
    parts: list[Json]
    lane: Lane
    calls: Annotated[list[Json], _by_id]
    acting: bool
    evidence: Annotated[Json, _merge]
    findings: list[Json]
    decided: list[str]
    """The approvals that this turn carries out. It is empty on a turn that answers a message."""
    refused_answer: str | None

    # The reply
    reply: str
    drafts: int
    objections: list[str]
    failure: Annotated[str, lambda old, new: old or new]
    """The first thing that went wrong in this turn. Once it is set, the reasoner is not called again."""
    usage: Json
    outcome: Json
