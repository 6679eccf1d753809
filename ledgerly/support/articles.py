"""The help articles in `policies/articles`: Markdown, with a title line and paragraphs that stand alone."""

from pathlib import Path
from typing import NamedTuple

from ledgerly.billing.policy import PolicyVersion
from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.language.terms import terms
from ledgerly.policy_files import read_text

MIN_MATCH = 0.42
WORD_BONUS = 0.2


class Passage(NamedTuple):
    title: str
    text: str
    leads: bool
    """It is the article's first paragraph."""


class _Index(NamedTuple):
    """The passages under one version of the refund policy, ready to search."""

    passages: list[Passage]
    vectors: Vectors
    words: list[tuple[set[str], set[str]]]
    """The keywords of each one's title, and of all of it."""


class Articles:
    def __init__(self, folder: Path, embedder: Embedder) -> None:
        self._embedder = embedder
        self._passages: list[Passage] = []
        self._indexes: dict[str, _Index] = {}
        for path in sorted(folder.glob("*.md")):
            text = "\n".join(line.strip() for line in read_text(path).strip().splitlines())
            heading, _, body = text.partition("\n") if text.startswith("#") else (path.stem, "", text)
            paragraphs = [" ".join(paragraph.split()) for paragraph in body.split("\n\n")]
            self._passages += [
                Passage(heading.lstrip("# "), p.lstrip("# "), n == 0) for n, p in enumerate(filter(None, paragraphs))
            ]

    def search(self, query: str, policy: PolicyVersion) -> Passage | None:
        """The paragraph that answers the query, with the figures of the policy in force filled in."""
        if not self._passages:
            return None
        asked = set(terms(query))
        if policy.version not in self._indexes:
            passages = [passage._replace(text=_filled(passage.text, policy)) for passage in self._passages]
            vectors = self._embedder.embed_all([f"{title}. {text}" for title, text, _ in passages])
            words = [(set(terms(title)), set(terms(f"{title} {text}"))) for title, text, _ in passages]
            self._indexes[policy.version] = _Index(passages, vectors, words)
        passages, vectors, words = self._indexes[policy.version]
        bonuses = [_bonus(asked, *held, leads=passage.leads) for passage, held in zip(passages, words, strict=True)]
        scores = vectors @ self._embedder.embed_query(query) + bonuses
        return passages[int(scores.argmax())] if scores.max() >= MIN_MATCH else None


def _filled(text: str, policy: PolicyVersion) -> str:
    grounds = {"duplicate": "a duplicate charge", "annual_renewal": "an annual renewal that you did not want"}
    refundable = " or ".join(grounds[ground] for ground in policy.refundable) or "no charge"
    return text.replace("{window_days}", str(policy.window_days)).replace("{refundable}", refundable)


def _bonus(asked: set[str], title: set[str], held: set[str], *, leads: bool) -> float:
    """A score for holding the query's words, and for leading an article whose title is all that is asked."""
    return WORD_BONUS * (len(asked & held) / max(len(asked), 1) + (leads and asked <= title))
