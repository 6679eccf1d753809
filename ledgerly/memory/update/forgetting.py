"""Memories that help grow stronger, unused ones fade, and any of them can be removed on request."""

from datetime import UTC, datetime, timedelta
from math import log2

from ledgerly.memory.model import GAP, Memory, Outdated
from ledgerly.memory.policy import Forgetting
from ledgerly.memory.store.snapshot import Snapshot
from ledgerly.memory.update import supersession
from ledgerly.memory.write import links


def reinforced(memory: Memory, at: datetime, policy: Forgetting) -> Memory:
    """The memory with a longer half-life, since it has helped. That makes it no truer, so its confidence stays."""
    if memory.times_helped and memory.last_used_at == at:
        return memory  # the same help, reported again by a step that was resumed
    return memory.replace(
        times_helped=memory.times_helped + 1,
        last_used_at=max(at, memory.last_used_at),
        half_life_days=min(memory.half_life_days * policy.growth_when_helpful, policy.longest_half_life_days),
    )


def decay(snapshot: Snapshot, now: datetime, policy: Forgetting) -> None:
    """Expire, fade and delete memories, and lower the confidence of guesses. Each depends only on `now`."""
    deleted = []
    for memory in snapshot:
        if memory.status == "current":
            snapshot.put(_aged(memory, now, policy))
        elif now - _left_recall_at(memory) > timedelta(days=policy.retention_days):
            deleted.append(memory)
    for memory in {memory.key: memory for memory in deleted}.values():
        _keep_predecessors_ended(snapshot, memory)
    if deleted:
        snapshot.remove(*(memory.id for memory in deleted))
        links.retag(snapshot)


def next_change(snapshot: Snapshot, now: datetime, policy: Forgetting) -> datetime:
    """No later than the first moment at which `decay` would change something."""
    moments = [now + timedelta(days=policy.longest_half_life_days)]
    for memory in snapshot:
        if memory.status != "current":
            moments.append(_after(_left_recall_at(memory), policy.retention_days))
        elif _is_a_guess(memory):
            moments.append(now)  # a guess loses confidence all the time
        elif at := fades_at(memory, policy):
            moments.append(at)
        moments += [memory.expires_at] if memory.expires_at and memory.status == "current" else []
    return min(moments)


def fades_at(memory: Memory, policy: Forgetting) -> datetime | None:
    """When it leaves recall, unless it helps or is confirmed before then. None if it is kept for good."""
    if _is_a_guess(memory):
        left = policy.drop_guess_below / max(memory.data.get("first_confidence", memory.confidence), 1e-9)
        return _after(memory.mentions[-1].at, policy.guess_half_life_days * _half_lives_to(left))
    if memory.importance >= policy.lasting_importance:
        return None
    return _after(memory.last_used_at, memory.half_life_days * _half_lives_to(policy.fade_below))


def _is_a_guess(memory: Memory) -> bool:
    return memory.confidence < 1 and bool(memory.mentions)


def _half_lives_to(share: float) -> float:
    return min(-log2(share), 100) if share else 100


def _after(moment: datetime, days: float) -> datetime:
    return moment + timedelta(days=min(days, 3650, (datetime.max.replace(tzinfo=UTC) - moment).days))


def forget(snapshot: Snapshot, memory_id: str) -> set[str]:
    """Remove a memory, the duplicates merged into it, and what came from it alone. Returns the ids that went."""
    gone = {memory_id}
    while more := _following(snapshot, gone) - gone:
        gone |= more
    keys = {key for id in gone if (key := snapshot[id].key) and snapshot[id].mentions}
    for memory in [snapshot[id] for id in gone]:
        _keep_predecessors_ended(snapshot, memory)
        gone |= _withdraw_from_sources(snapshot, memory)
    snapshot.remove(*gone)
    for memory in snapshot:
        if memory.mentions and gone.intersection(memory.derived_from):
            mentions = [mention for mention in memory.mentions if mention.episode_id not in gone]
            sources = [id for id in memory.derived_from if id not in gone]
            snapshot.update(memory.id, mentions=mentions, derived_from=sources, valid_from=mentions[0].start)
    for key in keys:
        supersession.resolve_timeline(snapshot, key)
    links.retag(snapshot)
    return gone


def _following(snapshot: Snapshot, gone: set[str]) -> set[str]:
    sources = {source for id in gone for source in snapshot[id].derived_from}
    return {m.id for m in snapshot if _rests_on(m, gone) or (m.status == "merged" and m.id in sources)}


def _rests_on(memory: Memory, ids: set[str]) -> bool:
    """Whether all of a memory's sources are among `ids`. A fact that was also remembered directly stands on that."""
    sources = [mention.episode_id for mention in memory.mentions] or list(memory.derived_from)
    return bool(sources) and all(source in ids for source in sources)


def _aged(memory: Memory, now: datetime, policy: Forgetting) -> Memory:
    if memory.expired(now):
        return memory.replace(status="expired")
    if _is_a_guess(memory):
        first = memory.data.get("first_confidence", memory.confidence)
        confidence = first * 0.5 ** max((now - memory.mentions[-1].at) / timedelta(days=policy.guess_half_life_days), 0)
        memory = memory.replace(confidence=confidence, data=memory.data | {"first_confidence": first})
        fades = confidence < policy.drop_guess_below
    else:
        fades = memory.importance < policy.lasting_importance and memory.retention(now) < policy.fade_below
    return memory.replace(status="faded", data=memory.data | {"faded_at": now.isoformat()}) if fades else memory


def _left_recall_at(memory: Memory) -> datetime:
    if memory.status == "faded":
        return datetime.fromisoformat(memory.data["faded_at"])
    return max(memory.valid_to or memory.expires_at or memory.valid_from, memory.recorded_at)


def _keep_predecessors_ended(snapshot: Snapshot, fact: Memory) -> None:
    """Before a fact is removed, mark those that it superseded, so that they do not become current again."""
    for earlier in snapshot.timeline(fact.key) if fact.key else ():
        if earlier.status == "superseded":
            snapshot.update(earlier.id, data=earlier.data | {"ended": True})


def _withdraw_from_sources(snapshot: Snapshot, memory: Memory) -> set[str]:
    """Cut a forgotten memory out of its episodes, so that they cannot yield it again. Returns those left empty."""
    emptied = set()
    for episode in (snapshot[id] for id in memory.derived_from if id in snapshot.memories):
        quotes = [Outdated(quote=mention.quote) for mention in memory.mentions if mention.episode_id == episode.id]
        if not memory.mentions:
            snapshot.update(episode.id, data=episode.data | {"summary_forgotten": True})
        elif rest := episode.replace(outdated=quotes).still_true(None):
            snapshot.update(episode.id, text=rest.text, outdated=[o for o in episode.outdated if o.quote in rest.text])
        elif any(episode.id in other.derived_from for other in snapshot if other.mentions and other.id != memory.id):
            snapshot.update(episode.id, text=GAP, outdated=[], status="retracted")  # other facts still cite it
        else:
            emptied.add(episode.id)
    return emptied
