"""Reads how many seats a customer speaks of: a total, a change or a multiple."""

import re
from decimal import Decimal
from typing import TypedDict

from text_to_num import alpha2digit

from ledgerly.billing.money import AMOUNT
from ledgerly.language.dates import MONTH
from ledgerly.language.sentences import pattern

SEAT = r"(?:seats?|licen[cs]es?|users?|logins?)"
_PERSON = r"(?:people|persons?|staff|employees?|members?|workers?|colleagues?|hires?|starters?|heads?|of us)"
_N = r"(?<![\w.,-])(\d{1,6})(?![\w%]|[.,]\d)"

_NO_COUNT = pattern(rf"\d+ (?:(?:more )?(?:day|week|month|year)s?|per ?cent|{MONTH})|(?:{MONTH}) \d+|(?:each|per) 1")
_ONE = pattern(rf"(?:an?|another)(?= (?:(?:extra|additional|new|more|single) )?(?:{SEAT}|person|employee)(?<!s)\b)")
_AS_IT_IS = pattern(
    rf"(?:from|instead of|rather than|than|versus|vs\.?|not|our|(?:our|the) (?:current|existing|same)"
    rf"|(?<!if )(?:we|i)(?:'re| are|'ve got| have| pay for)(?: currently| now| on| at)*|currently(?: on| at)?) {_N}"
)
_MORE = pattern(
    rf"(?:add\w*|another|extra|additional|hir(?:e|ed|ing)|(?:t(?:ake|ook|aking)|br(?:ing|ought)\w*) on|onboard\w*"
    rf"|(?:increas|grow|grew|rais|up)\w*(?: \w+){{0,3}} by)(?: about| around| just| say)? {_N}",
    rf"{_N}(?: \w+)? (?:more|extra|additional|new|further|added|join\w*)",
    rf"\+ ?{_N}",
)
_FEWER = pattern(
    rf"(?:remov\w+|drop\w*|cut\w*|los[et]|losing|shed\w*|(?:t(?:ake|ook|aking)) (?:off|away|out)|g[ai]v\w+ (?:up|back)"
    rf"|g[eo]t\w* rid of|minus|without|(?:reduc|decreas|shrink|shrank|down|lower)\w*(?: \w+){{0,3}} by)"
    rf"(?: about| around| just| say)? {_N}",
    rf"{_N}(?: \w+){{0,2}} (?:fewer|less|removed|off|left|leav\w+)",
)
_TOTAL = pattern(rf"(?:to|at) {_N}", rf"{_N}(?: \w+)? (?:in )?(?:total|all|altogether)")
_TIMES = {r"doubl\w+|twice (?:as many|the)": "2", r"tripl\w+": "3", r"halv\w+|half (?:of )?(?:as many|the|our)": "0.5"}


class Seats(TypedDict, total=False):
    quantity: int
    more_seats: int
    seats_times: Decimal


def seats_in(text: str, *, people_count: bool) -> Seats:
    """The seats that the text names.

    With `people_count`, "30 people" are seats too. That suits a quote, and is too bold for an order.
    """
    noun = f"(?:{SEAT}|{_PERSON}|team|headcount)" if people_count else SEAT
    text = _NO_COUNT.sub("", AMOUNT.sub("", _ONE.sub(_as_a_number, alpha2digit(text, "en", 0))))
    if not pattern(noun).search(text):
        return Seats()
    counted = pattern(rf"{_N}[ -](?:\w+ )?{noun}", rf"{noun}(?: count)?(?: of|:)? {_N}")
    wanted = _AS_IT_IS.sub("", text)
    if total := _number(_TOTAL, wanted):
        return Seats(quantity=total)
    if change := _number(_MORE, wanted) - _number(_FEWER, wanted):
        return Seats(more_seats=change)
    if times := next((Decimal(times) for words, times in _TIMES.items() if pattern(words).search(text)), None):
        return Seats(seats_times=times)
    # "We have 30 people now. What would Pro cost?" gives the number to price, if no other is given.
    total = _number(counted, wanted) or (_number(counted, text) if people_count else 0)
    return Seats(quantity=total) if total else Seats()


def _as_a_number(article: re.Match[str]) -> str:
    return "another 1" if article[0].lower() == "another" else "1"


def _number(shape: re.Pattern[str], text: str) -> int:
    """The last one that is written in this shape, or 0."""
    return next((int(n) for match in reversed(list(shape.finditer(text))) for n in match.groups() if n), 0)
