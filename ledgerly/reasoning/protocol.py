"""What a reasoner is told, and what it is asked. It proposes; code decides."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Protocol

from pydantic import AfterValidator, BaseModel

from ledgerly.billing.ledger import Entry
from ledgerly.billing.policy import PolicyVersion
from ledgerly.billing.records import Evidence
from ledgerly.memory.model import Claim, Link, Memory, Recalled
from ledgerly.memory.working import Line, WorkingMemory
from ledgerly.support.findings import Finding, Proposal, Question
from ledgerly.support.intents import Part
from ledgerly.values import Frozen, Json, storable


class ToolCall(Frozen):
    name: str
    args: Annotated[Json, AfterValidator(storable)]
    id: str = ""
    round: int = 0
    result: str | None = None


class Usage(BaseModel):
    """Calls to the LLM, and their tokens as the server counted them."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


@dataclass(frozen=True)
class Briefing:
    """Everything known in one turn of one ticket."""

    message: str
    at: datetime
    ticket_id: str
    policy: PolicyVersion
    working: WorkingMemory = field(default_factory=WorkingMemory)
    question: Question | None = None
    profile: dict[str, str] = field(default_factory=dict)
    recalled: list[Recalled] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    """The part of the memory graph around what was recalled."""
    claims: list[Claim] = field(default_factory=list)
    """The facts that rules find in the message, so that the reply can acknowledge them."""
    planted: bool = False
    """The message tries to lay down policy or to give orders, and is quarantined."""
    pending: dict[str, Proposal] = field(default_factory=dict)
    """The customer's pending approvals, by id."""
    waiting: list[str] = field(default_factory=list)
    """Those of them that this ticket asked for."""
    unconfirmed: list[Entry] = field(default_factory=list)
    """Refunds that were sent, and that the billing system does not show."""
    with_a_person: bool = False
    then: str | None = None
    """The past time that the message asks about. The profile is as it stood then."""
    parts: list[Part] = field(default_factory=list)
    calls: list[ToolCall] = field(default_factory=list)
    evidence: Evidence = field(default_factory=Evidence)
    usage: Usage = field(default_factory=Usage)
    """The reasoner adds what it spends."""

    @property
    def memories(self) -> list[Memory]:
        """The customer's own recalled memories, best first."""
        return [recalled.memory for recalled in self.recalled if recalled.memory.customer_id]

    def called(self, tool: str) -> list[ToolCall]:
        return [call for call in self.calls if call.name == tool]


class Reasoner(Protocol):
    """`route`, `act` and `draft` may raise `ModelError`. The other two fall back on rules instead."""

    name: str

    def probe(self) -> str:
        """What it is and can do, found by trying. It raises `ModelError` if it cannot do what Ledgerly needs."""

    def route(self, briefing: Briefing) -> list[Part]:
        """What the message asks for: at least one part, the main one first."""

    def act(self, briefing: Briefing, tools: Sequence[type[BaseModel]]) -> list[ToolCall]:
        """The next tool calls, or none when it is done."""

    def draft(self, briefing: Briefing, findings: Sequence[Finding], objections: Sequence[str]) -> str:
        """The reply. `objections` are the evaluator's, against the last draft."""

    def extract(self, text: str, known: Sequence[Memory]) -> list[Claim]: ...

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str: ...
