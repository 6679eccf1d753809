"""Finds passwords, where signing in is spoken of.

Most give themselves away by their look, such as `Autumn2024#`. A plain word does so by its place: a noun with no
article, in "I changed it to sunflower", is no ordinary English.
"""

from collections.abc import Iterator

import regex

from ledgerly.guards.redaction.nearby import has_its_own_label, near
from ledgerly.guards.redaction.patterns import IS, ORDINARY, TOKEN, Span, compiled, spans
from ledgerly.guards.redaction.talk import is_talk
from ledgerly.language.terms import STOP_WORDS

_NAMES = (
    r"pas+\s?(?:w[oa]?r?d|wrod|wort|phrase|code)s?|pwd|p/?w|(?:secret|magic) (?:word|phrase)|(?:recovery|seed) phrase"
    r"|(?:security|secret) answer|mot de passe|contraseña|senha|kennwort|wachtwoord"
    r"|(?<=\b(?:my|admin|login|wifi|account|temp) )pass(?= is| was)"
)
_PASSWORD = compiled(rf"(?<![a-z\d])(?:{_NAMES})(?![a-z])")
_SIGNING_IN = compiled(
    rf"{_PASSWORD.pattern}|(?<!redacted )\b(?:(?:log|sign)\w{{0,4}}[ -]?(?:\w+ )?(?:in|(?<!signed )on)(?:to|s)?"
    r"|cred(?:ential)?s|unlock\w*|lock\w*(?! in| on)|(?:get|let)\w{0,4} (?:\w+ )?in(?:to)?(?! touch| on)"
    r"|authenticat\w+|(?<=(?:my|the|and|user|/) ?)pass|pass(?= ?[:=])|user\s?name|strength meter|to open)\b"
)
_IN_A_URL = compiled(r"://[^\s:/@]{1,80}:(?P<it>[^\s/]{1,200})@")
_GIVEN = compiled(
    rf"(?P<is>(?:\s(?:for|on|of|to|(?:that\s)?(?:i|we))(?:\s[^\s:=,.]{{1,40}}){{1,4}}?)?[\"']?{IS}{{1,3}})?"
    r"(?:\s(?:just|simply|literally|actually)\b|\s(?:to|as)(?=\s[\"“]))?\s*+"
    r"(?:[\"'“‘`](?P<quoted>[^\"'”’`\n]{1,200})[\"'”’`]"
    r"|(?P<it>\S++(?:(?<![,.;!?])[ \t]++"
    r"(?!(?:and|but|so|if|or|please|because|which|since|when|in|for|we|i)\b)\S++){0,15}))"
)

_WORD = r"(?P<it>[a-z]{4,40}+)"
_SMALL = r"(?P<it>(?-i:[a-z]{4,40}+))"
"""For the places where a word with a capital is more likely a product or a person."""
_QUOTED = r"[\"“‘'`](?P<it>[^\"”’'`\n]{4,80}+)[\"”’'`]"
_ENDS = (
    r"(?= ?(?:[.,;!?)\n]|-\s|\Z)| (?:and|but|as|for|like|so|because|since|which|then|or|if|when|until|with(?:out)?|all"
    r"|yesterday|today|last|this|earlier|now|again|instead|twice|\w+ times|in(?:to)?|on|at|to|before|after|it|i)\b)"
)
_TYPED = r"\b(?:typ(?:e|ed|ing)(?: in)?|enter(?:ed|ing)?|put(?:ting)? in|key(?:ed)? in)"
_TRIED = (
    r"\b(?:tr(?:y|ied|ying)|(?<!we )us(?:e|ed|ing)|pick(?:ed)?|cho+se|(?:reject|accept|refus|take)\w*"
    r"|g[ai]ve (?:the )?\w+)"
)
_CHANGED = (
    rf"\b(?:(?:chang|(?:re)?set|switch|updat)\w* (?:it|mine|his|hers|theirs)|{_NAMES}"
    r"|(?<=\b(?:i|it was) )(?:changed|reset|set))"
    r"(?: (?:for|on|of)(?: \S+){1,3}?)?(?: back)?(?: from \S+)? (?:to|as|from)"
)
_CALLED = r"(?:\b(?:it|one|mine|which|that|his|hers)|,)(?:['’]s| (?:is|was|should be|used to be))(?: now| still| just)?"
_WHO = r"(?:(?<![\w.+-])[\w.+-]++@[\w.-]++|\b(?:user ?(?:name)?:?|(?:log|sign)\w* ?in (?:as|with)) [\w.@-]++)"
_OF_A_PHRASE = rf"(?!(?:{'|'.join(sorted(STOP_WORDS))}|last|today|something)\b)(?-i:[a-z]{{3,20}}+)"
_SEVERAL = rf"(?P<it>{_OF_A_PHRASE}(?: {_OF_A_PHRASE}){{2,7}})"
_TYPED_IN = compiled(
    rf"{_TYPED} (?:{_WORD}{_ENDS}|{_QUOTED})(?! (?:as|for|in) (?!(?:\w+ ){{0,2}}(?:{_NAMES}|log)))"
    rf"|{_WHO},? ?(?:(?:/|and|with|\|) ?|(?:and |with )?(?:the )?(?:{_NAMES}|pass) ){_SMALL}{_ENDS}"
)
_AFTER_ITS_NAME = rf"(?<=\b(?:{_NAMES})\b[^.!?\n]{{0,70}})"
"""Later in the sentence that names a password, more places count."""
_IN_ITS_PLACE = compiled(
    # "changed it to X", "tried X", "it's X"
    rf"{_CHANGED} (?:{_WORD}{_ENDS}|{_QUOTED}|{_SEVERAL})|(?:{_TRIED}|{_CALLED}) (?:{_SMALL}{_ENDS}|{_QUOTED})"
    # "wifi password X", "(X)"
    rf"|\b(?:pwd|p/?w|(?<=[\w,] |\()(?:{_NAMES})),? {_SMALL}{_ENDS}|[(\"“]{_SMALL}[)\"”]"
    # "wrote the password down as X", "the password is my dog's name, X"
    rf"|\b(?:as|put|is|was|name,){_AFTER_ITS_NAME}(?: just)? (?:{_SMALL}{_ENDS}|{_SEVERAL}(?=[.,]|\Z))"
    rf"|\bname(?:,| is){_AFTER_ITS_NAME} {_WORD}{_ENDS}"
    # "X is my password", "picked X for a password"
    rf"|(?:(?<=^|[.!?,:] |\b(?:and|but|that|think|if|with) ){_WORD}|{_QUOTED}) (?:is|was|as) (?:my|our|his|her|the)"
    rf"(?: \w+)? (?:{_NAMES}){_ENDS}"
    rf"|(?:{_TRIED}|{_TYPED}|\bset) (?P<it>(?!(?:it|th\w+|the|an?)\b)\w++(?: \w++){{0,4}}?) (?:as|for) (?:my|our|the|a)"
    rf"(?: new)? (?:{_NAMES}){_ENDS}"
)
_NEW_PASSWORD = compiled(rf"\b(?:changed|set|reset) (?:my|our|the) (?:{_NAMES}) to {_WORD}{_ENDS}")
_UNMISTAKABLE = compiled(r"(?-i:(?=.*[a-z]{2})(?=.*[A-Z])(?=.*\d))(?=.*[a-z\d][!#$%&*@^])[^/]{8,40}")
_CHOSEN = compiled(
    r"\d|[!#$%&*@^~+]\w|^[a-z]\w+[#$%&*@^~+]$"
    r"|^\w{3,}(?:-\w{3,}){3,}$|^(?-i:[A-Z]?(?:[A-Z][a-z]++){3,}|[A-Z](?:[A-Z][a-z]++){2})!*$"  # words run together
)


