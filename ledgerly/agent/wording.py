"""The English in which a reply can claim something. The evaluator checks each claim against the records."""

import re

from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import pattern

_SUM = r"[$€£]\d\S*"
_MONEY = rf"(?:(?:refund|reimburs|repa[yi]|revers|credit(?! card| and debit))\w*|money|funds|amount|{_SUM})"
_WILL = r"(?:will|\w+'ll|shall|should|going to)"
_WE_HAVE = r"(?:i|we)(?:'ve| have)?(?: just| now| already)?"
_HAS_BEEN = r"(?:has|have|is|was|were)(?: now| been| successfully)+"

PAID = pattern(
    r"refunded|reimbursed|credited|repaid|reversed|refunding",
    r"(?:paid|sent|put|given|gave|transferred|wired)\b.{0,40}\bback",
    rf"(?:issu|process|initiat|complet|approv|arrang|releas|return|grant|authori[sz])(?:ed|ing)\b.{{0,50}}{_MONEY}",
    rf"(?:sent|made|gave|given)\b.{{0,30}}(?:refund|{_SUM})(?! (?:request|for approval))",
    rf"{_MONEY} .{{0,60}}?\b(?:issued|processed|initiated|completed?|approved|sent|done|succe\w+|confirmed|returned)",
    rf"{_MONEY} .{{0,60}}?\b(?:en route|on (?:its|the|their) way|(?:is|are) (?:now )?back)",
    r"refund .{0,60}?\b(?:paid|(?:went|gone) through)",
    rf"{_WILL}(?! ask| request| look| review)\b.{{0,12}}\b(?:refund|reimburse|credit|repay|reverse)",
    rf"(?:{_WILL}\b.{{0,12}}\b(?:get|receive|see|have|issue|process|send|return)|expect)\b.{{0,30}}{_MONEY}",
    rf"{_MONEY} .{{0,40}}?{_WILL} (?:appear|arrive|reach|show|land|be (?:back|in|with))",
)
PLAN_CHANGED = pattern(
    rf"you(?:'re| are) now on|{_WE_HAVE} (?:upgraded|downgraded|switched|moved|changed) you\w*",
    rf"(?:you|plan|account|subscription) {_HAS_BEEN} (?:upgraded|downgraded|switched|moved|changed)",
)
ENDED = pattern(
    rf"{_WE_HAVE} (?:cancell?ed|closed|erased|deleted) your",
    rf"(?:subscription|account|plan|data) {_HAS_BEEN} (?:cancell?ed|closed|erased|deleted)",
)
SENT_FOR_APPROVAL = pattern(r"(?:asked|sent|submitted|waiting|awaiting|pending|requested)\b.{0,40}\bapproval")
PAST_CONTACT = pattern(
    r"last time|(?:previous|earlier|last|prior|past) (?:ticket|conversation|call|chat|contact|case|request)s?",
    r"as (?:we |you )?(?:previously )?(?:discussed|agreed|promised)|(?:we|i) (?:spoke|talked|promised)",
    r"you (?:contacted|called|told|wrote to|asked) us (?:before|last|earlier|in|on|back)",
    r"you (?:previously|once) \w+|happened (?:to you )?before",
)
PARTICULAR = pattern(rf"{_WE_HAVE} \w+ed|(?:i|we)(?:'ll| will)|your \w+ (?:has|was|is)|{_SUM}")
"""Marks a sentence about this customer's money, as against how refunds work in general."""

_SUBJECT_TO_APPROVAL = pattern(
    r"(?:if|once|when|after|until|unless|whether)\b.{0,40}\b(?:approv|decid|review|agree|confirm)\w*",
    r"(?:subject to|pending|for|awaiting) (?:\S+ )?(?:approval|review)",
)
_NOT_A_DENIAL = pattern(r"no (?:worries|problem|need to worry)|(?:do not|don't|not to) worry|not only|without \w+")
_NOTHING = pattern("nothing|none")


def asserts(claim: re.Pattern[str], clause: str, sentence: str = "") -> bool:
    """The clause makes the claim outright: it is not denied, and its sentence neither asks nor awaits approval."""
    clause = _NOT_A_DENIAL.sub("", clause)
    match = claim.search(clause)
    if not match or sentence.endswith("?") or _SUBJECT_TO_APPROVAL.search(sentence):
        return False
    reach = clause[: match.start()].rpartition(" and ")[2] + match[0]
    return not (NEGATION.search(reach) or _NOTHING.search(reach))
