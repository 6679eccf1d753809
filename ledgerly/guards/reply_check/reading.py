"""Finds the amounts, days, durations and ids in a text, however its language writes them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from text_to_num import alpha2digit

from ledgerly.billing.money import decimals
from ledgerly.guards.reply_check.vocabulary import MINUTES, Vocabulary, vocabulary
from ledgerly.language.english import language_of

_ID = re.compile(
    r"https?://[!#-&*-;=?-Z_a-z~]*[\w/]|(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b[a-z]{2,4}_\w+|#\d{3,}"
    r"|\b(?!(?:FY|Q\d|H\d)-?20\d\d\b)[A-Z][A-Z\d]{0,11}(?:-[A-Z\d]+){0,3}[-#]?\d{3,}(?:-?[A-Za-z\d]+)*",
    re.ASCII,
)
_NOT_IN_A_NUMBER = r"(?<![\d])(?<!\d[.,])"
_LETTER = "[A-Za-zÀ-ÖØ-öø-ɏΑ-ӿ]"
"""Latin, Greek and Cyrillic."""
_YEAR = r"(?P<y>20\d\d|19\d\d)"
_TIME = re.compile(r"(?i)\b[0-2]?\d\.[0-5]\d ?(?:uhr|uur|[ap]m|utc|h)\b|\b(?:at|um|om|kl\.?) [0-2]?\d\.[0-5][05]\b")
_REIWA = re.compile(r"令和(\d\d?)年")
_THOUSANDS = re.compile(r"(?<=[$€£])(\d{1,4}(?:\.\d{1,3})?)[kK]\b")
_TEN_THOUSANDS = re.compile(r"(?<![\d.,])(\d{1,4})[万萬만](?:(\d),?(\d{3}))?")

Reading = tuple[int | None, int, int]
"""The year, if it is given, the month and the day."""


class Amount(NamedTuple):
    written: str
    value: Decimal
    currencies: frozenset[str]
    """Those that it may be in. Empty if it names none."""


class Day(NamedTuple):
    written: str
    readings: list[Reading]
    """11/12 has two."""


class Duration(NamedTuple):
    written: str
    counts: list[Decimal]
    """Two for "5 to 10 days"."""
    unit: int
    """In minutes."""
    qualified: bool
    """As in "business days", which the calendar does not count."""


@dataclass
class Figures:
    amounts: list[Amount] = field(default_factory=list)
    days: list[Day] = field(default_factory=list)
    durations: list[Duration] = field(default_factory=list)
    ids: list[str] = field(default_factory=list)
    numbers: list[Decimal] = field(default_factory=list)
    """All that are none of the above."""

    def add(self, more: "Figures", but_for: Callable[[Amount], bool]) -> None:
        self.amounts += [amount for amount in more.amounts if not but_for(amount)]
        self.days += more.days
        self.durations += more.durations
        self.numbers += more.numbers

    @property
    def counts(self) -> list[Decimal]:
        """The plain numbers, and those of the durations."""
        return [*self.numbers, *(count for duration in self.durations for count in duration.counts)]


def read(texts: Iterable[str], currencies: Iterable[str], language: str | None = None) -> Figures:
    """`language` is what the texts are thought to be in. Each is also read in the language that it looks like."""
    figures, known = Figures(), frozenset(currencies)
    for text in texts:
        seeming = language_of(text)
        text = unicodedata.normalize("NFKC", text)
        text = _REIWA.sub(lambda m: f"{2018 + int(m[1])}年", text)
        text = _THOUSANDS.sub(lambda m: f"{Decimal(m[1]) * 1000:.0f}", text)
        text = _TEN_THOUSANDS.sub(lambda m: f"{m[1]}{m[2] or 0}{m[3] or '000'}", text)
        _reader(vocabulary(frozenset({seeming, language or "en"}), known)).add(text, seeming, figures)
    return figures


class _Reader:
    """Reads figures with one vocabulary.

    Each figure is blanked out once it is read, so that the 22 of "22 December" is not also a number.
    """

    def __init__(self, words: Vocabulary) -> None:
        self._words = words
        group = r"[.,'’ ]" if words.spaced_thousands else r"[.,'’]"
        number = rf"(?:\d{{1,3}}(?:,\d\d)*(?:{group}\d{{3}}){{1,5}}(?!\d)|\d{{1,18}})(?:[.,]\d{{1,6}})?(?!\d)"
        sign, name = _any_of(words.signs), f"(?i:{_any_of(words.currency_names)})"
        self._number = re.compile(rf"{_NOT_IN_A_NUMBER}(?P<number>{number})(?P<percent> ?%)?")
        self._amount = re.compile(
            rf"(?P<before>{sign}) ?-?(?P<first>{number})(?: (?P<code>[A-Z]{{3}})\b(?! ?\d))?"
            rf"|{_NOT_IN_A_NUMBER}(?P<second>{number})(?:[.,][-–—])? ?"
            rf"(?:(?P<after>{sign})(?! ?\d)|(?:US[- ])?(?P<name>{name}))"
        )
        month, day = f"(?P<m>(?i:{_any_of(words.months)}))", r"(?P<d>\d\d?)(?:st|nd|rd|th|er|o|\.)?"
        year = rf"(?:\.?,? (?:de )?{_YEAR}(?!\d))?"
        days = [
            rf"{_YEAR}[-/](?P<m>\d\d?)[-/](?P<d>\d\d?)(?!\d)",
            rf"(?:{_YEAR} ?[年년] ?)?(?P<m>\d\d?) ?[月월] ?(?P<d>\d\d?) ?[日일号]",
            r"(?P<d>\d\d?)(?P<mark>[./-]|\. (?=\d\d?\. 20))(?P<m>\d\d?)(?P=mark)(?P<y>20\d\d|\d\d)(?![.,]?\d)",
            *[r"(?P<y>20\d\d|\d\d)\. (?P<m>\d\d?)\. (?P<d>\d\d?)\."] * (words.dotted_dates and words.month_first),
            rf"{day} (?:of |de )?{month}{year}",
            rf"{month}\.? (?:the )?{day}(?![.,:]?\d){year}",
            r"(?<!/)(?!24/7|[1-3]/[2-4]\b)(?P<d>\d\d?)(?P<mark>/)(?P<m>\d\d?)(?![\d/]| of | days)",
            *[r"(?P<d>\d\d?)\.(?P<m>\d\d?)\.(?!\d)"] * words.dotted_dates,
        ]
        self._days = [re.compile(_NOT_IN_A_NUMBER + each) for each in days]
        short = _any_of((word for word, minutes in words.units.items() if minutes == MINUTES["day"]), whole=False)
        self._duration = re.compile(
            rf"(?i){_NOT_IN_A_NUMBER}"
            rf"(?P<counts>(?:\d{{1,3}}(?:, | ?[-–—~〜] ?| \w{{1,4}} )){{0,3}}\d{{1,3}}(?:[.,]\d)?)[- ]?"
            rf"(?:(?P<unit>{_any_of(words.units)})"
            rf"|(?P<kind>[^\W\d]{{4,}}[- ]|[^\W\d]{{2,9}}?)(?P<days>{short})(?![a-z]))"
        )

    def add(self, text: str, language: str, figures: Figures) -> None:
        text = self._amount.sub(lambda match: self._add_amount(match, figures), text)
        figures.ids += _ID.findall(text)
        text = _ID.sub("…", text)
        for day in self._days:
            text = day.sub(lambda match: self._add_day(match, figures), text)
        # Only now, or "two March charges" would be a date.
        with suppress(ValueError):  # it knows the number words of some languages only
            text = self._amount.sub(lambda match: self._add_amount(match, figures), alpha2digit(text, language, 0))
        text = _TIME.sub("…", text)
        text = self._duration.sub(lambda match: self._add_duration(match, figures), text)
        for match in self._number.finditer(text):
            written = match["number"]
            if re.search(r"[.,]\d\d$", written) and not match["percent"]:
                figures.amounts.append(Amount(written, _value(written), frozenset()))
            elif written.isdigit() and len(written) >= 5:
                figures.ids.append(written)
            else:
                figures.numbers.append(_value(written))

    def _add_amount(self, match: re.Match[str], figures: Figures) -> str:
        signs = self._words.signs
        sign = match["code"] if match["code"] in signs else match["before"] or match["after"]
        currencies = signs[sign] if sign else self._words.currency_names.get(match["name"].lower(), set())
        in_thousandths = all(decimals(currency) == 3 for currency in currencies)
        value = _value(match["first"] or match["second"], in_thousandths=in_thousandths)
        figures.amounts.append(Amount(match[0], value, frozenset(currencies)))
        return "…"

    def _add_day(self, match: re.Match[str], figures: Figures) -> str:
        if match["m"] == "may":  # the verb
            return match[0]
        month = int(match["m"]) if match["m"].isdigit() else self._words.months.get(match["m"].lower(), 0)
        parts = match.groupdict()
        year = int(parts["y"]) + 2000 * (len(parts["y"]) == 2) if parts.get("y") else None
        orders = [(month, int(match["d"]))]
        if parts.get("mark") and (self._words.month_first or month > 12):
            orders.append(orders[0][::-1])
        if not (readings := [(year, month, day) for month, day in orders if 0 < month <= 12 and 0 < day <= 31]):
            return match[0]
        figures.days.append(Day(match[0], readings))
        return "…"

    def _add_duration(self, match: re.Match[str], figures: Figures) -> str:
        if re.fullmatch(
            r"(?i)(?:mon|tues|wednes|thurs|fri|satur|sun|holi|yester|to|each |every )", match["kind"] or ""
        ):
            return match[0]
        counts = [_value(count) for count in re.findall(r"\d+(?:[.,]\d)?", match["counts"])]
        unit = self._words.units.get((match["unit"] or match["days"]).lower(), MINUTES["day"])
        figures.durations.append(Duration(match[0], counts, unit, bool(match["kind"])))
        return "…"


_reader = lru_cache(maxsize=64)(_Reader)


def _any_of(words: Iterable[str], *, whole: bool = True) -> str:
    """A pattern for any of the words. Each must stand alone, unless its script has no spaces between words."""
    alike = defaultdict(list)
    for word in sorted(words, key=lambda word: (-len(word), word)):
        before = f"(?<!{_LETTER})" if whole and re.match(_LETTER, word) else ""
        alike[before, f"(?!{_LETTER})" if re.match(_LETTER, word[-1]) else ""].append(re.escape(word))
    return f"(?:{'|'.join(before + '(?:' + '|'.join(some) + ')' + after for (before, after), some in alike.items())})"


def _value(number: str, *, in_thousandths: bool = False) -> Decimal:
    """1,234.50, 1.234,50 and 1 234,50 are one number. A last group of three is thousands, except in a dinar."""
    marks, (*whole, last) = re.findall(r"\D", number), re.split(r"\D", number)
    is_fraction = len(last) != 3 or len(set(marks)) > 1 or whole == ["0"] or (in_thousandths and len(marks) == 1)
    return Decimal(f"{''.join(whole)}.{last}" if whole and marks[-1] in ".," and is_fraction else "".join(whole) + last)
