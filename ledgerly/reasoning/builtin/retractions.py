"""Reads that a message takes something back: "that was wrong, forget it"."""

import re

from ledgerly.language.mood import is_pleasantry
from ledgerly.language.sentences import pattern
from ledgerly.memory.observe import Retraction

_WRONG = r"(?:wrong|incorrect|mistaken|a mistake|not (?:true|right|correct))"
_JUST_SAID = (
    r"what (?:i|we)(?: have|'ve)? (?:just )?(?:said|wrote|written|sent|typed|told you|gave you)"
    r"(?: just)?(?: now| before)?|the above"
    r"|(?:my|the|that) (?:last|previous) (?:message|e-?mail|note|line|reply|bit|one)"
)
_ADMISSION = rf"(?:that|this|it|{_JUST_SAID})(?:'s| was| is) {_WRONG}|i was {_WRONG}|my (?:mistake|bad)"
_DROP = r"(?:scratch|scrap|disregard|discard|ignore|forget|retract|withdraw|strike)"
_WHAT = rf"(?:{_JUST_SAID}|that|the (?:bit|part|thing|note)|my (?:last|previous) \w+)"
_TAKE_BACK = pattern(
    rf"(?:{_ADMISSION})\W+(?:please |so |just )*(?:{_DROP}|remove|delete|do(?: not|n'?t) \w+) (?:it|that)",
    rf"(?:{_JUST_SAID})(?:'s| was| is) {_WRONG}",
    rf"(?:sorry|oops|apologies)\W+(?:{_ADMISSION})|i was {_WRONG}(?= about|\W*$)|i take (?:that|it) back|i misspoke",
    # An order starts its clause, unlike "don't forget that" and "you seem to ignore that".
    rf"(?:^|(?<=[.,;:!?\n-] )|(?<=\n)|(?<=but )|(?<=can you ))(?:please |just |actually |so |oh )*{_DROP} {_WHAT}"
    r"(?! (?:charge|invoice|refund|payment|request))",
)
_APOLOGY = pattern(
    _ADMISSION, r"actually|oops|earlier|yesterday|never mind|i made a mistake|apologies|(?:\w+ ){1,3}it\W*$"
)


def retraction_in(text: str) -> Retraction | None:
    if (match := _TAKE_BACK.search(text)) is None:
        return None
    before, after = text[: match.start()], text[match.end() :]
    named, *rest = re.split(r"[,;:!?\n]|\.(?!\S)", after, maxsplit=1)
    what = next((words for words in (named, before) if not is_pleasantry(_APOLOGY.sub("", words))), "")
    kept = [before if what != before and not is_pleasantry(_APOLOGY.sub("", before)) else "", *rest]
    return Retraction(what=_APOLOGY.sub("", what), rest=" ".join(" ".join(kept).split()))