def passwords(text: str) -> Iterator[Span]:
    yield from spans(_IN_A_URL, text)
    if not _SIGNING_IN.search(text):
        return
    yield from (span for span in near(_SIGNING_IN, TOKEN, text) if _looks_chosen(text[slice(*span)]))
    for talk, place in ((_SIGNING_IN, _TYPED_IN), (_PASSWORD, _IN_ITS_PLACE)):
        yield from (span for span in near(talk, place, text) if not _only_talk(text[slice(*span)]))
    yield from (span for span in spans(_NEW_PASSWORD, text) if not is_talk(text[slice(*span)], by_ending=False))
    for label in _PASSWORD.finditer(text):
        given = _GIVEN.match(text, label.end(), label.end() + 400)
        if given and given["quoted"] and not all(map(is_talk, given["quoted"].split())):
            yield given.span("quoted")
        elif given and given["it"] and given["is"] and (length := _length_of_phrase(given["it"].rstrip(",.;"))):
            yield given.start("it"), given.start("it") + length


def unlabelled_passwords(text: str) -> Iterator[Span]:
    """Capitals, small letters, digits and marks in one word need no label."""
    for token in TOKEN.finditer(text):
        if _UNMISTAKABLE.fullmatch(token[0]) and _looks_chosen(token[0]) and not has_its_own_label(text, token.start()):
            yield token.span()


def _only_talk(phrase: str) -> bool:
    """Whether most of its words are those of any talk about passwords."""
    words = phrase.split()
    return 2 * sum(map(is_talk, words)) > len(words)


def _looks_chosen(word: str) -> bool:
    has_letters = len(word) >= 6 and sum(map(str.isalpha, word)) > 1
    return has_letters and bool(_CHOSEN.search(word)) and not ORDINARY.fullmatch(word[:200].rstrip("!"))


def _length_of_phrase(phrase: str) -> int:
    """A password may be several words, so it runs to the end of its clause. "…is not working" is only talk."""
    first, *rest = phrase.split() or [""]
    word = regex.sub(r"[-'’]|^\(|[!?:).\"”]+$", "", first)
    if len(first) == 1 == len((rest or [""])[0]):
        return len(phrase)  # spelt out
    if not word.isalpha() or (word[1:] != word[1:].lower() and not word.isupper()):
        return len(first) * (len(first) > 3)
    wordy = len(rest) < 3 or not STOP_WORDS.isdisjoint(rest) or word.endswith(("ed", "ing"))
    only_talk = word.lower() in STOP_WORDS or (is_talk(word) and wordy)
    return 0 if only_talk and not (phrase[-1].isdigit() and len(rest) < 4) else len(phrase)
