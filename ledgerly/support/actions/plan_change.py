"""The action that moves a customer to another plan."""

from typing import ClassVar

from ledgerly.billing.backend import Backend, RefusedError
from ledgerly.billing.records import Evidence
from ledgerly.errors import ApprovalError, InvalidInputError
from ledgerly.support.actions.base import Action, Done, Execution
from ledgerly.support.approvals import Approval
from ledgerly.support.findings import Finding, Proposal, found
from ledgerly.values import Json, Text


class PlanChange(Action):
    """Propose moving the customer to another plan. A person must approve it."""

    name: ClassVar[str] = "change_plan"
    plan: Text

    @classmethod
    def proposal(cls, plan: str, evidence: Evidence) -> Proposal:
        current = evidence.customer and evidence.customer.plan
        unlisted = "" if evidence.plans else " The billing records list no plans, so the name is the customer's own."
        return Proposal(
            action=cls.name,
            args={"plan": plan},
            diagnosis=f"The customer asks to move from {current or 'their plan'} to {plan}.{unlisted}",
            summary=f"Move to the {plan} plan",
            subject="plan",
        )

    def vet_call(self, backend: Backend, customer_id: str) -> None:
        plans = [plan.id for plan in backend.plans()]
        if plans and self.plan not in plans:
            raise InvalidInputError(f"there is no such plan; the plans are {', '.join(plans)}")

    @classmethod
    def agrees_with(cls, args: Json, proposal: Proposal) -> bool:
        return str(args.get("plan")).casefold() == str(proposal.args["plan"]).casefold()

    @classmethod
    def lesson_attributes(cls, proposal: Proposal) -> Json:
        return {"new_plan": proposal.args["plan"]}

    @classmethod
    def in_words(cls) -> str:
        return "a plan change"

    @classmethod
    def intent_behind(cls, proposal: Proposal) -> str:
        return "plan_change"

    @classmethod
    def still_waiting(cls, proposal: Proposal) -> Finding:
        return found("waiting", args=proposal.args, owed=None)

    @classmethod
    def turned_down(cls, proposal: Proposal) -> Finding:
        return found("rejected", args=proposal.args)

    @classmethod
    def is_editable(cls) -> bool:
        return False

    @classmethod
    def with_edits(cls, approval: Approval, edits: Json) -> Json:
        raise ApprovalError(f"{approval.id} is a plan change, which has no amount. Approve or reject it as it is.")

    @classmethod
    def carry_out(cls, approval: Approval, execution: Execution) -> Done:
        plan, seen, backend = approval.args["plan"], approval.evidence.customer, execution.backend
        customer, plans = backend.customer(approval.customer_id), backend.plans()
        if not customer or customer.plan not in (plan, seen and seen.plan):
            raise RefusedError("the customer's plan changed while the approval waited")
        if plans and all(offered.id != plan for offered in plans):
            raise RefusedError(f"the plan {plan} is no longer offered")
        if customer.plan != plan and any(each.in_arrears for each in backend.subscriptions(customer.id)):
            raise RefusedError("a payment is overdue, and a change of plan would credit time that is unpaid")
        backend.change_plan(approval.customer_id, plan, reference=approval.id)
        return Done(found("plan_changed", plan=plan), "plan changed")

    @classmethod
    def done_since(cls, approval: Approval, backend: Backend) -> Json | None:
        customer = backend.customer(approval.customer_id)
        return {} if customer and customer.plan == approval.args["plan"] else None
