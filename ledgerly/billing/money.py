"""Money is an integer in minor units beside its currency. This module is where it meets text."""

import re
from decimal import Decimal
from functools import lru_cache

from babel.numbers import format_currency, get_currency_precision, list_currencies

_NUMBER = r"\d{1,3}(?:[,.]\d{3})+(?:[.,]\d{1,3})?|\d{1,12}(?:[.,]\d{1,3})?"
_CODES = "|".join(sorted(list_currencies()))
_UNIT = rf"[$€£¥₹₩₪₫₱]|(?<![A-Za-z])(?:{_CODES}|(?i:usd|eur|gbp|dollars?|euros?|pounds?|bucks|yen))(?![A-Za-z])"
AMOUNT = re.compile(
    rf"(?:{_UNIT})\s?({_NUMBER})(?!\d)|(?<![\w.,-])({_NUMBER})\s?(?:{_UNIT})|(?<![\w.,-])(\d{{1,12}}\.\d\d)(?![.,]?\d)"
)


def major(amount: int, currency: str) -> Decimal:
    """8000 usd is 80.00, and 8000 jpy is 8000."""
    return Decimal(amount).scaleb(-get_currency_precision(currency.upper()))


def minor(amount: Decimal, currency: str) -> int:
    """80.00 usd is 8000. A fraction of a minor unit is dropped."""
    return int(amount.scaleb(get_currency_precision(currency.upper())))


@lru_cache(maxsize=1024)
def money(amount: int, currency: str) -> str:
    return format_currency(major(amount, currency), currency.upper(), locale="en_US")


def amounts_in(text: str) -> set[Decimal]:
    """The sums that `text` names, in major units: "$1,200", "80.00" and "79,90 €" all count."""
    return {_decimal(match[1] or match[2] or match[3]) for match in AMOUNT.finditer(text)}


def _decimal(number: str) -> Decimal:
    *whole, last = re.split("[.,]", number)
    marks = re.findall("[.,]", number)
    # A last group of three is thousands, unless its mark is the only point: dinars have three decimals.
    grouped = len(last) == 3 and (marks[-1:] == [","] or marks.count(".") > 1)
    return Decimal("".join(whole) + last if grouped or not whole else f"{''.join(whole)}.{last}")
