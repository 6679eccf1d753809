"""The built-in router, which gives a message its intents.

It first tries the message as a response to the conversation so far, and otherwise reads it as a new letter.
"""

from collections.abc import Mapping, Sequence

from ledgerly.billing.money import AMOUNT
from ledgerly.language.embedder import Embedder
from ledgerly.language.english import is_foreign
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import clauses, sentences
from ledgerly.language.terms import terms
from ledgerly.memory.observe import Claim
from ledgerly.reasoning.builtin import billing_questions, cues
from ledgerly.reasoning.builtin.guessing import (
    FOR_A_PERSON,
    FOR_THE_HELP_CENTRE,
    LIKELY,
    POSSIBLE,
    SURE,
    Guess,
    Guesser,
)
from ledgerly.reasoning.builtin.lookback import TOLD_BEFORE, asks_back, fields_named
from ledgerly.reasoning.builtin.matters import asks
from ledgerly.reasoning.builtin.placing import MAY_ONLY_TELL, NO_REQUEST, Routed
from ledgerly.reasoning.builtin.requests import RequestFinder, merged
from ledgerly.reasoning.builtin.retractions import retraction_in
from ledgerly.support.intents import IntentExamples
from ledgerly.support.registry import CHATTER, MAY_REFUND, UNPLACED
from ledgerly.support.turn import TurnContext

_WOULD_REFUND = ("duplicate_charge", "refund_request")
_OF_THE_PAST = ("technical_issue", "memory_question", "other_request")
"""A sentence that only says which past matter is meant reads like one of these."""
_SAYS_LITTLE = (*_OF_THE_PAST, "human_request")


class Router:
    def __init__(self, intents: Mapping[str, IntentExamples], embedder: Embedder) -> None:
        self._guesser = Guesser(intents, embedder)
        self._finder = RequestFinder(self._guesser, embedder)

    def route(self, text: str, turn: TurnContext, facts: Sequence[Claim]) -> list[Routed]:
        """What the text asks for. What is declined or thanked for is taken out first, since it reads like a request."""
        said = [clause for sentence in sentences(text) for clause in clauses(sentence)]
        unwanted = [clause for clause in said if cues.DECLINES.search(clause) or cues.WITHDRAWS.search(clause)]
        unwanted = [] if retraction_in(text) else unwanted
        thanked = [clause for clause in said if _only_thanks(clause)]
        why_not = [clause for clause in said if _asks_about_a_rejection(clause, turn)]
        if not (unwanted or thanked or why_not):
            return self._parts(text, turn, facts)
        rest = _without(text, {*unwanted, *thanked, *why_not})
        routed = self._parts(rest, turn, facts)
        parts = [p for p in routed if p.intent not in (*CHATTER, *UNPLACED) or (p.unsure and asks(p.text))]
        if why_not:
            about_a_refund = turn.approvals[-1].action == "issue_refund"
            return [Routed("refund_status" if about_a_refund else "ticket_status", " ".join(why_not)), *parts]
        if not unwanted:
            return routed if rest else [Routed("small_talk", text)]
        parts = [part for part in parts if part.intent not in FOR_THE_HELP_CENTRE or asks(part.text)]
        if not turn.waiting and any("refund" in each.lower() or "both" in each.lower() for each in unwanted):
            # "Billed twice, but keep it as credit": what they want in place of a refund is for a person.
            parts = [Routed("other_request", text) if part.intent in _WOULD_REFUND else part for part in parts]
        withdrawal = [Routed("withdrawal", " ".join(unwanted))]
        return withdrawal + parts if turn.waiting else parts or withdrawal

    def asked_outright(self, text: str) -> list[Routed]:
        """Only what the text asks for in so many words, with no guess at the rest."""
        requests = self._finder.outright(text).items()
        return merged([Routed(name, said) for name, said in requests if asks(said) or cues.ASKS.search(said)])

    def may_be_an_update(self, sentence: str) -> bool:
        return any(
            self._guesser.guess(part).of("account_update") >= MAY_ONLY_TELL for part in (sentence, *clauses(sentence))
        )

    def _parts(self, text: str, turn: TurnContext, facts: Sequence[Claim]) -> list[Routed]:
        if intent := _without_reading(text, turn):
            return [Routed(intent, text)]
        if is_foreign(text) and not (turn.question and turn.question.request.fields):  # an address may look foreign
            return [Routed("unclear", text, unreadable=True)]
        guess = self._guesser.guess(text)
        if intent := _as_answer(text, guess, turn) or _chases_a_refund(text, guess, turn):
            return self._with_the_rest(Routed(intent, text), sentences(text)[1:])
        if (retraction := retraction_in(text)) and not self._finder.outright(text).keys() - set(_SAYS_LITTLE):
            rest = [said for said in sentences(retraction.rest) if all(fact.quote not in said for fact in facts)]
            return self._with_the_rest(Routed("account_update", text), rest)
        if not facts and _asks_what_we_know(text, guess, turn):
            return [Routed(billing_questions.question_in(text, guess.chances) or "memory_question", text)]
        if cues.RECURS.search(text):
            return self._once_more(text, guess, turn, facts)
        if not facts and _looks_back(text, guess, turn):
            return self._looking_back(text, guess)
        return self._finder.in_letter(text, facts)

    def _with_the_rest(self, request: Routed, rest: Sequence[str]) -> list[Routed]:
        """The request that a message was recognised by, and whatever its other sentences ask for."""
        others = self._finder.beside([request], " ".join(rest), even_one=True)
        return [request, *others]

    def _once_more(self, text: str, guess: Guess, turn: TurnContext, facts: Sequence[Claim]) -> list[Routed]:
        """The requests in a message about a recurrence. If it names no problem, it takes the earlier one's intent."""
        vague = guess.intent in NO_REQUEST or guess.chance < SURE
        names_nothing = vague or (cues.LAST_TIME.search(text) and guess.intent in (*_SAYS_LITTLE, "faq"))
        earlier = _earlier_intent(turn)
        if earlier and names_nothing and not facts and not self._finder.outright(text).keys() - set(_SAYS_LITTLE):
            return [Routed(earlier, text, unsure="?" in text and not cues.LAST_TIME.search(text))]
        return self._finder.in_letter(text, facts)

    def _looking_back(self, text: str, guess: Guess) -> list[Routed]:
        """A question about the past, and any new request. What only says which past matter is meant is none."""
        if not TOLD_BEFORE.search(text) and (intent := billing_questions.question_in(text, guess.chances)):
            return [Routed(intent, text)]
        rest = [said for said in sentences(text) if not asks_back(said) and not TOLD_BEFORE.search(said)]
        plain = [Routed(*each) for each in self._finder.outright(" ".join(rest)).items() if each[0] not in _OF_THE_PAST]
        unplaced = [said for said in rest if all(request.text not in said for request in plain)]
        return merged([*plain, *self._with_the_rest(Routed("memory_question", text), unplaced)])


