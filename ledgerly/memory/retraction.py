"""A customer takes something back: "that was wrong, forget it"."""

from datetime import timedelta

from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import terms
from ledgerly.memory import facts
from ledgerly.memory.model import Memory, Observation
from ledgerly.memory.policy import Writing
from ledgerly.memory.shelf import Shelf

_DROP = r"(?<!n.t )(?<!not )(?<!dont )(?<!never )(?:scratch|disregard|ignore|forget|retract)"
_WRONG = r"(?:wrong|incorrect|mistaken|a mistake|not (?:true|right))"
_TAKE_BACK = pattern(
    rf"{_DROP} (?:that|the (?:bit|part|thing|note))(?! (?:charge|invoice|refund|payment))",
    rf"{_DROP} (?:what (?:i|we) (?:just )?(?:said|wrote|told you)|my (?:last|previous|earlier) \w+)",
    rf"(?:that|this|it)(?:'s| was| is) {_WRONG}\W+(?:please |so )?(?:{_DROP}|remove|delete) it",
    rf"i take (?:that|it) back|i misspoke|i was {_WRONG} about|sorry,? that was {_WRONG}",
)
_FRAMING = set(
    terms("sorry actually wrong incorrect mistake earlier yesterday said told oops wait thanks forget never mind true")
)


def takes_back(text: str) -> str | None:
    """The sentence or two in which something is taken back."""
    match = _TAKE_BACK.search(text)
    if match is None:
        return None
    return sentences(text[: match.start() + 1])[-1][:-1] + match[0] + sentences("x" + text[match.end() :])[0][1:]


def apply(shelf: Shelf, observation: Observation, sentence: str, policy: Writing) -> list[Memory]:
    """Retract the facts that `sentence` names, or else those of the message before. Returns them.

    Only the customer's own claims can be taken back this way, never a record.
    """
    said = [
        memory
        for memory in shelf
        if memory.source == observation.source and memory.status == "current" and memory.valid_from <= observation.at
    ]
    named = set(terms(_TAKE_BACK.sub("", sentence))) - _FRAMING
    overlap = {fact.id: len(named & set(terms(fact.searchable))) for fact in said if fact.mentions}
    if most := max(overlap.values(), default=0):
        targets = [shelf[id] for id, count in overlap.items() if count == most]
    elif named and " about " in sentence:
        targets = []
    else:
        targets = _last_said(said, observation, policy)
    facts.retract(shelf, targets)
    return targets


def _last_said(said: list[Memory], observation: Observation, policy: Writing) -> list[Memory]:
    messages = [memory for memory in said if memory.kind == "episodic" or not memory.derived_from]
    on_ticket = [memory for memory in messages if observation.ticket_id and memory.ticket_id == observation.ticket_id]
    recent = [m for m in messages if observation.at - m.valid_from <= timedelta(days=policy.retraction_days)]
    if not (on_ticket or recent):
        return []
    last = max(reversed(on_ticket or recent), key=lambda memory: memory.valid_from)
    return [fact for fact in said if fact.mentions and (fact.id == last.id or last.id in fact.derived_from)]
