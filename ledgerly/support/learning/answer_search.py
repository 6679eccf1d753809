"""Scores the published answers for a question, on the scale on which they compete with the articles' passages.

An answer is found by its centre: the sum of the vectors of its published wording, and of the questions that people have
given it to, with their replies. Only the score leaves here, so no asker's words can reach another customer.
"""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

from ledgerly.help_centre.keywords import Keywords
from ledgerly.help_centre.search import NO_ANSWER, Passage
from ledgerly.language.embedder import unit
from ledgerly.language.opposites import Directions, directions_in, is_the_opposite
from ledgerly.language.terms import terms
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import Memory
from ledgerly.support.learning.grouping import names_in
from ledgerly.support.learning.questions import Questions

MEANING, WORDS, LEVEL = 21.0, 3.0, 7.4
"""Fitted to the development questions of `benchmarks/answers.py`. `LEVEL` is as likely as no answer at all."""
ANOTHER_SUBJECT, THE_OPPOSITE = 2.5, 12.0
"""What a score loses for the two things that vectors hardly see."""
SHORT = 5
"""Keywords. In a question this short, each one says what it is about."""


def published_in(memory: LongTermMemory, *, history: bool = False) -> list[Memory]:
    return [each for each in memory.list(None, kind="semantic", history=history) if "answer" in each.data]


class AnswerSearch:
    def __init__(self, memory: LongTermMemory, questions: Questions) -> None:
        self._memory = memory
        self._questions = questions
        self._kept: tuple[object, _Index] | None = None

    def scored(self, question: str) -> list[tuple[Passage, float]]:
        if not (answers := published_in(self._memory)):
            self._kept = None
            return []
        stamp, kept = ([(each.id, each.text) for each in answers], self._questions.wordings_stamp()), self._kept
        if kept is None or kept[0] != stamp:
            kept = self._kept = stamp, _Index(answers, self._questions)
        index, asked = kept[1], _Words.of(question)
        meaning = index.centres @ self._questions.embedder.embed_query(question)
        doubts = np.array([_doubt(asked, *answer) for answer in zip(index.titles, index.vocabularies, strict=True)])
        scores = MEANING * meaning + WORDS * index.keywords.scores(question) - doubts
        return list(zip(index.passages, (scores - LEVEL + NO_ANSWER).tolist(), strict=True))


class _Words(NamedTuple):
    terms: set[str]
    names: set[str]
    directions: Directions

    @classmethod
    def of(cls, text: str) -> Self:
        return cls(set(terms(text)), names_in(text), directions_in(text))


def _doubt(asked: _Words, title: _Words, known: set[str]) -> float:
    """ "Is there an offline mode?" is built like "Is there a dark mode?", and "import" is nearly "export"."""
    if is_the_opposite(asked.directions, title.directions):
        return THE_OPPOSITE
    another_name = title.names and not title.names & asked.terms and asked.names - known
    same_frame = len(asked.terms) <= SHORT and asked.terms & title.terms and title.terms - asked.terms
    return ANOTHER_SUBJECT * bool(another_name or (same_frame and asked.terms - known))


class _Index:
    def __init__(self, answers: Sequence[Memory], questions: Questions) -> None:
        titles, texts = [each.data["answer"]["question"] for each in answers], [each.text for each in answers]
        sums = questions.embedder.embed_all(titles) + questions.embedder.embed_all(texts)
        rows = {each.id: row for row, each in enumerate(answers)}
        if wordings := [each for each in questions.wordings() if each.wording_of in rows]:
            np.add.at(sums, [rows[each.wording_of or ""] for each in wordings], np.add(*questions.vectors(wordings)))
        self.centres = unit(sums)
        self.keywords = Keywords(texts)
        self.titles = list(map(_Words.of, titles))
        self.vocabularies = [set(terms(text)) for text in texts]
        for each in wordings:
            self.vocabularies[rows[each.wording_of or ""]].update(terms(each.query))
        self.passages = [
            Passage(title=title, link=None, headings=(), text=each.value or "", place=0, answer_id=each.id)
            for title, each in zip(titles, answers, strict=True)
        ]
