"""What the finders share."""

import regex

Span = tuple[int, int]

GAP = r"[\s\p{Pd}\p{Cf}._·•*/|>]"
"""What people put between the parts of a number."""
_LINKING = r"is|was|are|ist|still|now|number|num|no|nr|code"
IS = rf"(?:\s*+(?:[:=#]|->|\b(?:{_LINKING})\b\.?|['’]s\b|\p{{Pd}}(?=\s)|\([\w ]{{1,20}}\)))"
"""What stands between a label and its value."""


def compiled(source: str) -> regex.Pattern[str]:
    return regex.compile(source, regex.I | regex.V1)


def spans(pattern: regex.Pattern[str], text: str) -> list[Span]:
    """Of the group named `it`."""
    return [match.span("it") for match in pattern.finditer(text)]
