"""Whether a charge may be refunded, and for how much: never more than is owed, and never more than was asked."""

from collections.abc import Sequence
from decimal import Decimal

from ledgerly.billing.diagnosis import Verdict, is_annual_renewal
from ledgerly.billing.money import major, minor
from ledgerly.billing.policy import Ground
from ledgerly.billing.records import Charge, Evidence
from ledgerly.support.actions.refund import Refund
from ledgerly.support.findings import Finding, FindingKind, Question, found
from ledgerly.support.handlers.questions import offer_exception
from ledgerly.support.interpretation import RecordRef, Request
from ledgerly.support.turn import TurnContext

NEARLY_ALL = Decimal("0.9")
"""A customer who names this share of a charge has rounded it, or left out the tax."""


def duplicates(verdicts: Sequence[Verdict], request: Request, turn: TurnContext) -> list[Finding]:
    """A finding for each duplicate. A sum that is asked back is shared among them, unless it just names the charge."""
    findings, left = list[Finding](), request.amount
    for verdict in verdicts:
        charge, amount = verdict.charge, verdict.owed
        if left is not None and request.amount != major(charge.amount, charge.currency):
            amount = min(amount, minor(left, charge.currency))
            left -= major(amount, charge.currency)
        if amount > 0 or not findings:
            findings.append(_refund("duplicate", verdict.charges, charge, verdict.owed, amount, request, turn))
    return findings


def eligibility(charge: Charge, request: Request, turn: TurnContext) -> Finding:
    """The answer to a request for a charge that is no duplicate."""
    evidence, kept = turn.evidence, turn.evidence.kept(charge)
    if charge.status != "succeeded":
        return what_it_paid_for(charge, evidence)
    if charge.disputed:
        return offer_exception(found("disputed", charge=charge).replace(charges=[charge.id]), request)
    if evidence.refunds_of(charge) and kept <= 0:
        return already_refunded(charge, evidence)
    not_covered = found("not_covered", charge=charge, policy=turn.policy).replace(charges=[charge.id])
    if kept <= 0 or not is_annual_renewal(charge, evidence):
        return offer_exception(not_covered, request)

    asked = minor(request.amount, charge.currency) if request.amount else int(charge.amount * (request.share or 1))
    amount, sums = min(asked, kept), request.about.amounts
    if refusal("annual_renewal", charge, turn):
        return _refund("annual_renewal", [charge], charge, kept, amount, request, turn)
    if request.reason == "other":
        part = _for_a_person(charge, "asks for part of it back, and does not give the subscription up")
        return part if amount < kept else offer_exception(not_covered, request)
    if amount == kept and sums and not request.confirmed and max(sums) < major(kept, charge.currency) * NEARLY_ALL:
        return _for_a_person(charge, "names a smaller sum than was charged")
    if request.reason == "unwanted" or request.about.renewal or request.confirmed:
        return _refund("annual_renewal", [charge], charge, kept, amount, request, turn)
    return ask_if_unwanted(charge, request)


def refusal(ground: Ground, charge: Charge, turn: TurnContext) -> FindingKind | None:
    """Why the policy allows no refund on this ground, if it does not."""
    if ground not in turn.policy.refundable:
        return "not_covered"
    return None if turn.policy.in_window(charge.created_at, turn.at) else "out_of_window"


def what_it_paid_for(charge: Charge, evidence: Evidence) -> Finding:
    return found("charge_explained", charge=charge, invoice=evidence.invoice_of(charge)).replace(charges=[charge.id])


def already_refunded(charge: Charge, evidence: Evidence) -> Finding:
    refunds = evidence.refunds_of(charge)
    if pending := next((refund for refund in refunds if refund.status == "pending"), None):
        return found("refund_pending", refund=pending, charge_id=charge.id).replace(charges=[charge.id])
    total = {"amount": sum(refund.amount for refund in refunds), "currency": charge.currency}
    finding = found("already_refunded", charge=charge, total=total, last=refunds[-1])
    return finding.replace(charges=[charge.id], refunded=[charge.id])


def ask_if_unwanted(charge: Charge, request: Request, *, optional: bool = False) -> Finding:
    about_it = request.replace(intent="refund_request", about=RecordRef(ids=[charge.id]))
    question = Question(request=about_it, on_yes="refund_request", optional=optional)
    return found("renewal_wanted", charge=charge).replace(question=question)


def ids_of(*charges: Charge) -> list[str]:
    return list(dict.fromkeys(charge.id for charge in charges))


def _refund(
    ground: Ground, charges: list[Charge], charge: Charge, owed: int, amount: int, request: Request, turn: TurnContext
) -> Finding:
    def about(kind: FindingKind, **more: object) -> Finding:
        finding = found(kind, charge=charge, charges=charges, ground=ground, policy=turn.policy, **more)
        return finding.replace(charges=ids_of(charge, *charges), ground=ground)

    if kind := refusal(ground, charge, turn):
        return offer_exception(about(kind), request)
    if amount <= 0:
        return _for_a_person(charge, "asks for a sum that is too small to refund")
    # A reviewer has paid less than was owed. The rest is proposed only once the customer asks for it.
    lowered = any(a.verdict == "lowered" and charge.id in a.charges for a in turn.approvals)
    if lowered and request.wants == "information" and f"charge:{charge.id}" not in _subjects(turn):
        question = Question(request=request, on_yes="duplicate_charge", optional=True)
        return about("rest_not_approved").replace(question=question)
    finding = about(ground if amount == owed else "part_asked", owed={"amount": amount, "currency": charge.currency})
    return finding.replace(proposal=Refund.proposal(ground, charges, charge, owed, amount))


def _subjects(turn: TurnContext) -> list[str]:
    return [approval.subject for approval in turn.pending.values()]


def _for_a_person(charge: Charge, cause: str) -> Finding:
    return found("needs_review").replace(charges=[charge.id], escalation=f"about {charge.id}, the customer {cause}")
