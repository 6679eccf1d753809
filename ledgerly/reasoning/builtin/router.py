"""The built-in router: splits a message into the things it asks for, and says so when it cannot tell."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ledgerly.language.classifier import Classifier
from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clauses, clip, pattern, sentences
from ledgerly.language.terms import is_latin, terms
from ledgerly.reasoning.builtin import billing_questions, cues
from ledgerly.reasoning.builtin.lookback import TOLD_BEFORE, asks_back, fields_named
from ledgerly.reasoning.builtin.retractions import retraction_in
from ledgerly.support.intents import BUILT_IN, IntentExamples
from ledgerly.support.registry import CHATTER, MAY_REFUND, UNPLACED
from ledgerly.support.turn import TurnContext

POSSIBLE = 0.1
LIKELY = 0.4
"""Below this, a message is unclear."""
SURE = 0.65
CERTAIN = 0.9
ALIKE = 0.45
"""A text that the classifier is unsure of has a user's intent, if that is the nearest or likeliest, and this alike."""

MOST_SEGMENTS = 30
LONGEST_READ = 500
"""In tokens. A longer message is still read sentence by sentence."""

_COMPLAINTS = ("duplicate_charge", "unexpected_charge", "failed_payment", "refund_status", "technical_issue")
"""Telling of one of these is asking for help with it. Any other intent has to be asked for."""
_NO_REQUEST = (*CHATTER, "out_of_scope", "unclear", "account_update")
_HAS_AN_ARTICLE = ("cancellation", "failed_payment", "invoice_question")
_ABOUT_THE_PLAN = ("plan_change", "subscription_question")
_MAY_HIDE_A_QUESTION = (*UNPLACED, "account_update", "memory_question")
_SAYS_LITTLE = ("technical_issue", "memory_question", "human_request")


_AND_ASKS = re.compile(r"(?i),? (?:and|also),? (?=(?:how|what|where|when|which|do|does|can|is|are) \w+ )")
_REFERS_BACK = pattern(r"it|its|they|them|that|this|those|so|not")
FEWEST_EXAMPLES = 20
"""A user's intent with fewer has them repeated, or the classifier would learn that it hardly ever occurs."""


class Routed(NamedTuple):
    intent: str
    text: str


