"""Finds the later statement that may have replaced a memory, where the write stage could not tell and kept both.

Recall puts the later one first, and sets `possibly_outdated` on the earlier.
"""

import numpy as np

from ledgerly.language.mood import CHANGE, PAST, assertions, mood
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import terms
from ledgerly.memory.attributes import ADDITION, YEAR, attribute_in, particulars
from ledgerly.memory.model import OPEN, SPEAKS_FOR_THE_CUSTOMER, Memory
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.memory.retrieve.corpus import Corpus, Mask

LONGEST_STATEMENT = 200
"""An episode with more characters than this says many things, and one change does not outdate it."""
LATEST = 100
"""This many of the latest memories are read for a rival value."""

_OTHERS = pattern(r"(?:our|my|an?) (?:\w+ )?(?:client|customer|supplier|vendor|competitor|reseller|partner)s?")
_OURS = pattern("we|our|us")


def successor(row: int, corpus: Corpus, allowed: Mask, policy: MemoryPolicy) -> int | None:
    """The latest memory that tells of a change, and resembles this one, names its value or names a rival value."""
    old = corpus.memories[row]
    if not _is_a_standing_statement(old):
        return None
    alike = corpus.vectors @ corpus.vectors[row] >= policy.recall.outdated_similarity
    for name in terms(" ".join(word for word in particulars(old.text) if not word.isdigit())):
        alike |= corpus.holding(name)
    later = (corpus.said_at > corpus.said_at[row]) | ((corpus.said_at == corpus.said_at[row]) & (corpus.rows > row))
    later &= allowed & ~corpus.shared
    if stated := attribute_in(old.text, policy.attributes):
        values = compile_phrases(policy.attributes[stated.name].values)
        for other in np.flatnonzero(later)[-LATEST:]:
            alike[other] |= bool(values.search(corpus.memories[other].text))
    rows = np.flatnonzero(alike & later).tolist()
    newest_first = sorted(rows, key=lambda other: (corpus.said_at[other], other), reverse=True)
    return next((other for other in newest_first if _may_replace(corpus.memories[other], old)), None)


def _is_a_standing_statement(memory: Memory) -> bool:
    if memory.key or memory.kind != "episodic":
        return memory.customer_id is not None and (memory.key or "").startswith(OPEN)
    text = memory.text
    if len(text) > LONGEST_STATEMENT or "?" in text or memory.data.get("topic") or memory.source == "agent":
        return False
    return bool(_OURS.search(text)) and not PAST.search(text) and len(assertions(text)) == 1


def _may_replace(new: Memory, old: Memory) -> bool:
    same_message = {new.id, *new.derived_from} & {old.id, *old.derived_from}
    if same_message or new.source not in SPEAKS_FOR_THE_CUSTOMER or (new.key and OPEN not in new.key):
        return False
    if new.speaker != old.speaker and new.source == old.source and new.speaker and old.speaker:
        return False
    if (years := set(YEAR.findall(old.text))) and set(YEAR.findall(new.text)) - years:
        return False
    held = set(terms(" ".join(particulars(old.text))))
    said = [sentence for sentence in assertions(new.text) if mood(sentence) == "statement"]
    brings_a_value = set(terms(" ".join(particulars(new.text)))) - held or not held
    return bool(brings_a_value) and any(
        CHANGE.search(each) and not (ADDITION.search(each) or _OTHERS.search(each)) for each in said
    )
