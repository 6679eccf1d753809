"""A customer takes something back: "that was wrong, forget it"."""

import re
from datetime import timedelta
from typing import NamedTuple

from ledgerly.language.mood import is_pleasantry
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import terms
from ledgerly.memory.model import Memory, Observation
from ledgerly.memory.policy import Writing
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import supersession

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


class TakenBack(NamedTuple):
    what: str
    """The words that say what is taken back. Without any, it is the message before."""
    rest: str
    """What the message goes on to say."""


def takes_back(text: str) -> TakenBack | None:
    if (match := _TAKE_BACK.search(text)) is None:
        return None
    before, after = text[: match.start()], text[match.end() :]
    named, *rest = re.split(r"[,;:!?\n]|\.(?!\S)", after, maxsplit=1)
    what = next((words for words in (named, before) if not is_pleasantry(_APOLOGY.sub("", words))), "")
    kept = [before if what != before and not is_pleasantry(_APOLOGY.sub("", before)) else "", *rest]
    return TakenBack(what, " ".join(" ".join(kept).split()))


def apply(snapshot: Snapshot, observation: Observation, what: str, policy: Writing) -> None:
    """Only one's own claims can be taken back this way: a customer cannot retract a record."""
    said = [m for m in snapshot if m.source == observation.source and m.valid_from <= observation.at]
    standing = [
        memory
        for memory in said
        if memory.mentions and memory.status == ("superseded" if memory.data.get("denies") else "current")
    ]
    # Words that name no fact only excuse the slip ("I had the wrong file open"), if they follow it on its ticket.
    targets = _named(standing, what) if what else []
    if not what or (not targets and any(m.ticket_id == observation.ticket_id is not None for m in said)):
        last = _last_message(said, observation, policy)
        targets = [fact for fact in standing if last in (fact.id, *fact.derived_from)]
    echoes = [memory for memory in snapshot if any(_echoes(memory, fact) for fact in targets)]
    supersession.retract(snapshot, [*targets, *echoes])


def _named(standing: list[Memory], what: str) -> list[Memory]:
    """The facts that hold the most of the words, if that is at least half of them."""
    named = set(terms(_APOLOGY.sub("", what)))
    overlap = [(len(named & set(terms(fact.searchable))), fact) for fact in standing]
    most = max((count for count, _ in overlap), default=0)
    return [fact for count, fact in overlap if count == most and 2 * count >= len(named) > 0]


def _last_message(said: list[Memory], observation: Observation, policy: Writing) -> str | None:
    """One that is already retracted counts too, so that a repeated retraction reaches no further back."""
    messages = [memory for memory in said if memory.kind == "episodic" or not memory.derived_from]
    on_ticket = [memory for memory in messages if observation.ticket_id and memory.ticket_id == observation.ticket_id]
    recent = [m for m in messages if observation.at - m.valid_from <= timedelta(days=policy.retraction_days)]
    last = max(reversed(on_ticket or recent), key=lambda memory: memory.valid_from, default=None)
    return last.id if last else None


def _echoes(memory: Memory, fact: Memory) -> bool:
    """The agent's later copy of a fact has no life of its own."""
    second_hand = memory.source in ("agent", "inferred") and memory.status in ("current", "outranked")
    value = set(terms(fact.value or ""))
    return bool(second_hand and memory.valid_from >= fact.valid_from and value and value <= set(terms(memory.text)))
