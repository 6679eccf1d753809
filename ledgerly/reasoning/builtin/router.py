"""The built-in router: splits a message into the things it asks for, and says so when it cannot tell."""

from collections.abc import Mapping

from ledgerly.language.classifier import Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import is_pleasantry, is_yes, mood
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import body_of, clauses, clip, sentences
from ledgerly.language.terms import is_latin, terms
from ledgerly.memory.update.retraction import takes_back
from ledgerly.reasoning.builtin import cues
from ledgerly.reasoning.builtin.lookback import TOLD_BEFORE, asks_back
from ledgerly.reasoning.protocol import Briefing
from ledgerly.support.intents import CHATTER, MAY_REFUND, TOPICS, Examples, Intent, Part

POSSIBLE = 0.1
LIKELY = 0.4
"""Below this, a message is unclear."""
SURE = 0.65
CERTAIN = 0.9

MOST_SEGMENTS = 30
LONGEST_READ = 500
"""In tokens. A longer message is still read sentence by sentence."""

_COMPLAINTS = ("duplicate_charge", "unexpected_charge", "failed_payment", "refund_status", "technical_issue")
"""Telling of one of these is asking for help with it. Any other intent has to be asked for."""
_NO_REQUEST = (*CHATTER, "out_of_scope", "unclear", "account_update")
_HAS_AN_ARTICLE = ("cancellation", "failed_payment", "invoice_question")
_SAYS_LITTLE = ("technical_issue", "memory_question", "human_request")


class Router:
    def __init__(self, intents: Mapping[Intent, Examples], embedder: Embedder) -> None:
        self._cues = {name: compile_phrases(intent.cues) for name, intent in intents.items() if intent.cues}
        examples = {name: intent.examples for name, intent in intents.items()}
        self._classifier = Classifier(examples, list(self._cues.values()), embedder)

    def route(self, briefing: Briefing) -> list[Part]:
        """What the customer says they do not want is taken out first, since it reads just like a request."""
        text = body_of(briefing.message)
        said = [clause for sentence in sentences(text) for clause in clauses(sentence)]
        unwanted = [clause for clause in said if cues.DECLINES.search(clause) or cues.WITHDRAWS.search(clause)]
        if not unwanted or takes_back(text):
            return self._parts(text, briefing)
        rest = ". ".join(clause.rstrip(".") for clause in said if clause not in unwanted)
        parts = [
            part for part in self._parts(rest, briefing) if part.intent not in (*CHATTER, "unclear", "out_of_scope")
        ]
        withdrawal = [Part(intent="withdrawal", text=" ".join(unwanted))]
        return withdrawal + parts if briefing.waiting else parts or withdrawal

    def _parts(self, text: str, briefing: Briefing) -> list[Part]:
        if intent := _without_reading(text, briefing):
            return [Part(intent=intent, text=text)]
        intent, chance = self._classify(text)
        if answer := _as_answer(text, intent, chance, briefing):
            return [Part(intent=answer, text=text)]
        if takes_back(text) and not self._requests(text).keys() - set(_SAYS_LITTLE):
            return [Part(intent="account_update", text=text)]
        if _asks_what_we_know(text, intent, briefing):
            return [Part(intent="memory_question", text=text)]
        if any(map(asks_back, sentences(text))) and not cues.RECURS.search(text) and not briefing.claims:
            return self._looking_back(text)

        requests = self._requests(text)
        if cues.RECURS.search(text) and cues.LAST_TIME.search(text):
            # "The problem I reported before is back" sounds like a fault in the product, but names none.
            requests = {name: said for name, said in requests.items() if name not in _SAYS_LITTLE}
            intent = "unclear" if intent in _SAYS_LITTLE and _earlier_intent(briefing) else intent
        if not requests and briefing.claims and not (intent in _COMPLAINTS and chance >= SURE):
            return [Part(intent="account_update", text=text)]
        if not requests and cues.RECURS.search(text) and (intent in _NO_REQUEST or chance < SURE):
            intent = _earlier_intent(briefing) or intent
        if not requests or (intent not in _NO_REQUEST and intent not in requests and chance >= SURE):
            requests = {intent: text} | requests
        return _merged(requests, text)

    def _looking_back(self, text: str) -> list[Part]:
        """What is told only to say which past matter is meant is no new request."""
        rest = " ".join(said for said in sentences(text) if not asks_back(said) and not TOLD_BEFORE.search(said))
        requests = {name: said for name, said in self._requests(rest).items() if name not in _SAYS_LITTLE}
        return _merged(requests | {"memory_question": text}, text)

    def _classify(self, text: str) -> tuple[Intent, float]:
        if not is_latin(text):
            return "unclear", 0
        chances = self._classifier.probabilities(clip(text, LONGEST_READ))
        intent, chance = next(iter(chances.items()))
        money = cues.MONEY.search(text)
        # "It was declined, then taken twice": looking for a duplicate costs little, since the records decide.
        repeated = money and self._cued("duplicate_charge", text) and chances["duplicate_charge"] >= POSSIBLE
        if repeated and intent not in MAY_REFUND:
            return "duplicate_charge", LIKELY
        if intent in MAY_REFUND:
            # Doubt between two ways of talking about a charge is no doubt that it is about a charge.
            # But only a text that speaks of money, or that leaves no doubt, may lead to a refund.
            likely = sum(chances[name] for name in MAY_REFUND) >= LIKELY
            cued = chance >= SURE or any(self._cued(name, text) for name in MAY_REFUND)
            plain = cued if money else chance >= CERTAIN and not cues.NOT_MONEY.search(text)
            return intent if likely and plain else "unclear", chance
        if intent in ("plan_change", "faq") and self._cued("subscription_question", text) and "?" in text:
            return "faq" if cues.HOW_IT_WORKS.search(text) else "subscription_question", chance
        if intent in _HAS_AN_ARTICLE and cues.IN_GENERAL.search(text) and not cues.OUR_OWN.search(text):
            return "faq", chance
        misread = intent in CHATTER and "?" in text and not self._cued("ticket_status", text)
        return intent if chance >= LIKELY and not misread else "unclear", chance

    def _cued(self, intent: Intent, text: str) -> bool:
        return intent in self._cues and bool(self._cues[intent].search(text))

    def _requests(self, text: str) -> dict[Intent, str]:
        """What the sentences ask for when they are read one by one. Background that asks nothing is left out."""
        segments = [part for sentence in sentences(text) for part in cues.JOINT.split(sentence)]
        requests: dict[Intent, str] = {}
        for segment in [segment for segment in segments if not is_pleasantry(segment)][:MOST_SEGMENTS]:
            intent, chance = self._classify(segment)
            asks = intent in _COMPLAINTS or cues.ASKS.search(segment) or "?" in segment
            # "If this goes on we will cancel" is a warning, and no cancellation.
            supposes = mood(segment) == "hypothetical" and "?" not in segment and "please" not in segment.lower()
            bar = SURE if "?" in segment else CERTAIN
            plain = self._cued(intent, segment) if intent in self._cues else chance >= bar and len(segments) > 1
            if intent not in _NO_REQUEST and asks and plain and not supposes:
                requests.setdefault(intent, segment)
        return requests


