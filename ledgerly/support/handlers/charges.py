"""Findings about money that was charged: what is refundable, and the explanation for what is not."""

from decimal import Decimal

from ledgerly.billing.diagnosis import Verdict, diagnose, is_annual_renewal
from ledgerly.billing.money import amounts_in, major, money
from ledgerly.billing.policy import Ground
from ledgerly.billing.records import Charge
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import terms
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.findings import Finding, Proposal, Question, found
from ledgerly.support.handlers import records as mentions
from ledgerly.support.handlers.conversation import ask, offer_exception, waiting
from ledgerly.support.intents import Part

_RENEWAL = pattern(r"\w*renew\w*|annual\w*|yearly|(?:another|whole|full|next|second) year|(?:12|twelve) months")
_UNWANTED = pattern(
    r"\w*renew\w*|unwanted|(?:did|do|does)(?:n'?t| not) (?:want|mean|need|intend|use|plan|ask)|no longer|any ?more",
    r"cancel\w*|forgot|mistake|accident\w*|never (?:wanted|meant|use\w*)|not using|stopped using|annual|yearly",
)
_NO_LONGER = pattern(r"(?:did|do)(?:n'?t| not) (?:want|need) (?:it|the|to)|no longer|unwanted|cancel\w*")
_OTHER_REASON = pattern(
    r"outage|downtime|bugs?|broken|slow|unhappy|disappoint\w+|goodwill|compensat\w+|partial|discount|unused"
)
_BARE = set(terms("hi hello want like need get give refund refunded money back request help thanks possible asap"))


def duplicate_charge(part: Part, briefing: Briefing) -> list[Finding]:
    if stranger := _unknown_charge(part, briefing):
        return [stranger]
    verdicts = diagnose(briefing.evidence)
    findings = _actionable(verdicts, part, briefing)
    pointed_at = mentions.by_id(briefing.evidence.charges, part.text)
    look_alikes = [v for v in verdicts if v.kind not in ("duplicate", "conflict", "renewal")]
    if findings:
        return findings + [_explain(v, part, briefing) for v in look_alikes if v.charge in pointed_at]

    if likeliest := _likeliest(verdicts, part, briefing):
        return [_explain(likeliest, part, briefing)]
    finding = found("no_duplicate", charges=briefing.evidence.charges[-3:])
    return [ask(finding, part, "the customer reports a duplicate that the records do not show")]


def refund_request(part: Part, briefing: Briefing) -> list[Finding]:
    if stranger := _unknown_charge(part, briefing):
        return [stranger]
    evidence, text = briefing.evidence, part.text
    paid = [charge for charge in evidence.charges if charge.status == "succeeded"]
    renewals = [c for c in evidence.charges if c.status != "failed" and is_annual_renewal(c, evidence)]
    chosen = mentions.named(evidence.charges, text, briefing.at)
    if renewals and _RENEWAL.search(text) and not mentions.by_id(paid, text):
        chosen = [charge for charge in chosen if charge in renewals] or renewals[-1:]

    verdicts = [v for v in diagnose(evidence) if not chosen or any(charge in chosen for charge in v.charges)]
    if findings := _actionable(verdicts, part, briefing):
        proposal = findings[0].proposal
        if proposal and renewals and chosen[-1:] == renewals[-1:] and _NO_LONGER.search(text):
            # Paid twice and not wanted at all: every payment goes back, on the ground that does not net them.
            kept = [charge for charge in renewals if charge.id in proposal.charges and evidence.kept(charge) > 0]
            return [_eligibility(charge, part, briefing) for charge in kept]
        return findings
    if not evidence.charges:
        return [offer_exception(found("nothing_paid"), part)]
    has_reason = bool(set(terms(text)) - _BARE)
    if (
        not chosen
        and not part.asked
        and not (has_reason and (len(evidence.charges) == 1 or _OTHER_REASON.search(text)))
    ):
        return [ask(found("which_charge", charges=evidence.charges[-3:], policy=briefing.policy), part)]
    if len(chosen) > 1 and not part.asked:
        return [ask(found("which_charge", charges=chosen[-5:], policy=briefing.policy), part)]
    return [_eligibility((chosen or paid or evidence.charges)[-1], part, briefing)]


