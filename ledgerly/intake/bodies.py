"""From a body to the words that its writer typed: no markup, quoted replies, signature or disclaimer.

Cutting too much loses a request, and cutting too little costs a few words. So whatever is in doubt stays.
"""

import re

from ledgerly.intake.footers import without_disclaimers, without_signatures
from ledgerly.intake.markup import refuse_if_too_long, without_markup
from ledgerly.intake.quotes import without_quotes
from ledgerly.language.mood import is_pleasantry
from ledgerly.language.terms import terms
from ledgerly.policy_files import composed
from ledgerly.values import storable

SENTENCE_WORDS = 4
"""A subject this long says something. A shorter one is a label, such as "Billing question"."""

_AUTOMATIC_SUBJECT = re.compile(
    r"(?i)\W{0,3}(?:auto:|(?:auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office(?: auto-?reply| reply)?"
    r"|automatische antwort|réponse automatique|undeliverable|delivery status notification)(?: ?[:(\]]| -|- |$))"
)
_AUTOMATIC_BODY = re.compile(r"(?i)(?:this is an )?auto(?:matic|mated)?[ -]?(?:reply|response)(?:[:.]|$)")
_PREFIXES = re.compile(r"(?i)(?:\s*(?:\[[^\]]{0,40}\] ?){0,3}(?:re|aw|sv|antw|odp|fwd?|wg|tr) ?:){1,20}\s*")
_SEE_THE_SUBJECT = re.compile(r"(?i)\b(?:subject|title|above)\b")


def is_automatic(subject: str | None, text: str = "") -> bool:
    """Whether it is an automatic reply. "I am out of the office" in the body is not enough: a person may write it."""
    return bool(_AUTOMATIC_SUBJECT.match(subject or "") or _AUTOMATIC_BODY.match(text))


def earlier_subject(subject: str | None) -> str | None:
    """What follows "Re:" or "Fwd:", which someone else may have written. None if the subject has no such prefix."""
    return subject[prefixes.end() :] if subject and (prefixes := _PREFIXES.match(subject)) else None


def own_words(body: str, *, is_html: bool, is_reply: bool) -> str:
    text = without_markup(body) if is_html else storable(body)
    refuse_if_too_long(text)
    lines = [" ".join(line.split()) for line in composed(text).strip().splitlines()]
    unquoted = without_disclaimers("\n".join(without_quotes(lines, is_reply=is_reply)))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(without_signatures(unquoted.split("\n")))).strip()


def with_subject(subject: str, text: str) -> str:
    """A message under its subject, where that may hold the request. A helpdesk may have made it from the body."""
    subject = " ".join(composed(storable(subject)).split())
    if (earlier := earlier_subject(subject)) is not None:
        return text or earlier
    if subject.rstrip(".… ").casefold() in " ".join(text.split()).casefold():
        return text
    says_more = len(terms(subject)) > len(terms(text)) or _SEE_THE_SUBJECT.search(text)
    is_needed = len(subject.split()) >= SENTENCE_WORDS or says_more or is_pleasantry(text)
    return f"{subject}\n\n{text}".strip() if is_needed else text
