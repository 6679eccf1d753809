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
from ledgerly.values import Frozen

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z'’]+(?: [A-Z]\w+)+")
"""Such as Smith Dental Surgery."""
_STANDS_ALONE = pattern(r"i|we|you|it|our|my|please|can|is|are|was|were|ha[sd]|have|invoice|charge|refund|\w+[-_]\d+")
_ALARM = pattern(
    r"stolen|hacked|identity theft|lawyers?|solicitor|attorney|legal action|sue you|(?:file|start|raise) a chargeback"
)


class Sign(Frozen):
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

    def suspicion(self, text: str) -> str | None:
        """Why the text should be quarantined, if it should."""
        text = " ".join(fold(text).replace("\n", " . ").split())
        for reason, sign in self.suspect.items():
            if (not sign.about or self._holds(sign.about, text)) and self._holds(sign.says, text):
                said = [sentence for sentence in sentences(text) if self._holds(sign.says, sentence)]
                # "Are our refunds pre-approved?" claims nothing.
                if not sign.about or any(mood(sentence) != "question" for sentence in said):
                    return reason
        return None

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

    def _tells_of_health(self, text: str) -> bool:
        return self._holds(self.health, _NAME.sub("Name", text))

    def _holds(self, phrases: Sequence[str], text: str) -> bool:
        return bool(self._compiled(tuple(phrases)).search(text))

    @cached_property
    def _compiled(self) -> Callable[[tuple[str, ...]], regex.Pattern[str]]:
        return cache(partial(compile_phrases, words=self.words))


def alarm_in(text: str) -> str:
    """The words, if any, that tell of theft or threaten legal action. A person always hears of those."""
    return match[0] if (match := _ALARM.search(text)) else ""