def unexpected_charge(part: Part, briefing: Briefing) -> list[Finding]:
    if stranger := _unknown_charge(part, briefing):
        return [stranger]
    evidence = briefing.evidence
    chosen = mentions.named(evidence.charges, part.text, briefing.at)
    verdicts = [v for v in diagnose(evidence) if not chosen or any(charge in chosen for charge in v.charges)]
    if findings := _actionable(verdicts, part, briefing):
        return findings
    if not evidence.charges or (not chosen and amounts_in(part.text)):
        finding = found("no_such_charge", charges=evidence.charges[-3:])
        return [ask(finding, part, "the customer sees a charge that the records do not show")]

    charge = (chosen or evidence.charges)[-1]
    if verdict := next((v for v in verdicts if charge in v.charges and v.kind != "renewal"), None):
        return [_explain(verdict, part, briefing)]
    finding = found("charge_explained", charge=charge, invoice=evidence.invoice_of(charge))
    if (
        is_annual_renewal(charge, evidence)
        and evidence.kept(charge)
        and not _refusal("annual_renewal", charge, briefing)
    ):
        return [finding, _ask_if_unwanted(charge, part)]
    return [offer_exception(finding, part)]


def refund_status(part: Part, briefing: Briefing) -> list[Finding]:
    evidence = briefing.evidence
    refunded = [charge for charge in evidence.charges if any(r.charge_id == charge.id for r in evidence.refunds)]
    chosen = {charge.id for charge in mentions.named(refunded, part.text, briefing.at)}
    refunds = [refund for refund in evidence.refunds if refund.charge_id in chosen or not chosen]
    findings = [waiting(id, p) for id, p in briefing.pending.items() if p.action == "issue_refund"]
    for entry in briefing.unconfirmed:
        unknown = found("refund_unknown", refund=entry, charge_id=entry.charge_id)
        findings.append(unknown.replace(escalation=f"the result of refund {entry.id} is still unknown"))
    if refunds and (chosen or not findings):
        latest = refunds[-1]
        for refund in [r for r in refunds if r == latest or (r.charge_id == latest.charge_id and r.status != "failed")]:
            finding = found(f"refund_{refund.status}", refund=refund, charge_id=refund.charge_id)
            if refund.status == "failed":
                finding = finding.replace(escalation=f"refund {refund.id} on {refund.charge_id} failed")
            findings.append(finding.replace(refunded=[refund.charge_id] * (refund.status == "succeeded")))
    return findings or [found("no_refund").replace(question=Question(intent="refund_request", text=part.text))]


def _actionable(verdicts: list[Verdict], part: Part, briefing: Briefing) -> list[Finding]:
    """The duplicates and conflicts that the customer points to, or else all the recent ones."""
    serious = [verdict for verdict in verdicts if verdict.kind in ("duplicate", "conflict")]
    recent = [verdict for verdict in serious if _recent(verdict, briefing)]
    by_id = [v for v in serious if mentions.by_id(v.charges, part.text)]
    # An amount fits every month's charge alike, so it points to an old duplicate only if to nothing newer.
    newest = [v for v in _about(verdicts, part, briefing) if v.kind != "renewal"][:1]
    old = _about(serious, part, briefing) if newest and newest[0] in serious else []
    chosen = by_id or _about(recent, part, briefing) or recent or old
    # A duplicate is not proposed while any of its charges is caught in a conflict.
    involved = {charge.id for verdict in chosen for charge in verdict.charges}
    conflicts = [v for v in serious if v.conflict and involved.intersection(c.id for c in v.charges)]
    doubted = {charge.id for verdict in conflicts for charge in verdict.charges}
    sound = [v for v in chosen if not v.conflict and doubted.isdisjoint(charge.id for charge in v.charges)]
    return [_explain(verdict, part, briefing) for verdict in (*reversed(sound), *conflicts)]


def _likeliest(verdicts: list[Verdict], part: Part, briefing: Briefing) -> Verdict | None:
    """What the customer is most likely looking at. An ordinary renewal is the last thing to suspect."""
    candidates = _about(verdicts, part, briefing) or [v for v in verdicts if v.owed or _recent(v, briefing)] or verdicts
    return min(candidates, key=lambda verdict: verdict.kind == "renewal", default=None)


def _about(verdicts: list[Verdict], part: Part, briefing: Briefing) -> list[Verdict]:
    charges = [charge for charge in briefing.evidence.charges if any(charge in v.charges for v in verdicts)]
    chosen = mentions.named(charges, part.text, briefing.at)
    return [verdict for verdict in verdicts if any(charge in chosen for charge in verdict.charges)]


