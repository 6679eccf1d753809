"""The built-in extractor. Precision comes first, so a fact of the profile takes three things.

The sentence has the words that such a statement needs, a pattern finds a value, and a classifier agrees.
Most sentences fail the first test, and cost no embedding. Whether a claim is meant, and for how long, is for the gate.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

from ledgerly.language.classifier import FOR_SENTENCES, Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.letters import body_of
from ledgerly.language.mood import NEGATION, PAST, TEMPORARY, assertions
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clause_spans, clauses
from ledgerly.language.terms import is_latin
from ledgerly.memory.attributes import attribute_in, particulars
from ledgerly.memory.observe import Claim
from ledgerly.memory.policy import MemoryPolicy
from ledgerly.reasoning.builtin.fact_rules import FactRules, Slot
from ledgerly.reasoning.builtin.own_fields import OwnField

LONGEST_SENTENCE = 600
MOST_SENTENCES = 100
"""Beyond these, text is pasted data and not prose. The limits also bound what a message can cost."""

_WISHES = ("reply_style", "ask_first")
"""These can be stated without naming a value."""

_FRESH_START = regex.compile(r"(?i)\b(?:and|(?<!(?:n['’]?t|not|never) )(?:use|prefer|just))\b")
"""A negation does not reach past these words: "no emails and just call"."""


class Found(NamedTuple):
    start: int
    end: int
    value: str


class BuiltInExtractor:
    def __init__(
        self, rules: FactRules, examples: Mapping[str, Sequence[str]], policy: MemoryPolicy, embedder: Embedder
    ) -> None:
        self._own_fields = [OwnField(key, field) for key, field in policy.profile.items() if key not in rules.profile]
        self._slots = {key: slot for key, slot in rules.profile.items() if key in policy.profile}
        self._attributes = policy.attributes
        self._rules = rules
        self._examples = examples
        self._embedder = embedder
        self._chances = lru_cache(maxsize=256)(lambda text: self._classifier.probabilities(text))
        self._compiled = lru_cache(maxsize=None)(lambda phrases: compile_phrases(phrases, rules.words))

    def __call__(self, text: str) -> list[Claim]:
        claims: list[Claim] = []
        slots = {key: slot for key, slot in self._slots.items() if self._may_hold(slot, text)}
        may_be_temporary = TEMPORARY.search(text)
        for sentence in list(dict.fromkeys(assertions(body_of(text))))[:MOST_SENTENCES]:
            if len(sentence) > LONGEST_SENTENCE or not is_latin(sentence):
                continue
            keyed = [claim for field in self._own_fields if (claim := field.claim_in(sentence))] or [
                claim
                for key, slot in slots.items()
                if (not slot.needs or self._holds(slot.needs, sentence))
                and (claim := self._profile_claim(key, sentence, text))
            ]
            temporary = may_be_temporary and TEMPORARY.search(sentence)
            if not keyed and temporary and self._holds(self._rules.arrangements, sentence):
                found = [Claim(quote=sentence, value=sentence)]
            else:
                found = [*keyed, *self._open_claims(sentence, keyed)]
            claims += [self._scoped(claim, sentence) for claim in found]
        self._chances.cache_clear()  # so that it holds nobody's words
        return claims

    def _may_hold(self, slot: Slot, message: str) -> bool:
        needs = slot.needs or [phrase for phrases in slot.choices.values() for phrase in phrases]
        return all(self._holds(needed, message) for needed in (needs, slot.message_needs) if needed)

    def _scoped(self, claim: Claim, sentence: str) -> Claim:
        """The claim with whose it is, and whether it is for one occasion."""
        rules = self._rules
        lead = claim.quote.partition(claim.value)[0] if claim.key else ""
        others = self._holds(rules.third_party, sentence) or self._holds(rules.of_another, lead or claim.quote)
        quoted = not claim.denies and self._holds(rules.quoted, lead or claim.quote)
        quoted = quoted or (claim.key is not None and self._holds(rules.complaint, claim.quote))
        told = sentence[: sentence.find(claim.quote) + len(claim.quote)]
        once = self._holds(rules.one_occasion, told) and not self._holds(["%from_now_on%"], sentence)
        return claim.replace(whose="other" if others or quoted else "own", once=once)

    def _profile_claim(self, key: str, sentence: str, message: str) -> Claim | None:
        """The value that the sentence settles on, or else the one that it gives up."""
        rules, slot = self._rules, self._rules.profile[key]
        cued = self._holds(slot.cues, sentence)
        evident = all(self._holds(words, sentence) for words in slot.evidence)
        if not (evident or self._holds(slot.hints, sentence)) or (self._holds(slot.not_about, sentence) and not cued):
            return None
        values = self._find(slot, sentence)
        if not (values or slot.else_find or key in _WISHES):
            return None
        if not evident and sum(self._chances(sentence).get(label, 0) for label in {key, *slot.choices}) < rules.certain:
            return None
        if key == "reply_style":
            return self._style_claim(slot, values, sentence, cued)
        if key == "ask_first":
            wished = self._sure(key, sentence) or (cued and self._states(key, [sentence], cued))
            return Claim(quote=sentence, key=key, value="no" if values else "yes") if wished or values else None

        context = [sentence, message] if slot.reads_message and len(message) <= LONGEST_SENTENCE else [sentence]
        if values and not (self._holds(slot.outright, sentence) or self._states(key, context, cued)):
            return None
        kept = [found for found in values if not self._given_up(found, sentence)]
        if not kept and slot.else_find and self._sure(key, sentence):
            loose = self._find(slot.replace(find=slot.else_find), sentence)
            named = {found.value for found in values}
            kept = [found for found in loose if found.value not in named and not self._given_up(found, sentence)]
        if not (kept or values):
            return None
        labelled = [found for found in kept if self._holds(slot.cues, sentence[max(found.start - 30, 0) : found.start])]
        chosen = kept[0] if kept and key == "contact_channel" else (labelled or kept or values)[-1]
        start, end = _clauses_around(chosen, sentence)
        return Claim(quote=sentence[start:end], key=key, value=chosen.value, denies=not kept)

    def _style_claim(self, slot: Slot, named: list[Found], sentence: str, cued: bool) -> Claim | None:
        """The reply styles that are wished for. Each is a label of its own, and several can hold at once."""
        stated = [found for found in named if self._states(found.value, [sentence], cued)]
        wanted = [found.value for found in stated if not self._given_up(found, sentence)]
        if not named:
            wanted = [style for style in slot.choices if self._chances(sentence).get(style, 0) >= self._rules.certain]
        styles = dict.fromkeys(wanted or [found.value for found in stated])
        return Claim(quote=sentence, key="reply_style", value=", ".join(styles), denies=not wanted) if styles else None

    def _open_claims(self, sentence: str, keyed: list[Claim]) -> Iterator[Claim]:
        """A clause in the shape of a lasting statement, or one that gives a known attribute a value."""
        rules = self._rules
        if not self._holds(rules.about_us, sentence) and not self._starts(rules.open_facts, sentence):
            return iter(())
        free = [c for c in clauses(sentence) if not any(c in claim.quote or claim.quote in c for claim in keyed)]
        framed = [clause for clause in free if self._is_a_fact(clause)]
        ours = self._holds(rules.about_us, sentence) and not PAST.search(sentence)
        if ours and not (framed or keyed) and self._holds(rules.lasting, sentence):
            framed = [sentence] * (self._chances(sentence)["other"] >= rules.sure_of_open)
        return (Claim(quote=clause, value=clause) for clause in framed)

    def _is_a_fact(self, clause: str) -> bool:
        rules = self._rules
        if self._starts(rules.changes, clause):
            from_name_to_name = len(particulars(clause)) > 1 and not self._holds(rules.passing, clause)
            known = from_name_to_name or attribute_in(clause, self._attributes)
            return bool(known or self._states("other", [clause], cued=True))
        if self._starts(rules.open_facts, clause):
            return not self._holds(rules.passing, clause) and self._states("other", [clause], cued=True)
        plain = self._starts(rules.in_the_present, clause) and not self._holds(rules.passing, clause)
        return (
            plain and attribute_in(clause, self._attributes) is not None and self._states("other", [clause], cued=True)
        )

    def _find(self, slot: Slot, sentence: str) -> list[Found]:
        taken: list[Found] = []
        for choice, phrases in [*((None, [phrase]) for phrase in slot.find), *slot.choices.items()]:
            for match in self._compiled(tuple(phrases)).finditer(sentence):
                start, end = match.span("value" if "value" in match.groupdict() else 0)
                found = Found(start, end, choice or " ".join(sentence[start:end].split()))
                if (
                    not any(start < other.end and other.start < end for other in taken)
                    and not self._holds([f"(?:{p})(?= $)" for p in slot.not_after], sentence[:start])
                    and not self._holds([f"(?<=^ )(?:{p})" for p in slot.not_before], sentence[end:])
                    and all(self._holds(cues, found.value) for cues in slot.value_needs)
                ):
                    taken.append(found)
        return sorted(taken)

    def _given_up(self, found: Found, sentence: str) -> bool:
        start, end = _clauses_around(found, sentence)
        before = _FRESH_START.split(sentence[start : found.start])[-1]
        # Set off by commas, a value has its verb after its clause: "the id you have, X, was cancelled".
        apposed = (start, end) == found[:2] and sentence[end:].startswith((", is ", ", was ", ", has "))
        apposed = apposed or sentence[found.end :].startswith((", which is ", ", which was "))
        after = _FRESH_START.split(sentence[found.end : None if apposed else end])[0]
        return bool(
            NEGATION.search(before)
            or self._holds(self._rules.given_up_before, " ".join(before.split()[-4:]))
            or self._holds(self._rules.given_up_after, " ".join(after.split()[:5]))
            or (before.lower().endswith("from ") and after.lower().startswith(" to "))
        )

    def _sure(self, label: str, sentence: str) -> bool:
        return self._chances(sentence).get(label, 0) >= self._rules.sure

    def _states(self, label: str, texts: list[str], cued: bool) -> bool:
        """Whether any clause states this kind of fact. It may state others too, so only "none" counts against it."""
        rules = self._rules
        parts = {*texts, *(clause for clause in clauses(texts[0]) if len(clause.split()) > 1)}
        return any(
            chances.get(label, 0)
            >= (rules.with_cue if cued else rules.with_value) * (chances.get(label, 0) + chances["none"])
            and (cued or chances.get(label, 0) >= rules.with_cue)
            for chances in map(self._chances, parts)
        )

    def _holds(self, phrases: Sequence[str], text: str) -> bool:
        return bool(phrases and self._compiled(tuple(phrases)).search(text))

    def _starts(self, phrases: Sequence[str], text: str) -> bool:
        return bool(self._compiled(tuple(phrases)).match(text))

    @cached_property
    def _classifier(self) -> Classifier[str]:
        rules = self._rules
        cues = [rules.open_facts, rules.passing]
        for key, slot in rules.profile.items():
            choices = list(slot.choices.values())
            cues += [
                slot.cues,
                *(choices if key == "reply_style" else [[p for choice in choices for p in choice]]),
            ]
        return Classifier(
            self._examples, [self._compiled(tuple(phrases)) for phrases in cues], self._embedder, FOR_SENTENCES
        )


def _clauses_around(found: Found, sentence: str) -> tuple[int, int]:
    touched = [span for span in clause_spans(sentence) if span[0] < found.end and span[1] > found.start]
    return touched[0][0], touched[-1][1]
