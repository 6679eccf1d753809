"""Takes card numbers, IBANs, government ids, passwords and keys out of a text, however they are spaced.

A secret goes if its checksum, its shape or its label gives it away, which is what lets invoice numbers and
amounts stay. Every repeat in the patterns is bounded or possessive, so time grows in step with the text.
"""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from pydantic import AfterValidator

from ledgerly.guards.redaction import codes, identity, keys, numbers, passwords
from ledgerly.guards.redaction.patterns import Span
from ledgerly.values import LONGEST_TEXT, Prose

_DIGITS = re.compile(r"\d\D{0,30}\d")
_ANY = re.compile("")
_FINDERS: list[tuple[str, re.Pattern[str], Callable[[str], Iterable[Span]]]] = [
    # The hint in the middle spares most texts the slower search.
    ("key", re.compile(r"(?i)[\d_]|k-|k live|k test|glpat|xox|a[ks]ia|aiza|sg\.|eyj|key"), keys.keys),
    ("IBAN", _DIGITS, numbers.ibans),
    ("card", _DIGITS, numbers.cards),
    ("id", _DIGITS, identity.government_ids),
    ("login", _ANY, passwords.passwords),
    ("login", re.compile(r"\w[!#$%&*@^]"), passwords.unlabelled_passwords),
    ("code", _DIGITS, codes.codes),
]


def redact(text: str) -> str:
    for label, hint, find in _FINDERS:
        pieces, done = [], 0
        for start, end in sorted(find(text)) if hint.search(text) else ():
            if start >= done and not text.startswith("[redacted", start):
                pieces += [text[done:start], f"[redacted {label}]"]
            done = done if text.startswith("[redacted", start) else max(done, end)
        text = "".join(pieces) + text[done:]
    return text


def redact_within(value: Any) -> Any:
    """Redact every string inside a JSON value."""
    if isinstance(value, dict):
        return {key: redact_within(item) for key, item in value.items()}
    if isinstance(value, list):
        return [redact_within(item) for item in value]
    return redact(value) if isinstance(value, str) else value


def _redacted(text: str) -> str:
    if len(text := redact(text)) > LONGEST_TEXT:
        raise ValueError(
            f"with its secrets redacted it has {len(text):,} characters, and the limit is {LONGEST_TEXT:,}"
        )
    return text


Redacted = Annotated[Prose, AfterValidator(_redacted)]
"""The type of text that comes in from outside. Validating it redacts its secrets."""
