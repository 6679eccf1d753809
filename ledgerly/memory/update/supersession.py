"""Where a fact is superseded. A new fact repeats, refines, supersedes or denies an old one, or stands alone.

Facts with one key form a timeline, ordered by when they began to hold and not by when they were
recorded. `resolve_timeline` derives every validity window from that order, so the order of import is irrelevant.
"""

from collections.abc import Iterable
from datetime import datetime

from ledgerly.language.mood import ASIDES, CHANGE, DENIAL
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import ordered_terms
from ledgerly.memory.model import Memory, Outdated, new_id
from ledgerly.memory.profile import ProfileFields
from ledgerly.memory.store.snapshot import Snapshot

_SECOND_THOUGHT = pattern(r"stop|actually|sorry|correct\w*|chang\w+|switch\w*")


def rank(fact: Memory) -> int:
    """How far a fact is trusted: a record or an operator most, then the customer, the agent, and last a guess."""
    if fact.source == "inferred" or fact.confidence < 1:
        return 0
    return {"record": 3, "operator": 3, "customer": 2, "agent": 1}[fact.source]


def record(snapshot: Snapshot, new: Memory) -> Memory:
    """Resolve `new` against its timeline, and return the memory that holds it now."""
    key, at, fields = new.key or "", new.valid_from, snapshot.policy.profile
    # What was announced is called off by a denial, and moved by announcing it for another day.
    if new.data.get("denies") or new.data.get("ahead"):
        announced = (fact for fact in snapshot.timeline(key) if fact.status == "scheduled" and rank(fact) <= rank(new))
        retract(snapshot, [f for f in announced if _same_value(f, new, fields) and _is_called_off(f, new)])
    for fact in snapshot.timeline(key):
        if fact.valid_from <= at < fact.mentions[-1].start and not _repeats(fact, new, fields):
            _split(snapshot, fact, at)

    timeline = snapshot.timeline(key)
    earlier = [fact for fact in timeline if fact.valid_from <= at]
    standing = [fact for fact in earlier if fact.status != "outranked" and _open_at(fact, at)]
    # The fact that stood then, a claim that it outranked, or the next thing that was said.
    neighbours = [
        *standing,
        *(f for f in earlier[-1:] if _never_stood(f) and rank(f) >= rank(new)),
        *timeline[len(earlier) :][:1],
    ]
    if same := next((fact for fact in neighbours if _repeats(fact, new, fields)), None):
        new = _reinforce(snapshot, same, new)
    elif vaguer := next((fact for fact in standing if _refines(new, fact, fields)), None):
        signed = {name: value for name, value in vaguer.data.items() if name in ("accepted_at", "edits")}
        new = absorb(snapshot, new.replace(data=new.data | signed), vaguer)
    else:
        snapshot.put(new)
    resolve_timeline(snapshot, key)
    return snapshot[new.id]


def resolve_timeline(snapshot: Snapshot, key: str) -> None:
    """Walk a timeline and give each fact its window, its status and its conflict flag."""
    standing: Memory | None = None
    waiting: list[Memory] = []
    fields = snapshot.policy.profile
    for fact in snapshot.timeline(key):
        if standing and not _open_at(standing, fact.valid_from):
            standing = None
        applies = standing and (not fact.data.get("denies") or _same_value(standing, fact, fields))
        if standing and applies and rank(fact) < rank(standing) and "accepted_at" not in fact.data:
            # A guess simply loses. A customer who contradicts the record may be right, so that waits for a person.
            contested = rank(fact) > 0 and max(_last_said(fact), fact.valid_from) >= _last_said(standing)
            standing = snapshot.update(standing.id, in_conflict=standing.in_conflict or contested)
            waiting.append(
                snapshot.update(fact.id, status="outranked", valid_to=fact.valid_from, in_conflict=contested)
            )
            continue
        tied = bool(standing and not (key in fields and fields[key].adds_up) and _tied(standing, fact))
        ahead = fact.data.get("ahead")
        if standing and applies:
            status = standing.status if ahead else "superseded"
            snapshot.update(standing.id, status=status, valid_to=fact.valid_from, in_conflict=False)
            for settled in waiting:
                snapshot.update(settled.id, in_conflict=False)
            standing, waiting = None, []
        if fact.data.get("denies"):
            snapshot.update(fact.id, status="superseded", valid_to=fact.valid_from, in_conflict=False)
        else:
            # Forgetting a fact's successor must not bring it back, so it keeps the end date that it had.
            ended = fact.valid_to if fact.data.get("ended") else None
            status = fact.status if fact.status in ("faded", "expired") else "scheduled" if ahead else "current"
            standing = snapshot.update(
                fact.id, status="superseded" if ended else status, valid_to=ended, in_conflict=tied
            )
    mark_outdated(snapshot, snapshot.timeline(key))


def start_what_is_due(snapshot: Snapshot, now: datetime) -> None:
    """Let each fact that was dated ahead take effect, if its day has come."""
    for fact in snapshot.facts():
        if fact.data.get("ahead") and fact.valid_from <= now:
            snapshot.update(fact.id, data=snapshot[fact.id].data | {"ahead": False})
            resolve_timeline(snapshot, fact.key or "")


