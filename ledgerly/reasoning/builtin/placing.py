"""Gives one matter its intent, and says when that is only a guess. In doubt, an article or a person gets it."""

from collections.abc import Sequence
from typing import NamedTuple

from ledgerly.language.mood import mood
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
from ledgerly.reasoning.builtin.matters import asks
from ledgerly.support.registry import CHATTER, MAY_REFUND, UNPLACED

TRUSTED = 0.55
"""An answer from the records goes out by itself only if its intent is this likely."""
MAY_BE_A_PROBLEM = 0.3
"""A statement is not merely put on file if it has this chance of being a problem or a job for a person."""
MAY_ONLY_TELL = 0.25
"""Nor is a longer one, unless it has this chance of asking for nothing."""
FEW_TERMS = 2
"""A message with fewer keywords says too little to hand over, so its writer is asked what it is about."""

COMPLAINTS = ("duplicate_charge", "unexpected_charge", "failed_payment", "refund_status")
"""Telling of one of these is asking for help with it."""
NO_REQUEST = (*CHATTER, *UNPLACED, "account_update")
ONLY_READ = ("invoice_question", "subscription_question", "failed_payment")


class Routed(NamedTuple):
    intent: str
    text: str
    unsure: bool = False
    unreadable: bool = False


def place(text: str, guess: Guess, facts: Sequence[Claim], guesser: Guesser) -> Routed:
    """The matter's intent. It is an update or small talk only if it asks for nothing, whatever facts it states."""
    intent, chance, said = guess.intent, guess.chance, sentences(text)
    more_to_it = "?" in text or cues.UNRESOLVED.search(text) or cues.ORDERS_MORE_THAN_WORDS.search(text)
    if cues.AUTOMATIC.match(text) or (
        cues.WANTS_NOTHING.search(text) and guess.of("small_talk") >= POSSIBLE and not more_to_it
    ):
        return Routed("small_talk", text)
    if cues.WANTS_MONEY_BACK.search(text) and intent in NO_REQUEST:
        return Routed("refund_request", text)
    may_only_tell = len(said) <= 2 or (guess.of(*NO_REQUEST) >= MAY_ONLY_TELL and intent not in FOR_A_PERSON)
    # "Could you write to us in German?" asks for nothing beyond the fact that it states.
    if settled := [fact.quote for fact in facts if fact.key and may_only_tell]:
        rest = " ".join(sentence for sentence in said if not any(quote in sentence for quote in settled))
        complains = intent in (*COMPLAINTS, *FOR_A_PERSON) and chance >= (LIKELY if rest else SURE)
        if not (asks(rest) or complains) or (intent == "account_update" and len(terms(rest)) <= FEW_TERMS):
            return Routed("account_update", text)
        if intent == "account_update":
            return place(rest, guesser.guess(rest), [], guesser)
    if not asks(text) and guess.of("technical_issue", *FOR_A_PERSON) < MAY_BE_A_PROBLEM:
        chats = guess.of("small_talk") >= (SURE if intent == "account_update" else MAY_ONLY_TELL)
        if chats and cues.CONTENT.search(text):
            return Routed("small_talk", text)
        tells = intent in NO_REQUEST or chance < (CERTAIN if intent == "faq" else SURE)
        if may_only_tell and ((facts and tells) or intent == "account_update"):
            return Routed("account_update", text)
    changes_a_detail = intent == "account_update" and chance >= TRUSTED and asks(text) and not facts
    nudges = intent == "ticket_status" and chance >= LIKELY
    return Routed(intent, text) if changes_a_detail or nudges else as_a_request(text, guess)


def as_a_request(text: str, guess: Guess) -> Routed:
    """A request whose intent is in doubt is tried against the help centre, unless it is about the account."""
    intent, chance, for_a_person = guess.intent, guess.chance, guess.of(*FOR_A_PERSON)
    orders = cues.ORDERS_MORE_THAN_WORDS.search(text)
    if intent == "out_of_scope" and chance >= CERTAIN:
        return Routed(intent, text)
    if intent in MAY_REFUND and _only_supposes(text):
        return Routed("faq", text)
    if intent in FOR_THE_HELP_CENTRE and chance >= LIKELY:
        return Routed(intent, text, unsure=for_a_person >= (POSSIBLE / 2 if orders else LIKELY))
    if intent in ONLY_READ and orders and cues.MONEY_BACK.search(text) and guess.of(*MAY_REFUND) >= POSSIBLE:
        return Routed("unexpected_charge", text, unsure=True)  # the records may show a duplicate
    if intent not in (*NO_REQUEST, *FOR_THE_HELP_CENTRE) and chance >= LIKELY:
        return Routed(intent, text, unsure=chance < TRUSTED or for_a_person >= MAY_BE_A_PROBLEM)
    if len(terms(text)) < FEW_TERMS:
        return Routed("unclear", text)
    if cues.MONEY.search(text) and guess.of(*MAY_REFUND) >= POSSIBLE:
        return Routed("unclear", text, unsure=True)
    return Routed("faq", text, unsure=for_a_person >= MAY_BE_A_PROBLEM)


def doubted(request: Routed) -> Routed:
    """The request, marked unsure if it wants a call, a deadline worked out or something done. A person then looks."""
    orders = request.intent in ONLY_READ and cues.ORDERS_MORE_THAN_WORDS.search(request.text)
    more = orders or cues.CALLS_FOR_A_PERSON.search(request.text) or cues.CUT_OFF_WHEN.search(request.text)
    return request._replace(unsure=True) if more else request


def _only_supposes(text: str) -> bool:
    """Whether it only supposes a charge. "If we are ever charged twice, what happens?" reports none."""
    about_money = [sentence for sentence in sentences(text) if cues.MONEY.search(sentence)]
    return bool(about_money) and all(mood(each) == "hypothetical" and cues.ONE_DAY.search(each) for each in about_money)
