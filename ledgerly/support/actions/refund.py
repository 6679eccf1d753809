"""The refund action. `carry_out` is where an approved refund is paid, through `billing/ledger.py`."""

from collections.abc import Sequence
from datetime import datetime
from typing import ClassVar

from ledgerly.billing.backend import Backend
from ledgerly.billing.money import major, money
from ledgerly.billing.policy import Ground
from ledgerly.billing.records import Charge
from ledgerly.errors import ApprovalError, InvalidInputError
from ledgerly.support.actions.base import Action, Done, Execution
from ledgerly.support.approvals import Approval
from ledgerly.support.findings import Finding, FindingKind, Proposal, found
from ledgerly.support.look_ups import read_afresh
from ledgerly.values import Json, Text

_RESULTS: dict[str, FindingKind] = {"succeeded": "refund_paid", "pending": "refund_pending", "failed": "refund_failed"}


class Refund(Action):
    """Propose refunding a charge. Code works out the amount, and a person must approve it."""

    name: ClassVar[str] = "issue_refund"
    charge_id: Text

    @classmethod
    def proposal(
        cls, ground: Ground, charges: Sequence[Charge], charge: Charge, owed: int, amount: int, notes: str
    ) -> Proposal:
        """To pay `amount` on `charge`, out of what is `owed` on `charges` together."""
        others = " and ".join(other.id for other in charges if other != charge)
        cause = (
            f"pays again for what {others} paid for"
            if ground == "duplicate"
            else "is an annual renewal that the customer does not want"
        )
        asked = f" The customer asks for {money(amount, charge.currency)} of it." * (amount < owed)
        return Proposal(
            action=cls.name,
            args={"charge_id": charge.id, "amount": amount},
            diagnosis=f"{charge.id} {cause}. {money(owed, charge.currency)} is owed.{notes and ' '}{notes}{asked}",
            summary=f"Refund {money(amount, charge.currency)} on {charge.id}",
            subject=f"charge:{charge.id}",
            ground=ground,
            currency=charge.currency,
            charges=[each.id for each in charges],
        )

    def vet_call(self, backend: Backend, customer_id: str) -> None:
        if all(charge.id != self.charge_id for charge in backend.charges(customer_id)):
            raise InvalidInputError("this customer has no such charge")

    @classmethod
    def agrees_with(cls, args: Json, proposal: Proposal) -> bool:
        """Either of two duplicates will do, since code chooses the one to refund."""
        return args.get("charge_id") in proposal.charges

    @classmethod
    def lesson_attributes(cls, proposal: Proposal) -> Json:
        amount = float(major(proposal.args["amount"], proposal.currency or ""))
        return {"currency": proposal.currency, "ground": proposal.ground, f"amount.{proposal.currency}": amount}

    @classmethod
    def in_words(cls) -> str:
        return "a refund"

    @classmethod
    def intent_behind(cls, proposal: Proposal) -> str:
        return "duplicate_charge" if proposal.ground == "duplicate" else "refund_request"

    @classmethod
    def still_waiting(cls, proposal: Proposal) -> Finding:
        owed = {"amount": proposal.args["amount"], "currency": proposal.currency}
        return found("waiting", args=proposal.args, owed=owed)

    @classmethod
    def turned_down(cls, proposal: Proposal) -> Finding:
        return found("rejected", args=proposal.args)

    @classmethod
    def with_edits(cls, approval: Approval, edits: Json) -> Json:
        edited, most = approval.args | edits, approval.args["amount"]
        if edited | {"amount": most} != approval.args:
            raise ApprovalError(f"Only the amount of {approval.id} can be edited.")
        if type(amount := edited["amount"]) is not int or not 0 < amount <= most:
            raise ApprovalError(
                f"The amount for {approval.id} can only be lowered: give a whole number of minor units"
                f" from 1 to {most} ({money(most, approval.currency or '')}), not {amount!r}."
            )
        return edited

    @classmethod
    def carry_out(cls, approval: Approval, execution: Execution) -> Done:
        charge_id, amount = approval.args["charge_id"], approval.approved_amount or 0
        entry = execution.ledger.pay(
            approval.id,
            approval.customer_id,
            charge_id,
            amount,
            approval.ground or "duplicate",
            read=lambda: read_afresh(execution.checks, execution.backend, approval.customer_id),
        )
        finding = found(
            _RESULTS.get(entry.status, "refund_unknown"),
            refund={"id": entry.refund_id, "amount": entry.amount, "currency": entry.currency},
            charge_id=charge_id,
            ground=approval.ground,
            lowered=amount < approval.args["amount"],
        ).replace(charges=[charge_id], ground=approval.ground, refunded=[charge_id] * (entry.status == "succeeded"))
        if entry.status == "succeeded":
            finding = finding.replace(sum=(entry.amount, entry.currency))
        if entry.status in ("failed", "unknown"):
            cause = f"the refund for {approval.id} on {charge_id} has the status {entry.status}"
            finding = finding.replace(escalation=cause)
        elif approval.ground == "annual_renewal" and _runs_on(approval, execution.clock()):
            return Done(finding, f"refund {entry.status}", _to_be_ended(approval))
        return Done(finding, f"refund {entry.status}")

    @classmethod
    def done_since(cls, approval: Approval, backend: Backend) -> Json | None:
        paid = next((r for r in backend.refunds(approval.customer_id) if r.reference == approval.id), None)
        return {"decided_at": paid.created_at, "approved_amount": paid.amount} if paid else None


def _to_be_ended(approval: Approval) -> Finding:
    """Ledgerly cannot end a subscription. After a refund of part of it, the customer may also want to keep it."""
    charge_id, seen = approval.args["charge_id"], approval.evidence
    whole = all(approval.args["amount"] >= seen.kept(charge) for charge in seen.charges if charge.id == charge_id)
    cause = f"the renewal {charge_id} is being refunded, and its subscription still runs: please end it"
    cause += "" if whole else ", unless the customer means to keep the part that they still pay for"
    return found("ending_passed_on", whole=whole).replace(escalation=cause)


def _runs_on(approval: Approval, now: datetime) -> bool:
    """Whether the subscription that the refunded charge paid for has yet to end, as far as the reviewer saw."""
    seen = approval.evidence
    own = [each for invoice in seen.invoices if (each := seen.subscription_of(invoice))] or seen.subscriptions
    return not own or not all(each.is_over(now) for each in own)
