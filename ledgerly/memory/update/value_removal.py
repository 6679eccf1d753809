"""A forgotten fact's value is cut from the customer's other memories too, so that none of them can say it again."""

import re

from ledgerly.language.dates import MONTH
from ledgerly.language.mood import is_pleasantry
from ledgerly.language.terms import terms
from ledgerly.memory.attributes import attribute_in, particulars
from ledgerly.memory.model import GAP, Memory
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import forgetting

_A_MONTH = re.compile(MONTH, re.I)
_TELLING_PART = re.compile(r"\d{6,}|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|\b\d+\w? [A-Z][a-z]{2,}")
"""The digits of an id, a British postcode, and a house number with the start of its street."""


def forget_everywhere(snapshot: Snapshot, memory_id: str) -> set[str]:
    """Forget a memory. If it is a fact, its value goes from all the others. Returns the ids that went."""
    fact, fields = snapshot[memory_id], snapshot.policy.profile
    gone = forgetting.forget(snapshot, memory_id)
    twins = [other for other in snapshot.facts() if other.key == fact.key and _holds(other, fact.value or "")]
    if not fact.mentions or any(twin.status in ("current", "scheduled") for twin in twins if fact.key in fields):
        return gone  # the value is on file still, and only this statement of it was to go
    for twin in twins:
        if twin.id in snapshot.memories and _holds(fact, twin.value or ""):
            gone |= forgetting.forget(snapshot, twin.id)  # the same value, at another time
    if not (spellings := _spellings(fact, snapshot)):
        return gone
    value = re.compile("|".join(map(_however_spaced, sorted(spellings, key=len, reverse=True))))
    for other in snapshot:
        if other.id in snapshot.memories and (cut := _without(value, other, snapshot)) != other:
            snapshot.put(cut)
            if is_pleasantry(cut.text):
                gone |= forgetting.forget(snapshot, other.id)
    return gone


def _holds(fact: Memory, words: str) -> bool:
    return set(terms(words)) <= set(terms(fact.value or ""))


def _spellings(fact: Memory, snapshot: Snapshot) -> list[str]:
    """The value, and the parts that give it away: a street without its town, a first name without the last."""
    value, field = fact.value or "", snapshot.policy.profile.get(fact.key or "")
    if field and not field.verbatim:
        return []  # "email" and "German" are common words, and have gone from where they were stated
    if field is None:
        stated = attribute_in(value, snapshot.policy.attributes)
        parts = [*particulars(value), *([stated.value] if stated and not stated.value.islower() else [])]
        # A small number gives nothing away without its unit.
        parts = [re.findall(rf"{p}(?: \w+)?", value)[0] if p.isdigit() and len(p) < 5 else p for p in parts]
    elif any(map(str.isdigit, value)):
        parts = [part.strip() for part in re.split(r"[,\n]", value) if re.search(r"\d", part) and len(part.strip()) > 4]
        parts += _TELLING_PART.findall(value)
    else:
        parts = [word for word in value.split() if word.istitle() and len(word) > 2]
    standing = [other for other in snapshot.facts() if other.status == "current" and (field or other.key != fact.key)]
    parts = [part for part in parts if not (_A_MONTH.fullmatch(part) or any(_holds(each, part) for each in standing))]
    return [spelling for spelling in (value, *parts) if re.search(r"\w", spelling)]


def _however_spaced(spelling: str) -> str:
    """Matches "DE 123 456" for DE123456, but no longer word. A lone name keeps its capital: Rose is no rose."""
    letters = r"[^\w@]{0,3}".join(map(re.escape, re.findall(r"[\w@]", spelling)))
    any_case = "" if spelling.isalpha() and spelling.istitle() else "i"
    return rf"(?<![\w@])(?{any_case}:{letters})(?![\w@]|\.[a-z])"


def _without(value: re.Pattern[str], memory: Memory, snapshot: Snapshot) -> Memory:
    def cut(text: str) -> str:
        return value.sub(GAP, text)

    # Another field of the profile keeps its own value, even where that is the same.
    own = memory.key in snapshot.policy.profile and memory.status == "current"
    return memory.replace(
        text=memory.text if own else cut(memory.text),
        value=memory.value if own else memory.value and cut(memory.value),
        mentions=[mention.replace(quote=cut(mention.quote)) for mention in memory.mentions],
        outdated=[old.replace(quote=cut(old.quote)) for old in memory.outdated],
    )
