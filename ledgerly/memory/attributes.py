"""The attributes that open facts are about, such as hosting or the way of paying. `memory.yaml` lists them."""

import re
from collections.abc import Mapping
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
_PURPOSE = pattern(r"for ((?:[\w-]+ ){0,2}?[\w-]+)(?=\W*$|,| (?:is|are|we|has|have|and|but|since|with|by|in|on|at)\b)")
_SUBJECT = re.compile(
    r"(?i)(?!we\b|i\b|there\b)(.{2,50}?) (?:is|are|has|have|runs?|uses?|pays?|hosts?|keeps?|lives?|works?|goes|go)\b"
)
_ALL_OF_IT = pattern(
    r"company|business|firm|organi[sz]ation|team|staff|everyone|everything|whole|entire|all|current|new|main|primary"
    r"|platform|infrastructure|infra|stack|systems?|services?|apps?|product|provider|software|tool|number|method"
    r"|account|subscription|invoices?|bills?|preferred|standard|total|good|information|records?|reference",
    rf"\w+ (?:reasons?|years?|months?|weeks?)|{MONTH}",
)
"""Words that do not narrow an attribute to one part of the customer."""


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


def attribute_in(statement: str, attributes: Mapping[str, Attribute]) -> Stated | None:
    """The attribute that a statement gives a value, if there is just one."""
    found = [stated for name, each in attributes.items() if (stated := _stated(statement, name, each))]
    surest = [stated for stated in found if stated.named] or found
    return surest[0] if len(surest) == 1 else None


def particulars(text: str) -> list[str]:
    """The names, codes and numbers in a text."""
    return _PARTICULAR.findall(text)


def _stated(statement: str, name: str, attribute: Attribute) -> Stated | None:
    names, values = compile_phrases(attribute.names), compile_phrases(attribute.values)
    named, known = bool(names.search(statement)), [match[0] for match in values.finditer(statement)]
    if not (named or known):
        return None
    rest = names.sub("", values.sub("", statement))
    narrowing = [*YEAR.findall(rest), *_narrowing(statement, attribute)]
    others = [each for each in particulars(rest) if not set(terms(each)) <= set(narrowing)]
    value = known or others
    return Stated(name, [*terms(name), *narrowing], value[-1], named) if value else None


def _narrowing(statement: str, attribute: Attribute) -> list[str]:
    """Whose it is within the customer, and what it is for: "our Berlin office has…", "…for one-off services"."""
    plain = ASIDES.sub("", statement).strip(" ,:")
    subjects = [match[1] for clause in clauses(plain) if (match := _SUBJECT.match(clause.strip()))][:1]
    said = " ".join([*subjects, *_PURPOSE.findall(plain)])
    for leaves_out in (compile_phrases([*attribute.values, *attribute.names]), _ALL_OF_IT, CHANGE):
        said = leaves_out.sub("", said)
    return terms(said)
