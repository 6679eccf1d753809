"""Finds the requests in a letter. An ask that its matter's intent does not cover is a request of its own."""

from collections.abc import Sequence
from functools import reduce

from ledgerly.billing.money import AMOUNT
from ledgerly.language.embedder import Embedder
from ledgerly.language.english import is_foreign
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import sentences
from ledgerly.language.terms import terms
from ledgerly.memory.observe import Claim
from ledgerly.reasoning.builtin import cues
from ledgerly.reasoning.builtin.guessing import (
    CERTAIN,
    FOR_A_PERSON,
    FOR_THE_HELP_CENTRE,
    LIKELY,
    POSSIBLE,
    SURE,
    Guess,
    Guesser,
)
from ledgerly.reasoning.builtin.lookback import asks_back
from ledgerly.reasoning.builtin.matters import asks, commands, is_outright, matters_in, stands_alone
from ledgerly.reasoning.builtin.placing import COMPLAINTS, NO_REQUEST, ONLY_READ, Routed, as_a_request, doubted, place
from ledgerly.support.registry import MAY_REFUND, UNPLACED

MOST_SEGMENTS = 30
STILL_THE_ACCOUNT = 0.25
"""Beside a matter about the account, an ask with this chance of being about the account too belongs to it."""

_ABOUT_THE_ACCOUNT = (*MAY_REFUND, *ONLY_READ, "refund_status", "plan_change", "cancellation", "exception_request")
_EACH_BY_ITSELF = (*FOR_THE_HELP_CENTRE, *UNPLACED, "other_request")


class RequestFinder:
    def __init__(self, guesser: Guesser, embedder: Embedder) -> None:
        self._guesser = guesser
        self._embedder = embedder

    def in_letter(self, text: str, facts: Sequence[Claim]) -> list[Routed]:
        """`facts` are those that the letter states."""
        requests: list[Routed] = []
        for matter in self._with_their_background(matters_in(text, self._embedder), facts):
            first, *others = self._in_matter(matter, [fact for fact in facts if fact.quote in matter])
            if requests and _goes_on(requests[-1], first, self._guesser.guess(matter)):
                requests[-1] = requests[-1]._replace(text=f"{requests[-1].text} {first.text}")
            elif first.intent == "refund_request" and _has_a_duplicate(requests) and "renewal" not in matter.lower():
                requests.append(first._replace(intent="other_request"))  # its sum would be taken for part of that
            else:
                requests.append(first)
            requests += others
        return [requests[0]._replace(text=text)] if len(requests) == 1 else requests

    def outright(self, text: str, whole: Guess | None = None) -> dict[str, str]:
        """The intents that the sentences plainly have when read one by one. `whole` is what they mean together."""
        segments, requests = _segments(text), dict[str, str]()
        for segment in segments:
            intent, chance, _ = guess = self._guesser.guess(segment)
            if self._guesser.has_cues(intent):
                plain = self._guesser.cued(intent, segment) and chance >= (SURE if whole else LIKELY)
            else:
                plain = guess.of(intent) >= CERTAIN and len(segments) > 1 and intent not in FOR_THE_HELP_CENTRE
            if plain and _is_meant(intent, segment) and not (whole and _is_background(guess, segment, whole, text)):
                requests.setdefault(intent, segment)
        return requests

    def beside(self, known: Sequence[Routed], text: str, *, even_one: bool = False) -> list[Routed]:
        """The asks in `text` that the known requests leave unanswered. `even_one` says that none of them is theirs."""
        intents = {request.intent for request in known}
        asking = [
            each for each in _segments(text) if asks(each) and is_outright(each) and not cues.NOT_YET.search(each)
        ]
        guesses = [(segment, self._guesser.guess(segment)) for segment in asking]
        # A single ask is what the request was made from, unless that only tells of something or the ask is far from it.
        if len(asking) < 2 and not even_one and intents.isdisjoint((*COMPLAINTS, "account_update")):
            guesses = [
                each for each in guesses if intents <= {*ONLY_READ} and each[1].of(*FOR_THE_HELP_CENTRE) >= CERTAIN
            ]
        return [as_a_request(segment, guess) for segment, guess in guesses if _is_apart(segment, guess, intents)]

    def _with_their_background(self, matters: list[str], facts: Sequence[Claim]) -> list[str]:
        """A part that neither asks, complains nor updates a detail belongs to the matter after it, or to the last."""
        if len(matters) == 1:
            return matters
        joined, waiting = list[str](), ""
        for matter in matters:
            guess = self._guesser.guess(matter)
            complains = guess.intent in (*COMPLAINTS, *FOR_A_PERSON, "technical_issue")
            updates = any(fact.key and fact.quote in matter for fact in facts)
            waiting = f"{waiting} {matter}".strip()
            if (complains and guess.of(guess.intent) >= SURE) or updates or asks(matter) or is_foreign(matter):
                joined, waiting = [*joined, waiting], ""
        return [*joined[:-1], " ".join([*joined[-1:], waiting]).strip()]

    def _in_matter(self, text: str, facts: Sequence[Claim]) -> list[Routed]:
        if is_foreign(text):
            return [Routed("unclear", text, unreadable=True)]
        guess = self._guesser.guess(text)
        main, outright = place(text, guess, facts, self._guesser), self.outright(text, guess)
        others = [Routed(*each) for each in outright.items() if each[0] != main.intent]
        if others and main.intent not in outright and (main.unsure or main.intent in NO_REQUEST or guess.chance < SURE):
            main, *others = others
        known = merged([main, *others])
        placed = [*(each.text for each in known[1:]), *(fact.quote for fact in facts if fact.key)]
        others = [*known[1:], *(each for each in self.beside(known, text) if not _overlaps(each.text, placed))]
        own_words = reduce(lambda rest, other: rest.replace(other.text, ""), others, text).strip(" ,")
        if not terms(own_words):
            return [doubted(each) for each in others or [main]]
        main = known[0]._replace(text=own_words)
        if others and main.unsure:  # the doubt about the whole may have come from the others
            again = as_a_request(own_words, self._guesser.guess(own_words))
            main = main._replace(unsure=again.unsure or again.intent != main.intent)
        return [doubted(each) for each in (main, *others)]


