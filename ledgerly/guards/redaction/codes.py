"""Finds PINs, security codes, one-time codes and recovery codes."""

from collections.abc import Iterator

from ledgerly.guards.redaction.nearby import near
from ledgerly.guards.redaction.patterns import IS, ORDINARY_NUMBER, Span, compiled, spans

_ON_THE_CARD = r"cv[vc]2?|csc|cid|security (?:code|number|digits)|(?:digits|numbers?|code) on the back"
_CALLED_A_CODE = compiled(rf"\b(?:{_ON_THE_CARD}|pin|one.time code|2fa|otp){IS}{{0,3}}\s*+(?P<it>\d(?:\s?\d){{2,7}})\b")
_AFTER_A_CARD = compiled(
    r"\[redacted card\][\s,;|/-]{1,4}(?:exp\w*\W{1,3})?\d\d ?[/-] ?(?:20)?\d\d[\s,;|/-]{1,4}"
    r"(?P<it>\d{3,4})(?![\w/]|[.,]\d)"
)
_CARD_CODE = compiled(rf"\b(?:{_ON_THE_CARD})\b")
_KINDS = (
    r"the|an?|my|your|this|that|which|no|verif\w+|confirmation|auth\w*|log-?in|sign-?in|sms|text|e-?mail\w*|digit|time"
    r"|backup|recovery|security|access|reset|activation|secret|temporary|new|same|last|second|with|enter\w*|got|mi|el"
)
"""What stands before "code" when it is a secret. An error code, a vendor code and all their like are not."""
_LABEL = compiled(
    rf"(?<!redacted )\b(?:(?<=\b(?:{_KINDS}) |^|[.!?,:] |\n)(?:codes?|c[oó]digo)|(?<!\b(?:i|we|to|you) )pins?"
    r"|pass\s?(?:code|word)|t?otp|2fa|mfa|two.(?:factor|step)|authenticator|unlock\w*|(?:the|a|your) (?:text|sms)"
    r"|text(?:ed)? me|sent me(?= \d{5,8}\b)|to (?:\w+ )?(?:verify|(?:log|sign)\w* ?in))\b"
)
_A_SUM = r"\b(?:(?:charged|bill(?:ed)?|paid)(?: us| me| for)?|total|agreed|price(?: of)?|costs?|instead of) "
_ALONE = rf"(?<![\w$€£#+/:-]|\d[ .,]|\d\) |{_A_SUM})"
_OVER = r"(?![\w%/-]|[ .,:]\d)"
_THREE_DIGITS = compiled(rf"{_ALONE}(?!{ORDINARY_NUMBER})(?P<it>\d{{3}}){_OVER}")
_CODE = compiled(
    rf"{_ALONE}(?!{ORDINARY_NUMBER})(?P<it>\d{{4,10}}|\d{{3}}[ -]\d{{3}}|\d{{4,5}}[ -]\d{{4,5}}"
    r"|(?=[a-z-]{0,20}\d)(?=[\d-]{0,20}[a-z])(?!\d+-[a-z]+\b|[a-z]+-[\d-]+\b)[a-z\d]{3,6}(?:-[a-z\d]{3,6}){1,5}"
    r"|(?-i:(?=[A-Z\d]{0,5}\d[A-Z])(?=[A-Z\d]{0,6}[A-Z]\d)[A-Z\d]{6,10})"
    rf"|(?-i:(?=[A-Z ]{{0,20}}\d)[A-Z\d]{{4}}(?: [A-Z\d]{{4}}){{3,7}})){_OVER}"
)
_OF_AN_ADDRESS = compiled(r"(?<=\bpin(?: ?code)?(?: is)?\W{1,3})[1-8]\d\d ?\d{3}\b")
_A_SECRET_PIN = compiled(
    r"\b(?:(?:my|card|app|login|new|old|support|security|account|admin) pin(?! ?code)|unlock|log ?in|card\b)"
)


def codes(text: str) -> Iterator[Span]:
    found = [*spans(_CALLED_A_CODE, text), *spans(_AFTER_A_CARD, text), *near(_LABEL, _CODE, text, reach=70)]
    yield from (span for span in found if not _is_postal(text, span[0]))
    yield from near(_CARD_CODE, _THREE_DIGITS, text, reach=40)


def _is_postal(text: str, start: int) -> bool:
    """India's postal code is called a PIN, and has six digits."""
    return bool(_OF_AN_ADDRESS.match(text, start)) and not _A_SECRET_PIN.search(text[max(start - 40, 0) : start + 30])
