"""The keywords of a text, in any script."""

import re
import threading
import unicodedata

import regex
from Stemmer import Stemmer

STOP_WORDS = frozenset(
    """a about after again all also am an and any are aren as at be been before being both but by can could
    couldn d did didn do does doesn doing don dont for from had has have haven having he her here hers him his
    how i if im in into is isn it its just ll m me more most my no not of on once only or other our ours out
    over please pls re s she should so some such t than that the their them then there these they this those
    to too up us ve very was wasn we were what when where which while who whom whose why will with won would
    you your""".split()  # noqa: SIM905
)

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTERS = rf"[\w--[{_UNSPACED}]]+"
_TOKEN = regex.compile(rf"([{_UNSPACED}]+)|{_LETTERS}(?:[-./@]{_LETTERS})*", regex.V1)
_ASCII_TOKEN = re.compile(r"\w+(?:[-./@]\w+)*", re.ASCII)  # the same, several times faster
_JOINTS = regex.compile(r"[-./_]+")
_LATIN = regex.compile(r"\p{Latin}")
_stemmers = threading.local()  # a stemmer keeps state, so each thread has its own


def fold(text: str) -> str:
    """Without case, width, invisible marks or Latin accents: "Zoë" and "ZOE" fold alike."""
    if text.isascii():
        return text.lower()
    bare = regex.sub(r"(?<=\p{Latin})\p{Mn}+|\p{Cf}", "", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def words(text: str) -> list[str]:
    """Ids and addresses stay whole. Scripts written without spaces give overlapping pairs of characters."""
    found: list[str] = []
    for match in (_ASCII_TOKEN if text.isascii() else _TOKEN).finditer(fold(text)):
        token = match[0]
        if match.lastindex:
            found += [token[start : start + 2] for start in range(max(len(token) - 1, 1))]
        elif token.isalpha() or token.isdecimal() or is_identifier(token) or not any(map(str.isalpha, token)):
            found.append(token)
        else:
            found += _JOINTS.split(token)
    return [word for word in found if word]


def spelling(text: str) -> list[str]:
    """The words of a text, without case or punctuation."""
    return re.findall(r"[\w$€£¥%]+", fold(text))


def terms(text: str, stop_words: frozenset[str] = STOP_WORDS) -> list[str]:
    """The stems of the words that carry meaning."""
    if not hasattr(_stemmers, "english"):
        _stemmers.english = Stemmer("english")
    stem = _stemmers.english.stemWord
    return [stem(word) if word.isalpha() else word for word in words(text) if word not in stop_words]


def ordered_terms(text: str) -> list[str]:
    """For telling two statements apart, where "before" and "after" matter though they are no use in a search."""
    return terms(text, STOP_WORDS - {"before", "after", "over", "from"})


def is_identifier(word: str) -> bool:
    """Such as in_1, INV-2041 or an email address: it matches exactly or not at all."""
    if "@" in word or word.startswith(("ch_", "in_", "re_", "sub_", "mig_", "cus_")):
        return True
    return any(map(str.isdigit, word)) and (word[0].isalpha() or (word.isdigit() and len(word) > 4))


def is_latin(text: str) -> bool:
    return text.isascii() or 2 * len(_LATIN.findall(text)) >= sum(map(str.isalpha, text))
