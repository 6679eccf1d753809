"""The built-in router: splits a message into the things it asks for, and says so when it cannot tell."""

import re
from collections.abc import Mapping

from ledgerly.language.classifier import Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clip, pattern, sentences
from ledgerly.language.terms import is_latin
from ledgerly.memory.retraction import takes_back
from ledgerly.reasoning.intents import CHATTER, MAY_REFUND, TOPICS, Examples, Intent, Part
from ledgerly.reasoning.protocol import Briefing

POSSIBLE = 0.1
LIKELY = 0.4
"""Below this, a message is unclear."""
SURE = 0.65
"""What it takes to see a new request in the answer to a question."""
CERTAIN = 0.9
MOST_SEGMENTS = 30
LONGEST_READ = 500
"""In tokens. A longer message is still read sentence by sentence."""

_MONEY = pattern(
    r"\w*charg\w+|\w*bill\w*|pa(?:y\w*|id)|refund\w*|reimburs\w+|money|invoic\w+|debit\w*|deduct\w+|fees?|amounts?",
    r"transactions?|purchase\w*|renew\w*|subscription|statement|receipts?|duplicat\w+|ch_\w+|[$€£]\d\S*",
)

REFERS_BACK = pattern(
    r"again|same (?:thing|problem|issue|story|as)|last time|(?:as|like) before|(?:it's|is) back|keeps? happening"
)
_FILLER = pattern(r"happen\w*|afraid|unfortunately|exact\w*|looks?|like|seems?|issue|thing|done|month")
_ASKS = pattern(
    r"please|pls|kindly|(?:can|could|would|will) (?:you|u|i|we)|want|need|like to|let me|how|where|why|what|when",
    r"^(?:also,? |and |then )?(?:switch|move|(?:up|down)grade|change|cancel|close|send|refund|delete|erase)",
    r"^(?:forget|get|put|give)",
)
_JOINT = re.compile(r"(?i);\s|,? (?:and|plus|also),? (?=also|please|can|could|i |we |our |my |send|switch|move|cancel)")
_COMPLAINTS: tuple[Intent, ...] = (
    "duplicate_charge",
    "unexpected_charge",
    "failed_payment",
    "refund_status",
    "technical_issue",
)
"""Telling of one of these is asking for help with it. Any other intent has to be asked for."""
_NO_REQUEST: tuple[Intent, ...] = (*CHATTER, "out_of_scope", "unclear", "account_update")
NUDGE = pattern("updates?|news|waiting|bump|ping|anyone|yet")


