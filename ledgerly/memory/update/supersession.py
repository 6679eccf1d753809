"""Where a fact is superseded. A new fact repeats, refines, supersedes or denies an old one, or stands alone.

Facts with one key form a timeline, ordered by when they were stated and not by when they were
recorded. `resolve_timeline` derives every validity window from that order, so the order of import is irrelevant.
"""

import re
from collections.abc import Iterable
from datetime import datetime

from ledgerly.language.dates import MONTH
from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import ordered_terms, terms
from ledgerly.memory.model import Memory, Outdated, new_id
from ledgerly.memory.profile import ProfileFields
from ledgerly.memory.store.snapshot import Snapshot

_ASIDES = pattern(
    r"now|no longer|any ?more|currently|actually|still|fyi|btw|(?:please )?note|just so you know|remember",
    r"i think|i believe|maybe|probably|perhaps|these days|about|around|roughly|(?:down|up) to|lost",
)
_ADDITION = pattern("also|too|as well|another|in addition")
_CHANGE = pattern(
    r"now|instead|stop|new|no longer|actually|sorry|correct\w*|chang\w+|left|(?:took|tak\w+) over|switch\w*"
)
_DENIAL = re.compile(rf"{NEGATION.pattern}|\blost\b", re.I)
_PARTICULAR = (
    # A name after "our" says which thing is meant, and is no particular of it.
    r"(?<!^)(?<![Oo]ur )(?<![Tt]he )\b[A-Z][a-z][\w-]*(?: [A-Z][\w-]*)*"
    rf"|\b\d[\d,.]*\w*|(?i:\b(?:{MONTH})\b)"
)


def key_for(statement: str, snapshot: Snapshot) -> str:
    """The key of an open fact: its words without the particulars that a later statement could change.

    "We have 40 seats" and "We now have 55 seats" share one. "We use Okta" and "We use Slack" do not,
    since one word is too little to say that the two exclude each other.
    """
    plain = _ASIDES.sub("", statement).strip(" ,:")
    verbs = list(map(re.escape, snapshot.policy.writing.verbs_of_means))
    means = "".join(rf"|(?i:(?<=\b{verb} )(?:by|via|with|through) .*)" for verb in verbs)
    general = set(terms(re.sub(_PARTICULAR + means, "", plain)))
    general_key, own_key = ("about:" + " ".join(sorted(words)) for words in (general, set(terms(plain))))
    shapes = [r"^(?:our|my) .* (?:is|are)\b", r"\s\d", *(rf"\b{verb}\b" for verb in verbs)]
    single_valued = len(general) > 1 or re.search("|".join(shapes), plain, re.I)
    # "We no longer use Xero" says nothing against using QuickBooks.
    standing = [set(terms(fact.value or "")) for fact in snapshot.timeline(general_key) if fact.status == "current"]
    beside_the_point = _DENIAL.search(statement) and any(not set(terms(plain)) <= held for held in standing)
    return general_key if general and single_valued and not (_ADDITION.search(plain) or beside_the_point) else own_key


def rank(fact: Memory) -> int:
    """How far a fact is trusted: a verified record outranks a customer's claim, which outranks a guess."""
    if fact.source == "inferred" or fact.confidence < 1:
        return 0
    return {"record": 3, "operator": 3, "customer": 2, "agent": 1}[fact.source]


def record(snapshot: Snapshot, new: Memory) -> Memory:
    """Resolve `new` against its timeline, and return the memory that holds it now."""
    key, at, fields = new.key or "", new.valid_from, snapshot.policy.profile
    for fact in snapshot.timeline(key):
        if fact.valid_from <= at < fact.mentions[-1].at and not _repeats(fact, new, fields):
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
    elif vaguer := next((fact for fact in standing if _repeats(new, fact, fields) and rank(new) >= rank(fact)), None):
        new = absorb(snapshot, new, vaguer)
    else:
        snapshot.put(new)
    resolve_timeline(snapshot, key)
    return snapshot[new.id]


