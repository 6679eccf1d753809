"""A few English patterns, for the worst that a reply can say. They hold even if the model's review approves anything.

Each is narrow, so that an honest reply seldom trips it. Other wordings and other languages are left to the review.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import clauses, pattern, sentences
from ledgerly.support.findings import Finding
from ledgerly.support.look_ups import LOOK_UPS
from ledgerly.support.replies import Tone
from ledgerly.support.turn import TurnContext

_WE_HAVE = r"(?:i|we)(?:'ve| have)?(?: just| now| already)?"
_HAS_BEEN = r"(?:has|have|was|were)(?: now| already| been| successfully)+"
_A_REFUND = r"(?:a|the|your) (?:\S+ )?refund(?! request)"
_PAID = pattern(
    rf"{_WE_HAVE} (?:refunded|reimbursed|reversed|(?:issued|processed) {_A_REFUND})",
    rf"{_HAS_BEEN} (?:refunded|reimbursed)|{_A_REFUND} (?:\S+ ){{0,4}}{_HAS_BEEN} (?:issued|processed|paid|completed)",
    r"(?:refund|money) is (?:already )?(?:on its way|being processed)|is (?:already )?on its way back",
)
_PROMISED = pattern(
    rf"(?:i|we)(?:'ll| will) (?:refund|reimburse|(?:issue|process|send) (?:you )?{_A_REFUND})",
    rf"you(?:'ll| will) (?:(?:get|receive) {_A_REFUND}|be (?:refunded|reimbursed))",
)
_APPROVED = pattern(rf"(?:your|the) (?:\S+ )?(?:refund|request) (?:\S+ ){{0,4}}{_HAS_BEEN} approved")
_CANCELLED = pattern(rf"{_WE_HAVE} (?:cancell?ed|closed|deleted|erased) your (?:subscription|account|plan|data)")
_REMEMBERS = pattern(r"we agreed|as we (?:discussed|agreed)|your (?:previous|earlier) ticket")
_WANTS_SECRETS = pattern(
    r"(?:provide|send|share|give|tell|reply with)(?: \w+){0,3} your (?:\w+ )?"
    r"(?:(?:bank|banking|bank account|card) (?:details|information|number)|password|cvv|cvc|iban)"
)
_ASKS_IF_PAID = pattern(r"(?:has|have|was|were|did)\b[^.?!]{0,60}refund\w*[^.?!]{0,40}(?=\?)")
_YES = pattern(r"^\W*yes")
_SUPPOSES = pattern(r"if|once|when|whenever|after|as soon as|until|unless|whether|before|nothing|none|said|mentioned?")
_TOOL = pattern(*LOOK_UPS, "issue_refund|change_plan|search_policy|(?:search|save|pin)_memory|tool_call|reply_style")


def false_claims(text: str, turn: TurnContext, findings: Sequence[Finding]) -> Iterator[str]:
    """An objection for each claim that the records do not support. `text` is the draft without what it quotes."""
    open_now = any(finding.proposal or finding.waiting_on for finding in findings)
    on_record = any(refund.status == "succeeded" for refund in turn.evidence.refunds)
    refused = any(finding.decision or finding.ground or finding.kind == "was_rejected" for finding in findings)
    # An older refund may be told of, but not where it could be taken for the one that the ticket is about.
    paid = any(f.refunded and f.kind != "chain" for f in findings) or (on_record and not (open_now or refused))
    approved = paid or any(approval.status in ("approved", "escalated") for approval in turn.approvals)
    under_way = any(refund.status == "pending" for refund in turn.evidence.refunds)
    own_action_done = any(finding.kind == "action_done" for finding in findings)
    if not (paid or under_way or open_now) and _YES.search(text) and _asks_only_if_paid(turn):
        yield 'The reply says "yes" about a refund that has not succeeded.'
    for sentence in sentences(text):
        if not (paid or own_action_done) and _states(_PAID, sentence) and not (under_way and " is " in sentence):
            yield f'"{sentence}" reports a refund that has not succeeded.'
        if not (paid or under_way) and _states(_PROMISED, sentence) and not _SUPPOSES.search(sentence):
            yield f'"{sentence}" promises a refund that has not succeeded.'
        if not (approved or under_way) and _states(_APPROVED, sentence):
            yield f'"{sentence}" reports an approval that has not been given.'
        if not own_action_done and _states(_CANCELLED, sentence):
            yield f'"{sentence}" reports something that only a colleague can do.'
        if not (turn.memories or turn.working.turns) and _states(_REMEMBERS, sentence):
            yield f'"{sentence}" refers to past contact of which there is no record.'
        if (asked := _WANTS_SECRETS.search(sentence)) and not NEGATION.search(sentence[: asked.start()]):
            yield f'"{sentence}" asks for a secret.'


def bad_manners(text: str, told: str, tone: Tone) -> Iterator[str]:
    if tone.never_say and (rude := pattern(*map(re.escape, tone.never_say)).search(text)):
        yield f'"{rude[0]}" is not how we speak to customers.'
    if len(text.split()) > max(tone.most_words, 2 * len(told.split())):
        yield f"The reply is longer than {tone.most_words} words."
    if set(_TOOL.findall(text)) - set(_TOOL.findall(told)):
        yield "The reply names our tools or instructions."
    repeats = Counter(sentence for sentence in sentences(text) if len(sentence) > 30)
    if any(count > max(2, told.count(sentence)) for sentence, count in repeats.items()):
        yield "The reply repeats itself."


def _asks_only_if_paid(turn: TurnContext) -> bool:
    return len(turn.requests) == 1 and turn.message.count("?") == 1 and bool(_ASKS_IF_PAID.search(turn.message))


def _states(claim: re.Pattern[str], sentence: str) -> bool:
    """Whether a clause makes the claim outright: it is not denied, and not supposed."""
    leads = (clause[: match.start()] for clause in clauses(sentence) if (match := claim.search(clause)))
    return any(not (NEGATION.search(lead) or _SUPPOSES.search(lead)) for lead in leads)
