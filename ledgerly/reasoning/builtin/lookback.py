"""Questions about the past: "what did we tell you about the export?"

Such a question resembles every other one like it more than it resembles its answer. So it is known by its
frame, and memory is searched for its subject alone.
"""

from ledgerly.language.mood import mood
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import terms

_SAY = (
    r"(?:say|said|tell|told|report|mention|writ|wrote|rais|flag|describ|discuss|agree|promis|complain|record|not[ei]"
    r"|log|sav|ke(?:ep|pt)|giv|gave|decid|explain|regist|contact|talk|spoke)\w*"
)
_SOMEONE = r"(?:i|we|you|support|someone|(?:my|our|your) \w+)"
_RECORDS = r"(?:records?|notes?|files?|history|system|logs?)"
_TICKET = r"(?:tickets?|report|message|conversation|request|complaint|exchange|case|thread)"

_FRAME = pattern(
    rf"what\b[^.?!]{{0,50}}\b(?:did|had|was it) (?:that )?{_SOMEONE} (?:\w+ )?{_SAY}",
    rf"(?:what|which)\b[^.?!]{{0,30}}\b{_SOMEONE} (?:had |have )?(?:said|told|reported|wrote|gave|mentioned|kept)",
    rf"did (?:i|we) (?:ever )?{_SAY}",
    r"what (?:\w+ )?(?:do|have) you (?:still )?(?:got|have|hold|know|remember|recall)"
    r"(?! to\b| done| planned| available)",
    r"what does support have",
    rf"(?:what|anything)(?:'s| is| was| has been)? (?:been )?(?:{_SAY}(?<=d)|written|kept)",
    rf"(?:on|in|to|from) (?:your|our|my|the) {_RECORDS}|on (?:record|file)|(?:your|the) {_RECORDS} (?:say|show|ha[sv])",
    r"(?:do|can|would) you (?:still )?(?:remember|recall)|remind (?:me|us) (?:what|which|who|of)",
    rf"(?:you|there)(?: still)?(?: have| got)? (?:a|any|my|our) (?:record|note|{_TICKET})",
    rf"(?:find|look up|pull up|dig (?:out|up)|bring up) (?:my|our|the) (?:\w+ )?{_TICKET}",
    rf"(?:outcome|result) of (?:my|our) (?:\w+ )?{_TICKET}",
    r"read (?:\w+ ){0,4}back|you (?:have|got) (?:down|listed|noted|stored|saved)",
)
_FETCH = pattern(
    r"^(?:please,? |just |(?:can|could) you (?:please )?)?(?:read|remind|tell|show|find|look|pull|dig|check|confirm)",
    r"know what|asking what",
)
TOLD_BEFORE = pattern(rf"{_SOMEONE} (?:\w+ ){{0,2}}(?:{_SAY}(?<=d)|wrote|spoke)|(?:i|we) had")

_FRAME_WORDS = set(
    terms(
        "say said tell told report mention write wrote written raise flag describe discuss complain contact talk spoke"
        " record note log file history system register remember recall remind know find look pull dig check show kept"
        " ticket message conversation request support detail information issue problem trouble thing something anything"
        " earlier ago back last previous time week month while ever still exactly think believe sure got hold thanks"
    )
)


def asks_back(sentence: str) -> bool:
    asks = "?" in sentence or mood(sentence) == "question" or _FETCH.search(sentence)
    return bool(asks and _FRAME.search(sentence))


def subject_of(text: str) -> str:
    """What a question about the past is about. Any other text is its own subject."""
    if not any(map(asks_back, sentences(text))):
        return text
    return " ".join(word for word in text.split() if not _FRAME_WORDS.issuperset(terms(word))) or text
