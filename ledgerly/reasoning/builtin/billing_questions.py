"""Tells the read-only questions about an account apart by what they name, where the classifier cannot."""

from collections.abc import Mapping

from ledgerly.billing.money import AMOUNT
from ledgerly.language.sentences import pattern
from ledgerly.language.terms import terms
from ledgerly.reasoning.builtin import cues
from ledgerly.reasoning.builtin.seats import seats_in

INTENTS = ("unexpected_charge", "invoice_question", "subscription_question")
TOGETHER = 0.25
"""Doubt between these intents is no doubt that the account is asked about, so their chances are added up."""
FEW_WORDS = 4

CODE = pattern(r"(?-i:[A-Z]{2,})-?\d{3,}")
_A_TERM = pattern(r"annual\w*|year\w*|monthly|plan|tier")


def question_in(text: str, chances: Mapping[str, float]) -> str | None:
    """The intent, if the text names what one of these questions needs. None of them can lead to a proposal."""
    if _about_a_bare_code(text):
        return "invoice_question"
    about_the_account = sum(chances[name] for name in INTENTS) >= TOGETHER
    if about_the_account and CODE.search(text):
        return "invoice_question"
    # "Remind me of our renewal date" is put as a question to memory, and only billing has the answer.
    reminder = next(iter(chances)) == "memory_question"
    if (about_the_account or reminder) and cues.ENDS_WHEN.search(text) and cues.THE_SUBSCRIPTION.search(text):
        return "subscription_question"
    if not about_the_account:
        return None
    if cues.PRICE.search(text) and (seats_in(text, people_count=True) or _A_TERM.search(text)):
        return "subscription_question"
    about_a_bill = cues.MONEY.search(text) or AMOUNT.search(text)
    if about_a_bill and (cues.DIFFERS.search(text) or cues.WHAT_FOR.search(text)):
        return "invoice_question"
    about_the_next = cues.NEXT_BILL.search(text) and chances["subscription_question"] > TOGETHER
    return "subscription_question" if about_the_next else None


def _about_a_bare_code(text: str) -> bool:
    """Whether it asks only "What is AB-1234 for?", which means nothing to an embedding. Such a code is an invoice."""
    rest = CODE.sub("", text)
    return rest != text and bool(cues.WHAT_FOR.search(text)) and len(terms(rest)) <= FEW_WORDS
