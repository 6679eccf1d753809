"""Reads a message as the answer to an open question.

A yes can set money in motion, so there it must be assent and nothing else: every word that follows it has to be
polite, or echo what was offered. "Ok, that explains it" begins like a yes, and is none.
"""

from collections.abc import Sequence

from ledgerly.language.mood import NEGATION, is_pleasantry
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import terms, words
from ledgerly.reasoning.builtin import cues
from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Answer
from ledgerly.support.points import A_COLLEAGUE
from ledgerly.support.registry import CHATTER, UNPLACED

_YES = pattern(r"yes|yeah|yep|yup|please do|go ahead|go for it|do (?:it|that|so)|confirmed|absolutely|definitely")
_NOD = pattern(r"sure|ok|okay|correct|exactly|that's (?:it|right|the one)")
"""It agrees with a question, and may only acknowledge a statement."""
_NO = pattern(r"no|nope|nah|not (?:now|yet|really|needed|necessary)|(?:please )?(?:do not|don't)")
_SATISFIED = pattern(
    r"(?:that|this) (?:explains|helps|clears|answers)|makes sense|i (?:see|understand)|understood|got it|fair enough",
    r"(?:that's|that is|it's|all) (?:fine|good|clear|ok|okay)|no need|leave it",
)
_LEAVING = pattern(r"ok(?:ay)?\W+(?:thanks?|thx|bye)")
_ONLY_POINTS = pattern(r"that(?:'s| is| was)|correct|exactly|^ok(?:ay)?\W*$")
_ECHO = pattern(
    r"go ahead|proceed|confirm\w*|request\w*|ask|refund\w*|money back|rest|switch\w*|move|change|(?:up|down)grade|plan",
    r"charges?|payments?|renewal|duplicate|twice|ones?|want|like|need|possible|today|straight away|asap|it is|meant",
)
_IT_HELPED = pattern(
    r"(?<!n't )(?<!not )(?<!never )(?<!nothing )(?:work(?:ed|s|ing)|sorted|fixed|solved|helped|helps"
    r"|found it)(?! (?:for (?:about )?an? |only))",
    r"perfect\w*|great|brilliant|lovely|saved|all (?:good|set|fine)",
    r"no (?:need|more|errors?|problems?|worries|further)|any ?more",
    r"(?:did the trick)|that's (?:it|all|everything)|nothing else",
    r"(?:didn't|did not|never) (?:know|realise|realize|notice)|no idea",
)
_BUT = pattern(r"but|however|still|though|unfortunately|afraid")
_MISSED = pattern(
    r"wrong|misunder\w+|already|asked|asking|my question|useless|unhelpful|canned|irrelevant",
    r"same (?:\w+ )?(?:thing|problem|result|answer|article)",
    r"nope|nothing|grey\w*|fail\w*|circles|(?:what )?i (?:need|meant?|wanted) (?:is|was)|doesnt|still|yet to",
    r"something else|rather than",
)
_ANOTHER_MATTER = pattern(
    r"(?:next|another|other|separate|different|one more|unrelated) (?:question|topic|thing|matter)|not related"
    r"|also|while i"
)
_CAN_BE_AN_ANSWER = (*CHATTER, *UNPLACED, "account_update", "faq", "technical_issue", "cancellation")


def answer_to(question: Question, text: str) -> Answer | None:
    """Yes or no, if the text says either to our question."""
    if _is_yes(question, text):
        return "yes"
    content = question.on_yes and question.intent not in UNPLACED and (_SATISFIED.search(text) or cues.keeps(text))
    return "no" if _NO.match(text) or content else None


def answer_to_colleague(question: Question, text: str, intents: Sequence[str]) -> Answer | None:
    """What the text says to a colleague's reply. None for mere thanks, or a new request if the reply asked nothing."""
    asked = "?" in question.text
    if _YES.match(text) or (asked and _NOD.match(text)):
        return "yes"
    if _NO.match(text) and not (is_pleasantry(text) and not asked and len(words(text)) > 1):
        return "no"
    if all(intent == "small_talk" for intent in intents):
        thanks = is_pleasantry(text) or not (asked or NEGATION.search(text) or cues.UNRESOLVED.search(text))
        return None if thanks else "other"
    return "other" if asked or any(intent in _CAN_BE_AN_ANSWER for intent in intents) else None


def did_not_help(text: str, intents: Sequence[str]) -> bool:
    """Whether the message after an answer says that it did not help. Only what precedes a change of subject counts."""
    verdict = _ANOTHER_MATTER.split(text)[0]
    if _IT_HELPED.search(verdict) and not _BUT.search(verdict):
        return False
    unplaced = verdict == text and set(intents) <= {*UNPLACED}
    return bool(unplaced or _MISSED.search(verdict) or (NEGATION.search(verdict) and not _is_no_thanks(verdict)))


def _is_no_thanks(text: str) -> bool:
    return (
        is_pleasantry(text)
        and any(word in ("thanks", "thank", "cheers") for word in words(text))
        and not _BUT.search(text)
    )


def _is_yes(question: Question, text: str) -> bool:
    assent = _YES.match(text) or _NOD.match(text)
    if not assent or _LEAVING.match(text) or NEGATION.search(text) or len(words(text)) > 12:
        return False
    if question.optional and (_SATISFIED.search(text) or _ONLY_POINTS.search(text)):
        return False
    if question.on_yes in A_COLLEAGUE:
        return True
    rest = _ECHO.sub("", _NOD.sub("", _YES.sub("", text)))
    offered = set(terms((question.request.plan or "").replace("_", " ")))
    rest = " ".join(word for word in rest.split() if not offered or not offered.issuperset(terms(word)))
    return is_pleasantry(rest) and not _SATISFIED.search(text) and not cues.keeps(text)
