"""Money is an integer in minor units beside its currency. This module is where it meets text."""

import re
from decimal import Decimal
from functools import lru_cache

from babel.numbers import format_currency, get_currency_symbol, list_currencies

_NO_DECIMALS = (
    "adp afn all bif byr clp cop djf esp gnf huf idr iqd irr isk itl jpy kmf kpw krw lak lbp luf mga mgf mmk mro pyg"
    " rwf sll sos std syp tmm trl ugx uyi vnd vuv xaf xof xpf yer zmk zwd"
)
_OTHER_THAN_TWO = {0: _NO_DECIMALS, 3: "bhd jod kwd lyd omr tnd", 4: "clf uyw"}
_DECIMALS = {currency: count for count, currencies in _OTHER_THAN_TWO.items() for currency in currencies.split()}
"""Part of the stored format: a change would alter every stored amount. Babel's table varies between releases."""

_SIGNS = {"dollar": "$", "buck": "$", "euro": "€", "pound": "£", "yen": "¥"}
_NUMBER = r"\d{1,3}(?:[,.]\d{3})+(?:[.,]\d{1,3})?|\d{1,12}(?:[.,]\d{1,3})?"
_CODES = "|".join(sorted(list_currencies()))
_UNIT = rf"[$€£¥₹₩₪₫₱]|(?<![A-Za-z])(?:{_CODES}|(?i:usd|eur|gbp|dollars?|euros?|pounds?|bucks|yen))(?![A-Za-z])"
AMOUNT = re.compile(
    rf"(?:{_UNIT})\s?({_NUMBER})(?!\d)|(?<![\w.,-])({_NUMBER})\s?(?:{_UNIT})|(?<![\w.,-])(\d{{1,12}}\.\d\d)(?![.,]?\d)"
)


def decimals(currency: str) -> int:
    return _DECIMALS.get(currency.lower(), 2)


def major(amount: int, currency: str) -> Decimal:
    """8000 usd is 80.00, and 8000 jpy is 8000."""
    return Decimal(amount).scaleb(-decimals(currency))


def minor(amount: Decimal, currency: str) -> int:
    """80.00 usd is 8000. A fraction of a minor unit is dropped."""
    return int(amount.scaleb(decimals(currency)))


@lru_cache(maxsize=1024)
def money(amount: int, currency: str) -> str:
    shape = f"¤#,##0.{'0' * decimals(currency)}".rstrip(".")
    return format_currency(major(amount, currency), currency.upper(), shape, locale="en_US", currency_digits=False)


def currency_in(text: str) -> str | None:
    """The first currency that `text` names, as a code or a sign."""
    if (named := re.search(_UNIT, text)) is None:
        return None
    return _SIGNS.get(named[0].lower().removesuffix("s"), named[0].lower())


def may_mean(written: str, currency: str) -> bool:
    """Whether a code or a sign could stand for `currency`. "$" could be any dollar."""
    sign = get_currency_symbol(currency.upper(), "en_US")
    return written.lower() == currency or (not written.isalpha() and sign.endswith(written))


def amounts_in(text: str) -> set[Decimal]:
    """The sums that `text` names, in major units: "$1,200", "80.00" and "79,90 €" all count."""
    return {_decimal(match[1] or match[2] or match[3]) for match in AMOUNT.finditer(text)}


def _decimal(number: str) -> Decimal:
    *whole, last = re.split("[.,]", number)
    marks = re.findall("[.,]", number)
    # A last group of three is thousands, unless its mark is the only point: dinars have three decimals.
    grouped = len(last) == 3 and (marks[-1:] == [","] or marks.count(".") > 1)
    return Decimal("".join(whole) + last if grouped or not whole else f"{''.join(whole)}.{last}")
