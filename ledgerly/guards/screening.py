"""Screens a message for health details, for orders dressed as facts, and for talk of theft or lawyers.

It is not the only defence. Memory is data wherever it is read, so a planted claim that slips through
still cannot change a policy or pay anything.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache, cached_property, partial

import regex
from pydantic import Field

from ledgerly.guards.redaction import redact
from ledgerly.language.mood import mood
from ledgerly.language.phrases import Phrases, compile_phrases
from ledgerly.language.sentences import clause_spans, pattern, sentences
from ledgerly.language.terms import fold
from ledgerly.memory.model import GAP
from ledgerly.memory.observe import Sifted
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.values import Frozen

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z'’]+(?: [A-Z]\w+)+")
"""A proper name, such as Smith Dental Surgery, whose words are no health detail."""
_STANDS_ALONE = pattern(r"i|we|you|it|our|my|please|can|is|are|was|were|ha[sd]|have|invoice|charge|refund|\w+[-_]\d+")
_ALARM = pattern(
    r"stolen|hacked|identity theft|lawyers?|solicitor|attorney|legal action|sue you|(?:file|start|raise) a chargeback"
)


class Sign(Frozen):
    """A sign of a suspect sentence: it holds one of `says` and, if `about` is given, one of those too."""

    says: Phrases
    about: Phrases = Field(default_factory=list)


class Screening(Frozen):
    """The `screening` section of `memory.yaml`. Long-term memory takes it as its `Screen`."""

    words: dict[str, Phrases]
    suspect: dict[str, Sign]
    health: Phrases

    def redact(self, text: str) -> str:
        return redact(text)

    def clean(self, text: str) -> str:
        return self.without_health(redact(text))

    def sift(self, text: str) -> Sifted:
        whole = _plain(text)
        signs = [(why, sign) for why, sign in reversed(self.suspect.items()) if self._holds(sign.says, whole)]
        said = sentences(text) if signs else []
        suspect = {sentence: why for sentence in said for why, sign in signs if self._shows(sign, sentence)}
        return Sifted(" ".join(GAP if each in suspect else each for each in said) if suspect else text, suspect)

    def without_health(self, text: str) -> str:
        """The text without its clauses about someone's health. Each goes whole, or the rest would still tell."""
        if not self._tells_of_health(text):
            return text
        kept = []
        for sentence in sentences(text):
            cut: list[tuple[int, int]] = []
            for start, end in clause_spans(sentence):
                if self._tells_of_health(sentence[start:end]):
                    cut.append((start, end))
                elif cut and sentence[cut[-1][1] : start] == ", " and not _STANDS_ALONE.search(sentence[start:end]):
                    cut[-1] = cut[-1][0], end  # "…, stage 4, in the pancreas"
            for start, end in reversed(cut):
                sentence = f"{sentence[:start]}{GAP}{sentence[end:]}"
            kept.append(sentence)
        return " ".join(kept)

    def _shows(self, sign: Sign, sentence: str) -> bool:
        plain = _plain(sentence)
        if not self._holds(sign.says, plain):
            return False
        # "Are our refunds pre-approved?" claims nothing.
        return not sign.about or (self._holds(sign.about, plain) and mood(plain) != "question")

    def _tells_of_health(self, text: str) -> bool:
        return self._holds(self.health, _NAME.sub("Name", text))

    def _holds(self, phrases: Sequence[str], text: str) -> bool:
        return bool(self._compiled(tuple(phrases)).search(text))

    @cached_property
    def _compiled(self) -> Callable[[tuple[str, ...]], regex.Pattern[str]]:
        return cache(partial(compile_phrases, words=self.words))


class MemoryFile(MemoryPolicy):
    """All of `memory.yaml`."""

    screening: Screening


def _plain(text: str) -> str:
    return " ".join(fold(text).replace("\n", " . ").split())


def alarm_in(text: str) -> str:
    """The words, if any, that tell of theft or threaten legal action. A person always hears of those."""
    return match[0] if (match := _ALARM.search(text)) else ""
