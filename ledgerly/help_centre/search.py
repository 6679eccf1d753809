"""Finds the passages that may answer a question, and says how likely each is to.

A passage scores `MEANING * cosine + WORDS * keywords`. The scores compete with one another, and with a fixed score for
"no article answers this", in a softmax. So a passage is likely only if it matches well, and better than the others do.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from threading import Lock

import numpy as np

from ledgerly.help_centre.articles import Article, parse, read_pages
from ledgerly.help_centre.keywords import Keywords
from ledgerly.language.embedder import Embedder
from ledgerly.language.sentences import tokens
from ledgerly.storage.index import HELP_CENTRE, IndexUnavailableError, VectorIndex
from ledgerly.values import Frozen, digest

log = logging.getLogger(__name__)

MEANING, WORDS, NO_ANSWER = 18.0, 11.5, 8.9
"""Fitted to the development questions of `benchmarks/help_centre.py`."""
BY_MEANING, BY_WORDS = 20, 10
"""How many candidates Chroma and the keywords each put forward."""
PASSAGE_WORDS, WITHOUT_HEADINGS = 100, 50
"""A longer section is cut between its blocks. With no headings to mark a change of subject, it is cut sooner."""
SHORT, SHORT_TOKENS = 30, 1200
"""A help centre of at most this many passages and tokens is shown to a model whole."""
SAVED_EVERY = 100
"""Indexing saves after this many passages, so that an interrupted run resumes there."""


class Passage(Frozen):
    """A section of an article, or a part of a long one."""

    title: str
    link: str | None
    headings: tuple[str, ...]
    text: str
    place: int
    """Its number within the article."""
    chance: float = 0
    """That it answers the question."""
    answer_id: str | None = None
    """Set if it is an answer that the team has published, and no part of an article."""


class HelpCentre:
    """Files are read at once, so that a bad one is refused at the start. Indexing waits for the first question."""

    def __init__(
        self, folder: Path, site: str | None, index: VectorIndex, embedder: Embedder, fill: Callable[[str], str]
    ) -> None:
        """`fill` puts figures in place of an article's placeholders, for the text that is searched."""
        self._pages = read_pages(folder)
        self._site = site and site.rstrip("/") + "/"
        self._index = index
        self._embedder = embedder
        self._fill = fill
        self._lock = Lock()
        self._contents: _Contents | None = None
        self._indexed = False

    def search(self, question: str, most: int, rivals: Sequence[tuple[Passage, float]] = ()) -> list[Passage]:
        """The likeliest passages, best first. `rivals` come from elsewhere, each with its score."""
        if not (scored := [*self._scored(question), *rivals]):
            return []
        odds = np.exp([score for _, score in scored])
        chances = odds / (odds.sum() + np.exp(NO_ANSWER))
        best = np.argsort(-chances, kind="stable")[:most]
        return [scored[each][0].replace(chance=round(float(chances[each]), 4)) for each in best]

    def all_if_short(self) -> list[Passage]:
        """Every passage, if a model can as well read them all. Otherwise none."""
        passages = self._ready().passages
        is_short = len(passages) <= SHORT and sum(tokens(each.text) for each in passages) <= SHORT_TOKENS
        return passages if is_short else []

    def check(self) -> list[Article]:
        """The articles, once the index is up to date. Unlike a search, it raises if the index cannot be used."""
        contents = self._ready()
        self._update_index(contents)
        return contents.articles

    def forget_vectors(self) -> None:
        """Empty the index, so that every passage is embedded again."""
        self._index.clear(self._embedder.fingerprint)
        self._indexed = False

    def _scored(self, question: str) -> Iterator[tuple[Passage, float]]:
        contents = self._ready()
        if contents.ids:
            words = contents.keywords.scores(question)
            by_words = [contents.ids[row] for row in np.argsort(-words, kind="stable")[:BY_WORDS]]
            cosines = self._cosines(question, by_words, contents)
            for row in sorted(contents.rows[id] for id in cosines):
                yield contents.passages[row], MEANING * cosines[contents.ids[row]] + WORDS * words[row]

    def _ready(self) -> "_Contents":
        with self._lock:
            self._contents = self._contents or _Contents([parse(page, self._site) for page in self._pages], self._fill)
            if not self._indexed and self._contents.ids:
                try:
                    self._update_index(self._contents)
                    self._indexed = True
                except IndexUnavailableError as error:
                    log.warning("%s Until it is back, help articles are found by their words alone.", error)
            return self._contents

    def _update_index(self, contents: "_Contents") -> None:
        """A passage's id is a hash of its text, so only what is new or edited is embedded."""
        model = self._embedder.fingerprint
        try:
            held = self._index.ids(HELP_CENTRE, model)
        except IndexUnavailableError:  # it is damaged, or another model's, and it holds nothing that the files do not
            self._index.clear(model)
            held = set()
        if gone := sorted(held - contents.rows.keys()):
            self._index.drop(HELP_CENTRE, model, gone)
        new = [id for id in contents.ids if id not in held]
        for start in range(0, len(new), SAVED_EVERY):
            ids = new[start : start + SAVED_EVERY]
            vectors = self._embedder.embed_all([contents.searched[id] for id in ids])
            self._index.put(HELP_CENTRE, model, dict(zip(ids, vectors, strict=True)))

    def _cosines(self, question: str, also: Sequence[str], contents: "_Contents") -> dict[str, float]:
        """The cosine to the nearest passages and to those in `also`. A vector that the index lacks is computed."""
        model, asked = self._embedder.fingerprint, self._embedder.embed_query(question)
        nearest, vectors = dict[str, float](), {}
        if self._indexed:
            try:
                nearest = self._index.nearest(HELP_CENTRE, model, asked, BY_MEANING)
                vectors = self._index.get(HELP_CENTRE, model, [id for id in also if id not in nearest])
            except IndexUnavailableError:
                self._indexed = False
        lacking = [id for id in also if id not in nearest and id not in vectors]
        vectors |= zip(lacking, self._embedder.embed_all([contents.searched[id] for id in lacking]), strict=True)
        # Another process, started with other articles, may have added passages of its own.
        known = {id: cosine for id, cosine in nearest.items() if id in contents.rows}
        return known | {id: float(vector @ asked) for id, vector in vectors.items()}


class _Contents:
    def __init__(self, articles: list[Article], fill: Callable[[str], str]) -> None:
        self.articles = articles
        found = (passage for article in articles for passage in _passages(article))
        by_text = {fill(". ".join([each.title, *each.headings, each.text])): each for each in found}
        self.passages = list(by_text.values())
        self.searched = {digest(text): text for text in by_text}
        self.ids = list(self.searched)
        self.rows = {id: row for row, id in enumerate(self.ids)}
        self.keywords = Keywords(list(by_text))


def _passages(article: Article) -> Iterator[Passage]:
    longest = PASSAGE_WORDS if any(section.headings for section in article.sections) else WITHOUT_HEADINGS
    parts = ((section, text) for section in article.sections for text in _parts(section.blocks, longest))
    for place, (section, text) in enumerate(parts):
        yield Passage(title=article.title, link=article.link, headings=section.headings, text=text, place=place)


def _parts(blocks: Sequence[str], longest: int) -> list[str]:
    parts = [blocks[0]]
    for block in blocks[1:]:
        joined = f"{parts[-1]}\n\n{block}"
        parts[-1:] = [joined] if len(joined.split()) <= longest else [parts[-1], block]
    return parts
