"""What the graph shows at `interrupt()`, and how it reads the answer.

Both follow LangChain's human-in-the-loop shape. Anything that is not plainly an approval is not one.
"""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from pydantic import BaseModel, Field
from pydantic_core import from_json

from ledgerly.errors import ApprovalError
from ledgerly.guards.redaction import redact
from ledgerly.support.approvals import Approval
from ledgerly.support.registry import Registry
from ledgerly.values import Frozen, Id, Json, checked


class Review(Frozen):
    """A person's answer to one request."""

    approval: Approval
    approved: bool
    by: str
    edited_args: Json | None = None
    reason: str | None = None

    @property
    def amount(self) -> int | None:
        """The money that is approved, if the action pays any."""
        return (self.edited_args or self.approval.args)["amount"] if self.approved and self.approval.currency else None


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


def request(approvals: Sequence[Approval], registry: Registry, refused_answer: str | None) -> Json:
    payload: Json = {
        "action_requests": [
            {"name": a.action, "args": a.args, "description": _describe(a, refused_answer)} for a in approvals
        ],
        "review_configs": [
            {
                "action_name": a.action,
                "allowed_decisions": ["approve", *["edit"] * registry.action(a.action).is_editable(), "reject"],
            }
            for a in approvals
        ],
        "approval_ids": [approval.id for approval in approvals],
    }
    return payload | {"error": refused_answer} if refused_answer else payload


def read_answer(answer: object, approvals: Sequence[Approval], registry: Registry) -> list[Review]:
    """The reviews in an answer. Its decisions name their approval by id, or come one for each request and in order."""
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
    return [
        _review(choice, by_id[id or ""], parsed.by, registry) for choice, id in zip(parsed.decisions, ids, strict=True)
    ]


def _review(choice: _Choice, approval: Approval, by: str, registry: Registry) -> Review:
    if choice.type == "reject":
        return Review(approval=approval, approved=False, by=by, reason=redact(choice.message or "no reason given"))
    action, edited = registry.require_action(approval), choice.edited_action
    if choice.type == "approve" and not edited:
        return Review(approval=approval, approved=True, by=by)
    if not edited or edited.name != approval.action:
        raise ApprovalError(f"An edit of {approval.id} must give edited_action, with the name {approval.action}.")
    edits = {name: _as_meant(edit, approval.args.get(name)) for name, edit in edited.args.items()}
    args = action.with_edits(approval, edits)
    return Review(approval=approval, approved=True, by=by, edited_args=args if args != approval.args else None)


def _as_meant(edit: object, proposed: object) -> object:
    """A form sends every edit as text, so "2500" in the place of a number is that number."""
    if isinstance(edit, str) and not isinstance(proposed, str | None):
        with suppress(ValueError):
            return from_json(edit)
    return edit


def _describe(approval: Approval, refused_answer: str | None) -> str:
    return "\n".join(
        [
            *([f"Your answer was refused. {refused_answer}"] if refused_answer else []),
            f"{approval.summary}, under policy {approval.policy_version}.",
            *approval.warnings,
            f"Diagnosis: {approval.diagnosis}",
            *(f"Customer: {message}" for message in approval.messages),
            *approval.evidence.timeline(),
            *(f"Memory ({memory.kind}): {memory.text}" for memory in approval.memories),
            *(["To edit the amount, give it in minor units, such as cents."] if approval.currency else []),
        ]
    )
