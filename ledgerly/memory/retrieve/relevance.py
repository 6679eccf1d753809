"""How well each memory answers a query, part by part.

In a dialogue, the answer to a question is often not the turn that resembles it but the reply to that turn, so a turn
also gets credit from its neighbours. A letter stands alone, and the same credit would only blur the ranking.
"""

import re
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from ledgerly.language.dates import Period, period_in
from ledgerly.language.embedder import Embedder
from ledgerly.language.terms import STOP_WORDS, is_identifier, is_latin, terms, words
from ledgerly.memory.attributes import particulars
from ledgerly.memory.model import node
from ledgerly.memory.policy import Recall
from ledgerly.memory.retrieve.corpus import Corpus, Mask, Scores

DAY = 86400
CROWD = 100
"""From this many memories on, the whole of `chance_margin` is added to the threshold for a match."""
SHORT_QUERY = 8
"""A query with more keywords than this needs no such margin, since one word weighs little in it."""
THEME = 5
"""The `theme` part compares each memory with this many of the best matches."""
_PRESENT = re.compile(r"(?i)\b(?:this|next|to(?:day|night|morrow))\b")


@dataclass(frozen=True)
class Query:
    """A query's text and keywords, with the speakers and the past period that it names."""

    text: str
    terms: list[str]
    speakers: list[str]
    period: Period | None

    @classmethod
    def parse(cls, text: str, corpus: Corpus, now: datetime) -> "Query":
        """A speaker's name becomes "you": left in, it would match the turns that address them and not their own."""
        speakers = []
        for name in corpus.spoken_by:
            spellings = "|".join(map(re.escape, dict.fromkeys([name, name.split()[0]])))
            mention = re.compile(rf"(?<!\w)(?:{spellings})(['’]s)?(?!\w)", re.I)
            if mention.search(text) and not name.islower():  # "customer" and "agent" are roles, and common words
                speakers.append(name)
                rest = mention.sub(lambda match: "your" if match[1] else "you", text)
                text = rest if terms(rest) else text
        period = period_in(text, now)
        # "Today it failed again" dates the failure, and not the memory that is wanted.
        past = period if period and not _PRESENT.search(period.phrase) else None
        return cls(text, list(dict.fromkeys(terms(text))), speakers, past)


@dataclass(frozen=True)
class Relevance:
    parts: dict[str, Scores]
    """Each already weighted. Their sum is the relevance."""
    sureness: Scores
    """How surely each memory is about the query, whatever the others score. From 0 to 1; a match needs about 0.5."""
    matches: Mask
    """The memories that resemble the query closely enough on their own."""
    supported: Mask
    """Those, and the ones that may be returned along with them."""


def relevance_of(query: Query, corpus: Corpus, allowed: Mask, embedder: Embedder, policy: Recall) -> Relevance:
    weight = policy.parts
    similarity = _similarity(query, corpus, embedder, policy)
    bm25, coverage, by_chance = _keywords(query, corpus, allowed, policy)
    identifiers = [term for term in query.terms if is_identifier(term)]
    identified = sum((corpus.holding(term) for term in identifiers), np.zeros(len(corpus)))
    dated = _date(query.period, corpus)
    spoken = sum((corpus.spoken_by[name] for name in query.speakers), np.zeros(len(corpus))) > 0

    # Two weak signs together count as much as one strong one.
    floor = np.where(corpus.shared, policy.min_similarity_shared, policy.min_similarity)
    evidence = similarity / floor + np.where(corpus.shared, 0, coverage / policy.min_coverage)
    evidence = np.where(corpus.blank & (coverage > 0), 1.5 + coverage, evidence)
    # Among many memories, some have a word in common with a short query, and resemble it a little, by chance alone.
    crowd = 0 if query.speakers or len(query.terms) > SHORT_QUERY else min(np.count_nonzero(~corpus.shared) / CROWD, 1)
    discount = (
        crowd * (policy.chance_margin + by_chance * coverage / policy.min_coverage) * ~(corpus.shared | corpus.blank)
    )
    certain = identified > 0
    if query.period and len(query.terms) - len(terms(query.period.phrase)) <= 1:
        certain |= (dated == 1) & ~corpus.shared  # "what happened in March?"
    # "order A-2041" is no question about A-2042, however alike the two are.
    only_identifiers = bool(identifiers) and len(query.terms) - len(identifiers) <= 1
    matches = identified > 0 if only_identifiers else certain | (evidence - discount >= 1)
    sureness = np.where(certain, 1, np.minimum(evidence / 2, 1))

    distinct = np.maximum(similarity - policy.hubness * corpus.hubness, 0) * (similarity > 0)
    vector = weight.vector * _scaled(distinct, allowed)
    keywords = weight.keywords * bm25
    match = (vector + keywords) * allowed
    # Only a strong match lends credit, or a long ticket of weak ones would add up to a strong one.
    strong = match * _scaled(match, allowed) ** 2
    # A turn that answers a matching question earns more than one that merely follows a match.
    asked = strong * np.where(corpus.only_asks & ~corpus.in_dialogue, 1, corpus.asks * policy.answer_credit)
    context = corpus.from_turn(asked, -1) * corpus.replies
    for offset, credit in policy.neighbour_credit.items():
        context += corpus.from_turn(strong, offset) * credit * corpus.in_dialogue
    parts = {
        "vector": vector,
        "keywords": keywords,
        "identifier": weight.identifier * identified / max(len(identifiers), 1),
        "neighbours": weight.neighbours * context,
        "ticket": weight.ticket * _scaled(corpus.best_of_ticket(match), allowed),
        "theme": weight.theme * _theme(match, corpus),
        "speaker": weight.speaker * spoken,
        "date": weight.date * dated * ~corpus.shared * _scaled(match, allowed),
        "substance": weight.substance * _substance(query, corpus, policy),
    }
    # A question states nothing, so where it is all that a memory holds, its answer should come first.
    parts = {name: scores * np.where(corpus.only_asks, policy.bare_question, 1) for name, scores in parts.items()}
    found = (matches & allowed).astype(np.float64)
    beside = corpus.best_of_ticket(found) > 0
    if only_identifiers:
        return Relevance(parts, sureness, matches, matches | beside)
    # Once something matches, so do its close rivals, and weaker ones from the speaker or the time named.
    rivals = evidence >= policy.rival_share * max(evidence[allowed].max(initial=0), 1)
    weaker = (rivals | ((spoken | (dated > 0.5)) & (match > 0))) & ~corpus.shared & found.any()
    return Relevance(parts, sureness, matches, matches | beside | weaker | _linked(match * matches, corpus))


