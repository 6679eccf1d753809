"""Finds passwords and keys: by a known prefix, by following "password is", or by looking made up near that word."""

from collections.abc import Iterator

import regex

from ledgerly.guards.redaction.patterns import IS, Span, compiled, spans
from ledgerly.language.terms import STOP_WORDS

BEFORE, AFTER = 40, 70
"""How far from its label, in characters, a secret is looked for."""

_MORE = r"(?:[\s\p{Cf}]{1,4}+(?-i:(?=[A-Za-z]{0,40}+\d|[A-Za-z]{0,40}[a-z][A-Z]|[A-Z]{4})[A-Za-z\d]{2,}+))*+"
"""Further pieces of a key that was typed with spaces."""
_KNOWN_KEYS = compiled(
    r"(?P<it>-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z))"
    r"|(?<![\w-])(?P<it>(?:[srp]k[_ ](?:live|test)[_ ]|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|shp[a-z]{2}_"
    r"|(?-i:sk-(?=[\w-]{8})|(?:hf|npm|ldg)_(?=[\w-]{20})|A[KS]IA(?=\s?[A-Z\d]{4})|AIza"
    r"|SG\.(?=[\w-]{16})|eyJ(?=[\w-]{8})))"
    rf"(?:[\w\p{{Cf}}-]|\.(?=[\w-]{{8}}))*+{_MORE})"
    rf"|(?:api[ _-]?key|secret|token){IS}{{1,3}}\s*+"
    rf"(?P<it>(?=(?:\s?\w){{16}})(?=[a-z]{{0,7}}\d)[a-z\d]{{3,8}}+(?= ){_MORE})"
)
_KEY_LABEL = compiled(r"(?<![a-z]|redacted )(?:(?:api)?keys?|secrets?|tokens?|bearer|authorization|(?-i:A[KS]IA))")
_PASSWORD_LABEL = compiled(
    r"(?<![a-z\d])(?:pas+\s?(?:word|wort|phrase|code)s?|passwd|pwd|p/?w|mot de passe|contraseña)(?![a-z])"
)
_LOGIN_LABEL = compiled(rf"{_PASSWORD_LABEL.pattern}|(?<!redacted )\b(?:pass|log-?in|credentials)\b")
_IN_A_URL = compiled(r"://[^\s:/@]{1,80}:(?P<it>[^\s/]{1,200})@")
_TOKEN = compiled(r"[^\s\"'`“”‘’:=,;()\[\]{}<>]++=*+(?=[\s\"']|\Z)|[^\s\"'`“”‘’:=,;()\[\]{}<>]++")
_ORDINARY = compiled(
    r"[^@]+@[\w-]+(?:\.[\w-]+)+|//.*|[\w-]+(?:\.[a-z]+)+(?:/.*)?"  # addresses
    r"|(?:ch|in|re|sub|mig|cus|py|pi|txn|tkt|apr)_\w+|(?-i:[A-Z]{1,5})[-#]?[\d-]+|(?-i:[A-Z]{2})\d{8}\w*"  # records
    r"|[\d\W]+(?:[ap]m|st|nd|rd|th|[a-z]{3})?|[\d-]+T.*|1password|(?:i?os|ip(?:hone|ad)|win(?:dows)?|oauth|v|o|office)[\d.]+"
)
_GIVEN = compiled(
    rf"(?P<is>(?:\s(?:for|on|of|to)(?:\s[^\s:=]{{1,40}}){{1,4}}?)?[\"']?{IS}{{1,3}})?"
    r"(?:\s(?:to|as)(?=\s[\"“]))?\s*+"
    r"(?:[\"'“‘`](?P<quoted>[^\"'”’`\n]{1,200})[\"'”’`]"
    r"|(?P<it>\S++(?:(?<![,.;!?])[ \t]++"
    r"(?!(?:and|but|so|if|or|please|because|which|since|when|in|for|we|i)\b)\S++){0,15}))"
)
_TALK = compiled(
    r"\w{4,}ing|\w{3,}(?:ed|less|ble|ory)|\w+ly(?= )|wrong|incorrect|invalid|correct|right|fine"
    r"|ok(?:ay)?|lost|forgot(?:ten)?"
    r"|weak|strong|broken|reset|never|always|long|short|blank|different|new|old|unknown|gone|something|stolen|safe|case"
    r"|urgent|cannot|down|n/a"
)


def keys(text: str) -> Iterator[Span]:
    yield from spans(_KNOWN_KEYS, text)
    for start, end in _near(_KEY_LABEL, text):
        token = text[start:end]
        if len(token) >= 16 and any(map(str.isdigit, token)) and any(map(str.isalpha, token)):
            yield start, end


def passwords(text: str) -> Iterator[Span]:
    yield from spans(_IN_A_URL, text)
    yield from (span for span in _near(_LOGIN_LABEL, text) if _looks_chosen(text[slice(*span)]))
    for label in _PASSWORD_LABEL.finditer(text):
        given = _GIVEN.match(text, label.end(), label.end() + 400)
        if given and given["quoted"]:
            yield given.span("quoted")
        elif given and given["is"] and (length := _length_of_phrase(given["it"].rstrip(",.;"))):
            yield given.start("it"), given.start("it") + length


def _near(label: regex.Pattern[str], text: str) -> Iterator[Span]:
    """The tokens around each label that are not plainly something else."""
    reach = {at for found in label.finditer(text) for at in range(found.start() - BEFORE, found.end() + AFTER)}
    for token in _TOKEN.finditer(text) if reach else ():
        word = token[0].rstrip(".?")
        if token.start() in reach and not _ORDINARY.fullmatch(word[:200].rstrip("!")):
            yield token.start(), token.start() + len(word)


def _looks_chosen(word: str) -> bool:
    has_letters = sum(map(str.isalpha, word)) > 1
    return len(word) >= 6 and has_letters and bool(regex.search(r"\d|[!#$%&*@^~+]\w|^[A-Z]\w+[#$%&*@^~+]$", word))


def _length_of_phrase(phrase: str) -> int:
    """A password may be several words, so it runs to the end of its clause. "…is not working" is only talk."""
    first, *rest = phrase.split() or [""]
    word = regex.sub(r"[-'’]|[!?:)]+$", "", first)
    if len(first) == 1 == len((rest or [""])[0]):
        return len(phrase)  # spelt out
    if not word.isalpha() or (word[1:] != word[1:].lower() and not word.isupper()):
        return len(first) * (len(first) > 3)
    wordy = len(rest) < 3 or not STOP_WORDS.isdisjoint(rest) or word.endswith(("ed", "ing"))
    talk = _TALK.match(f"{word} " if rest else word)
    is_talk = word.lower() in STOP_WORDS or (talk and talk.end() == len(word) and wordy)
    return 0 if is_talk and not phrase[-1].isdigit() else len(phrase)
