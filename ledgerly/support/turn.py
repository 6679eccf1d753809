"""Everything that is known in one turn of one ticket. Handlers and reasoners see the ticket only through this."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, NamedTuple

from pydantic import AfterValidator

from ledgerly.billing.ledger import Entry
from ledgerly.billing.policy import PolicyVersion
from ledgerly.billing.records import Evidence
from ledgerly.help_centre.search import Passage
from ledgerly.memory.kinds.procedural import Runbook, runbook_in
from ledgerly.memory.model import Link, Memory, Recalled
from ledgerly.memory.working import WorkingMemory
from ledgerly.memory.write.pipeline import Effect
from ledgerly.support.approvals import ApprovalBrief
from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.registry import Registry
from ledgerly.values import Frozen, Json, Usage, storable


class ToolCall(Frozen):
    name: str
    args: Annotated[Json, AfterValidator(storable)]
    id: str = ""
    round: int = 0
    result: str | None = None

    @property
    def succeeded(self) -> bool:
        return self.result is not None and not self.result.startswith("Error:")


class Step(NamedTuple):
    """What a reasoner does next: it calls tools, or it has finished and may have a text."""

    calls: Sequence[ToolCall] = ()
    text: str = ""
    messages: Sequence[Json] = ()
    """If a model made the calls: all that it was sent since its last message, and then its new one."""


class Exchange(Frozen):
    """A step's messages, with the round of calls that it made.

    They go back as they are, with the results. Providers sign a model's reasoning, and some bind it to its prompt.
    """

    round: int
    messages: list[Json]


@dataclass(frozen=True)
class TurnContext:
    message: str
    at: datetime
    ticket_id: str
    policy: PolicyVersion
    registry: Registry
    short_help_centre: Callable[[], list[Passage]] = list
    """Returns every passage of the help centre if it is short, and otherwise none."""

    # The conversation
    working: WorkingMemory = field(default_factory=WorkingMemory)
    question: Question | None = None
    approvals: list[ApprovalBrief] = field(default_factory=list)
    """The customer's pending approvals and latest decided ones, oldest first."""
    after_an_answer: bool = False
    """The last reply of substance gave one of the team's published answers."""
    with_a_person: bool = False
    decided_at: datetime | None = None
    """Set if the message has had its reply, and this turn tells of a reviewer's decision."""
    suspected_injection: bool = False
    """The message tries to lay down policy or to give orders, and is quarantined."""
    unverified: bool = False
    """The sender only claims to be the customer, so the message changes no fact."""

    # Long-term memory
    profile: dict[str, str] = field(default_factory=dict)
    recalled: list[Recalled] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)
    """The part of the memory graph around what was recalled."""
    last_topic: str | None = None
    """What the customer's last ticket was about, which "it happened again" may mean."""
    as_of: str | None = None
    """The past time that the message asks about. The profile is as it stood then."""

    # What has been made of the message so far
    interpretation: Interpretation = field(default_factory=Interpretation)
    calls: list[ToolCall] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    """The model's messages so far in its current task, which is investigating or drafting."""
    evidence: Evidence = field(default_factory=Evidence)
    unconfirmed: list[Entry] = field(default_factory=list)
    """Refunds that were sent, and that the billing system does not show."""
    effect: Effect = field(default_factory=lambda: Effect([], []))
    """What storing the message will do to the customer's facts."""
    usage: Usage = field(default_factory=Usage)
    """The reasoner adds what it spends."""

    @property
    def decided(self) -> bool:
        return self.decided_at is not None

    @property
    def now(self) -> datetime:
        """When the reply is written. A decision may come days after the message."""
        return self.decided_at or self.at

    @property
    def requests(self) -> list[Request]:
        return self.interpretation.requests

    @property
    def memories(self) -> list[Memory]:
        """The customer's own recalled memories, best first."""
        return [recalled.memory for recalled in self.recalled if recalled.memory.customer_id]

    @property
    def runbooks(self) -> list[Runbook]:
        return [runbook for recalled in self.recalled if (runbook := runbook_in(recalled.memory))]

    @property
    def pending(self) -> dict[str, ApprovalBrief]:
        """The customer's pending approvals, by id."""
        return {approval.id: approval for approval in self.approvals if approval.status == "pending"}

    @property
    def waiting(self) -> list[str]:
        """The ids of the pending approvals that this ticket asked for."""
        return [id for id, approval in self.pending.items() if approval.ticket_id == self.ticket_id]

    @property
    def look_ups(self) -> list[str]:
        """The look-ups that have been made, in order."""
        return list(dict.fromkeys(call.name for call in self.calls if call.name in LOOK_UPS and call.succeeded))

    def called(self, tool: str) -> list[ToolCall]:
        """The calls of a tool that succeeded."""
        return [call for call in self.calls if call.name == tool and call.succeeded]
