"""Finds a value by the talk around it: it has the right shape, a label is in reach, and no nearer label claims it."""

from bisect import bisect_left
from collections.abc import Iterator

import regex

from ledgerly.guards.redaction.patterns import Span, compiled

REACH = 110
"""How far from its label, in characters, a secret is looked for."""

_SOMETHING_ELSE = (
    r"invoices?|inv|orders?|po|receipts?|ref(?:erence)?|tickets?|case|contract|vat|gstin|tracking|waybill|transaction|quote"
    r"|amounts?|serial|sku|part|model|version|build|release|commit|rows?|lines?|port"
    r"|error|status|promo|coupon|discount|voucher|referral|zip|postal|postcode|sort|area|country|cost cent(?:re|er)"
    r"|user\s?names?|user(?= (?:id|name|is))|handle|workspace|project|tenant|org|repo|branch|file|folder"
    r"|room|suite|store"
    r"|(?:account|customer|client|employee|member|request|trace|session|meeting|device|asset|contract)(?= (?:id|n[ou]))"
    r"|(?:supplier|vendor|company)(?= (?:id|n[ou]))|named|called|end(?:ing|s)(?: in| with)?|last (?:four|4)(?: digits)?"
)
_A_PHONE = r"(?:phone|mobile|cell|tel|call|ring|ext|fax)(?=\D*\d\Z)"
_ITS_OWN_LABEL = compiled(
    rf"(?:(?<!\w|\w\.)(?:{_SOMETHING_ELSE}|{_A_PHONE})"
    r"(?:[^\w\n.,]{1,3}(?:numbers?|nos?|nr|ids?|codes?|name|is|are|was|me|us|on|at)\b\.?){0,3}[^\w\n.,]{0,3}"
    r"|\b[a-z]{2,4}_|\+).\Z"
)


def has_its_own_label(text: str, start: int) -> bool:
    """Whether the words just before say that this is an invoice's number, an error code or the like."""
    return bool(_ITS_OWN_LABEL.search(text[max(start - 45, 0) : start + 1]))


def near(label: regex.Pattern[str], value: regex.Pattern[str], text: str, reach: int = REACH) -> Iterator[Span]:
    """The span of each `value` that is within `reach` of a `label`, and that has no other label just before it."""
    places = [place for found in label.finditer(text) for place in found.span()]
    for found in value.finditer(text) if places else ():
        start, end = found.span("it")
        nearest = bisect_left(places, start - reach)
        if nearest < len(places) and places[nearest] <= end + reach and not has_its_own_label(text, start):
            yield start, end
