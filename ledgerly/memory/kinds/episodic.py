"""Episodic memory: what was said or done on a ticket, in the words in which it came."""

import re
from datetime import datetime

from ledgerly.language.dates import period_in
from ledgerly.language.terms import fold
from ledgerly.memory.kinds import semantic
from ledgerly.memory.model import Memory, Outdated
from ledgerly.memory.observe import Observation
from ledgerly.memory.write import links
from ledgerly.memory.write.writer import Writer


def add_episode(writer: Writer, observation: Observation) -> Memory:
    """Store the episode, with the facts that it states and its links."""
    episode = writer.snapshot.put(writer.new(observation))
    semantic.add_facts_of(writer, observation, episode)
    links.connect(writer.snapshot, episode, observation.about)
    return writer.snapshot[episode.id]


def repeated(writer: Writer, observation: Observation) -> Memory | None:
    """The memory that the observation repeats, now refreshed. On another ticket, the same words are a new event."""
    snapshot = writer.snapshot
    alike = [
        memory
        for memory in snapshot.memories.values()
        if memory.ticket_id == observation.ticket_id
        and abs(len(memory.text) - len(observation.text)) < 16
        and (memory.kind, memory.speaker, memory.source) == (observation.kind, observation.speaker, observation.source)
        and memory.status == "current"
        and spelling(memory.text) == spelling(observation.text)
    ]
    event = period_in(observation.text, observation.at) if alike else None
    same = [m for m in alike if m.event_at == (event and event.start) and not _contradicted(m.outdated, observation.at)]
    if not same:
        return None
    first = same[0]
    if observation.claims or (observation.at != first.valid_from and any(first.id in m.derived_from for m in snapshot)):
        semantic.add_facts_of(writer, observation, first)
    return snapshot.update(first.id, last_used_at=max(first.last_used_at, observation.at))


def spelling(text: str) -> list[str]:
    """The words of a text, without case or punctuation."""
    return re.findall(r"[\w$€£¥%]+", fold(text))


def _contradicted(outdated: list[Outdated], at: datetime) -> bool:
    """Whether some of the words had stopped being true by `at`. Saying them again is then news."""
    return any(old.since is None or old.since <= at for old in outdated)