def resolve_timeline(snapshot: Snapshot, key: str) -> None:
    """Walk a timeline and give each fact its window, its status and its conflict flag."""
    standing: Memory | None = None
    fields = snapshot.policy.profile
    for fact in snapshot.timeline(key):
        if standing and not _open_at(standing, fact.valid_from):
            standing = None
        applies = standing and (not fact.data.get("denies") or _same_value(standing, fact, fields))
        if standing and applies and rank(fact) < rank(standing):
            # A guess simply loses. A customer who contradicts the record may be right, so that is flagged.
            contested = rank(fact) > 0 and fact.mentions[-1].at >= standing.mentions[-1].at
            standing = snapshot.update(standing.id, in_conflict=standing.in_conflict or contested)
            snapshot.update(fact.id, status="outranked", valid_to=fact.valid_from, in_conflict=contested)
            continue
        tied = bool(standing and not (key in fields and fields[key].adds_up) and _tied(standing, fact))
        if standing and applies:
            snapshot.update(standing.id, status="superseded", valid_to=fact.valid_from, in_conflict=False)
            standing = None
        if fact.data.get("denies"):
            snapshot.update(fact.id, status="superseded", valid_to=fact.valid_from)
        else:
            # Forgetting a fact's successor must not bring it back, so `forget` pins the end it had.
            ended = fact.valid_to if fact.data.get("ended") else None
            status = "superseded" if ended else fact.status if fact.status in ("faded", "expired") else "current"
            standing = snapshot.update(fact.id, status=status, valid_to=ended, in_conflict=tied)
    mark_outdated(snapshot, snapshot.timeline(key))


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
    """Tell each episode which of its words no longer hold, so that recall cannot repeat them as current."""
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
    simultaneous = old.mentions[-1].at == new.valid_from and rank(old) == rank(new)
    return simultaneous and len(new.mentions) == 1 and not _CHANGE.search(new.mentions[0].quote)


def _content(fact: Memory, fields: ProfileFields) -> list[str]:
    value = fact.value or ""
    if field := fields.get(fact.key or ""):
        return field.content(value)
    return ["negated" if _DENIAL.search(value) else "affirmed", *ordered_terms(_ASIDES.sub("", value))]


def _within(part: Memory, whole: Memory, fields: ProfileFields) -> bool:
    """Whether one value's words are all in the other's, in order: Unit 4 at number 12 is not Unit 12 at number 4."""
    rest = iter(_content(whole, fields))
    return all(word in rest for word in _content(part, fields))


def _same_value(one: Memory, other: Memory, fields: ProfileFields) -> bool:
    return _within(one, other, fields) or _within(other, one, fields)


def _repeats(old: Memory, new: Memory, fields: ProfileFields) -> bool:
    """Whether `new` says nothing that `old` does not: "Dana" after "Dana Whitfield"."""
    return old.data.get("denies") == new.data.get("denies") and _within(new, old, fields)


def _reinforce(snapshot: Snapshot, fact: Memory, repeat: Memory) -> Memory:
    """Add a repeat to a fact. That makes it last longer, and only a better source makes it more certain."""
    mentions = sorted({*fact.mentions, *repeat.mentions}, key=lambda mention: (mention.at, mention.quote))
    surest = max(fact, repeat, key=lambda memory: (rank(memory), memory.confidence))
    return snapshot.put(
        fact.replace(
            status="current" if fact.status == "faded" else fact.status,
            source=surest.source,
            confidence=surest.confidence,
            mentions=mentions,
            derived_from=list(dict.fromkeys([*fact.derived_from, *repeat.derived_from])),
            valid_from=mentions[0].at,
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
    early = [mention for mention in fact.mentions if mention.at <= at]
    for id, mentions in ((fact.id, early), (new_id(), fact.mentions[len(early) :])):
        sources = [mention.episode_id for mention in mentions if mention.episode_id]
        snapshot.put(fact.replace(id=id, mentions=mentions, derived_from=sources, valid_from=mentions[0].at))
