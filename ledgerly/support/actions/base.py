"""The base class of gated actions."""

from dataclasses import dataclass
from inspect import cleandoc
from typing import ClassVar, NamedTuple

from pydantic import BaseModel, ConfigDict

from ledgerly.billing.backend import Backend, RefusedError
from ledgerly.billing.ledger import Ledger
from ledgerly.billing.records import Evidence
from ledgerly.errors import ApprovalError
from ledgerly.guards.redaction import redact
from ledgerly.support.approvals import Approval, Approvals
from ledgerly.support.findings import Finding, Proposal, found
from ledgerly.support.look_ups import LOOK_UPS, read_afresh
from ledgerly.values import Clock, Json, checked, digest, storable

DONE = "done: "
RECORDED = "recorded and not run, because this is a sandbox"


@dataclass(frozen=True)
class Execution:
    """What an approved action is carried out with."""

    backend: Backend
    ledger: Ledger
    approvals: Approvals
    clock: Clock
    checks: list[str]
    """The look-ups to make again: those behind the proposal, and any that lessons have required since."""
    sandbox: bool


class Done(NamedTuple):
    finding: Finding
    result: str
    """For the audit trail."""
    left_to_do: Finding | None = None
    """What a person must do next."""


class Action(BaseModel):
    """Something that the agent may propose, and that runs once a person has approved it.

    Subclass it. The fields are its arguments, and the docstring is what the model and the reviewer read. Set `name`
    and `examples`, and write `run` and perhaps `check`. The other methods are internal. They are what the graph asks
    of any action, and `Refund` and `PlanChange` override them.
    """

    model_config = ConfigDict(frozen=True)

    name: ClassVar[str]
    examples: ClassVar[list[str]] = []
    """How customers ask for it. The built-in reasoner learns from these."""

    def check(self, account: Evidence) -> str | None:
        """Why it must not be done, if it must not. Asked before proposing, and again after approval."""
        return None

    def run(self, customer_id: str, key: str) -> str:
        """Do it, and return what to tell the customer. After a crash it may be called again, with the same `key`."""
        raise NotImplementedError

    # Proposing

    def as_proposal(self) -> Proposal:
        args = storable(self.model_dump(mode="json", by_alias=True))
        shown = ", ".join(f"{name}: {value}" for name, value in args.items())
        diagnosis = cleandoc(type(self).__doc__ or "")
        if unset := [name for name in type(self).model_fields if name not in self.model_fields_set]:
            diagnosis += (
                f" The reasoner filled in no value for {', '.join(unset)}, so the default is proposed."
                " Compare it with what the customer wrote, and edit it if need be."
            )
        return Proposal(
            action=self.name,
            args=args,
            diagnosis=diagnosis,
            summary=self.name.replace("_", " ").capitalize() + f" ({shown})" * bool(args),
            subject=f"{self.name}:{digest(args)}",
        )

    def vet_call(self, backend: Backend, customer_id: str) -> None:
        """Raise `InvalidInputError` for a call that the model can mend."""

    @classmethod
    def agrees_with(cls, args: Json, proposal: Proposal) -> bool:
        """Whether the reasoner's call asks for what the records support."""
        return cls.model_validate(args).as_proposal().args == proposal.args

    @classmethod
    def lesson_attributes(cls, proposal: Proposal) -> Json:
        """What a house rule can turn on, besides the customer's plan and metadata. Free text could name someone."""
        return {"args": {name: value for name, value in proposal.args.items() if isinstance(value, int | float)}}

    # Words

    @classmethod
    def in_words(cls) -> str:
        """How a lesson names it."""
        return cls.name

    @classmethod
    def intent_behind(cls, proposal: Proposal) -> str:
        return proposal.action

    @classmethod
    def still_waiting(cls, proposal: Proposal) -> Finding:
        return found("action_waiting", what=proposal.action.replace("_", " "))

    @classmethod
    def turned_down(cls, proposal: Proposal) -> Finding:
        return found("action_rejected", what=proposal.action.replace("_", " "))

    # Deciding

    @classmethod
    def is_editable(cls) -> bool:
        return bool(cls.model_fields)

    @classmethod
    def with_edits(cls, approval: Approval, edits: Json) -> Json:
        """The arguments after a reviewer's edits. It raises `ApprovalError` for an edit that is not allowed."""
        if unknown := edits.keys() - approval.args.keys():
            known = ", ".join(approval.args) or "none"
            raise ApprovalError(f"{approval.id} has no argument {min(unknown)}. Its arguments are: {known}.")
        return checked(cls, approval.args | edits, f"The arguments of {approval.id}", ApprovalError).as_proposal().args

    @classmethod
    def carry_out(cls, approval: Approval, execution: Execution) -> Done:
        """Do what was approved. It may be called again after a crash. It raises `RefusedError` if nothing was done."""
        what = approval.action.replace("_", " ")
        result = approval.result or cls._check_and_run(approval, execution)
        if result == RECORDED:
            return Done(found("action_recorded", what=what), result)
        told = result.removeprefix(DONE)
        return Done(found("action_done", what=what, text=told).replace(quotes=[told] * bool(told)), result)

    @classmethod
    def done_since(cls, approval: Approval, backend: Backend) -> Json | None:
        """After a restore: if billing shows that this pending request was carried out, the fields that say so."""
        return None

    @classmethod
    def _check_and_run(cls, approval: Approval, execution: Execution) -> str:
        action = cls.model_validate(approval.approved_args or approval.args)
        # A run that a crash cut short may have changed the account, so it is repeated without the check.
        if not approval.started_at:
            if why_not := action.check(read_afresh(LOOK_UPS, execution.backend, approval.customer_id)):
                raise RefusedError(why_not)
            execution.approvals.change(approval, started_at=execution.clock())
        if execution.sandbox:
            return RECORDED
        return DONE + redact(storable(str(action.run(approval.customer_id, approval.id) or "")))
