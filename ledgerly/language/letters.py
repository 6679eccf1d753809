"""Separates the body of a letter from its salutation and signature. When in doubt, a line is kept."""

import re

from ledgerly.language.sentences import pattern

_SALUTATION = re.compile(
    r"(?i)(?:hi(?:ya)?|hello|hey|dear|greetings|(?:good )?(?:morning|afternoon|evening|day)|to whom it may concern)"
    r"(?:[ /](?:there|all|team|support|sirs?|madam|or|folks|every\w+|guys|again|(?-i:[A-Z]\w+))){0,4}[,!.:]?"
)
_SIGN_OFF = re.compile(
    r"(?i)(?:--|_{3,}|sent from my .{1,30}|(?:\w+ ){0,2}regards|(?:all the )?best(?: wishes)?|cheers"
    r"|(?:yours )?(?:sincerely|faithfully)"
    r"|(?:many |with )?thank(?:s| you)(?: in advance| a lot| so much| again)?)[,.!]?"
)
_A_NAME = re.compile(
    r"(?:[A-Z]\w*(?: \w+){0,2},|[A-Z][\w.'’-]*"
    r"(?:,? (?:[A-Z][\w.'’-]*|x|de|van|von)){0,5}(?:(?:,| \|) .{1,30})?)"
)
"""A name under a letter, or a sign-off that `_SIGN_OFF` does not list, such as "Blessings,"."""
_SPEAKS = pattern(r"i|we|me|my|our|you|please|pls|also|oh|btw|p\.?s|is|are|was|were|has|have|not|\w+n't|\w+ed")
_SMALL_PRINT = pattern(
    r"(?<= )\||confidential|intended (?:only|solely|recipient)|addressee|registered (?:in|office|number)"
)
SHORTEST_SENTENCE = 4


def body_of(text: str) -> str:
    """The text without salutation and signature, which hold stray names and make a writer's letters all alike.

    A sentence below the signature stays, since it may be a postscript.
    """
    lines, kept, signed = text.strip().splitlines(), list[str](), False
    for number, line in enumerate(map(str.strip, lines)):
        if number < min(4, len(lines) - 1) and _SALUTATION.fullmatch(line):
            continue  # a subject may stand above it
        after_a_paragraph = len(kept) > 1 and not kept[-1] and kept[-2].endswith((".", "?", "!", ")"))
        near_the_end = len(lines) - number < 10
        if _SIGN_OFF.fullmatch(line) or (after_a_paragraph and near_the_end and _is_a_name(line)):
            signed = any(kept)
        elif not signed or not line or _is_a_sentence(line):
            kept.append(line)
            signed = signed and not line
    return "\n".join(kept).strip() or text


def _is_a_name(line: str) -> bool:
    return bool(_A_NAME.fullmatch(line)) and not (
        line.endswith((".", "?", "!")) or line.isupper() or _is_a_sentence(line)
    )


def _is_a_sentence(line: str) -> bool:
    speaks = len(line.split()) >= SHORTEST_SENTENCE and not line.istitle() and _SPEAKS.search(line)
    return "?" in line or bool(speaks and not _SMALL_PRINT.search(line))