def _recent(verdict: Verdict, briefing: Briefing) -> bool:
    return briefing.policy.in_window(verdict.at, briefing.at)


def _explain(verdict: Verdict, part: Part, briefing: Briefing) -> Finding:
    charge, evidence = verdict.charge, briefing.evidence
    if verdict.kind == "conflict":
        return found("conflict").replace(escalation=f"the records conflict: {verdict.conflict}")
    if verdict.kind == "duplicate":
        return _refund("duplicate", charge, verdict.owed, verdict.charges, part, briefing)
    if verdict.kind == "already_refunded":
        return _already_refunded(charge, briefing)
    finding = found(
        verdict.kind,
        charge=charge,
        charges=verdict.charges,
        invoices=[evidence.invoice_of(each) for each in verdict.charges],
        migration=evidence.proration_for(charge),
    )
    return offer_exception(finding, part)


def _eligibility(charge: Charge, part: Part, briefing: Briefing) -> Finding:
    evidence = briefing.evidence
    if charge.status != "succeeded":
        return found("charge_explained", charge=charge, invoice=evidence.invoice_of(charge))
    if charge.disputed:
        return offer_exception(found("disputed", charge=charge), part)
    if evidence.refunds_of(charge) and evidence.kept(charge) <= 0:
        return _already_refunded(charge, briefing)
    if is_annual_renewal(charge, evidence) and evidence.kept(charge) > 0:
        sums = amounts_in(part.text)
        only_a_part = sums and max(sums) < major(evidence.kept(charge), charge.currency) * Decimal("0.9")
        other_reason = _OTHER_REASON.search(part.text) or only_a_part
        unwanted = _UNWANTED.search(part.text) and not other_reason
        if unwanted or part.confirmed or _refusal("annual_renewal", charge, briefing):
            return _refund("annual_renewal", charge, evidence.kept(charge), [charge], part, briefing)
        if not other_reason:
            return _ask_if_unwanted(charge, part)
    return offer_exception(found("not_covered", charge=charge, policy=briefing.policy), part)


def _refund(
    ground: Ground, charge: Charge, owed: int, charges: list[Charge], part: Part, briefing: Briefing
) -> Finding:
    facts = {"charge": charge, "charges": charges, "ground": ground, "policy": briefing.policy}
    if refusal := _refusal(ground, charge, briefing):
        return offer_exception(found(refusal, **facts), part)
    others = " and ".join(other.id for other in charges if other != charge)
    cause = (
        f"pays again for what {others} paid for" if others else "is an annual renewal that the customer does not want"
    )
    proposal = Proposal(
        action="issue_refund",
        args={"charge_id": charge.id, "amount": owed},
        diagnosis=f"{charge.id} {cause}. {money(owed, charge.currency)} is owed.",
        ground=ground,
        currency=charge.currency,
        charges=[each.id for each in charges],
    )
    return found(ground, owed={"amount": owed, "currency": charge.currency}, **facts).replace(proposal=proposal)


def _refusal(ground: Ground, charge: Charge, briefing: Briefing) -> str | None:
    if ground not in briefing.policy.refundable:
        return "not_covered"
    return None if briefing.policy.in_window(charge.created_at, briefing.at) else "out_of_window"


def _already_refunded(charge: Charge, briefing: Briefing) -> Finding:
    refunds = briefing.evidence.refunds_of(charge)
    total = {"amount": sum(refund.amount for refund in refunds), "currency": charge.currency}
    if any(refund.status == "pending" for refund in refunds):
        pending = next(refund for refund in refunds if refund.status == "pending")
        return found("refund_pending", refund=pending, charge_id=charge.id)
    return found("already_refunded", charge=charge, total=total, last=refunds[-1]).replace(refunded=[charge.id])


def _ask_if_unwanted(charge: Charge, part: Part) -> Finding:
    question = Question(intent="refund_request", text=f"{part.text}\n{charge.id}", on_yes="refund_request")
    return found("renewal_wanted", charge=charge).replace(question=question)


def _unknown_charge(part: Part, briefing: Briefing) -> Finding | None:
    """The reply does not say whether such an id exists elsewhere, and does not repeat it."""
    latest = part.text.rpartition("\n")[2] if part.asked else part.text
    if mentions.unknown_ids(latest, briefing.evidence) and not mentions.by_id(briefing.evidence.charges, part.text):
        finding = found("no_such_charge", charges=briefing.evidence.charges[-3:])
        return ask(finding, part, "the customer names a charge that is not on their account")
    return None
