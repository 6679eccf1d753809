"""A forgotten fact's value is cut from the customer's other memories too, so that none of them can say it again."""

import re

from ledgerly.language.mood import is_pleasantry
from ledgerly.language.terms import terms
from ledgerly.memory.attributes import attribute_in, particulars
from ledgerly.memory.model import GAP, Memory
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import forgetting


def forget_everywhere(snapshot: Snapshot, memory_id: str) -> set[str]:
    """Forget a memory. If it is a fact, its value goes from all the others. Returns the ids that went."""
    fact = snapshot[memory_id]
    gone = forgetting.forget(snapshot, memory_id)
    if not fact.mentions or not (spellings := _spellings(fact, snapshot)):
        return gone
    value = re.compile("|".join(map(_however_spaced, sorted(spellings, key=len, reverse=True))), re.I)
    for id in [memory.id for memory in snapshot]:
        if (other := snapshot.memories.get(id)) is None:
            continue
        if other.key == fact.key and set(terms(other.value or "")) <= set(terms(fact.value or "")):
            gone |= forgetting.forget(snapshot, id)  # the same value, at another time
    for other in snapshot:
        if other.id in snapshot.memories and (cut := _without(value, other, snapshot)) != other:
            snapshot.put(cut)
            if is_pleasantry(cut.text):
                gone |= forgetting.forget(snapshot, other.id)
    return gone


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
        parts = [part for part in re.split(r"[,\n]", value) if re.search(r"\d", part) and len(part.strip()) > 4]
    else:
        parts = [word for word in value.split() if word.istitle() and len(word) > 2]
    still_true = [set(terms(other.value or "")) for other in snapshot.facts() if other.status == "current"]
    parts = [part for part in parts if not any(set(terms(part)) <= held for held in still_true)]
    return [spelling for spelling in (value, *parts) if re.search(r"\w", spelling)]


def _however_spaced(spelling: str) -> str:
    """Matches "DE 123 456" for DE123456, and no longer word or address that merely holds it."""
    letters = r"[^\w@]{0,3}".join(map(re.escape, re.findall(r"[\w@]", spelling)))
    return rf"(?<![\w@]){letters}(?![\w@])"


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
