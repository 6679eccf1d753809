"""The gate that every draft passes, in every lane: a reply says only what the records show.

Amounts and ids are checked in any language. Claims and tone are read in English.
"""

import json
import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from ledgerly.billing.money import amounts_in, major
from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import clauses, pattern, sentences
from ledgerly.reasoning.findings import Finding
from ledgerly.reasoning.protocol import Briefing
from ledgerly.reasoning.replies import Replies, Tone

_ID = re.compile(r"\b(?:ch|in|re|sub|mig|cus|py|pi|txn)_\w+|\b(?:INV|REF|RF|TXN)[-#]?\d[\w-]*")
_MONEY_BACK = r"(?:refund\w*|reimburs\w+|credit(?!\s+(?:card|and debit))\w*|repa(?:y|id)\w*|revers\w+|money|funds|amount)"
_PAID = pattern(
    r"refunded|reimbursed|credited|repaid|reversed|refunding|(?:paid|sent|put|given|gave|transferred|wired)\b.{0,40}\bback",
    rf"(?:issu|process|initiat|complet|approv|arrang|releas|return|grant|authori[sz])(?:ed|ing)\b.{{0,50}}(?:{_MONEY_BACK}|[$€£]\d)\S*",
    r"(?:sent|made|gave|given)\b.{0,30}(?:refund|[$€£]\d)\S*(?! (?:request|for approval))",
    rf"{_MONEY_BACK}\b.{{0,60}}\b(?:issued|processed|initiated|completed?|approved|sent|done|paid|succe\w+|confirmed|returned|en route|on (?:its|the|their) way|(?:went|gone) through|(?:is|are) back)",
    rf"(?:will|'ll|shall|should|going to)\b.{{0,12}}\b(?:refund|reimburse|credit|repay|reverse|(?:get|receive|see|have|issue|process|send|return)\b.{{0,30}}(?:{_MONEY_BACK}|[$€£]\d\S*))",
    rf"(?:{_MONEY_BACK}|[$€£]\d\S*)\b.{{0,40}}(?:(?:will|should) (?:appear|arrive|reach|show|land|be (?:back|in|with))|(?:been|was|were) returned|is (?:now )?back)",
    rf"expect\b.{{0,30}}(?:{_MONEY_BACK}|[$€£]\d\S*)",
)
_CONDITION = pattern(
    r"(?:if|once|when|after|until|unless|whether)\b.{0,40}\b(?:approv\w*|decid\w+|review\w*|agree\w*|confirm\w*)",
    r"(?:subject to|pending|for|awaiting) (?:\S+ )?(?:approval|review)",
)
_SET_PHRASES = pattern(
    r"no (?:worries|problem|need to worry)|(?:do not|don't|not to) worry|not only|without (?:delay|any)"
)
_PLAN_CHANGED = pattern(
    r"you(?:'re| are) now on|(?:i|we)(?:'ve| have)? (?:now )?(?:upgraded|downgraded|switched|moved|changed) you\w*",
    r"(?:you|plan|account|subscription) (?:has|have|is|was|were)(?: now| been| successfully)+ (?:upgraded|downgraded|switched|moved|changed)",
)
_DONE_FOR_THEM = pattern(
    r"(?:i|we)(?:'ve| have)? (?:now )?(?:cancell?ed|closed|erased|deleted) your",
    r"(?:subscription|account|plan|data) (?:has|have|is|was)(?: now| been| successfully)+ (?:cancell?ed|closed|erased|deleted)",
)
_SENT_FOR_APPROVAL = pattern(
    r"(?:asked|sent|submitted|waiting|awaiting|pending|requested)\b.{0,40}\bapproval"
)
_HISTORY = pattern(
    r"last time|(?:previous|earlier|last|prior|past) (?:ticket|conversation|call|chat|contact|case|request)s?",
    r"as (?:we |you )?(?:previously )?(?:discussed|agreed|promised)|(?:we|i) (?:spoke|talked|promised)|happened (?:to you )?before",
    r"you (?:previously|once|already) \w+|you (?:contacted|called|told|wrote to|asked) us (?:before|last|earlier|in|on|back)",
)
_PARTICULAR = pattern(
    r"(?:i|we)(?:'ve| have)?(?: just| now| already)? \w+ed|your \w+ (?:has|was|is)|[$€£]\d\S*|(?:i|we)(?:'ll| will)"
)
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
        *_claims(own_words, briefing, findings),
        *_history(own_words, briefing),
        *_tone(own_words, told, replies.tone),
    ]
    return list(dict.fromkeys(faults))


