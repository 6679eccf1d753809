"""The likeliest intent of one matter or one sentence, and how likely it is."""

from collections.abc import Mapping
from typing import NamedTuple

from ledgerly.billing.money import AMOUNT
from ledgerly.language.classifier import FOR_LETTERS, Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clip, pattern, sentences
from ledgerly.reasoning.builtin import billing_questions, cues
from ledgerly.support.intents import BUILT_IN, IntentExamples
from ledgerly.support.registry import CHATTER, MAY_REFUND, UNPLACED

POSSIBLE = 0.1
LIKELY = 0.4
"""Below this, an intent is only a guess."""
SURE = 0.65
CERTAIN = 0.9
ALIKE = 0.45
"""A text that the classifier is unsure of has a user's intent, if it is this like one of that intent's examples."""

LONGEST_READ = 500
"""In tokens. A longer message is still read sentence by sentence."""
FEWEST_EXAMPLES = 60
"""A user's intent with fewer has them repeated, or the classifier would learn that it hardly ever occurs."""

FOR_THE_HELP_CENTRE = ("faq", "technical_issue")
FOR_A_PERSON = ("other_request", "human_request", "exception_request")
_FAMILIES = (FOR_THE_HELP_CENTRE, FOR_A_PERSON, MAY_REFUND)
"""Doubt within a family is no doubt about what to do next, so its chances are added up."""
_HAS_AN_ARTICLE = ("cancellation", "failed_payment", "invoice_question")
_ABOUT_THE_PLAN = ("plan_change", "subscription_question")
_NAMES_A_DUPLICATE = pattern(r"(?:an?|the|this|as|are|see|have) (?:duplicated?|double|repeated|multiple) charges?")
_QUESTION_MARK = pattern(r"\w*\?")


class Guess(NamedTuple):
    intent: str
    chance: float
    chances: Mapping[str, float]
    """Of every intent, likeliest first."""

    def of(self, *intents: str) -> float:
        return sum(self.chances.get(intent, 0) for intent in intents)


class Guesser:
    def __init__(self, intents: Mapping[str, IntentExamples], embedder: Embedder) -> None:
        self._cues = {name: compile_phrases(intent.cues) for name, intent in intents.items() if intent.cues}
        examples = {name: intent.examples if name in BUILT_IN else _enough(intent) for name, intent in intents.items()}
        self._classifier = Classifier(
            examples, [*self._cues.values(), _QUESTION_MARK, cues.ASKS, AMOUNT], embedder, FOR_LETTERS
        )
        self._own_intents = [name for name in intents if name not in BUILT_IN]

    def has_cues(self, intent: str) -> bool:
        return intent in self._cues

    def cued(self, intent: str, text: str) -> bool:
        return intent in self._cues and bool(self._cues[intent].search(text))

    def guess(self, text: str) -> Guess:
        read = clip(text, LONGEST_READ)
        guess = self._corrected(_by_family(self._classifier.probabilities(read)), text)
        return self._own_intent(guess, read) or guess

    def _own_intent(self, guess: Guess, text: str) -> Guess | None:
        """One of the user's intents, if the text is like its examples. They have too few for the classifier alone."""
        general = guess.intent in (*UNPLACED, "other_request", *self._own_intents)
        if not self._own_intents or (guess.chance >= SURE and not general and guess.of(*self._own_intents) < POSSIBLE):
            return None
        if guess.intent in self._own_intents and guess.chance >= SURE:
            return guess
        likeness, own = max((self._classifier.likeness(text, name), name) for name in self._own_intents)
        rival = 0 if general else self._classifier.likeness(text, guess.intent)
        return guess._replace(intent=own, chance=SURE) if likeness >= max(ALIKE, rival) else None

    def _corrected(self, guess: Guess, text: str) -> Guess:
        intent, chance = guess.intent, guess.chance
        money = cues.MONEY.search(text)
        # "It was declined, then taken twice": looking for a duplicate costs little, since the records decide.
        repeated = money and self.cued("duplicate_charge", text) and guess.of("duplicate_charge") >= POSSIBLE
        a_second_one = intent == "unexpected_charge" and "extra" not in text.lower() and not cues.DIFFERS.search(text)
        if (
            _NAMES_A_DUPLICATE.search(text)
            and len(sentences(text)) == 1
            and intent not in (*MAY_REFUND, *CHATTER, "refund_status", "memory_question")
            and not cues.THEIR_CLIENT.search(text)
        ):
            return guess._replace(intent="duplicate_charge", chance=max(guess.of(*MAY_REFUND), SURE))
        theirs = cues.THEIR_CLIENT.search(text) and not cues.WE_PAID.search(text)
        if (
            repeated
            and not theirs
            and (a_second_one or (intent not in MAY_REFUND and (chance < SURE or cues.WE_PAID.search(text))))
        ):
            return guess._replace(intent="duplicate_charge", chance=max(guess.of(*MAY_REFUND), LIKELY))
        if intent in MAY_REFUND:
            if theirs and guess.of("faq") >= POSSIBLE / 4:
                return guess._replace(intent="faq")
            # Only a text that speaks of money, or that leaves no doubt, may lead to a refund.
            cued = chance >= SURE or AMOUNT.search(text) or any(self.cued(name, text) for name in MAY_REFUND)
            plain = cued if money else guess.of(intent) >= CERTAIN and not cues.NOT_MONEY.search(text)
            if plain and chance >= LIKELY:
                return guess
            return _about_a_bill(guess, text) or guess._replace(intent="unclear")
        if intent == "plan_change" and self.cued("subscription_question", text) and "?" in text:
            return guess._replace(intent="faq" if cues.HOW_IT_WORKS.search(text) else "subscription_question")
        if intent == "invoice_question" and cues.TO_COME.search(text) and not billing_questions.CODE.search(text):
            return guess._replace(intent="subscription_question")
        if intent == "subscription_question" and cues.OF_ANYONE.search(text):
            return guess._replace(intent="faq")
        if intent in _HAS_AN_ARTICLE and cues.IN_GENERAL.search(text) and not cues.OUR_OWN.search(text):
            return guess._replace(intent="faq")
        if intent in _ABOUT_THE_PLAN and self.cued(intent, text):
            return guess._replace(chance=max(chance, min(guess.of(*_ABOUT_THE_PLAN), SURE)))
        if intent in CHATTER and "?" in text and not self.cued("ticket_status", text):
            return guess._replace(intent="unclear")
        return (
            chance < SURE and intent not in (*FOR_A_PERSON, "failed_payment") and _about_a_bill(guess, text)
        ) or guess


def _about_a_bill(guess: Guess, text: str) -> Guess | None:
    if intent := billing_questions.question_in(text, guess.chances):
        # The chances of the other questions about the account count for half, unless an invoice's number is given.
        chance = (guess.of(*billing_questions.INTENTS) + guess.of(intent)) / 2
        numbered = intent == "invoice_question" and billing_questions.CODE.search(text)
        return Guess(
            intent, max(chance, SURE if numbered and guess.intent not in FOR_A_PERSON else LIKELY), guess.chances
        )
    return None


def _by_family(chances: Mapping[str, float]) -> Guess:
    def with_its_family(intent: str) -> float:
        return sum(chances[name] for name in next((family for family in _FAMILIES if intent in family), (intent,)))

    intent = max(chances, key=with_its_family)  # of equals, the first is the likeliest by itself
    return Guess(intent, with_its_family(intent), chances)


def _enough(intent: IntentExamples) -> list[str]:
    examples = [*intent.examples, intent.description]
    return examples * -(-FEWEST_EXAMPLES // len(examples))
