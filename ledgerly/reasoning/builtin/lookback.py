"""Questions about the past: "what did we tell you about the export?"

Such a question resembles every other one like it more than it resembles its answer. So it is known by its
frame, and memory is searched for its subject alone.
"""

import re
from datetime import datetime

from ledgerly.language.dates import period_in
from ledgerly.language.mood import assertions, is_pleasantry, mood
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import terms
from ledgerly.memory.profile import ProfileFields
from ledgerly.reasoning.builtin.own_fields import names_of
from ledgerly.support.interpretation import RecordRef, Request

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
_FIELDS = {
    "billing_email": pattern(
        r"(?:billing|invoice) e-?mail|e-?mail address|(?:which|what) e-?mail|where .{0,80}invoices"
    ),
    "billing_address": pattern(r"(?<!mail )address"),
    "billing_owner": pattern(
        r"owner|(?:billing|main) contact|who .{0,80}(?:billing|invoices|bills)|billing .{0,40}who",
        r"(?:who(?:m|se)?|which) .{0,80}(?:for|of|over|after|handles?|manages?) (?:our |the )?billing",
    ),
    "contact_channel": pattern(r"channel|contact (?:method|preference)|how .{0,80}(?:contact|reach)\w*"),
    "tax_id": pattern(r"(?:vat|tax|gst) (?:id\w*|number|no|reg\w*|code)|(?:our|which|what) vat|ein|abn"),
    "language": pattern("language"),
    "time_zone": pattern("time ?zone"),
    "reply_style": pattern("(?:reply|answer|writing) style"),
}
_ABOUT_NOTHING_SPECIAL = set(
    terms(
        "hi hello hey thanks know remember hold store keep save record file note data information info detail memory"
        " company account business team tell show list give see everything anything exactly currently actually far"
        " got like want curious kind sort personal system summary summarise profile ever"
    )
)
_EARLIER = pattern(r"before|previous(?:ly)?|former|old")
_PAST = pattern(r"was|were|had|did|used to")
_TELL_ME = pattern(r"(?:please )?(?:remind|tell|show|list)")


def asks_back(sentence: str) -> bool:
    asks = "?" in sentence or mood(sentence) == "question" or _FETCH.search(sentence)
    return bool(asks and _FRAME.search(sentence))


def subject_of(text: str) -> str:
    """What a question about the past is about. Any other text is its own subject."""
    if not any(map(asks_back, sentences(text))):
        return text
    return " ".join(word for word in text.split() if not _FRAME_WORDS.issuperset(terms(word))) or text


def about_the_past(request: Request, at: datetime, profile: ProfileFields) -> Request:
    """A question about memory, with what to search for, the profile's fields that it names, and the time."""
    text = request.quote
    fields, subject = fields_named(text, profile), subject_of(text)
    request = request.replace(query=subject if subject != text else "", fields=fields, wants="information")
    if _is_overview(text):
        return request.replace(aspect="overview")
    if not (fields and _PAST.search(text)):
        return request
    if period := period_in(text, at):
        return request.replace(about=RecordRef(period=period))
    return request.replace(aspect="earlier") if _EARLIER.search(text) else request


def fields_named(text: str, profile: ProfileFields) -> list[str]:
    """The keys of the profile that the text names. A user's field comes first, as "shipping address" is the closer."""
    own = {key: pattern(*map(re.escape, names_of(key, field))) for key, field in profile.items() if key not in _FIELDS}
    return [key for key, cue in own.items() if cue.search(text)] or [
        k for k, cue in _FIELDS.items() if cue.search(text)
    ]


def only_asks(text: str) -> bool:
    """Whether a question about memory tells nothing besides."""
    said = [part for part in assertions(text) if not is_pleasantry(part)]
    return _is_overview(text) or all(
        mood(part) == "question" or _TELL_ME.match(part) or asks_back(part) for part in said
    )


def _is_overview(text: str) -> bool:
    """Whether it asks for everything on file, as "What do you know about us?" does. No search would answer that."""
    return set(terms(text)) <= _ABOUT_NOTHING_SPECIAL
