"""Episodic memory: what was said or done on a ticket, in the words in which it came."""

from datetime import datetime

from ledgerly.language.dates import period_in
from ledgerly.memory.kinds import semantic
from ledgerly.memory.model import Memory, Outdated
from ledgerly.memory.observe import Observation
from ledgerly.memory.write import links
from ledgerly.memory.write.writer import Writer


def add_episode(writer: Writer, observation: Observation) -> Memory:
    """Store the episode, with the facts that it states and its links."""
    episode = writer.snapshot.put(writer.new(observation))
    semantic.add_facts_of(writer, observation, episode)
    links.connect(writer, episode, observation.about)
    return writer.snapshot[episode.id]


def repeated(writer: Writer, observation: Observation) -> Memory | None:
    """The memory that the observation repeats, now refreshed. On another ticket, the same words are a new event."""
    snapshot = writer.snapshot
    alike = [
        memory
        for memory in snapshot.spelled_like(observation.text, observation.ticket_id)
        if (memory.kind, memory.speaker, memory.source) == (observation.kind, observation.speaker, observation.source)
        and memory.status == "current"
    ]
    event = period_in(observation.text, observation.at) if alike else None
    same = [m for m in alike if m.event_at == (event and event.start) and not _contradicted(m.outdated, observation.at)]
    if not same:
        return None
    first = same[0]
    states_facts = any(first.id in fact.derived_from for fact in snapshot.facts())
    if observation.claims or (observation.at != first.valid_from and states_facts):
        semantic.add_facts_of(writer, observation, first)
    return snapshot.update(first.id, last_used_at=max(first.last_used_at, observation.at))


def _contradicted(outdated: list[Outdated], at: datetime) -> bool:
    """Whether some of the words had stopped being true by `at`. Saying them again is then news."""
    return any(old.since is None or old.since <= at for old in outdated)
