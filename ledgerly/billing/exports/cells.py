"""The cells of an export as values. Nothing is guessed: the whole file settles what 1,200 and 03/04/2026 mean."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal

from babel.numbers import NumberFormatError, parse_decimal

from ledgerly.billing.money import decimals, minor
from ledgerly.billing.timestamps import DateOrder, read_moment

_LOCALES = {".": "en_US", ",": "de_DE"}
_BLANKS = {"", "-", "–", "—", "n/a", "na", "#n/a", "null", "none", "nan"}
_TRUTHS = dict.fromkeys(["true", "yes", "y", "1", "wahr", "vrai", "verdadero"], True)
_TRUTHS |= dict.fromkeys(["false", "no", "n", "0", "falsch", "faux", "falso"], False)
_PADDING = re.compile(r"(?<![\d\s'’])[\s'’]+|[\s'’](?=\d{3}(?!\d)|\D|$)")
"""Between digits, a space or an apostrophe can only part thousands. "3 50" is no sum."""
_SUM = re.compile(r"(-?)(?:[A-Za-z]{0,3}[$€£¥₹]|[A-Za-z]{3})?(-?[\d.,]{1,30})(?:[$€£¥₹]|[A-Za-z]{3})?")


@dataclass(frozen=True)
class Row:
    """Each method takes a column's plain name, and raises ValueError with the column, the value and the way out."""

    cells: dict[str, str]
    dates: DateOrder | None
    decimal_marks: frozenset[str]

    def text(self, column: str) -> str | None:
        cell = self.cells.get(column, "")
        return None if cell.lower() in _BLANKS else cell

    def needed(self, column: str) -> str:
        if (cell := self.text(column)) is None:
            raise ValueError(f"{_title(column)} is empty")
        return cell

    def keyword(self, column: str) -> str:
        return "_".join((self.text(column) or "").lower().split())

    def truth(self, column: str) -> bool | None:
        if (cell := self.keyword(column)) and cell not in _TRUTHS:
            raise ValueError(f"{_title(column)} is {cell!r:.40}. Write true or false")
        return _TRUTHS.get(cell)

    def moment(self, column: str) -> datetime | None:
        try:
            return read_moment(cell, self.dates) if (cell := self.text(column)) else None
        except ValueError as error:
            raise ValueError(f"{_title(column)}: {error}") from None

    def amount(self, column: str) -> int | None:
        """In minor units of the row's currency."""
        if (cell := self.text(column)) is None:
            return None
        currency, said = self.needed("currency").lower(), f"{_title(column)} is {cell!r:.40}"
        values = {value for mark, value in readings(cell).items() if mark in self.decimal_marks}
        if len(values) > 1:
            raise ValueError(f"{said}, which could be {min(values):f} or {max(values):f}. Leave out any thousands mark")
        if not values:
            raise ValueError(f"{said}. Write every amount in the file one way, as in 1200.50")
        value = round(values.pop(), 6)  # a spreadsheet may write 79.9 as 79.90000000000001
        if value != round(value, max(decimals(currency), 2)):
            raise ValueError(f"{said}, which has too many decimals for {currency.upper()}")
        return minor(value, currency)


def readings(cell: str) -> dict[str, Decimal]:
    """What a sum would be with each decimal mark that fits it."""
    found: dict[str, Decimal] = {}
    if written := _SUM.fullmatch(_PADDING.sub("", cell).replace("−", "-")):
        for mark, locale in _LOCALES.items():
            with suppress(NumberFormatError, ArithmeticError):
                if abs(value := parse_decimal(written[1] + written[2], locale, strict=True)) < 10**15:
                    found[mark] = value
    return found


def decimal_marks_shown_by(cells: list[str]) -> frozenset[str]:
    """The marks that fit every sum. If the file mixes the two, each sum has to be plain by itself."""
    marks = frozenset(_LOCALES)
    return marks.intersection(*filter(None, map(readings, set(cells)))) or marks


def _title(column: str) -> str:
    return column.replace("_", " ").title().replace("Id", "ID")
