"""How a language writes months, units of time and currencies. All of it comes from Babel's locale data."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import lru_cache
from itertools import permutations

from babel import Locale, UnknownLocaleError
from babel.dates import format_timedelta
from babel.numbers import get_currency_name, get_group_symbol, list_currencies
from babel.units import format_unit

MINUTES = {"minute": 1, "hour": 60, "day": 1440, "week": 7 * 1440, "month": 30 * 1440, "year": 360 * 1440}
"""A year is twelve months of thirty days, so that "12 months" and "1 year" are the same length."""
_COMMON = ("usd", "eur", "gbp", "jpy", "chf", "sek", "dkk", "nok", "pln", "cny", "inr", "mxn", "cad")
_COUNTS = (1, 2, 5)
"""Between them they call for each plural form that most languages have."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words are in lower case."""

    months: dict[str, int]
    units: dict[str, int]
    """The minutes in each."""
    signs: dict[str, set[str]]
    """The currencies that each sign or code may mean. These keep their case."""
    currency_names: dict[str, set[str]]
    dotted_dates: bool
    """22.12. is a day."""
    month_first: bool
    """12/11 may be a day in December."""
    spaced_thousands: bool


@lru_cache(maxsize=64)
def vocabulary(languages: frozenset[str], currencies: frozenset[str]) -> Vocabulary:
    """The words of these languages and of English. Only the given and the commonest currencies are known by name."""
    english = Locale("en")
    others = list(_locales(languages - {"en"}))
    months, units, signs, names = dict[str, int](), dict[str, int](), defaultdict(set), defaultdict(set)
    for code in list_currencies():
        signs[code].add(code.lower())
    for locale in (english, *others):
        months |= _months(locale)
        units |= _units(locale)
        for code, sign in locale.currency_symbols.items():
            if not sign.isalpha() or code.lower() in (*currencies, *_COMMON):
                # "$" may be any currency whose sign holds it, such as CA$.
                for written in (sign, *re.findall(r"[^\w\s.]", sign)):
                    signs[written].add(code.lower())
        for currency in {*currencies, *_COMMON}:
            for name in _names(currency.upper(), locale):
                names[name].add(currency)
    for short, long in permutations(list(names), 2):
        if not short.isascii() and long.endswith(short):  # ドル may be 米ドル
            names[short] |= names[long]
    signs["US$"].add("usd")
    for currency in currencies:
        names[currency].add(currency)
    return Vocabulary(
        months,
        units,
        dict(signs),
        dict(names),
        dotted_dates=any("." in each.date_formats["short"].pattern for each in others),
        month_first=not others or any(_month_before_day(each) for each in others),
        spaced_thousands=any(get_group_symbol(each).isspace() for each in others),
    )


def _locales(languages: Iterable[str]) -> Iterator[Locale]:
    for language in sorted(languages):
        with suppress(UnknownLocaleError, ValueError):  # its figures are then read as English ones
            yield Locale.parse(language.replace("-", "_"))


def _month_before_day(locale: Locale) -> bool:
    pattern: str = locale.date_formats["short"].pattern
    return pattern.find("M") < pattern.find("d")


def _months(locale: Locale) -> dict[str, int]:
    lists = (locale.months[use][width] for use in ("format", "stand-alone") for width in ("abbreviated", "wide"))
    named = {name.lower().rstrip("."): number for each in lists for number, name in each.items()}
    return {name: number for name, number in (named | {"sept": 9}).items() if not any(map(str.isdigit, name))}


def _units(locale: Locale) -> dict[str, int]:
    """The word after the number, alone and in "in 2 days", where it may take another case."""
    units: dict[str, int] = {}
    for unit, minutes in MINUTES.items():
        length = timedelta(days=365) if unit == "year" else timedelta(minutes=minutes)
        phrases = [format_unit(count, f"duration-{unit}", locale=locale) for count in _COUNTS]
        phrases.append(format_timedelta(2 * length, threshold=2, add_direction=True, locale=locale))
        units |= {word[1].lower(): minutes for phrase in phrases if (word := re.search(r"\d\s*(\w+)", phrase))}
    return units


def _names(code: str, locale: Locale) -> set[str]:
    """The noun of its name: "pounds" of "British pounds", and "livres" of "livres sterling"."""

    def words(currency: str, count: int) -> list[str]:
        return re.split(r"[\s-]+", get_currency_name(currency, count, locale).lower())

    noun_first = words("USD", 1)[0] == words("CAD", 1)[0]
    return {words(code, count)[0 if noun_first else -1] for count in _COUNTS}