def retract(snapshot: Snapshot, facts: list[Memory]) -> None:
    """Take facts back as if they had never been stated. What they superseded stands again."""
    for fact in facts:
        mentions = fact.mentions
        for twin in (snapshot[id] for id in fact.derived_from if id in snapshot.memories):
            if twin.status == "merged" and fact.key in snapshot.policy.profile:  # it only refined this one
                snapshot.update(twin.id, status="current", valid_to=None)
                mentions = [mention for mention in mentions if mention not in twin.mentions]
        mark_outdated(
            snapshot, [snapshot.update(fact.id, status="retracted", valid_to=fact.valid_from, mentions=mentions)]
        )
    for key in {fact.key for fact in facts if fact.key}:
        resolve_timeline(snapshot, key)


def mark_outdated(snapshot: Snapshot, facts: Iterable[Memory]) -> None:
    """Note on each fact's episodes which words no longer hold, so that recall leaves them out."""
    for fact in facts:
        ended = fact.valid_to or fact.expires_at
        for mention in fact.mentions if fact.status == "retracted" or not fact.data.get("denies") else ():
            episode = snapshot.memories.get(mention.episode_id or "")
            if episode is None or episode.valid_from != mention.at:
                continue  # an episode that was repeated later still speaks for its own time only
            outdated = [old for old in episode.outdated if old.quote != mention.quote]
            if ended:
                outdated.append(Outdated(quote=mention.quote, since=None if fact.status == "retracted" else ended))
            if outdated != episode.outdated:
                episode = snapshot.update(episode.id, outdated=outdated)
                if episode.still_true(None) is None:
                    snapshot.update(episode.id, status="retracted")


def _open_at(fact: Memory, at: datetime) -> bool:
    return fact.valid_to is None or at < fact.valid_to


def _never_stood(fact: Memory) -> bool:
    return fact.status == "outranked" or bool(fact.data.get("denies"))


def _tied(old: Memory, new: Memory) -> bool:
    """Two equally trusted sources disagree at the same moment, and neither speaks of a change."""
    first, *repeats = new.mentions
    simultaneous = old.mentions[-1].at == first.at and not first.since and rank(old) == rank(new)
    return simultaneous and not (repeats or CHANGE.search(first.quote) or _SECOND_THOUGHT.search(first.quote))


def _last_said(fact: Memory) -> datetime:
    return max(mention.at for mention in fact.mentions)


def _content(fact: Memory, fields: ProfileFields) -> list[str]:
    value = fact.value or ""
    if field := fields.get(fact.key or ""):
        return field.content(value)
    return ["negated" if DENIAL.search(value) else "affirmed", *ordered_terms(ASIDES.sub("", value))]


def _within(part: Memory, whole: Memory, fields: ProfileFields) -> bool:
    """Whether one value's words are all in the other's, in order: Unit 4 at number 12 is not Unit 12 at number 4."""
    rest = iter(_content(whole, fields))
    return all(word in rest for word in _content(part, fields))


def _same_value(one: Memory, other: Memory, fields: ProfileFields) -> bool:
    return _within(one, other, fields) or _within(other, one, fields)


def _repeats(old: Memory, new: Memory, fields: ProfileFields) -> bool:
    """Whether `new` says nothing that `old` does not: "Dana" after "Dana Whitfield"."""
    # A value with a date of its own is a change, even if it only drops a flat number.
    whole = not new.mentions[0].since or _within(old, new, fields)
    return old.data.get("denies") == new.data.get("denies") and _within(new, old, fields) and whole


def _refines(new: Memory, old: Memory, fields: ProfileFields) -> bool:
    alike = old.data.get("denies") == new.data.get("denies") and _within(old, new, fields)
    return alike and rank(new) >= rank(old) and not new.mentions[0].since


def _is_called_off(announced: Memory, new: Memory) -> bool:
    if new.mentions[0].at < _last_said(announced):
        return False
    return new.valid_from < announced.valid_from if new.data.get("denies") else new.valid_from != announced.valid_from


def _reinforce(snapshot: Snapshot, fact: Memory, repeat: Memory) -> Memory:
    """Add a repeat to a fact. That makes it last longer, and only a better source makes it more certain."""
    mentions = sorted({*fact.mentions, *repeat.mentions}, key=lambda mention: (mention.start, mention.quote))
    surest = max(fact, repeat, key=lambda memory: (rank(memory), memory.confidence))
    return snapshot.put(
        fact.replace(
            status="current" if fact.status == "faded" else fact.status,
            source=surest.source,
            confidence=surest.confidence,
            mentions=mentions,
            derived_from=list(dict.fromkeys([*fact.derived_from, *repeat.derived_from])),
            valid_from=mentions[0].start,
            data=fact.data | {"ahead": False} if fact.data.get("ahead") and not repeat.data.get("ahead") else fact.data,
            last_used_at=max(fact.last_used_at, repeat.last_used_at),
        )
    )


def absorb(snapshot: Snapshot, kept: Memory, twin: Memory) -> Memory:
    """Merge `twin` into `kept`, which lists it among its sources."""
    snapshot.update(twin.id, status="merged", valid_to=twin.valid_from)
    kept = _reinforce(snapshot, kept, twin) if kept.mentions and twin.mentions else kept
    return snapshot.put(kept.replace(derived_from=[*kept.derived_from, twin.id]))


def _split(snapshot: Snapshot, fact: Memory, at: datetime) -> None:
    """Make two facts of one, because something else was said at `at`, between two of its statements."""
    early = [mention for mention in fact.mentions if mention.start <= at]
    for id, mentions in ((fact.id, early), (new_id(), fact.mentions[len(early) :])):
        sources = [mention.episode_id for mention in mentions if mention.episode_id]
        snapshot.put(fact.replace(id=id, mentions=mentions, derived_from=sources, valid_from=mentions[0].start))