class Router:
    def __init__(self, intents: Mapping[str, IntentExamples], embedder: Embedder) -> None:
        self._cues = {name: compile_phrases(intent.cues) for name, intent in intents.items() if intent.cues}
        examples = {name: intent.examples if name in BUILT_IN else _enough(intent) for name, intent in intents.items()}
        self._classifier = Classifier(examples, list(self._cues.values()), embedder)
        self._has_own_intents = bool(intents.keys() - BUILT_IN.keys())

    def route(self, text: str, turn: TurnContext, *, states_facts: bool) -> list[Routed]:
        """What the text asks for. What is declined or thanked for is taken out first, since it reads like a request."""
        said = [clause for sentence in sentences(text) for clause in clauses(sentence)]
        unwanted = [clause for clause in said if cues.DECLINES.search(clause) or cues.WITHDRAWS.search(clause)]
        unwanted = [] if retraction_in(text) else unwanted
        thanked = [clause for clause in said if _only_thanks(clause)]
        why_not = [clause for clause in said if _asks_about_a_rejection(clause, turn)]
        if not (unwanted or thanked or why_not):
            return self._parts(text, turn, states_facts)
        rest = ". ".join(clause.rstrip(".") for clause in said if clause not in (*unwanted, *thanked, *why_not))
        routed = self._parts(rest, turn, states_facts)
        parts = [part for part in routed if part.intent not in (*CHATTER, *UNPLACED)]
        if why_not:
            about_a_refund = turn.approvals[-1].action == "issue_refund"
            return [Routed("refund_status" if about_a_refund else "ticket_status", " ".join(why_not)), *parts]
        if not unwanted:
            return routed if rest else [Routed("small_talk", text)]
        withdrawal = [Routed("withdrawal", " ".join(unwanted))]
        return withdrawal + parts if turn.waiting else parts or withdrawal

    def asked_outright(self, text: str) -> list[Routed]:
        """Only what the text asks for in so many words, with no guess at the rest."""
        requests = {name: said for name, said in self._requests(text).items() if _asks(said)}
        return _merged(requests, text)

    def _parts(self, text: str, turn: TurnContext, states_facts: bool) -> list[Routed]:
        parts = self._by_the_classifier(text, turn, states_facts)
        if len(parts) > 1 or parts[0].intent not in _MAY_HIDE_A_QUESTION or not is_latin(text) or is_pleasantry(text):
            return parts
        if TOLD_BEFORE.search(text) or cues.RECURS.search(text) or not (_asks(text) or parts[0].intent in UNPLACED):
            return parts
        intent = billing_questions.question_in(text, self._classifier.probabilities(clip(text, LONGEST_READ)))
        return [Routed(intent, text)] if intent else parts

    def _by_the_classifier(self, text: str, turn: TurnContext, states_facts: bool) -> list[Routed]:
        if intent := _without_reading(text, turn):
            return [Routed(intent, text)]
        intent, chance = self._classify(text)
        if answer := _as_answer(text, intent, chance, turn):
            return [Routed(answer, text)]
        if retraction_in(text) and not self._requests(text).keys() - set(_SAYS_LITTLE):
            return [Routed("account_update", text)]
        if not states_facts and _asks_what_we_know(text, intent, turn):
            return [Routed("memory_question", text)]
        if any(map(asks_back, sentences(text))) and not cues.RECURS.search(text) and not states_facts:
            return self._looking_back(text)

        requests = self._requests(text)
        if cues.RECURS.search(text) and cues.LAST_TIME.search(text):
            # "The problem I reported before is back" sounds like a fault in the product, but names none.
            requests = {name: said for name, said in requests.items() if name not in _SAYS_LITTLE}
            intent = "unclear" if intent in _SAYS_LITTLE and _earlier_intent(turn) else intent
        more_than_facts = (intent in _COMPLAINTS and chance >= SURE) or (intent not in BUILT_IN and _asks(text))
        if not requests and states_facts and not (more_than_facts or cues.WANTS_MONEY_BACK.search(text)):
            return [Routed("account_update", text)]
        if not requests and intent == "account_update" and cues.WANTS_MONEY_BACK.search(text):
            intent = "refund_request"
        if not requests and cues.RECURS.search(text) and (intent in _NO_REQUEST or chance < SURE):
            intent = _earlier_intent(turn) or intent
        if not requests or (intent not in _NO_REQUEST and intent not in requests and chance >= SURE):
            requests = {intent: text} | requests
        return _merged(requests, text)

    def _looking_back(self, text: str) -> list[Routed]:
        """A question about the past, and any new request. What only says which past matter is meant is none."""
        rest = " ".join(said for said in sentences(text) if not asks_back(said) and not TOLD_BEFORE.search(said))
        requests = {name: said for name, said in self._requests(rest).items() if name not in _SAYS_LITTLE}
        return _merged(requests | {"memory_question": text}, text)

    def _classify(self, text: str) -> tuple[str, float]:
        if not is_latin(text):
            return "unclear", 0
        intent, chance = self._likeliest(text)
        if self._has_own_intents and (intent in UNPLACED or chance < SURE):
            read = clip(text, LONGEST_READ)
            likeness, likeliest = self._classifier.likeness(read), next(iter(self._classifier.probabilities(read)))
            for candidate in (max(likeness, key=likeness.__getitem__), likeliest):
                if candidate not in BUILT_IN and likeness[candidate] >= ALIKE:
                    return candidate, LIKELY
        return intent, chance

    def _likeliest(self, text: str) -> tuple[str, float]:
        chances = self._classifier.probabilities(clip(text, LONGEST_READ))
        intent, chance = next(iter(chances.items()))
        money = cues.MONEY.search(text)
        # "It was declined, then taken twice": looking for a duplicate costs little, since the records decide.
        repeated = money and self._cued("duplicate_charge", text) and chances["duplicate_charge"] >= POSSIBLE
        a_second_one = intent == "unexpected_charge" and "extra" not in text.lower()
        if repeated and (intent not in MAY_REFUND or a_second_one):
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
        if intent == "subscription_question" and cues.OF_ANYONE.search(text):
            return "faq", chance
        if intent in _HAS_AN_ARTICLE and cues.IN_GENERAL.search(text) and not cues.OUR_OWN.search(text):
            return "faq", chance
        if intent in _ABOUT_THE_PLAN and self._cued(intent, text):
            chance = max(chance, min(sum(chances[name] for name in _ABOUT_THE_PLAN), LIKELY))
        misread = intent in CHATTER and "?" in text and not self._cued("ticket_status", text)
        return intent if chance >= LIKELY and not misread else "unclear", chance

    def _cued(self, intent: str, text: str) -> bool:
        return intent in self._cues and bool(self._cues[intent].search(text))

    def _requests(self, text: str) -> dict[str, str]:
        """What the sentences ask for when they are read one by one. Background that asks nothing is left out."""
        segments = [part for sentence in sentences(text) for part in cues.JOINT.split(sentence)]
        requests: dict[str, str] = {}
        for segment in [segment for segment in segments if not is_pleasantry(segment)][:MOST_SEGMENTS]:
            intent, chance = self._classify(segment)
            asks = intent in _COMPLAINTS or _asks(segment)
            # "If this goes on we will cancel" is a warning, and no cancellation.
            supposes = mood(segment) == "hypothetical" and "?" not in segment and "please" not in segment.lower()
            bar = SURE if "?" in segment else CERTAIN
            plain = self._cued(intent, segment) if intent in self._cues else chance >= bar and len(segments) > 1
            if intent not in _NO_REQUEST and asks and plain and not supposes:
                requests.setdefault(intent, segment)
        return requests