def _without_reading(text: str, briefing: Briefing) -> Intent | None:
    """The intent of a message that has no content of its own: "thanks", "why not?", "it happened again"."""
    question = briefing.question
    if cues.RECURS.search(text) and is_pleasantry(
        cues.VAGUE.sub("", cues.LAST_TIME.sub("", cues.RECURS.sub("", text)))
    ):
        return _earlier_intent(briefing) or "unclear"
    if not is_pleasantry(text):
        return None
    if cues.NUDGE.search(text):
        return "ticket_status"
    if question and not question.optional and (is_yes(text) or cues.WH_WORD.search(text)) and len(text) > 2:
        return question.intent
    return "unclear" if cues.WH_WORD.search(text) else "small_talk"


def _as_answer(text: str, intent: Intent, chance: float, briefing: Briefing) -> Intent | None:
    """A reply to our question continues it, unless it plainly asks for something else."""
    question = briefing.question
    if not question or question.optional or question.intent in ("unclear", "out_of_scope"):
        return None
    decisive = intent in ("duplicate_charge", "human_request", "cancellation", "forget_request")
    fresh = intent not in (*_NO_REQUEST, *MAY_REFUND) and cues.ASKS.search(text) and len(text.split()) > 5
    return None if chance >= SURE and (decisive or fresh) else question.intent


def _asks_what_we_know(text: str, intent: Intent, briefing: Briefing) -> bool:
    """ "Are we tax exempt?" reads like a question about tax, but memory holds the answer."""
    if briefing.claims or not cues.ABOUT_US.search(text) or any(mood(s) != "question" for s in sentences(text)):
        return False
    asked = set(terms(text))
    on_record = any(
        3 * len(asked.intersection(terms(m.text))) >= 2 * len(asked) for m in briefing.memories if m.mentions
    )
    return intent in ("account_update", "unclear", "out_of_scope") or (on_record and intent not in MAY_REFUND)


def _merged(requests: dict[Intent, str], text: str) -> list[Part]:
    """ "Billed twice. Please refund it. Why did it happen?" is one request, unless a renewal is named too."""
    main = next((intent for intent in MAY_REFUND if intent in requests), None)
    covered = {*MAY_REFUND, "memory_question"} - {main} if main else set()
    if main == "duplicate_charge" and "renewal" in requests.get("refund_request", "").lower():
        covered.discard("refund_request")
    if main == "refund_request" and "refund_status" in requests:
        covered = {*MAY_REFUND}
    kept = {intent: segment for intent, segment in requests.items() if intent not in covered}
    # The charge that is meant is often named in another sentence than the one that asks.
    only_one = sum(intent in MAY_REFUND for intent in kept) == 1
    return [
        Part(intent=intent, text=text if len(kept) == 1 or (only_one and intent == "refund_request") else segment)
        for intent, segment in kept.items()
    ]


def _earlier_intent(briefing: Briefing) -> Intent | None:
    intents = {topic: intent for intent, topic in TOPICS.items()}
    return next((intents[m.data["topic"]] for m in briefing.memories if m.data.get("topic") in intents), None)
