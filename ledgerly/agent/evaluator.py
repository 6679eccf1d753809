"""The gate that every draft passes, in every lane: a reply says only what the records show.

Amounts and ids are checked in any language. Claims and tone are read in English.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledgerly.agent import wording
from ledgerly.agent.wording import asserts
from ledgerly.billing.money import amounts_in, major
from ledgerly.billing.records import Charge, Invoice, Plan, Refund
from ledgerly.language.sentences import clauses, pattern, sentences
from ledgerly.reasoning.findings import Finding
from ledgerly.reasoning.protocol import Briefing
from ledgerly.reasoning.replies import Replies, Tone

_ID = re.compile(r"\b(?:ch|in|re|sub|mig|cus|py|pi|txn)_\w+|\b(?:INV|REF|RF|TXN)[-#]?\d[\w-]*")
_UNPAID = ("refund_pending", "refund_failed", "refund_unknown", "blocked", "rejected")


def objections(draft: str, briefing: Briefing, findings: Sequence[Finding], replies: Replies) -> list[str]:
    """What is wrong with a draft, worded so that a model can mend it."""
    if not draft.strip():
        return ["The reply is empty."]
    own_words = draft
    for quote in sorted((quote for finding in findings for quote in finding.quotes), key=len, reverse=True):
        own_words = own_words.replace(quote, "…")
    told = "\n".join(line for finding in findings for line in replies.lines(finding))
    faults = [
        *_figures(own_words, told, briefing),
        *(f'"{said}" {fault}.' for said in sentences(own_words) for fault in _claims(said, briefing, findings)),
        *_tone(own_words, told, replies.tone),
    ]
    return list(dict.fromkeys(faults))


def _figures(draft: str, told: str, briefing: Briefing) -> Iterator[str]:
    evidence = briefing.evidence
    priced: list[Charge | Invoice | Refund | Plan]
    priced = [*evidence.charges, *evidence.invoices, *evidence.refunds, *evidence.plans]
    amounts = amounts_in(told) | {major(record.amount, record.currency or "") for record in priced}
    for amount in sorted(amounts_in(draft) - amounts):
        yield f"The amount {amount} is not in the records."
    for id in sorted(set(_ID.findall(draft)) - set(_ID.findall(told + evidence.model_dump_json()))):
        yield f"The id {id} is not in this customer's records."


def _claims(sentence: str, briefing: Briefing, findings: Sequence[Finding]) -> Iterator[str]:
    def says(claim: re.Pattern[str]) -> bool:
        return any(asserts(claim, clause, sentence) for clause in clauses(sentence))

    kinds = {finding.kind for finding in findings}
    if says(wording.PAID) and not _backed(sentence, briefing, findings):
        yield "reports or promises a refund that has not succeeded"
    if says(wording.PLAN_CHANGED) and kinds.isdisjoint(("plan_changed", "proration", "same_plan")):
        yield "reports a plan change that has not been made"
    if says(wording.ENDED) and "already_cancelled" not in kinds:
        yield "reports something that only a colleague can do"
    if asserts(wording.SENT_FOR_APPROVAL, sentence) and not any(f.proposal or f.waiting_on for f in findings):
        yield "speaks of an approval that nobody has been asked for"
    if says(wording.PAST_CONTACT) and all(memory.ticket_id == briefing.ticket_id for memory in briefing.memories):
        yield "refers to past contact of which there is no record"


def _backed(sentence: str, briefing: Briefing, findings: Sequence[Finding]) -> bool:
    """Whether a refund that this sentence could mean has succeeded, and no other that it could mean has not."""
    if any(finding.kind == "article" for finding in findings) and not wording.PARTICULAR.search(sentence):
        return True
    paid = {id for finding in findings for id in finding.refunded}
    refunds = [r for r in briefing.evidence.refunds if r.charge_id in paid and r.status == "succeeded"]
    sums = {major(refund.amount, refund.currency or "") for refund in refunds}
    sums |= {sum((major(r.amount, r.currency or "") for r in refunds if r.charge_id == id), Decimal()) for id in paid}
    named = {c.id for c in briefing.evidence.charges if re.search(rf"\b{re.escape(c.id)}\b", sentence)}
    unpaid_too = any(finding.proposal or finding.waiting_on or finding.kind in _UNPAID for finding in findings)
    return bool(paid) and named <= paid and amounts_in(sentence) <= sums and (bool(named) or not unpaid_too)


def _tone(draft: str, told: str, tone: Tone) -> Iterator[str]:
    if tone.never_say and (rude := pattern(*map(re.escape, tone.never_say)).search(draft)):
        yield f'"{rude[0]}" is not how we speak to customers.'
    if any(shout not in told for shout in re.findall(r"!!|\b[A-Z]{3,}\W+[A-Z]{2,}\W+[A-Z]{3,}\b", draft)):
        yield "The reply shouts."
    if len(draft.split()) > max(tone.most_words, 2 * len(told.split())):
        yield f"The reply is longer than {tone.most_words} words."
