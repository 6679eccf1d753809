"""What the graph shows at `interrupt()`, and how it reads the answer.

Both follow LangChain's human-in-the-loop shape. Anything that is not plainly an approval is not one.
"""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from ledgerly.billing.money import money
from ledgerly.errors import ApprovalError
from ledgerly.guards.redaction import redact
from ledgerly.support.approvals import Approval
from ledgerly.values import Frozen, Id, Json, checked


class Decision(Frozen):
    approval: Approval
    approved: bool
    by: str
    amount: int | None = None
    reason: str | None = None


class _Action(BaseModel):
    name: str
    args: Json


class _Choice(BaseModel):
    type: Literal["approve", "edit", "reject"]
    approval_id: str | None = None
    edited_action: _Action | None = None
    message: str | None = None


class _Answer(BaseModel):
    decisions: list[_Choice] = Field(min_length=1)
    by: Id = "studio"


def request(approvals: Sequence[Approval], refused_answer: str | None) -> Json:
    payload: Json = {
        "action_requests": [{"name": a.action, "args": a.args, "description": _describe(a)} for a in approvals],
        "review_configs": [
            {
                "action_name": a.action,
                "allowed_decisions": ["approve", *["edit"] * (a.action == "issue_refund"), "reject"],
            }
            for a in approvals
        ],
        "approval_ids": [approval.id for approval in approvals],
    }
    return payload | {"error": refused_answer} if refused_answer else payload


def read_answer(answer: object, approvals: Sequence[Approval]) -> list[Decision]:
    """Decisions name their approval by id, or come one for each request and in order."""
    if isinstance(answer, str) and answer.strip().lower() in ("approve", "reject"):
        answer = {"decisions": [{"type": answer.strip().lower()}]}
    if not isinstance(answer, dict):
        raise ApprovalError('The answer must be "approve", "reject", or {"decisions": [...]}.')
    parsed = checked(_Answer, answer, "The decision", ApprovalError)
    by_id = {approval.id: approval for approval in approvals}
    ids = [choice.approval_id for choice in parsed.decisions]
    if not any(ids) and len(ids) == len(by_id):
        ids = list(by_id)
    if len(set(ids)) < len(ids) or not set(ids) <= by_id.keys():
        raise ApprovalError(f"Give one decision for each request, or an approval_id among {', '.join(by_id)}.")
    return [_decision(choice, by_id[id or ""], parsed.by) for choice, id in zip(parsed.decisions, ids, strict=True)]


def _decision(choice: _Choice, approval: Approval, by: str) -> Decision:
    if choice.type == "reject":
        return Decision(approval=approval, approved=False, by=by, reason=redact(choice.message or "no reason given"))
    if choice.type == "approve" and not choice.edited_action:
        return Decision(approval=approval, approved=True, by=by, amount=approval.args.get("amount"))

    edited = choice.edited_action
    if approval.action != "issue_refund":
        raise ApprovalError(f"{approval.id} is a plan change, which has no amount. Approve or reject it as it is.")
    if (
        not edited
        or edited.name != approval.action
        or approval.args | edited.args | {"amount": 0} != approval.args | {"amount": 0}
    ):
        raise ApprovalError(f"Only the amount of {approval.id} can be edited.")
    amount, most = edited.args.get("amount"), approval.args["amount"]
    if type(amount) is not int or not 0 < amount <= most:
        raise ApprovalError(
            f"The amount for {approval.id} can only be lowered: give a whole number of minor units"
            f" from 1 to {most} ({money(most, approval.currency or '')}), not {amount!r}."
        )
    return Decision(approval=approval, approved=True, by=by, amount=amount)


def _describe(approval: Approval) -> str:
    return "\n".join(
        [
            f"{approval.summary}, under policy {approval.policy_version}.",
            f"Diagnosis: {approval.diagnosis}",
            *(f"Customer: {message}" for message in approval.messages),
            *approval.evidence.timeline(),
            *(f"Memory ({memory.kind}): {memory.text}" for memory in approval.memories),
        ]
    )
