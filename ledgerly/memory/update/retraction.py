"""A customer takes something back: "that was wrong, forget it"."""

import re
from datetime import datetime, timedelta

from ledgerly.language.terms import terms
from ledgerly.memory.attributes import particulars
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Observation, Retraction
from ledgerly.memory.policy import Writing
from ledgerly.memory.profile import ProfileFields, searchable
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import supersession

_IN_FORCE = ("current", "scheduled", "outranked")


def apply(snapshot: Snapshot, observation: Observation, taken: Retraction) -> bool:
    """Retract the facts that are named, or those of the last message. A customer cannot retract a record.

    Returns whether the text was a retraction at all.
    """
    what, fields = taken.what, snapshot.policy.profile
    said = [m for m in snapshot if m.source == observation.source and _said_at(m) <= observation.at]
    standing = [
        memory
        for memory in said
        if memory.mentions and memory.status in (("superseded",) if memory.data.get("denies") else _IN_FORCE)
    ]
    if taken.only_if_named:
        targets = [fact for fact in standing if not fact.data.get("denies") and _value_is_in(what, fact, fields)]
    elif taken.of_a_detail:
        targets = _called(standing, what, fields, snapshot.policy.writing)
    else:
        targets = _named(standing, what, fields) if what else []
        # Words that name no fact only excuse the slip ("I had the wrong file open"), if they follow it on its ticket.
        on_its_ticket = any(memory.ticket_id == observation.ticket_id is not None for memory in said)
        if not what or (not targets and on_its_ticket):
            last = _last_message(said, observation, snapshot.policy.writing)
            targets = [fact for fact in standing if last in (fact.id, *fact.derived_from)]
    echoes = [memory for memory in snapshot if any(_echoes(memory, fact) for fact in targets)]
    supersession.retract(snapshot, [*targets, *echoes])
    return bool(targets) or not (taken.only_if_named or taken.of_a_detail)


def _said_at(memory: Memory) -> datetime:
    return memory.mentions[0].at if memory.mentions else memory.valid_from


def _value_is_in(what: str, fact: Memory, fields: ProfileFields) -> bool:
    """Whether the words hold a fact's value. Of a person's name, one part is enough."""
    named, value = set(terms(what)), fact.value or ""
    if fact.key not in fields:
        return bool(wanted := set(terms(" ".join(particulars(value)) or value))) and wanted <= named
    if not fields[fact.key or ""].verbatim and value.islower():
        return False  # "email" and "short" stand in many a sentence
    parts = value.split() if value.istitle() and not any(map(str.isdigit, value)) else [value]
    return any((wanted := set(terms(part))) and wanted <= named for part in parts)


def _named(standing: list[Memory], what: str, fields: ProfileFields) -> list[Memory]:
    """The facts that hold the most of the words, if that is at least half of them and leaves no doubt."""
    named = set(terms(what))
    overlap = [(len(named & set(terms(searchable(fact, fields)))), fact) for fact in standing]
    most = max((count for count, _ in overlap), default=0)
    best = [fact for count, fact in overlap if count == most and 2 * count >= len(named) > 0]
    return best if most == len(named) or len(best) == 1 else []


def _called(standing: list[Memory], what: str, fields: ProfileFields, policy: Writing) -> list[Memory]:
    """The one fact that goes by all of these words. "The phone number" is not the VAT number."""
    named = set(terms(re.sub(r"(?i)(?<=mail) address|\b(?:number|id|details)\b", "", what)))
    if named <= set(terms(" ".join(policy.vague_names))):
        return []
    labels = {fact.id: fields[fact.key].label for fact in standing if fact.key and fact.key in fields}
    by_label = [fact for fact in standing if named <= set(terms(labels.get(fact.id, "")))]
    found = by_label or [fact for fact in standing if named <= set(terms(searchable(fact, fields)))]
    return found[-1:] if len({fact.key for fact in found}) == 1 else []


def _last_message(said: list[Memory], observation: Observation, policy: Writing) -> str | None:
    """The id of the message before. A retracted one counts too, so a repeated retraction reaches no further back."""
    messages = [memory for memory in said if memory.kind == "episodic" or not memory.derived_from]
    on_ticket = [memory for memory in messages if observation.ticket_id and memory.ticket_id == observation.ticket_id]
    recent = [m for m in messages if observation.at - m.valid_from <= timedelta(days=policy.retraction_days)]
    last = max(reversed(on_ticket or recent), key=lambda memory: memory.valid_from, default=None)
    return last.id if last else None


def _echoes(memory: Memory, fact: Memory) -> bool:
    """Whether a memory is the agent's later copy of a fact, which goes when the fact goes."""
    second_hand = memory.source in ("agent", "inferred") and memory.status in ("current", "outranked")
    value = set(terms(fact.value or ""))
    return bool(second_hand and memory.valid_from >= fact.valid_from and value and value <= set(terms(memory.text)))
