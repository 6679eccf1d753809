"""Which timeline a fact outside the profile belongs on. Two facts share a key only if they cannot both be true.

The key is the fact's attribute, such as "hosting", with whatever narrows it: a year, a purpose, a team or a place.
A model names the attribute, or it is looked up in `memory.yaml`. Without one, the key is the fact's own words.
"""

import re
from collections.abc import Sequence
from datetime import datetime
from functools import partial

from ledgerly.language.dates import MONTH
from ledgerly.language.mood import ASIDES, CHANGE, DENIAL
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import fold, terms, words
from ledgerly.memory.attributes import ADDITION, YEAR, attribute_in, particulars
from ledgerly.memory.model import OPEN, Memory
from ledgerly.memory.observe import Claim
from ledgerly.memory.store.snapshot import Snapshot

_PARTICULAR = (
    # A name after "our" says which thing is meant, and is no particular of it.
    r"(?<!^)(?<![Oo]ur )(?<![Tt]he )\b[A-Z][a-z][\w-]*(?: [A-Z][\w-]*)*"
    rf"|\b\d[\d,.]*\w*|(?i:\b(?:{MONTH})\b)"
)
_PLACE = re.compile(r"\b(?:in|at|for) ([A-Z][a-z]+)")
_GIVEN_UP = pattern(
    r"(?:\w+ed|went|gone)(?: \w+){0,3}? (?:from|off) (?P<old>.{2,40}?) (?:over )?(?:on)?to",
    r"(?:replaced|swapped|dropped|ditched|left) (?P<swapped>.{2,40}?) (?:with|for)",
    r"(?:instead of|rather than|in place of|has replaced|replaces) (?P<before>\w[\w ]{1,40})",
)


def key_for(claim: Claim, at: datetime, snapshot: Snapshot) -> str:
    replaced = snapshot.memories.get(claim.replaces or "")
    if replaced and replaced.key and replaced.key.startswith(OPEN):
        return replaced.key
    if claim.attribute and (named := terms(claim.attribute)):
        return _key(named)
    plain = ASIDES.sub("", claim.value).strip(" ,:")
    standing = [f for f in snapshot.facts() if _is_open(f) and f.status == "current" and f.valid_from <= at]
    if ADDITION.search(plain):
        return _key(terms(plain))
    return (
        _key_of_what_is_given_up(claim.value, standing)
        or _key_by_attribute(claim.value, standing, snapshot)
        or _key_by_wording(claim.value, plain, snapshot)
    )


def attribute_of(claim: Claim, key: str, snapshot: Snapshot) -> str | None:
    """The name under which a fact is also found, so that "where do they host?" finds "we moved to GCP"."""
    stated = attribute_in(claim.value, snapshot.policy.attributes)
    inherited = (fact.data.get("attribute") for fact in snapshot.timeline(key))
    return claim.attribute or (stated.name if stated else next(filter(None, inherited), None))


def _key_of_what_is_given_up(statement: str, standing: Sequence[Memory]) -> str | None:
    """A switch from X to Y replaces the one fact that holds X, whatever that is about."""
    if not (match := _GIVEN_UP.search(statement)) or not (old := set(terms(match[match.lastgroup or 0]))):
        return None
    holding = {fact.key for fact in standing if old <= set(terms(fact.value or ""))}
    return holding.pop() if len(holding) == 1 else None


def _key_by_attribute(statement: str, standing: Sequence[Memory], snapshot: Snapshot) -> str | None:
    read = partial(attribute_in, attributes=snapshot.policy.attributes, filler=snapshot.policy.writing.filler)
    if not (found := read(statement)):
        return None
    key = _key(found.words)
    # A fact stored by the first release is keyed by its words alone, so its attribute is read from its value.
    rival = next((fact for fact in standing if fact.key == key), None) or next(
        (f for f in standing if (its := read(f.value or "")) and _key(its.words) == key), None
    )
    if rival is None:
        return key
    same_value = set(words(found.value)) <= set(words(rival.value or ""))
    # "We use Slack" and "We use Teams" can both be true, and "We do not use Teams" says nothing against Slack.
    excludes = not DENIAL.search(statement) and (found.named or CHANGE.search(statement))
    return rival.key if same_value or excludes else f"{key}: {fold(found.value)}"


def _key_by_wording(statement: str, plain: str, snapshot: Snapshot) -> str:
    """The fact's words without the particulars that a later statement could change.

    "We run 6 clinics" and "We now run 4 clinics" share a key. "We use Miro" and "We use Figma" do not,
    since one word is too little to say that the two exclude each other.
    """
    verbs = list(map(re.escape, snapshot.policy.writing.verbs_of_means))
    means = "".join(rf"|(?i:(?<=\b{verb} )(?:by|via|with|through) .*)" for verb in verbs)
    general = set(terms(re.sub(_PARTICULAR + means, "", plain)))
    # Beside a value, a year or a place says which one is meant.
    which = [*YEAR.findall(plain), *_PLACE.findall(plain)] if len(particulars(plain)) > 1 else []
    general_key = _key([*general, *terms(" ".join(which))])
    shapes = [r"^(?:our|my) .* (?:is|are)\b", r"\s\d", *(rf"\b{verb}\b" for verb in verbs)]
    single_valued = len(general) > 1 or re.search("|".join(shapes), plain, re.I)
    standing = [set(terms(fact.value or "")) for fact in snapshot.timeline(general_key) if fact.status == "current"]
    beside_the_point = DENIAL.search(statement) and any(not set(terms(plain)) <= held for held in standing)
    several = compile_phrases(snapshot.policy.writing.one_of_several).search(plain)
    return general_key if general and single_valued and not (beside_the_point or several) else _key(terms(plain))


def _is_open(fact: Memory) -> bool:
    return (fact.key or "").startswith(OPEN)


def _key(stems: Sequence[str]) -> str:
    return OPEN + " ".join(sorted(set(stems)))
