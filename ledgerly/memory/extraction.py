"""The built-in extractor: reads claims out of text by the rules in `policies/facts.yaml`.

An extractor only reads. Whether a claim is meant, how sure it is and how long it lasts is for the gate.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, Self

import regex
from pydantic import Field, model_validator

from ledgerly.language.mood import NEGATION, TEMPORARY, assertions
from ledgerly.language.sentences import clause_spans, clauses
from ledgerly.memory.model import PROFILE, Claim, Memory
from ledgerly.values import Frozen

Extractor = Callable[[str, Sequence[Memory]], list[Claim]]
"""From a text and the customer's current facts, to the claims that the text makes."""

Phrases = list[str]

LONGEST_SENTENCE = 1000
"""Anything longer is pasted data, not prose. The limit also bounds what the patterns can cost."""


class Rule(Frozen):
    find: Phrases = Field(default_factory=list)
    choices: dict[str, Phrases] = Field(default_factory=dict)
    needs: list[Phrases] = Field(default_factory=list)
    message_needs: Phrases = Field(default_factory=list)
    unless: Phrases = Field(default_factory=list)
    not_after: Phrases = Field(default_factory=list)
    not_before: Phrases = Field(default_factory=list)
    value_needs: list[Phrases] = Field(default_factory=list)


class Found(NamedTuple):
    start: int
    end: int
    value: str


class FactRules(Frozen):
    words: dict[str, Phrases]
    third_party: Phrases
    given_up_before: Phrases
    given_up_after: Phrases
    profile: dict[str, list[Rule]]
    open_facts: Phrases
    passing: Phrases
    arrangements: Phrases

    @model_validator(mode="after")
    def _rules_are_usable(self) -> Self:
        if unknown := self.profile.keys() - PROFILE.keys():
            raise ValueError(f"profile.{unknown.pop()}: the profile's keys are {', '.join(PROFILE)}")
        return self

    def extract(self, text: str, known: Sequence[Memory] = ()) -> list[Claim]:
        rules = [
            (key, rule)
            for key, rules in self.profile.items()
            for rule in rules
            if not rule.message_needs or self._holds(rule.message_needs, text)
        ]
        claims: list[Claim] = []
        for sentence in assertions(text):
            if len(sentence) > LONGEST_SENTENCE or self._holds(self.third_party, sentence):
                continue
            keyed = list(self._profile_claims(sentence, rules))
            if not keyed and TEMPORARY.search(sentence) and self._holds(self.arrangements, sentence):
                claims.append(Claim(quote=sentence, value=sentence))
            else:
                claims += [*keyed, *self._open_claims(sentence, keyed)]
        return claims

    def _profile_claims(self, sentence: str, rules: list[tuple[str, Rule]]) -> Iterator[Claim]:
        """For each key, the value that the sentence settles on, or else the one that it gives up."""
        for key in self.profile:
            found = sorted(f for of, rule in rules if of == key for f in self._find(rule, sentence))
            claims = [self._claim(key, value, sentence) for value in found]
            kept = [claim for claim in claims if not claim.denies]
            if key == "reply_style" and kept:
                yield Claim(quote=sentence, key=key, value=", ".join(dict.fromkeys(c.value for c in kept)))
            elif claims:
                yield (kept or claims)[-1]

    def _find(self, rule: Rule, sentence: str) -> Iterator[Found]:
        if not all(self._holds(cues, sentence) for cues in rule.needs) or self._holds(rule.unless, sentence):
            return
        taken: list[Found] = []
        for choice, phrases in [*((None, [phrase]) for phrase in rule.find), *rule.choices.items()]:
            for match in self._pattern(phrases).finditer(sentence):
                start, end = match.span("value" if "value" in match.groupdict() else 0)
                found = Found(start, end, choice or " ".join(sentence[start:end].split()))
                if (
                    not any(start < other.end and other.start < end for other in taken)
                    and not self._holds([f"(?:{p})(?= $)" for p in rule.not_after], sentence[:start])
                    and not self._holds([f"(?<=^ )(?:{p})" for p in rule.not_before], sentence[end:])
                    and all(self._holds(cues, found.value) for cues in rule.value_needs)
                ):
                    taken.append(found)
        yield from taken

    def _claim(self, key: str, found: Found, sentence: str) -> Claim:
        touched = [span for span in clause_spans(sentence) if span[0] < found.end and span[1] > found.start]
        start, end = touched[0][0], touched[-1][1]
        before, after = sentence[start : found.start], sentence[found.end : end]
        before = _FRESH_START.split(before)[-1]
        after = _FRESH_START.split(after)[0]
        given_up = (
            NEGATION.search(before)
            or self._holds(self.given_up_before, " ".join(before.split()[-4:]))
            or self._holds(self.given_up_after, " ".join(after.split()[:5]))
            or (before.lower().endswith("from ") and after.lower().startswith(" to "))
        )
        return Claim(quote=sentence[start:end], key=key, value=found.value, denies=bool(given_up))

    def _open_claims(self, sentence: str, keyed: list[Claim]) -> Iterator[Claim]:
        for clause in clauses(sentence):
            taken = any(clause in claim.quote or claim.quote in clause for claim in keyed)
            if not taken and self._holds(self.open_facts, clause) and not self._holds(self.passing, clause):
                yield Claim(quote=clause, value=clause)

    def _holds(self, phrases: Phrases, text: str) -> bool:
        return bool(phrases and self._pattern(phrases).search(text))

    def _pattern(self, phrases: Phrases) -> regex.Pattern[str]:
        return _compile(tuple(phrases), tuple((name, *entry) for name, entry in self.words.items()))


_FRESH_START = regex.compile(r"(?i)\b(?:and|(?<!(?:n['’]?t|not|never) )(?:use|prefer|just))\b")
"""A negation does not reach past these words: "no emails and just call"."""


@cache
def _compile(phrases: tuple[str, ...], words: tuple[tuple[str, ...], ...]) -> regex.Pattern[str]:
    source = "|".join(phrases)
    for name, *entry in reversed(words):  # an entry may use those above it
        source = source.replace(f"%{name}%", f"(?:{'|'.join(entry)})")
    # Either apostrophe will do, inside a character class or out of one.
    source = source.replace("'", "['’]")
    return regex.compile(rf"(?<!\w)(?:{source})(?!\w)", regex.I | regex.V1 | regex.S)
