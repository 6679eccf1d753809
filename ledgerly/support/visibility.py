"""What leaves Ledgerly for anyone who is not a reviewer: a `submit` token, an MCP client, a model or a reply.

It is an allow-list. A field that is added to one of these types stays private until it is named here.
"""

from typing import Any, TypeVar

from pydantic import BaseModel

from ledgerly.billing.records import Evidence
from ledgerly.memory.model import OPEN, Memory, Recalled
from ledgerly.memory.working import Line, WorkingMemory
from ledgerly.support.approvals import Approval
from ledgerly.support.requests import RequestOutcome
from ledgerly.support.threads import Thread
from ledgerly.support.tickets import Outcome, Ticket, Trace, Turn
from ledgerly.support.turn import ToolCall
from ledgerly.values import Json, Usage

Model = TypeVar("Model", bound=BaseModel)

HANDED_OVER = "A colleague has the ticket."
"""Stands for the cause of an escalation, which may name a house rule or quote a reviewer."""

VISIBLE: dict[type[BaseModel], str] = {
    Thread: "ticket turns working",
    Ticket: "id customer_id subject opened_at active_at status waiting_on",
    Turn: "speaker at outcome trace",
    Trace: "path",
    WorkingMemory: "pinned summary figures turns",
    Line: "speaker text",
    Outcome: "ticket_id customer_id status intent lane reply approvals recalled tool_calls reasoner usage degraded"
    " requests",
    RequestOutcome: "intent quote status",
    Usage: "calls input_tokens output_tokens",
    ToolCall: "name id round",
    Approval: "id ticket_id customer_id status action args summary subject ground currency charges approved_amount"
    " requested_at policy_version messages checks",
    Recalled: "memory score signals",
    Memory: "id kind customer_id text source status confidence importance speaker ticket_id key value recorded_at"
    " valid_from valid_to event_at expires_at last_used_at half_life_days",
}
_BLANKS: dict[type[BaseModel], Json] = {
    Turn: {"text": ""},
    Trace: {"held_back": {}},
    Outcome: {"escalation": None},
    ToolCall: {"args": {}},
    Approval: {"diagnosis": "", "evidence": Evidence()},
}
"""For the private fields that have no default, so that both roles get responses of one shape."""


def for_a_submitter(value: Model) -> Model:
    """The same type, built anew from the fields that the customer's side of a ticket may see."""
    kind = type(value)
    fields = {name: _shown(getattr(value, name)) for name in VISIBLE[kind].split()}
    if isinstance(value, Outcome | Ticket) and value.escalation:
        fields["escalation"] = HANDED_OVER
    if isinstance(value, Turn) and value.speaker != "reviewer":
        fields |= {"text": value.text, "by": value.by}
    return kind(**_BLANKS.get(kind, {}) | fields)


def for_a_model(memories: list[Memory]) -> list[Json]:
    """Without operators' notes, and without house rules, which code enforces. A model might tell the customer."""
    allowed = (m for m in memories if may_be_quoted(m) and not m.data.get("lesson", {}).get("escalate_if"))
    return [
        memory.model_dump(mode="json", include={"text", "source", "valid_from"}) | _marks(memory) for memory in allowed
    ]


def _marks(memory: Memory) -> Json:
    marks = {"shared": memory.customer_id is None, "a_guess": memory.confidence < 1, "contested": memory.in_conflict}
    marks |= {"replaced_since": memory.status == "superseded", "possibly_outdated": memory.possibly_outdated}
    return {name: True for name, holds in marks.items() if holds}


def may_be_quoted(memory: Memory) -> bool:
    """An operator's note on a customer is for the team. A correction, or a fact of the profile, is theirs to hear."""
    is_a_note = memory.source == "operator" and memory.customer_id is not None
    in_the_profile = memory.key is not None and not memory.key.startswith(OPEN)
    return not is_a_note or in_the_profile or "corrects" in memory.data or "edits" in memory.data


def _shown(value: Any) -> Any:
    if isinstance(value, list):
        # Our own notes, an operator's and the shared lessons are for the team.
        return [_shown(each) for each in value if not isinstance(each, Recalled) or each.memory.source == "customer"]
    return for_a_submitter(value) if isinstance(value, BaseModel) else value