def _without(text: str, dropped: set[str]) -> str:
    """The text without some of its clauses. A sentence that loses none stays as it was written."""
    kept = []
    for sentence in sentences(text):
        parts = clauses(sentence)
        left = [clause for clause in parts if clause not in dropped]
        kept += [sentence] if left == parts else [c if c.endswith((".", "?", "!")) else f"{c}." for c in left]
    return " ".join(kept)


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


def _as_answer(text: str, guess: Guess, turn: TurnContext) -> str | None:
    """The intent of our open question, which a reply continues unless it plainly asks for something else."""
    question, intent = turn.question, guess.intent
    if not question or question.optional or question.intent in UNPLACED:
        return None
    decisive = intent in ("duplicate_charge", "cancellation", "forget_request", *FOR_A_PERSON)
    fresh = intent not in (*NO_REQUEST, *MAY_REFUND) and asks(text) and len(text.split()) > 5
    new = (guess.chance >= SURE and (decisive or fresh)) or cues.CALLS_FOR_A_PERSON.search(text)
    return None if new else question.intent


def _chases_a_refund(text: str, guess: Guess, turn: TurnContext) -> str | None:
    """While this ticket waits on a refund, "how long until I see it?" is about that."""
    waits = any(turn.pending[id].action == "issue_refund" for id in turn.waiting)
    plausible = guess.of("refund_status", "ticket_status") >= POSSIBLE or guess.chance < SURE
    return "refund_status" if waits and plausible and cues.HOW_SOON.search(text) else None


def _looks_back(text: str, guess: Guess, turn: TurnContext) -> bool:
    """Whether it asks about the past. "Remind me what that $80 was" only sounds so, and is for billing."""
    of_memory = TOLD_BEFORE.search(text) or fields_named(text, turn.registry.profile)
    of_something_else = (
        AMOUNT.search(text) or cues.IN_GENERAL.search(text) or guess.of("subscription_question") >= LIKELY
    )
    return any(map(asks_back, sentences(text))) and bool(of_memory or not of_something_else)


def _asks_what_we_know(text: str, guess: Guess, turn: TurnContext) -> bool:
    """Whether memory holds the answer, as to "Are we tax exempt?", which reads like a question about tax."""
    if not cues.ABOUT_US.search(text) or any(mood(s) != "question" for s in sentences(text)):
        return False
    asked = set(terms(text)).difference(terms("many much"))
    on_record = any(3 * len(asked.intersection(terms(m.text))) >= 2 * len(asked) for m in turn.memories if m.mentions)
    own_field = any(turn.registry.profile[key].examples for key in fields_named(text, turn.registry.profile))
    return own_field or guess.intent == "account_update" or (on_record and guess.intent not in MAY_REFUND)


def _only_thanks(clause: str) -> bool:
    return bool(cues.GRATEFUL.search(clause)) and not (cues.ASKS.search(clause) or cues.UNRESOLVED.search(clause))


def _asks_about_a_rejection(clause: str, turn: TurnContext) -> bool:
    """Whether "Why was it declined?" means our reviewer's decision: that is the latest news, and no card is named."""
    if not turn.approvals or (last := turn.approvals[-1]).status != "rejected" or cues.CARD.search(clause):
        return False
    bare = last.ticket_id == turn.ticket_id and len(terms(clause)) <= 1
    return bool(cues.WHY.search(clause) and (bare or cues.REJECTED.search(clause)))


def _earlier_intent(turn: TurnContext) -> str | None:
    """The intent of the matter that "it happened again" means."""
    intents = {spec.topic: name for name, spec in turn.registry.intents.items() if spec.topic}
    topics = [*(memory.data.get("topic") for memory in turn.memories), turn.last_topic]
    return next((intents[topic] for topic in topics if topic in intents), None)
