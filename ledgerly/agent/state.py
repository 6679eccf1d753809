"""A thread's state. Nodes see typed values, and the checkpointer stores them as plain JSON."""

from typing import Annotated, Any, cast

from langchain_core.messages import AnyMessage
from langgraph.graph import add_messages
from langgraph.types import Overwrite
from pydantic import BaseModel, Field
from typing_extensions import TypedDict  # pydantic cannot make Studio's form from typing's before Python 3.12

from ledgerly.billing.records import Evidence
from ledgerly.memory.working import WorkingMemory
from ledgerly.support.approvals import ApprovalBrief
from ledgerly.support.findings import Finding, Question
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.recall import Recollection
from ledgerly.support.tickets import Message, Outcome
from ledgerly.support.turn import Exchange, ToolCall
from ledgerly.values import Frozen, Usage

MESSAGES_KEPT = 20
MESSAGE_TOKENS = 1000
"""Every checkpoint holds all of `messages`, so both their number and their length are bounded. SQL has them whole."""


class ThreadState(Frozen):
    """What lasts from turn to turn."""

    working: WorkingMemory = Field(default_factory=WorkingMemory)
    question: Question | None = None
    waiting: list[str] = Field(default_factory=list)
    """The ids of this ticket's pending approvals."""
    under_way: bool = False
    """The customer has asked for something on this ticket."""
    answers_given: list[str] = Field(default_factory=list)
    """The ids of the published answers in the last reply of substance."""


class TurnState(Frozen):
    """What stood as this turn began. The customer's lock keeps it so until the turn is recorded."""

    message: Message
    approvals: list[ApprovalBrief] = Field(default_factory=list)
    with_a_person: bool = False
    suspected_injection: bool = False
    decided: list[str] = Field(default_factory=list)
    """The approvals that this turn carries out. It is empty on a turn that answers a message."""
    refused_answer: str | None = None
    """Why the last answer to the interrupt was not accepted."""


class ReplyCheck(Frozen):
    draft: str = ""
    """The latest one. It becomes the state's `reply` only by passing the check."""
    drafts: int = 0
    objections: list[str] = Field(default_factory=list)


# A reducer gets plain JSON in place of a typed value when a run starts from a checkpoint.
def _latest_messages(old: Any, new: Any) -> list[AnyMessage]:
    return cast(list[AnyMessage], add_messages(old, new))[-MESSAGES_KEPT:]


def _by_id(old: list[ToolCall], new: list[ToolCall]) -> list[ToolCall]:
    """A call is added when it is made and replaced when its result arrives, so it has exactly one entry."""
    return list({call.id: call for call in map(ToolCall.model_validate, (*old, *new))}.values())


def _with_records(old: Evidence, new: Evidence) -> Evidence:
    return Evidence.model_validate(old).with_records(Evidence.model_validate(new))


def _first(old: str, new: str) -> str:
    return old or new


def _this_turn(old: list[str], new: list[str]) -> list[str]:
    return new if new in (["receive"], ["human_approval"]) else old + new


def _latest(old: list[str], new: list[str]) -> list[str]:
    """Parallel look-ups each write their own, which a key without a reducer would refuse."""
    return new


class TicketInput(TypedDict, total=False):
    """A chat client sends `messages`, and anyone else `customer_id` and `text`."""

    messages: Annotated[list[AnyMessage], _latest_messages]
    customer_id: str
    text: str
    message_id: str | None
    at: str | None
    unverified: bool


class TicketOutput(TypedDict):
    messages: Annotated[list[AnyMessage], _latest_messages]
    reply: str
    outcome: Outcome | None
    progress: Annotated[list[str], _latest]
    """It is output because LangGraph's server streams no other key."""


UNCHECKED = ("check", "exchanges")
"""The keys that can hold a model's words before they have passed the check. No stream shows them."""


class State(BaseModel):
    # The input, which `receive` checks and clears. A wrong type that was refused here would break the thread for good
    customer_id: Any = ""
    text: Any = ""
    message_id: Any = None
    at: Any = None
    unverified: Any = False

    # The conversation
    messages: Annotated[list[AnyMessage], _latest_messages] = Field(default_factory=list)
    thread: ThreadState = Field(default_factory=ThreadState)

    # This turn: what was read, what was done, and what came of it
    turn: TurnState | None = None
    memory: Recollection = Field(default_factory=Recollection)
    interpretation: Interpretation = Field(default_factory=Interpretation)
    calls: Annotated[list[ToolCall], _by_id] = Field(default_factory=list)
    exchanges: list[Exchange] = Field(default_factory=list)
    acting: bool = False
    """The latest round of calls has yet to be made."""
    evidence: Annotated[Evidence, _with_records] = Field(default_factory=Evidence)
    findings: list[Finding] = Field(default_factory=list)
    reply: str = ""
    check: ReplyCheck = Field(default_factory=ReplyCheck)
    failure: Annotated[str, _first] = ""
    """The first thing that went wrong in this turn. Once it is set, the reasoner is not called again."""
    usage: Usage = Field(default_factory=Usage)
    path: Annotated[list[str], _this_turn] = Field(default_factory=list)
    progress: Annotated[list[str], _latest] = Field(default_factory=list)
    """What the last node did, in plain words."""
    outcome: Outcome | None = None

    @property
    def is_writing(self) -> bool:
        """Whether `validate` has run, so that any further tool call was made for writing the reply."""
        return bool(self.findings)

    @property
    def current(self) -> TurnState:
        """The turn, which every node after `receive` has."""
        if self.turn is None:
            raise RuntimeError("No message has been received on this thread.")
        return self.turn


class Update(TypedDict, total=False):
    """What a node returns. `Overwrite` goes past a key's reducer."""

    customer_id: str
    text: str
    message_id: None
    at: None
    unverified: bool
    messages: list[AnyMessage]
    thread: ThreadState
    turn: TurnState
    memory: Recollection
    interpretation: Interpretation
    calls: list[ToolCall] | Overwrite
    exchanges: list[Exchange]
    acting: bool
    evidence: Evidence | Overwrite
    findings: list[Finding]
    reply: str
    check: ReplyCheck
    failure: str | Overwrite
    usage: Usage
    path: list[str]
    progress: list[str]
    outcome: Outcome | None


def new_reply() -> Update:
    """Clears what the last reply left."""
    return Update(reply="", exchanges=[], check=ReplyCheck(), failure=Overwrite(""), usage=Usage(), outcome=None)


def new_turn() -> Update:
    """Clears all that the last turn left."""
    nothing_done = Update(calls=Overwrite([]), evidence=Overwrite({}), findings=[])
    return new_reply() | nothing_done | Update(memory=Recollection(), interpretation=Interpretation())
