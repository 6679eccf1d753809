"""What maintenance makes of one customer's memories: duplicates merge, and repeated episodes become a fact."""

from collections import defaultdict

from ledgerly.language.sentences import clip, pattern
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Observation
from ledgerly.memory.retrieve.corpus import Corpus
from ledgerly.memory.retrieve.likeness import earlier_like
from ledgerly.memory.retrieve.recall import near_duplicates
from ledgerly.memory.update import supersession
from ledgerly.memory.write.writer import Writer
from ledgerly.values import digest

_ASKS_WHAT_WE_KNOW = pattern(r"do you (?:know|remember|recall|have on)")


def merge_duplicates(writer: Writer) -> None:
    """Rewordings that the write path took for different memories become one, which lists the other as a source."""
    snapshot = writer.snapshot
    current = (memory for memory in snapshot if memory.status == "current")
    memories = [memory for memory in current if memory.key not in writer.policy.profile and not _is_summary(memory)]
    if len(memories) < 2:
        return
    corpus = Corpus(memories, snapshot.vectors(memories), writer.policy.profile)
    similarity = writer.policy.recall.duplicate_similarity
    for row, (memory, earlier) in enumerate(zip(memories, earlier_like(corpus.vectors, similarity), strict=True)):
        for older_row in sorted(earlier):
            older = snapshot[memories[older_row].id]
            if (
                older.status == "current"
                and _mergeable(older, memory)
                and near_duplicates(corpus, older_row, row, similarity)
            ):
                supersession.absorb(snapshot, older, snapshot[memory.id])
                break


def summarise_repeats(writer: Writer) -> None:
    """Keep one fact for each matter that came up in enough tickets, and none for any other.

    A fact's key is made of the episodes behind it. When those change it is replaced, so it can
    never outlive or misquote them.
    """
    snapshot, policy = writer.snapshot, writer.policy.consolidation
    wanted = {_summary_key(group): group for group in _matters(writer) if _tickets_in(group) >= policy.repeats}
    for memory in snapshot:
        if _is_summary(memory) and wanted.pop(memory.key or "", None) is None:
            snapshot.remove(memory.id)
    for key, group in wanted.items():
        first, last = group[0], group[-1]
        count = _tickets_in(group)
        matter = first.data.get("topic") or f'"{clip(last.text, 40)}"'
        span = f"from {first.valid_from:%Y-%m-%d} to {last.valid_from:%Y-%m-%d}"
        text = f"Recurring: {matter} came up in {count} tickets, {span}."
        observation = Observation(text=text, kind="semantic", source="inferred", at=last.valid_from)
        sources = [episode.id for episode in group]
        snapshot.put(writer.new(observation, key=key, derived_from=sources, confidence=1 - 0.5**count, event_at=None))


def refresh_summaries(writer: Writer) -> None:
    """Rebuild at once if an episode behind a summary has gone or changed, without waiting for maintenance."""
    snapshot = writer.snapshot
    for summary in filter(_is_summary, snapshot):
        sources = [_true_part_of(snapshot.memories.get(id), writer) for id in summary.derived_from]
        if summary.key != _summary_key([episode for episode in sources if episode]):
            summarise_repeats(writer)
            return


def _matters(writer: Writer) -> list[list[Memory]]:
    """Episodes grouped by their topic where they have one, and otherwise by what they say."""
    episodes = [
        episode
        for memory in sorted(writer.snapshot, key=lambda memory: memory.valid_from)
        if (episode := _true_part_of(memory, writer)) and not episode.data.get("summary_forgotten")
    ]
    by_topic: dict[str, list[Memory]] = defaultdict(list)
    for episode in episodes:
        by_topic[episode.data.get("topic", "")].append(episode)
    loose = by_topic.pop("", [])
    covered = {episode.ticket_id for group in by_topic.values() for episode in group} - {None}
    stating = {id for memory in writer.snapshot if memory.mentions for id in memory.derived_from}
    loose = [
        episode
        for episode in loose
        if episode.ticket_id not in covered
        and episode.source != "agent"
        and episode.id not in stating  # that is a fact already
        and not _ASKS_WHAT_WE_KNOW.search(episode.text)
    ]
    if not loose:
        return list(by_topic.values())

    corpus = Corpus(loose, writer.snapshot.vectors(loose), writer.policy.profile)
    clusters: dict[int, list[Memory]] = {}
    alike = earlier_like(corpus.vectors, writer.policy.consolidation.repeat_similarity)
    for row, (episode, close) in enumerate(zip(loose, alike, strict=True)):
        leaders = [i for i in close if i in clusters and corpus.terms[i].keys() & corpus.terms[row].keys()]
        clusters.setdefault(min(leaders, default=row), []).append(episode)
    return [*by_topic.values(), *clusters.values()]


def _true_part_of(memory: Memory | None, writer: Writer) -> Memory | None:
    """An episode without its outdated words, or None if the memory is no episode that still counts."""
    if memory and memory.kind == "episodic" and memory.status in ("current", "faded"):
        return memory.still_true(writer.now)
    return None


def _summary_key(episodes: list[Memory]) -> str:
    return "recurring:" + digest([(episode.id, episode.text) for episode in episodes])


def _tickets_in(episodes: list[Memory]) -> int:
    return len({episode.ticket_id or episode.id for episode in episodes})


def _is_summary(memory: Memory) -> bool:
    return (memory.key or "").startswith("recurring:")


def _mergeable(one: Memory, other: Memory) -> bool:
    """Whether two like memories tell of one thing. Episodes of different tickets or days are separate events."""
    fields = ["kind", "source", "event_at", "expires_at", *(["ticket_id", "speaker"] if one.kind == "episodic" else [])]
    return all(getattr(one, field) == getattr(other, field) for field in fields)