def merged(requests: Sequence[Routed]) -> list[Routed]:
    """The requests without those that another covers.

    "Billed twice. Please refund it. Why did it happen?" is one request, unless a renewal is named too.
    """
    said = {request.intent: request.text for request in requests}
    main = next((intent for intent in MAY_REFUND if intent in said), None)
    covered = {*MAY_REFUND} - {main} if main else set()
    covered |= {"memory_question"} if main and not asks_back(said.get("memory_question", "")) else set()
    if main == "duplicate_charge" and requests[0].intent != "refund_request":
        covered -= {"refund_request"} if "renewal" in said.get("refund_request", "").lower() else set()
    if main == "refund_request" and said.keys() & {"refund_status", "exception_request"}:
        covered = {*MAY_REFUND}
    return [request for request in requests if request.intent not in covered]


def _segments(text: str) -> list[str]:
    parts = (part.strip() for sentence in sentences(text) for part in cues.JOINT.split(sentence))
    return [part for part in parts if not is_pleasantry(part)][:MOST_SEGMENTS]


def _has_a_duplicate(requests: Sequence[Routed]) -> bool:
    return any(request.intent == "duplicate_charge" for request in requests)


def _overlaps(text: str, others: Sequence[str]) -> bool:
    return any(text in other or other in text for other in others)


def _is_meant(intent: str, segment: str) -> bool:
    """Whether the segment really asks for the intent. "If this goes on we will cancel" is only a warning."""
    supposes = mood(segment) == "hypothetical" and "please" not in segment.lower()
    supposes = supposes and ("?" not in segment or bool(cues.ONE_DAY.search(segment)))
    not_yet = intent in ("plan_change", "cancellation") and cues.NOT_YET.search(segment)
    wanted = intent in (*COMPLAINTS, "other_request") or asks(segment) or cues.ASKS.search(segment)
    return intent not in NO_REQUEST and bool(wanted) and not (supposes or not_yet)


def _is_background(part: Guess, segment: str, whole: Guess, text: str) -> bool:
    """Whether a segment is only background, though read alone it sounds like a complaint or another question."""
    ours = cues.WE_PAID.search(segment)
    theirs = cues.THEIR_CLIENT.search(text) and whole.intent in FOR_THE_HELP_CENTRE and not ours
    if part.intent in MAY_REFUND and (theirs or not cues.MONEY.search(text)):
        return True
    stands_out = (
        ours
        or cues.ORDERS.search(segment)
        or (part.chance >= CERTAIN and (whole.intent in NO_REQUEST or part.intent == "other_request"))
    )
    return whole.chance >= SURE and whole.of(part.intent) < POSSIBLE and not stands_out


def _is_apart(segment: str, guess: Guess, intents: set[str]) -> bool:
    """Whether an ask is more than another way of putting the requests that have been found."""
    if guess.intent in intents - {*FOR_THE_HELP_CENTRE} or not intents.isdisjoint(FOR_A_PERSON):
        return False  # a person reads all of it anyway
    for_a_person = guess.of("other_request", "human_request") >= SURE and len(terms(segment)) > 1
    if not intents.isdisjoint(FOR_THE_HELP_CENTRE):  # further questions have been cut off as matters already
        return for_a_person or commands(segment)
    if "duplicate_charge" in intents and cues.PUT_IT_RIGHT.search(segment):
        return False
    if guess.intent in FOR_A_PERSON and guess.chance >= LIKELY and "refund_request" not in intents:
        return len(terms(segment)) > 2 or commands(segment)
    if not intents.isdisjoint(_ABOUT_THE_ACCOUNT) and guess.of(*_ABOUT_THE_ACCOUNT) >= STILL_THE_ACCOUNT:
        return False
    return guess.intent not in ("small_talk", "account_update") and (for_a_person or stands_alone(segment))


def _goes_on(before: Routed, request: Routed, guess: Guess) -> bool:
    """Whether a request continues the one before, as "Did you raise prices?" does after "Why is it 33.47?"."""
    if {before.intent, request.intent} <= {*MAY_REFUND}:
        return not (AMOUNT.search(request.text) or "renewal" in request.text.lower())
    if before.intent == request.intent:
        return request.intent not in _EACH_BY_ITSELF
    in_doubt = request.intent in (*FOR_THE_HELP_CENTRE, *UNPLACED) and guess.chance < CERTAIN
    return (
        before.intent in (*MAY_REFUND, *ONLY_READ) and in_doubt and guess.of(*_ABOUT_THE_ACCOUNT) >= STILL_THE_ACCOUNT
    )
