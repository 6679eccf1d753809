"""The attributes that open facts are about, such as hosting or the number of seats. `memory.yaml` lists them."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pydantic import Field

from ledgerly.language.dates import MONTH
from ledgerly.language.mood import ASIDES, CHANGE
from ledgerly.language.phrases import Phrases, compile_phrases
from ledgerly.language.sentences import clauses, pattern
from ledgerly.language.terms import terms
from ledgerly.values import Frozen

_PARTICULAR = re.compile(r"(?<![\w'’-])(?:\d[\w,.-]*\w|\d|(?<!^)(?<![.!?] )(?!I\b)[A-Z][\w&-]*(?: [A-Z][\w&-]*)*)")
ADDITION = pattern("also|too|as well|another|in addition|second|additional")
YEAR = pattern(r"(?<!since )(?<!as of )(?<!-)(?:fy ?)?((?:19|20)\d\d)(?!-)")
_FROM_THE_OLD = pattern(r"from \S+(?: \S+)?(?= to\b)|(?:instead of|rather than) .*")
_WHEN = pattern(
    r"(?:last|this|next|\w+ of) \w+|\w+ \w+ ago|today|yesterday|(?:since|as of) \d+",
    rf"(?:in|since|of|from|on) (?:\d\w* )?(?:{MONTH})(?: \d+)?",
)


class Attribute(Frozen):
    names: Phrases = Field(default_factory=list)
    """Words that say that a statement is about it."""
    values: Phrases = Field(default_factory=list)
    """Values that give it away. After one of its names, any name or number is a value too."""


class Stated(NamedTuple):
    name: str
    words: list[str]
    """The stems of that name, and of whatever narrows it."""
    value: str
    named: bool


def attribute_in(statement: str, attributes: Mapping[str, Attribute], filler: Sequence[str] = ()) -> Stated | None:
    """The attribute that a statement gives a value, if there is just one."""
    found = [stated for name, each in attributes.items() if (stated := _stated(statement, name, each, filler))]
    surest = [stated for stated in found if stated.named] or found
    return surest[0] if len(surest) == 1 else None


def particulars(text: str) -> list[str]:
    """The names, codes and numbers in a text."""
    return _PARTICULAR.findall(text)


def _stated(statement: str, name: str, attribute: Attribute, filler: Sequence[str]) -> Stated | None:
    """Any word that is not the attribute, its value or filler narrows it: "5 unused seats", "our backups"."""
    names, values = compile_phrases(attribute.names), compile_phrases(attribute.values)
    named, known = bool(names.search(statement)), [match[0] for match in values.finditer(statement)]
    if not (named or known):
        return None
    clause = next((each for each in clauses(statement) if names.search(each) or values.search(each)), statement)
    rest = names.sub("", values.sub("", _FROM_THE_OLD.sub("", clause)))
    others = [each for each in particulars(rest) if not YEAR.fullmatch(each)]
    with_digits = [each for each in others if any(map(str.isdigit, each))]
    if not (value := known[-1:] or with_digits[:1] or others[-1:]):
        return None
    rest = rest if known else rest.replace(value[0], "")
    for idle in (ASIDES, CHANGE, _WHEN, compile_phrases(filler)):
        rest = idle.sub("", rest)
    return Stated(name, terms(f"{name} {rest}"), value[0], named)
