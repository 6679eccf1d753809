"""Requests about money that was charged: which charges are meant, and what the records say of them."""

from ledgerly.billing.diagnosis import Verdict, diagnose, is_annual_renewal
from ledgerly.support.findings import Finding, found
from ledgerly.support.handlers import records, refunds
from ledgerly.support.handlers.questions import ask, offer_exception
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext


def duplicate_charge(request: Request, turn: TurnContext) -> list[Finding]:
    if stranger := _unknown_charge(request, turn):
        return [stranger]
    evidence, verdicts = turn.evidence, diagnose(turn.evidence)
    if findings := _actionable(verdicts, request, turn):
        pointed_at = records.by_id(evidence.charges, request.about, evidence)
        look_alikes = [v for v in verdicts if v.kind not in ("duplicate", "conflict", "renewal")]
        return findings + [_explain(v, request, turn) for v in look_alikes if v.charge in pointed_at]
    if likeliest := _likeliest(verdicts, request, turn):
        return [_explain(likeliest, request, turn)]
    finding = found("no_duplicate", charges=evidence.charges[-3:])
    return [ask(finding, request, "the customer reports a duplicate that the records do not show")]


def refund_request(request: Request, turn: TurnContext) -> list[Finding]:
    if request.wants == "information":
        return unexpected_charge(request, turn)
    if stranger := _unknown_charge(request, turn):
        return [stranger]
    evidence, about = turn.evidence, request.about
    paid = [charge for charge in evidence.charges if charge.status == "succeeded"]
    renewals = [c for c in evidence.charges if c.status != "failed" and is_annual_renewal(c, evidence)]
    chosen = records.named(evidence.charges, about, evidence)
    if renewals and about.renewal and not records.by_id(paid, about, evidence):
        chosen = [charge for charge in chosen if charge in renewals] or renewals[-1:]

    verdicts = [v for v in diagnose(evidence) if not chosen or any(charge in chosen for charge in v.charges)]
    if findings := _actionable(verdicts, request, turn):
        proposal, whole = findings[0].proposal, request.reason == "unwanted" and not (request.amount or request.share)
        if proposal and whole and renewals and chosen[-1:] == renewals[-1:]:
            # Paid twice and not wanted at all: every payment goes back, on the ground that does not net them.
            kept = [charge for charge in renewals if charge.id in proposal.charges and evidence.kept(charge) > 0]
            return [refunds.eligibility(charge, request, turn) for charge in kept]
        return findings
    if not evidence.charges:
        return [offer_exception(found("nothing_paid"), request)]
    needs_no_choice = request.reason == "other" or len(evidence.charges) == 1
    if not request.asked and (len(chosen) > 1 or not (chosen or needs_no_choice)):
        return [ask(found("which_charge", charges=chosen[-5:] or evidence.charges[-3:], policy=turn.policy), request)]
    return [refunds.eligibility((chosen or paid or evidence.charges)[-1], request, turn)]


def unexpected_charge(request: Request, turn: TurnContext) -> list[Finding]:
    if stranger := _unknown_charge(request, turn):
        return [stranger]
    evidence = turn.evidence
    chosen = records.named(evidence.charges, request.about, evidence)
    verdicts = [v for v in diagnose(evidence) if not chosen or any(charge in chosen for charge in v.charges)]
    if findings := _actionable(verdicts, request, turn):
        return findings
    if not evidence.charges or (not chosen and request.about.amounts):
        finding = found("no_such_charge", charges=evidence.charges[-3:])
        return [ask(finding, request, "the customer sees a charge that the records do not show")]

    charge = (chosen or evidence.charges)[-1]
    if verdict := next((v for v in verdicts if charge in v.charges and v.kind != "renewal"), None):
        return [_explain(verdict, request, turn)]
    explained = offer_exception(refunds.what_it_paid_for(charge, evidence), request)
    renewal = is_annual_renewal(charge, evidence) and evidence.kept(charge)
    if renewal and not refunds.refusal("annual_renewal", charge, turn):
        return [explained, refunds.ask_if_unwanted(charge, request, optional=True)]
    return [explained]


def _actionable(verdicts: list[Verdict], request: Request, turn: TurnContext) -> list[Finding]:
    """The duplicates and conflicts that the customer points to, or else all the recent ones."""
    serious = [verdict for verdict in verdicts if verdict.kind in ("duplicate", "conflict")]
    recent = [verdict for verdict in serious if _recent(verdict, turn)]
    by_id = [v for v in serious if records.by_id(v.charges, request.about, turn.evidence)]
    # An amount fits every month's charge alike, so it points to an old duplicate only if to nothing newer.
    newest = [v for v in _about(verdicts, request, turn) if v.kind != "renewal"][:1]
    old = _about(serious, request, turn) if newest and newest[0] in serious else []
    chosen = by_id or _about(recent, request, turn) or recent or old
    # A duplicate is not proposed while any of its charges is caught in a conflict.
    involved = {charge.id for verdict in chosen for charge in verdict.charges}
    conflicts = [v for v in serious if v.conflict and involved.intersection(c.id for c in v.charges)]
    doubted = {charge.id for verdict in conflicts for charge in verdict.charges}
    sound = [v for v in chosen if not v.conflict and doubted.isdisjoint(charge.id for charge in v.charges)]
    return refunds.duplicates(sound[::-1], request, turn) + [_explain(v, request, turn) for v in conflicts]


def _likeliest(verdicts: list[Verdict], request: Request, turn: TurnContext) -> Verdict | None:
    """What the customer is most likely looking at. An ordinary renewal is the last thing to suspect."""
    candidates = _about(verdicts, request, turn) or [v for v in verdicts if v.owed or _recent(v, turn)] or verdicts
    return min(candidates, key=lambda verdict: verdict.kind == "renewal", default=None)


def _about(verdicts: list[Verdict], request: Request, turn: TurnContext) -> list[Verdict]:
    charges = [charge for charge in turn.evidence.charges if any(charge in v.charges for v in verdicts)]
    chosen = records.named(charges, request.about, turn.evidence)
    return [verdict for verdict in verdicts if any(charge in chosen for charge in verdict.charges)]


def _recent(verdict: Verdict, turn: TurnContext) -> bool:
    return turn.policy.in_window(verdict.at, turn.at)


def _explain(verdict: Verdict, request: Request, turn: TurnContext) -> Finding:
    charge, evidence = verdict.charge, turn.evidence
    if verdict.kind == "conflict":
        return found("conflict").replace(escalation=f"the records conflict: {verdict.conflict}")
    if verdict.kind == "duplicate":
        return refunds.duplicates([verdict], request, turn)[0]
    if verdict.kind == "already_refunded":
        return refunds.already_refunded(charge, evidence)
    finding = found(
        verdict.kind,
        charge=charge,
        charges=verdict.charges,
        invoices=[evidence.invoice_of(each) for each in verdict.charges],
        migration=evidence.proration_for(charge),
    )
    return offer_exception(finding.replace(charges=refunds.ids_of(charge, *verdict.charges)), request)


def _unknown_charge(request: Request, turn: TurnContext) -> Finding | None:
    """The finding for an id that is not this customer's. It neither repeats the id nor says whether it exists."""
    if not records.names_a_stranger(request.about, turn.evidence):
        return None
    finding = found("no_such_charge", charges=turn.evidence.charges[-3:])
    return ask(finding, request, "the customer names a charge that is not on their account")