def _without_reading(text: str, turn: TurnContext) -> str | None:
    """The intent of a message that has no content of its own: "thanks", "why not?", "it happened again"."""
    question = turn.question
    if cues.RECURS.search(text) and is_pleasantry(
        cues.VAGUE.sub("", cues.LAST_TIME.sub("", cues.RECURS.sub("", text)))
    ):
        return _earlier_intent(turn) or "unclear"
    if not is_pleasantry(text):
        return None
    if cues.NUDGE.search(text):
        return "ticket_status"
    if question and not question.optional and (cues.NODS.match(text) or cues.WH_WORD.search(text)) and len(text) > 2:
        return question.intent
    return "unclear" if cues.WH_WORD.search(text) else "small_talk"


def _as_answer(text: str, intent: str, chance: float, turn: TurnContext) -> str | None:
    """The intent of our open question, which a reply continues unless it plainly asks for something else."""
    question = turn.question
    if not question or question.optional or question.intent in UNPLACED:
        return None
    decisive = intent in ("duplicate_charge", "human_request", "cancellation", "forget_request")
    fresh = intent not in (*_NO_REQUEST, *MAY_REFUND) and cues.ASKS.search(text) and len(text.split()) > 5
    return None if chance >= SURE and (decisive or fresh) else question.intent


def _asks_what_we_know(text: str, intent: str, turn: TurnContext) -> bool:
    """ "Are we tax exempt?" reads like a question about tax, but memory holds the answer."""
    if not cues.ABOUT_US.search(text) or any(mood(s) != "question" for s in sentences(text)):
        return False
    asked = set(terms(text)).difference(terms("many much"))
    on_record = any(3 * len(asked.intersection(terms(m.text))) >= 2 * len(asked) for m in turn.memories if m.mentions)
    own_field = any(turn.registry.profile[key].examples for key in fields_named(text, turn.registry.profile))
    return own_field or intent in ("account_update", *UNPLACED) or (on_record and intent not in MAY_REFUND)


def _merged(requests: dict[str, str], text: str) -> list[Routed]:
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
    parts = [
        Routed(intent, text if len(kept) == 1 or (only_one and intent == "refund_request") else segment)
        for intent, segment in kept.items()
    ]
    questions = (
        _separate_questions(text, [part.text for part in parts if part.intent != "faq"]) if "faq" in kept else []
    )
    if len(questions) < 2:
        return parts
    return [
        each for part in parts for each in ([Routed("faq", q) for q in questions] if part.intent == "faq" else [part])
    ]


def _separate_questions(text: str, taken: Sequence[str]) -> list[str]:
    """The questions that stand alone, each of which needs its own article. "How long does it take?" does not."""
    questions: list[str] = []
    for question in (part for sentence in sentences(text) if "?" in sentence for part in _AND_ASKS.split(sentence)):
        if is_pleasantry(question) or any(question in other or other in question for other in taken):
            continue
        if questions and (len(terms(question)) < 2 or (_REFERS_BACK.search(question) and len(terms(question)) < 4)):
            questions[-1] += f" {question}"
        else:
            questions.append(question)
    return questions[:MOST_SEGMENTS]


def _asks(text: str) -> bool:
    return bool(cues.ASKS.search(text)) or "?" in text


def _only_thanks(clause: str) -> bool:
    return bool(cues.GRATEFUL.search(clause)) and not (cues.ASKS.search(clause) or cues.UNRESOLVED.search(clause))


def _asks_about_a_rejection(clause: str, turn: TurnContext) -> bool:
    """ "Why was it declined?" is about our reviewer's decision, if that is the latest news and no card is named."""
    if not turn.approvals or (last := turn.approvals[-1]).status != "rejected" or cues.CARD.search(clause):
        return False
    bare = last.ticket_id == turn.ticket_id and len(terms(clause)) <= 1
    return bool(cues.WHY.search(clause) and (bare or cues.REJECTED.search(clause)))


def _earlier_intent(turn: TurnContext) -> str | None:
    """The intent of the matter that "it happened again" means."""
    intents = {spec.topic: name for name, spec in turn.registry.intents.items() if spec.topic}
    topics = [*(memory.data.get("topic") for memory in turn.memories), turn.last_topic]
    return next((intents[topic] for topic in topics if topic in intents), None)


def _enough(intent: IntentExamples) -> list[str]:
    examples = [*intent.examples, intent.description]
    return examples * -(-FEWEST_EXAMPLES // len(examples))