def _similarity(query: Query, corpus: Corpus, embedder: Embedder, policy: Recall) -> Scores:
    if policy.embedder_reads == "latin" and not is_latin(query.text):
        return np.zeros(len(corpus))
    # The bare keywords are read too, so that "did we ever…" counts for less than what it asks about.
    bare = " ".join(word for word in words(query.text) if word not in STOP_WORDS) or query.text
    blend = embedder.embed_query(query.text) + policy.bare_words * embedder.embed_query(bare)
    similarity: Scores = np.maximum(corpus.vectors @ (blend / np.linalg.norm(blend)), 0).astype(np.float64)
    return similarity * corpus.latin if policy.embedder_reads == "latin" else similarity


def _keywords(query: Query, corpus: Corpus, allowed: Mask, policy: Recall) -> tuple[Scores, Scores, Mask]:
    """BM25, the share of the query that a memory holds, and whether that is just one ordinary word of several.

    In a dialogue, a word may also be found in a nearby turn. BM25 is scaled by the best score only once that covers
    enough of the query. Otherwise one chance word would count as a full match, and bury what was said in other words.
    """
    if not query.terms:
        return np.zeros(len(corpus)), np.zeros(len(corpus)), np.zeros(len(corpus), dtype=np.bool_)
    counts, rarities = zip(*map(corpus.term_weights, query.terms), strict=True)
    own, rarity = np.array(counts) * allowed, np.array(rarities)
    leaning = policy.parts.neighbours * corpus.in_dialogue
    nearby = (corpus.from_turn(own, at) * (credit * leaning) for at, credit in policy.word_credit.items())
    scores = rarity @ np.max([own, *nearby], axis=0)
    held, names = np.array(counts) > 0, terms(" ".join(particulars(query.text)))
    tells = np.array([2 if term in names or len(query.terms) == 1 else 1 for term in query.terms]) @ held
    return scores / max(scores.max(), policy.full_coverage * rarity.sum()), rarity @ held / rarity.sum(), tells < 2


def _date(period: Period | None, corpus: Corpus) -> Scores:
    """1 inside the period. People tell of things afterwards, so the score falls slowly after it and fast before it."""
    if period is None:
        return np.zeros(len(corpus))
    start, end = period.start.timestamp(), period.end.timestamp()
    after, before = (corpus.said_at - end) / DAY, (start - corpus.said_at) / DAY
    near = np.where(after >= 0, 0.8 * 0.5 ** (abs(after) / 7), 0.5 * 0.5 ** (abs(before) / 2))
    inside = ((before <= 0) & (after < 0)) | ((start <= corpus.event_at) & (corpus.event_at < end))
    return np.where(inside, 1, near)


def _substance(query: Query, corpus: Corpus, policy: Recall) -> Scores:
    """A prior for saying something new, and for stating rather than asking. In a dialogue, length and dates count."""
    long, new = (
        np.minimum(np.log1p(n) / np.log1p(policy.full_substance), 1) for n in (corpus.lengths, corpus.new_terms)
    )
    dated = 1.5 if re.match(r"(?i)\W*(?:when|how long)\b", query.text) else 0.4
    return np.asarray(new / 2 + ~corpus.asks / 3 + (long + dated * corpus.tells_when) * corpus.in_dialogue)


def _theme(match: Scores, corpus: Corpus) -> Scores:
    """How like the best matches a letter is. A matter comes up in several, not always in the query's words."""
    best = np.argsort(-match, kind="stable")[:THEME]
    if corpus.in_dialogue.all() or not (shares := match[best] ** 4).any():
        return np.zeros(len(corpus))
    letters, theme = np.flatnonzero(~corpus.in_dialogue), np.zeros(len(corpus))
    likeness = np.maximum(corpus.distinct[letters] @ corpus.distinct[best].T, 0) * (letters[:, None] != best)
    theme[letters] = likeness @ (shares / shares.sum())
    return theme


def _linked(match: Scores, corpus: Corpus) -> Mask:
    """The memories about the same records as the best matches. They may come along, but gain no rank."""
    if corpus.records is None:
        return np.zeros(len(corpus), dtype=np.bool_)
    seeds = [node(corpus.memories[row].id) for row in np.argsort(-match, kind="stable")[:3] if match[row] > 0]
    near = corpus.records.within(3, seeds)
    return np.array([node(memory.id) in near for memory in corpus.memories])


def _scaled(scores: Scores, allowed: Mask) -> Scores:
    """As a share of the best among the allowed memories."""
    best = scores[allowed].max(initial=0)
    return np.minimum(scores / best, 1) if best > 0 else np.zeros_like(scores)
