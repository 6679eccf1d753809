"""The built-in router: splits a message into the things it asks for, and says so when it cannot tell."""

import re
from typing import cast

from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import is_latin
from ledgerly.memory.retraction import takes_back
from ledgerly.reasoning.classifier import Classifier
from ledgerly.reasoning.intents import CHATTER, MAY_REFUND, TOPICS, Intent, Part
from ledgerly.reasoning.protocol import Briefing

LIKELY = 0.4
"""Below this, a message is unclear."""
SURE = 0.65
"""What it takes to see a second request in a message, or a new one in the answer to a question."""
MOST_SEGMENTS = 30

REFERS_BACK = pattern(
    r"again|same (?:thing|problem|issue|story|as)|last time|(?:as|like) before|(?:it's|is) back|keeps? happening"
)
_ASKS = pattern(
    r"please|pls|kindly|(?:can|could|would|will) (?:you|u|i|we)|want|need|like to|let me|how|where|why|what|when",
    r"^(?:also,? |and |then )?(?:switch|move|upgrade|downgrade|change|cancel|close|send|refund|delete|erase|forget|get|put|give)",
)
_JOINT = re.compile(
    r"(?i);\s|,? and (?=also|please|can|could|i |we |our |my |send|switch|move|cancel)|,? (?:plus|also),? (?=i |we |can|could|please)"
)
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
    def __init__(self, classifier: Classifier) -> None:
        self._classifier = classifier

    def route(self, briefing: Briefing) -> list[Part]:
        text = briefing.message
        if is_pleasantry(text) and not REFERS_BACK.search(text.lower().replace("thanks again", "")):
            return [Part(intent="ticket_status" if NUDGE.search(text) else "small_talk", text=text)]
        intent, chance = self._classify(text)
        if answer := self._as_answer(briefing, intent, chance):
            return [Part(intent=answer, text=text)]

        requests = self._requests(text)
        states_facts = briefing.claims or takes_back(text)
        if states_facts and not requests and not (intent in _COMPLAINTS and chance >= SURE):
            return [Part(intent="account_update", text=text)]
        if not requests and REFERS_BACK.search(text) and (intent in _NO_REQUEST or chance < SURE):
            intent = _earlier_intent(briefing) or intent
        if not requests or (intent not in _NO_REQUEST and intent not in requests and chance >= SURE):
            requests = {intent: text} | requests
        return _parts(requests, text)

    def _classify(self, text: str) -> tuple[Intent, float]:
        if not is_latin(text):
            return "unclear", 0
        chances = self._classifier.probabilities(text)
        intent, chance = next(iter(chances.items()))
        # Doubt between two ways of talking about a charge is no doubt that it is about a charge.
        together = sum(chances.get(name, 0) for name in MAY_REFUND) if intent in MAY_REFUND else chance
        return cast(Intent, intent) if together >= LIKELY else "unclear", chance

    def _requests(self, text: str) -> dict[Intent, str]:
        """What the sentences ask for when they are read one by one. Background that asks nothing is left out."""
        segments = [part for sentence in sentences(text) for part in _JOINT.split(sentence)]
        requests: dict[Intent, str] = {}
        for segment in [segment for segment in segments if not is_pleasantry(segment)][:MOST_SEGMENTS]:
            intent, chance = self._classify(segment)
            asks = intent in _COMPLAINTS or _ASKS.search(segment) or "?" in segment
            if chance >= SURE and asks and intent not in _NO_REQUEST and not _only_supposed(segment):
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
