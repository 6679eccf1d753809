"""Whether a charge may be refunded, and for how much: never more than is owed, and never more than was asked."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledgerly.billing.diagnosis import Verdict
from ledgerly.billing.money import major, may_mean, minor, money
from ledgerly.billing.owed import Owed, is_annual_renewal, on_renewal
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
        elif request.share:
            # "Refund half" of two equal payments is one of them.
            amount = min(amount, int(sum(each.amount for each in verdict.charges) * request.share))
        if amount > 0 or not findings:
            owed = Owed(verdict.owed, verdict.account.credited, verdict.account.from_balance)
            findings.append(_refund("duplicate", verdict.charges, charge, owed, amount, request, turn))
    return findings


def eligibility(charge: Charge, request: Request, turn: TurnContext) -> Finding:
    """The answer to a request for a charge that is no duplicate."""
    evidence, kept = turn.evidence, turn.evidence.kept(charge)
    if charge.status != "succeeded":
        return what_it_paid_for(charge, evidence)
    if charge.disputed:
        return under_dispute(charge)
    if evidence.refunds_of(charge) and kept <= 0:
        return already_refunded([charge], evidence)
    not_covered = found("not_covered", charge=charge, policy=turn.policy).replace(charges=[charge.id])
    not_covered = offer_exception(not_covered, request)
    if kept <= 0 or not is_annual_renewal(charge, evidence):
        unknown = _unknown_about(charge, evidence)
        return for_a_person(charge, f"asks for it back, and {unknown}") if unknown else not_covered

    owed = on_renewal(charge, evidence)
    if owed.doubt:
        return for_a_person(charge, f"asks for it back, and {owed.doubt}")
    if not owed.amount:
        return already_credited([charge], owed.credited, request, evidence)
    asked = minor(request.amount, charge.currency) if request.amount else int(charge.amount * (request.share or 1))
    amount, sums = min(asked, owed.amount), request.about.amounts
    if refusal("annual_renewal", charge, turn):
        return _refund("annual_renewal", [charge], charge, owed, amount, request, turn)
    if (request.reason == "part" or request.names_seats) and asked >= kept:
        return for_a_person(charge, "asks for part of it back, and names no sum")
    if request.reason == "other":
        part = for_a_person(charge, "asks for part of it back, and does not give the subscription up")
        return part if asked < kept else not_covered
    # Someone who gives the purchase up may name last year's price too. From anyone else, it may be all that they ask.
    meant = (max if request.reason == "unwanted" else min)(sums, default=None)
    smaller = meant is not None and meant < major(owed.amount, charge.currency) * NEARLY_ALL
    if amount == owed.amount and smaller and not (request.confirmed or request.amount):
        return for_a_person(charge, "names a smaller sum than was charged")
    if request.reason or request.about.renewal or request.confirmed:
        return _refund("annual_renewal", [charge], charge, owed, amount, request, turn)
    return ask_if_unwanted(charge, request)


def under_dispute(charge: Charge) -> Finding:
    """A disputed charge is escalated whatever the customer asks, since someone has to answer the bank."""
    finding = found("disputed", charge=charge, passed_on=True)
    return finding.replace(charges=[charge.id], offer_dropped=True, escalation=f"{charge.id} is under dispute")


def refusal(ground: Ground, charge: Charge, turn: TurnContext) -> FindingKind | None:
    """Why the policy allows no refund on this ground, if it does not."""
    if ground not in turn.policy.refundable:
        return "not_covered"
    return None if turn.policy.in_window(charge.created_at, turn.at) else "out_of_window"


def what_it_paid_for(charge: Charge, evidence: Evidence) -> Finding:
    return found("charge_explained", charge=charge, invoice=evidence.invoice_of(charge)).replace(charges=[charge.id])


def already_refunded(charges: list[Charge], evidence: Evidence) -> Finding:
    """Tells of every refund on these charges, which paid for one thing."""
    refunds = sorted((refund for each in charges for refund in evidence.refunds_of(each)), key=lambda r: r.created_at)
    if pending := next((refund for refund in refunds if refund.status == "pending"), None):
        return found("refund_pending", refund=pending, charge_id=pending.charge_id).replace(charges=[pending.charge_id])
    refunded = [charge for charge in reversed(charges) if evidence.refunds_of(charge)]
    charge, own = refunded[0], evidence.refunds_of(refunded[0])
    total = {"amount": sum(refund.amount for refund in own), "currency": charge.currency}
    others = [refund for refund in refunds if refund.charge_id != charge.id]
    finding = found("already_refunded", charge=charge, total=total, last=own[-1], others=others)
    return finding.replace(charges=ids_of(*refunded), refunded=ids_of(*refunded))


def already_credited(charges: list[Charge], credit: int, request: Request, evidence: Evidence) -> Finding:
    refunds = [refund for charge in charges for refund in evidence.refunds_of(charge)]
    finding = found("already_credited", charges=charges, credit=credit, refunds=refunds, currency=charges[0].currency)
    settled = ids_of(*charges) if all(refund.status == "succeeded" for refund in refunds) else []
    return offer_exception(finding.replace(charges=ids_of(*charges[::-1]), refunded=settled), request)


def ask_if_unwanted(charge: Charge, request: Request, *, optional: bool = False) -> Finding:
    about_it = request.replace(intent="refund_request", about=RecordRef(ids=[charge.id]))
    question = Question(request=about_it, on_yes="refund_request", optional=optional)
    return found("renewal_wanted", charge=charge).replace(question=question)


def ids_of(*charges: Charge) -> list[str]:
    return list(dict.fromkeys(charge.id for charge in charges))


def _refund(
    ground: Ground, charges: list[Charge], charge: Charge, owed: Owed, amount: int, request: Request, turn: TurnContext
) -> Finding:
    def about(kind: FindingKind, **more: object) -> Finding:
        finding = found(kind, charge=charge, charges=charges, ground=ground, policy=turn.policy, **more)
        return finding.replace(charges=ids_of(charge, *charges), ground=ground)

    if kind := refusal(ground, charge, turn):
        return offer_exception(about(kind), request)
    if request.amount and request.currency and not may_mean(request.currency, charge.currency):
        return for_a_person(charge, f"asks for a sum in {request.currency}, and it was paid in {charge.currency}")
    if amount <= 0:
        return for_a_person(charge, "asks for a sum that is too small to refund")
    # A reviewer has paid less than was owed. The rest is proposed only once the customer asks for it.
    lowered = any(a.verdict == "lowered" and charge.id in a.charges for a in turn.approvals)
    if lowered and request.wants == "information" and f"charge:{charge.id}" not in _subjects(turn):
        question = Question(request=request, on_yes="duplicate_charge", optional=True)
        return about("rest_not_approved").replace(question=question)
    kind = ground if amount == owed.amount else "part_asked"
    finding = about(kind, owed={"amount": amount, "currency": charge.currency})
    notes = " ".join(_for_the_reviewer(charges, owed, turn.evidence))
    proposal = Refund.proposal(ground, charges, charge, owed.amount, amount, notes)
    return finding.replace(proposal=proposal, sum=None if kind == "part_asked" else (amount, charge.currency))


def _for_the_reviewer(charges: list[Charge], owed: Owed, evidence: Evidence) -> Iterator[str]:
    """What has been taken off to reach the sum, and what the records leave open."""
    currency = charges[0].currency
    if refunded := sum(refund.amount for charge in charges for refund in evidence.refunds_of(charge)):
        yield f"That is after {money(refunded, currency)} of earlier refunds."
    if owed.credited:
        yield f"That is after {money(owed.credited, currency)} that has gone back as credit."
    if owed.from_balance:
        yield f"A further {money(owed.from_balance, currency)} came out of their credit balance: restore it by hand."
    if any(charge.source == "export" for charge in charges):
        known = all(map(evidence.invoice_of, charges))
        unknown = "any credit is" if known else "the invoice's total and any credit are"
        yield f"This rests on a CSV export, so {unknown} unknown. Check in billing before you approve."


def _unknown_about(charge: Charge, evidence: Evidence) -> str:
    """What the records lack, if that keeps us from saying that the policy does not cover a charge."""
    invoice = evidence.invoice_of(charge)
    if charge.source == "export" and not (invoice and invoice.period_end):
        return "the export does not show what it paid for"
    own = evidence.subscription_of(invoice) if invoice else None
    held = [own] if own else evidence.subscriptions
    ended = held and all(not each.wanted and not each.ends_at for each in held)
    return "the records do not show whether it was taken after the subscription ended" if ended else ""


def _subjects(turn: TurnContext) -> list[str]:
    return [approval.subject for approval in turn.pending.values()]


def for_a_person(charge: Charge, cause: str) -> Finding:
    return found("needs_review").replace(charges=[charge.id], escalation=f"about {charge.id}, the customer {cause}")
