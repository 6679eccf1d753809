"""The regular expressions that the finders of secrets share. In each, the group named `it` is the secret."""

import regex

Span = tuple[int, int]

GAP = r"[\s\p{Pd}\p{Cf}._·•*/|>]"
"""What people put between the parts of a number."""
_LINKING = r"is|was|are|ist|still|now|number|num|no|nr|code"
IS = rf"(?:\s*+(?:[:=#]|->|\b(?:{_LINKING})\b\.?|['’]s\b|\p{{Pd}}(?=\s)|\([\w ]{{1,20}}\)))"
"""What stands between a label and its value."""
ORDINARY_NUMBER = (
    r"(?:(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|\d\d?[-/.]\d\d?[-/.]\d{2,4}|(?-i:INV|PO)[-\d]+)(?![\w-]|[ .]\d)"
    r"|[\d,.]+ ?(?:dollars|euros?|pounds|yen|rupees|usd|eur|gbp"
    r"|seats|users|people|times|seconds|minutes|hours|days|rows|[ap]m)\b"
)
"""A year, a date, a sum or a count."""


def compiled(source: str) -> regex.Pattern[str]:
    return regex.compile(source, regex.I | regex.V1)


def spans(pattern: regex.Pattern[str], text: str) -> list[Span]:
    """The span of the group named `it` in each match."""
    return [match.span("it") for match in pattern.finditer(text)]


TOKEN = compiled(r"(?P<it>(?:[^\s\"'`“”‘’:=,;()\[\]{}<>.?]|[.?](?=\w))++(?:=++(?=[\s\"']|\Z))?)")
"""A run of characters that could be pasted as one value."""
ORDINARY = compiled(
    r"[^@]+@[\w-]+(?:\.[\w-]+)+|//.*|/[\w/-]+|[\w-]+(?:\.[a-z\d]+)*\.[a-z]{2,}(?:/.*)?"  # addresses and files
    r"|(?:ch|in|re|sub|mig|cus|py|pi|txn|tkt|apr|req|evt|acct|ws|org|usr)_\w+"  # records
    r"|(?-i:[A-Z]{1,5})[-#]?[\d-]+|(?-i:[A-Z]{2})\d{8}\w*|#\w+"
    r"|[\d\W]+(?:[ap]m|st|nd|rd|th|[a-z]{3})?|[\d-]+T.*|\d+(?:-[a-z]+)+|[a-z]+-\d{1,3}"  # "6-digit", "SHA-256"
    r"|(?:[$€£]|usd|eur|gbp)?[\d.,]+(?:/?(?:day|week|mo|month|year|yr|seat|user)s?)*"  # "$80/month"
    r"|\d\d?[a-z]{3}\d{2,4}|1password"
    r"|(?:i?os|macos|ip(?:hone|ad)|win(?:dows)?|o?auth|saml|fido|tls|sha|argon|pbkdf|base|v|[om]|office|microsoft)"
    r"\d\w?\w?[\d.]*"
)
"""Tokens that mix letters with digits or marks, and are plainly no secret."""