class Router:
    def __init__(self, intents: Mapping[Intent, Examples], embedder: Embedder) -> None:
        self._cues = {name: compile_phrases(intent.cues) for name, intent in intents.items() if intent.cues}
        examples = {name: intent.examples for name, intent in intents.items()}
        self._classifier = Classifier(examples, list(self._cues.values()), embedder)

    def route(self, briefing: Briefing) -> list[Part]:
        text = briefing.message
        if is_pleasantry(text) and not REFERS_BACK.search(text.lower().replace("thanks again", "")):
            return [Part(intent="ticket_status" if NUDGE.search(text) else "small_talk", text=text)]
        intent, chance = self._classify(text)
        if answer := self._as_answer(briefing, intent, chance):
            return [Part(intent=answer, text=text)]

        requests = self._requests(text)
        if not requests and (briefing.claims or takes_back(text)) and not (intent in _COMPLAINTS and chance >= SURE):
            return [Part(intent="account_update", text=text)]
        only_refers_back = is_pleasantry(_FILLER.sub("", REFERS_BACK.sub("", text)))
        unsure = not requests and (intent in _NO_REQUEST or chance < SURE)
        if REFERS_BACK.search(text) and (only_refers_back or unsure):
            if earlier := _earlier_intent(briefing):
                return [Part(intent=earlier, text=text)]
            intent = "unclear" if only_refers_back else intent
        if not requests or (intent not in _NO_REQUEST and intent not in requests and chance >= SURE):
            requests = {intent: text} | requests
        return _parts(requests, text)

    def _classify(self, text: str) -> tuple[Intent, float]:
        if not is_latin(text):
            return "unclear", 0
        chances = self._classifier.probabilities(clip(text, LONGEST_READ))
        intent, chance = next(iter(chances.items()))
        # "It was declined, then taken twice": looking for a duplicate costs little, since the records decide.
        repeated = self._cued("duplicate_charge", text) and _MONEY.search(text)
        if repeated and intent not in MAY_REFUND and chances.get("duplicate_charge", 0) >= POSSIBLE:
            return "duplicate_charge", LIKELY
        if intent not in MAY_REFUND:
            return intent if chance >= LIKELY else "unclear", chance
        # Doubt between two ways of talking about a charge is no doubt that it is about a charge.
        # But only a text that speaks of money, or that leaves no doubt, may lead to a refund.
        likely = sum(chances.get(name, 0) for name in MAY_REFUND) >= LIKELY
        plainly = _MONEY.search(text) and (chance >= SURE or any(self._cued(name, text) for name in MAY_REFUND))
        return intent if likely and (plainly or chance >= CERTAIN) else "unclear", chance

    def _cued(self, intent: Intent, text: str) -> bool:
        return intent in self._cues and bool(self._cues[intent].search(text))

    def _requests(self, text: str) -> dict[Intent, str]:
        """What the sentences ask for when they are read one by one. Background that asks nothing is left out."""
        segments = [part for sentence in sentences(text) for part in _JOINT.split(sentence)]
        requests: dict[Intent, str] = {}
        for segment in [segment for segment in segments if not is_pleasantry(segment)][:MOST_SEGMENTS]:
            intent, chance = self._classify(segment)
            asks = intent in _COMPLAINTS or _ASKS.search(segment) or "?" in segment
            if intent in _NO_REQUEST or not asks or _only_supposed(segment):
                continue
            if self._cued(intent, segment) or (intent not in self._cues and chance >= CERTAIN and len(segments) > 1):
                requests.setdefault(intent, segment)
        return requests

    def _as_answer(self, briefing: Briefing, intent: Intent, chance: float) -> Intent | None:
        """A reply to our question continues it, unless it plainly asks for something else."""
        question, text = briefing.question, briefing.message
        if not question or question.optional or question.intent in ("unclear", "out_of_scope"):
            return None
        decisive = intent in ("duplicate_charge", "human_request", "cancellation", "forget_request")
        fresh = intent not in (*_NO_REQUEST, *MAY_REFUND) and _ASKS.search(text) and len(text.split()) > 5
        return None if chance >= SURE and (decisive or fresh) else question.intent


def _only_supposed(segment: str) -> bool:
    """ "If this goes on we will cancel" is a warning, and no cancellation."""
    return mood(segment) == "hypothetical" and "?" not in segment and "please" not in segment.lower()


def _parts(requests: dict[Intent, str], text: str) -> list[Part]:
    if main := next((intent for intent in MAY_REFUND if intent in requests), None):
        # "Billed twice. Please refund it. Why did it happen?" is one request, unless a renewal is named too.
        covered = {*MAY_REFUND, "memory_question"} - {main}
        if "renewal" in requests.get("refund_request", "").lower():
            covered.discard("refund_request")
        if "refund_status" in requests and main == "refund_request":
            covered = {*MAY_REFUND}
        requests = {intent: segment for intent, segment in requests.items() if intent not in covered}
    whole = len(requests) == 1
    return [Part(intent=intent, text=text if whole else segment) for intent, segment in requests.items()]


def _earlier_intent(briefing: Briefing) -> Intent | None:
    """ "It happened again" means whatever the recalled ticket was about."""
    intents = {topic: intent for intent, topic in TOPICS.items()}
    return next((intents[m.data["topic"]] for m in briefing.memories if m.data.get("topic") in intents), None)
