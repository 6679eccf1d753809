"""Reads that a message takes something back: "that was wrong, forget it"."""

import re

from ledgerly.language.mood import is_pleasantry
from ledgerly.language.sentences import clauses, pattern, sentences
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
    # In "remind me what I said was wrong with the export", it is the export that was wrong.
    r"(?<!remind (?:me|us) )(?<!tell (?:me|us) )(?<!you remember )(?<!you recall )"
    rf"(?:{_JUST_SAID})(?:'s| was| is) {_WRONG}",
    rf"(?:sorry|oops|apologies)\W+(?:{_ADMISSION})|i was {_WRONG}(?= about|\W*$)|i take (?:that|it) back|i misspoke",
    # An order starts its clause, unlike "don't forget that" and "you seem to ignore that".
    rf"(?:^|(?<=[.,;:!?\n-] )|(?<=\n)|(?<=but )|(?<=can you ))(?:please |just |actually |so |oh )*{_DROP} {_WHAT}"
    r"(?! (?:charge|invoice|refund|payment|request))",
)
_APOLOGY = pattern(
    _ADMISSION, r"actually|oops|earlier|yesterday|never mind|i made a mistake|apologies|(?:\w+ ){1,3}it\W*$"
)
_ONLY_SORRY = pattern(r"(?:sorry|oops|apologies)\W+my (?:mistake|bad)")
_SLIP = r"wrong|incorrect|(?:a )?(?:mistake|typo)|an? (?:\w+ )?error|mistyped|not (?:true|right|correct|ours)"
_TOLD = (
    r"(?:the|that|our|my) (?P<what>(?:[\w@.-]+ ){1,5}?)(?:that |which )?(?:i|we)(?:'ve| have)? (?:just )?"
    r"(?:sent|gave|given|provided|mentioned|told|quoted|entered|typed|said)"
)
_OF_A_DETAIL = (
    pattern(rf"(?<!n't )(?<!not )(?<!never )(?:{_DROP}|delete|remove) {_TOLD}"),
    pattern(rf"{_TOLD}(?: \w+){{0,4}}? (?:was|is|were) (?:{_SLIP})"),
    pattern(r"(?:i|we)(?:'ve| have)? (?:sent|gave|given|entered|typed)(?: you)? the wrong (?P<what>\w+(?: \w+){0,2})"),
    pattern(r"(?:that|the) (?P<what>(?:\w+ ){1,3})was an? (?:typo|mistake)"),
    pattern(
        r"(?:delete|remove) (?:the|our|my) (?P<what>(?:\w+ ){1,3})from (?:our|my|the|your) (?:account|file|records?)"
    ),
)
_MAY_BE_OF_A_DETAIL = re.compile(
    r"(?i)wrong|correct|mist|typo|error| not |scra|disc|disr|ignore|forget|delete|remove|str"
)
_A_MESSAGE = pattern(r"(?:\w+ )?(?:message|note|line|reply|bit|part|thing|one)|(?:last |previous )?e-?mail")
_LET_DOWN = pattern(r"should|would|could|promised|supposed|meant|asked|going to")
"""With one of these, "never was" is a complaint that something did not happen."""
_NEVER = pattern(
    r"never (?:was|were|ha(?:s|ve) been|existed|(?:been|had|used) (?:it|that|one|there|here))(?=\W*$|,)",
    r"(?:(?:was|were) never|never (?:was|were|been)) (?:our|ours|my|mine|true|the(?= (?:\w+ )?(?:owner|contact)))",
    r"we(?:'ve| have)? never (?:used|had|been (?:on|with|at))(?= (?-i:[A-Z]))",
)
_POINTS_BACK = pattern("he|she|it|that|they|one|there|here|never (?:was|were|have)")


def any_retraction_in(text: str) -> Retraction | None:
    """A retraction of any kind. Unlike `retraction_in`, it has those that count only if they name a stored fact."""
    return _of_a_detail(text) or retraction_in(text) or _never_true(text)


def _of_a_detail(text: str) -> Retraction | None:
    matches = (rule.search(text) for rule in _OF_A_DETAIL) if _MAY_BE_OF_A_DETAIL.search(text) else ()
    named = (match["what"] for match in matches if match and not _A_MESSAGE.fullmatch(match["what"].strip()))
    # All of the text is kept, since the right value may follow.
    return next((Retraction(what=what, rest=text, of_a_detail=True) for what in named), None)


def _never_true(text: str) -> Retraction | None:
    said = sentences(text) if "never" in text.lower() else []
    for number, sentence in enumerate(said):
        if clause := next(filter(_NEVER.search, clauses(sentence)), None):
            alone = clause == sentence and _POINTS_BACK.search(clause)
            denied = " ".join(said[max(number - 1, 0) : number + 1]) if alone else sentence
            if not _LET_DOWN.search(denied):
                rest = " ".join(each for each in said if each not in denied)
                return Retraction(what=denied, rest=rest, only_if_named=True)
    return None


def retraction_in(text: str) -> Retraction | None:
    if (match := _TAKE_BACK.search(text)) is None:
        return None
    before, after = text[: match.start()], text[match.end() :]
    named, *rest = re.split(r"[,;:!?\n]|\.(?!\S)", after, maxsplit=1)
    if _ONLY_SORRY.fullmatch(match[0]) and not is_pleasantry(_APOLOGY.sub("", after)):
        return None  # "sorry, my mistake, I found the invoice"
    what = next((words for words in (named, before) if not is_pleasantry(_APOLOGY.sub("", words))), "")
    kept = [before if what != before and not is_pleasantry(_APOLOGY.sub("", before)) else "", *rest]
    return Retraction(what=_APOLOGY.sub("", what), rest=" ".join(" ".join(kept).split()))
