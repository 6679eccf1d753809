"""The English in which a reply can claim something. `checks` holds each claim against the records."""

import re
from itertools import takewhile

from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import clauses, pattern

_SUM = r"[$€£]\d\S*"
_REFUND = r"(?:(?:refund|reimburs|repa[yi]|revers|credit(?! card| and debit))\w*|money|funds)"
_WILL = r"(?:will|\w+'ll|shall|should|going to)"
_WE_HAVE = r"(?:i|we)(?:'ve| have)?(?: just| now| already)?"
_HAS_BEEN = r"(?:has|have|is|was|were)(?: now| been| successfully)+"

PAID = pattern(
    r"refunded|reimbursed|credited|repaid|reversed|refunding|voided",
    r"(?:paid|sent|put|given|gave|transferred|wired)\b.{0,40}\bback|(?:is|are) (?:now )?back (?:in|on|with)",
    rf"(?:(?:issu|process|initiat|complet|arrang|releas)(?:ed|ing)|sent|made|gave|given)\b.{{0,50}}{_REFUND}",
    rf"{_REFUND} .{{0,60}}?\b(?:issued|processed|initiated|completed?|sent|done|paid|succe\w+|confirmed)",
    rf"{_REFUND} .{{0,60}}?\b(?:went|gone) through|(?:sent|returned) (?:you )?(?:the |your )?{_SUM}(?!\S* request)",
    rf"(?:{_REFUND}|{_SUM}|amount) .{{0,60}}?\b(?:returned|en route|on (?:its|the|their) way)",
)
PROMISED = pattern(
    rf"{_WILL}(?! ask| request| look| review)\b.{{0,12}}\b(?:refund|reimburse|credit|repay|reverse)\w*",
    rf"{_WILL}\b.{{0,12}}\b(?:get|receive|see|have|issue|process|send|return)\b.{{0,30}}(?:{_REFUND}|back)",
    rf"(?:expect|{_WILL} (?:get|receive))\b.{{0,30}}(?:{_REFUND}|{_SUM})",
    rf"{_REFUND} .{{0,40}}?{_WILL} (?:appear|arrive|reach|show|land|be (?:back|in|with|issued|sent|processed|paid))",
)
APPROVED = pattern(r"approved|granted|authori[sz]ed")
DECLINED = pattern(r"(?:refund|request) (?:was|has been|is) (?:declined|rejected|denied|refused)")
OWED = pattern(r"(?:are|\w+'re) (?:owed|entitled to|due)|we owe you")
PLAN_CHANGED = pattern(
    rf"you(?:'re| are) now on|{_WE_HAVE} (?:upgraded|downgraded|switched|moved|changed) you\w*",
    rf"(?:you|plan|account|subscription) {_HAS_BEEN} (?:upgraded|downgraded|switched|moved|changed)",
)
ENDED = pattern(
    rf"{_WE_HAVE} (?:cancell?ed|closed|erased|deleted) your",
    rf"(?:subscription|account|plan|data) {_HAS_BEEN} (?:cancell?ed|closed|erased|deleted)",
)
SENT_FOR_APPROVAL = pattern(
    rf"(?:(?:{_WE_HAVE}|has been) (?:asked|sent|submitted|requested)|waiting|awaiting|pending)\b.{{0,40}}\bapproval"
)
PAST_CONTACT = pattern(
    r"last time|(?:previous|earlier|last|prior|past) (?:ticket|conversation|call|chat|contact|case)s?",
    r"as (?:we |you )?(?:previously )?(?:discussed|agreed|promised)|(?:we|i) (?:spoke|talked|promised)",
    r"you (?:contacted|called|told|wrote to|asked) us (?:before|last|earlier|in|on|back)",
    r"we (?:had )?agreed|you (?:previously|once) \w+|happened (?:to you )?before",
)

FIXED = pattern(
    rf"{_WE_HAVE} (?:taken steps to \w+|corrected|fixed|resolved|rectified|waived|removed) (?:the|your|this)"
)
ASKS_IF_DONE = pattern(
    rf"(?:has|have|was|were|is|did|will|am)\b[^.?!]{{0,60}}{_REFUND}[^.?!]{{0,40}}(?=\?)",
)
YES = pattern(r"^\W*(?:yes|yep|yeah|absolutely|indeed)")

HAS_HAPPENED = pattern(
    rf"{_WE_HAVE} (?:\w+ed|sent|paid)|on (?:its|the) way|{_SUM}",
    r"(?<!if )(?:refund|money|funds|you|it|charge)(?:'ve been| has been| have been| was| were)",
)
"""Marks a clause about this customer's money, as against how refunds work in general."""
IF = pattern(r"if|once|when|whenever|after|as soon as|until|unless|whether|before")
SEVERAL = pattern(r"both|all (?:of )?(?:the|your|three)|the two")
TOTAL = pattern(r"total\w*|altogether|in all|combined|together")

_AWAITS_APPROVAL = pattern(
    r"(?:if|once|when|after|as soon as)\b.{0,40}\b(?:approv\w+|decides?|agrees?|signs? off)",
    r"(?:subject to|pending) (?:\S+ )?(?:approval|review)",
)
_ONLY_A_REQUEST = pattern(
    r"refund requests?|request (?:for an?|to) refund",
    r"refund(?= .{0,40}\b(?:to|for) (?:\w+ )?(?:review|approval|approve)\b)",
)
_NOT_YET = pattern(r"(?:to|must|can|could|may|would|should) be|if|once|when|as soon as|until|unless|whether|before")
_NOT_A_DENIAL = pattern(r"no (?:worries|problem|need to worry)|(?:do not|don't|not to) worry|not only|without \w+")
_OPENS_A_QUESTION = pattern(r"which|what|why|how|would|could|can|shall|should|do|did|is|are|was|has|have")
_NOTHING = pattern("nothing|none")


def claims(claim: re.Pattern[str], sentence: str) -> list[str]:
    """The clauses that make the claim outright: not denied, asked, supposed, or left to a reviewer."""
    if claim is PROMISED and _AWAITS_APPROVAL.search(sentence):
        return []
    stated = clauses(sentence)
    if sentence.endswith("?"):
        stated = list(takewhile(lambda clause: not _OPENS_A_QUESTION.match(clause), stated[:-1]))
    return [clause for clause in stated if _asserts(claim, clause)]


def _asserts(claim: re.Pattern[str], clause: str) -> bool:
    clause = _ONLY_A_REQUEST.sub("request", _NOT_A_DENIAL.sub("", clause))
    if (match := claim.search(clause)) is None:
        return False
    reach = clause[: match.start()].rpartition(" and ")[2] + match[0]
    # Whatever is still to come is a promise, and is judged as one.
    to_come = claim is not PROMISED and (_NOT_YET.search(reach) or re.search(rf"(?i)\b{_WILL} be\b", reach))
    return not (to_come or NEGATION.search(reach) or _NOTHING.search(reach))
