"""The built-in reader for memory on its own. To what a business says of itself, it adds what a person says.

A classifier picks the sentences that tell something lasting. Patterns know a few common shapes, and give those an
attribute, so that a later one can replace them. It reads only English. What it misses is still kept, as an episode.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

import regex

from ledgerly.language.classifier import Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import ASIDES, assertions, mood
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clauses, pattern
from ledgerly.language.terms import is_latin, terms
from ledgerly.memory.attributes import ADDITION
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Claim, Retraction
from ledgerly.memory.profile import ProfileField, ProfileFields
from ledgerly.reasoning.builtin.extraction import LONGEST_SENTENCE, BuiltInExtractor
from ledgerly.reasoning.builtin.fact_rules import PersonalRules, Statement
from ledgerly.reasoning.builtin.retractions import any_retraction_in

MOST_SENTENCES = 20
"""A longer message is mostly pasted text, whose "I" is somebody else."""

_AGAINST = pattern(r"no|not|never|\w+n't|dont|cant|(?:hate|dislike|avoid|detest|loathe)s?|stopped|quit|g\w+ (?:up|off)")
_ASIDE = pattern(r"from now on|going forward|nowadays|lately|instead(?! of)|please|too|as well")
_COMPARISON = pattern(r"(?:instead of|rather than|over) .*")


class Said(NamedTuple):
    clause: str
    shape: str
    """Its entry of `statements`."""
    what: str

    @property
    def is_against(self) -> bool:
        return bool(_AGAINST.search(self.clause))


class PersonalReader:
    def __init__(
        self,
        rules: PersonalRules,
        own_fields: ProfileFields,
        extractor: BuiltInExtractor,
        classifier: Classifier[str],
        embedder: Embedder,
    ) -> None:
        self._classifier = classifier
        self._embedder = embedder
        self._rules = rules
        self._extractor = extractor
        self._compiled = cache(lambda phrases: compile_phrases(phrases, rules.words))
        self._fields = [
            (key, field, example)
            for key, field in own_fields.items()
            for text in field.examples
            for example in self._read(text)
            # Otherwise its `what` is no value, as in "my goal is…", which the extractor reads.
            if rules.statements[example.shape].has_rivals or self._attribute(example) != example.what
        ]

    def extract(self, text: str, known: Sequence[Memory], at: datetime) -> list[Claim]:
        claims = self._extractor(text)
        for said in self._read(text):
            if not _is_claimed(said.clause, claims):
                claims.append(self._in_the_profile(said) or self._open_claim(said, text, known))
        for sentence in assertions(text)[:MOST_SENTENCES]:
            if not _is_claimed(sentence, claims) and self._is_lasting(sentence):
                replaced = self._given_up(sentence, known)
                claims.append(Claim(quote=sentence, value=sentence, attribute=sentence, replaces=replaced))
        return claims

    def retraction_in(self, text: str) -> Retraction | None:
        return any_retraction_in(text)

    def _is_lasting(self, sentence: str) -> bool:
        readable = len(sentence) <= LONGEST_SENTENCE and is_latin(sentence) and len(terms(sentence)) > 1
        if not readable or mood(sentence) != "statement":
            return False
        return self._classifier.probabilities(sentence)["lasting"] >= self._rules.sure

    def _read(self, text: str) -> Iterator[Said]:
        for sentence in assertions(text)[:MOST_SENTENCES]:
            said: Said | None = None
            for clause in clauses(sentence) if len(sentence) <= LONGEST_SENTENCE else ():
                goes_on = self._find(self._rules.continues, clause)
                said = Said(clause, said.shape, _bare(goes_on)) if said and goes_on else self._shaped(clause, sentence)
                if said and terms(said.what) and not self._find(self._rules.passing, clause):
                    yield said

    def _shaped(self, clause: str, sentence: str) -> Said | None:
        for shape, statement in self._rules.statements.items():
            match = self._find(statement.says, clause)
            if (
                match
                and (not statement.needs or self._find(statement.needs, sentence))
                and self._fits(statement, match)
            ):
                return Said(clause, shape, _bare(match))
        return None

    def _fits(self, statement: Statement, match: "regex.Match[str]") -> bool:
        if not statement.rather:
            return True
        wanted, other = self._embedder.embed_all(statement.rather)
        return bool(self._embedder.embed(_bare(match)) @ (wanted - other) > 0)

    def _in_the_profile(self, said: Said) -> Claim | None:
        """A claim for the user's field that has an example like this clause."""
        for key, field, example in self._fields:
            if self._are_rivals(said, example) or _names_only_a_choice(said, field):
                chosen = [choice for choice in field.choices if set(terms(choice)) <= set(terms(said.what))]
                if len(chosen) == 1 or not field.choices:
                    return Claim(quote=said.clause, key=key, value=(chosen or [said.what])[0], denies=said.is_against)
        return None

    def _open_claim(self, said: Said, text: str, known: Sequence[Memory]) -> Claim:
        replaced = self._given_up(said.clause, known) or self._thought_better_of(said, text, known)
        return Claim(quote=said.clause, value=said.clause, attribute=self._attribute(said), replaces=replaced)

    def _given_up(self, clause: str, known: Sequence[Memory]) -> str | None:
        """The one taste or habit that holds what the clause says is over."""
        if not (match := self._find(self._rules.given_up, clause)) or not (gone := set(terms(_bare(match)))):
            return None
        earlier = ((fact.id, old) for fact in known for old in self._read(fact.text))
        tastes = ((id, old) for id, old in earlier if self._rules.statements[old.shape].has_rivals)
        holding = [id for id, old in tastes if gone <= set(terms(old.what)) and not old.is_against]
        return holding[0] if len(holding) == 1 else None

    def _thought_better_of(self, said: Said, text: str, known: Sequence[Memory]) -> str | None:
        """The id of the known taste that the user has changed their mind about.

        Someone can like both short flights and morning flights, so one replaces the other only if the text says so.
        """
        if said.is_against or ADDITION.search(said.clause) or not self._find(self._rules.second_thoughts, text):
            return None
        earlier = ((fact.id, old) for fact in reversed(known) for old in self._read(fact.text))
        return next((id for id, old in earlier if not old.is_against and self._are_rivals(said, old)), None)

    def _are_rivals(self, one: Said, other: Said) -> bool:
        if all(self._rules.statements[said.shape].has_rivals for said in (one, other)):
            return terms(one.what)[-1] == terms(other.what)[-1]
        return self._attribute(one) == self._attribute(other)

    def _attribute(self, said: Said) -> str:
        goes_on = self._find(self._rules.continues, said.clause) and not self._shaped(said.clause, said.clause)
        return said.what if goes_on else self._rules.statements[said.shape].attribute.replace("{what}", said.what)

    def _find(self, phrases: Sequence[str], text: str) -> "regex.Match[str] | None":
        return self._compiled(tuple(phrases)).search(text)


def _bare(match: "regex.Match[str]") -> str:
    """The match's `what`, without asides and without what it is compared to."""
    return " ".join(ASIDES.sub("", _ASIDE.sub("", _COMPARISON.sub("", match["what"]))).split()).strip(" .,!?")


def _names_only_a_choice(said: Said, field: ProfileField) -> bool:
    """True of "I like the aisle", and not of "I like window shopping"."""
    return any(terms(said.what) == terms(choice) for choice in field.choices)


def _is_claimed(words: str, claims: Sequence[Claim]) -> bool:
    return any(words in claim.quote or claim.quote in words for claim in claims if claim.whose == "own")