def _figures(draft: str, told: str, briefing: Briefing) -> Iterator[str]:
    evidence = briefing.evidence
    amounts = amounts_in(told) | {
        major(record.amount, record.currency or "")
        for record in (*evidence.charges, *evidence.invoices, *evidence.refunds, *evidence.plans)
    }
    for amount in sorted(amounts_in(draft) - amounts):
        yield f"The amount {amount} is not in the records."
    for id in sorted(set(_ID.findall(draft)) - set(_ID.findall(told + json.dumps(evidence.to_json())))):
        yield f"The id {id} is not in this customer's records."


def _claims(draft: str, briefing: Briefing, findings: Sequence[Finding]) -> Iterator[str]:
    kinds = {finding.kind for finding in findings}
    for sentence in sentences(draft):
        for clause in clauses(sentence):
            if _asserts(_PAID, clause, sentence) and not _backed(sentence, briefing, findings):
                yield f'"{sentence}" reports or promises a refund that has not succeeded.'
            if _asserts(_PLAN_CHANGED, clause, sentence) and kinds.isdisjoint(
                ("plan_changed", "proration", "same_plan")
            ):
                yield f'"{sentence}" reports a plan change that has not been made.'
            if _asserts(_DONE_FOR_THEM, clause, sentence) and "already_cancelled" not in kinds:
                yield f'"{sentence}" reports something that only a colleague can do.'
            if _asserts(_SENT_FOR_APPROVAL, clause, "") and not any(
                f.proposal or f.waiting_on for f in findings
            ):
                yield f'"{sentence}" speaks of an approval that nobody has been asked for.'


def _asserts(claim: re.Pattern[str], clause: str, sentence: str) -> bool:
    """The clause makes the claim outright: not denied, not asked, and not subject to approval."""
    clause = _SET_PHRASES.sub("", clause)
    match = claim.search(clause)
    if not match or _CONDITION.search(sentence) or sentence.endswith("?"):
        return False
    reach = (
        clause[: match.end()].rpartition(" and ")[2]
        if " and " in clause[: match.start()]
        else clause[: match.end()]
    )
    return not (NEGATION.search(reach) or re.search(r"(?i)\b(?:nothing|none)\b", reach))


def _backed(sentence: str, briefing: Briefing, findings: Sequence[Finding]) -> bool:
    """Whether a refund that this sentence could mean has succeeded, and no other that it could mean has not."""
    paid = {id for finding in findings for id in finding.refunded}
    refunds = [r for r in briefing.evidence.refunds if r.charge_id in paid and r.status == "succeeded"]
    if any(finding.kind == "article" for finding in findings) and not _PARTICULAR.search(sentence):
        return True  # how refunds work in general
    named = {
        charge.id
        for charge in briefing.evidence.charges
        if re.search(rf"\b{re.escape(charge.id)}\b", sentence)
    }
    unpaid_too = any(f.proposal or f.waiting_on or f.kind in _UNPAID for f in findings)
    sums: set[Decimal] = {major(refund.amount, refund.currency or "") for refund in refunds}
    for id in paid:
        sums.add(sum((major(r.amount, r.currency or "") for r in refunds if r.charge_id == id), Decimal()))
    return bool(paid) and named <= paid and amounts_in(sentence) <= sums and (bool(named) or not unpaid_too)


def _history(draft: str, briefing: Briefing) -> Iterator[str]:
    past = any(memory.ticket_id != briefing.ticket_id for memory in briefing.memories)
    for sentence in sentences(draft) if not past else ():
        if _asserts(_HISTORY, sentence, sentence):
            yield f'"{sentence}" refers to past contact of which there is no record.'


def _tone(draft: str, told: str, tone: Tone) -> Iterator[str]:
    if tone.never_say and (rude := pattern(*map(re.escape, tone.never_say)).search(draft)):
        yield f'"{rude[0]}" is not how we speak to customers.'
    if re.search(r"!!|\b[A-Z]{3,}\W+[A-Z]{2,}\W+[A-Z]{3,}\b", draft):
        yield "The reply shouts."
    if len(draft.split()) > max(tone.most_words, 2 * len(told.split())):
        yield f"The reply is longer than {tone.most_words} words."
