"""Takes signatures and legal disclaimers out of a message, a line or a sentence at a time.

No marker cuts all that follows it, since people write on after a sign-off, a rule or a "Sent from my iPhone".
"""

import re

from ledgerly.language.sentences import pattern
from ledgerly.language.terms import STOP_WORDS

_RULE = re.compile(r"[-_=*]{2,}")
_DEVICE = re.compile(
    r"(?i)(?:sent from (?:my (?:i?phone|ipad|android|samsung|galaxy|mobile)|outlook|(?:yahoo )?mail for)"
    r"|get outlook for)(?: \w+){0,3}\.? ?(?:<\S+>)?"
)
_SIGN_OFF = re.compile(
    r"(?i)(?:(?:(?:with|best|kind(?:est)?|warm(?:est)?) ){0,2}regards|(?:all the )?best(?: wishes)?|cheers"
    r"|(?:yours )?(?:sincerely|faithfully)|(?:many )?thank(?:s| you)(?: in advance| again)?)[,.!]?"
)
_PROSE_WORDS = (STOP_WORDS - {"of", "and", "at", "for", "the", "will", "don", "a", "d", "m", "s", "t"}) | {"ps"}
_ABOUT_THE_ACCOUNT = pattern(
    r"(?:refund|charge|invoice|cancel)\w*|billed|subscription|our (?:account|card|plan)", r"[$€£]\d+|ch_\w+|inv-\d+"
)

_LEGAL_TERMS = [
    pattern(r"confidential(?:ity)?|privileged|disclaimer"),
    pattern(r"intended (?:\w+ )?(?:for|recipients?)|addressees?|named recipients?"),
    pattern(r"(?:is|are|may be|may contain) (?:\w+ ){0,2}(?:confidential|privileged)"),
    pattern(r"you (?:have )?received? .{1,60} (?:in error|by mistake)|notify the sender"),
    pattern(r"unauthori[sz]ed (?:use|review|disclosure|copying|distribution|dissemination)|misuse"),
    pattern(r"prohibited|forbidden|unlawful"),
    pattern(r"(?:may|could) (?:result in|lead to|give rise to|be subject to)|reserves? (?:the|all|its) rights?"),
    pattern(r"no liability|accepts? (?:any )?liability|virus(?:es)?|legal advice"),
]
"""A disclaimer uses two or more of these kinds of term. A customer's own threat seldom does."""
_THIS_LETTER = pattern(r"this (?:e-?mail|message|communication|transmission)(?! address)|recipients?|addressees?")
_SMALL_PRINT = pattern(r"sender|delete|destroy|disclos\w+|legal\w*|attorneys?|solicitors?|lawyers?|prosecut\w+")
_PERSONAL = re.compile(r"(?i)\b(?:i(?!\.)|me|my)\b|\?")
_GROUP_FOOTER = re.compile(r"(?m)^You received this message because you are subscribed to.*(?:\n.+){0,6}")
_SENTENCE_END = re.compile(r"(?<=[.!?])(?=\s)|(?=\n[A-Z])")


def without_signatures(lines: list[str]) -> list[str]:
    """A signature is a name under a sign-off or two dashes, and the titles and addresses under that."""
    kept: list[str] = []
    signing = False
    for number, line in enumerate(lines):
        if line == "--" or _SIGN_OFF.fullmatch(line):
            signing = _is_a_name(next(filter(None, lines[number + 1 : number + 4]), ""))
            kept += [line] if line != "--" and not any(kept) else []  # it may be all that they say
        elif not (_DEVICE.fullmatch(line) or _RULE.fullmatch(line)):
            signing = signing and not _is_prose(line)
            kept += [] if signing else [line]
    return kept


def without_disclaimers(text: str) -> str:
    paragraphs = _GROUP_FOOTER.sub("", text).split("\n\n")
    for number, paragraph in enumerate(paragraphs):
        flat = paragraph.replace("\n", " ")
        if _THIS_LETTER.search(flat) and sum(bool(term.search(flat)) for term in _LEGAL_TERMS) > 1:
            return "\n\n".join([*paragraphs[:number], *map(_without_small_print, paragraphs[number:])])
    return "\n\n".join(paragraphs)


def _without_small_print(paragraph: str) -> str:
    """The customer's words may share a paragraph with a disclaimer, so only its sentences go, from its first on."""
    kept, begun = "", False
    for sentence in _SENTENCE_END.split(paragraph):
        flat = sentence.replace("\n", " ")
        is_legal = any(term.search(flat) for term in (_THIS_LETTER, *_LEGAL_TERMS))
        is_theirs = _PERSONAL.search(flat) or _ABOUT_THE_ACCOUNT.search(flat)
        if not is_theirs and (is_legal or (begun and _SMALL_PRINT.search(flat))):
            begun = True
        else:
            kept += sentence
    return kept.strip()


def _is_a_name(line: str) -> bool:
    words = line.split()
    return 0 < len(words) <= 4 and words[0][0].isupper() and words[-1][0].isupper() and not _is_prose(line)


def _is_prose(line: str) -> bool:
    """Whether the line is a sentence, unlike "Head of Finance". A job title may have one word in lower case."""
    words = [word for word in (word.strip(".,:") for word in line.split()) if word.isalpha()]
    in_lower_case = [word for word in words if not word[0].isupper()]
    return bool(
        _PROSE_WORDS.intersection(word.lower() for word in words)
        or len(set(in_lower_case) - STOP_WORDS) > (0 if line.endswith(".") else 1)
        or re.search(r"[?!。？！]", line)
        or _ABOUT_THE_ACCOUNT.search(line)
    )
