"""Finds cards and IBANs, by their checksums."""

from collections.abc import Iterator

import regex
from stdnum import iban, luhn

from ledgerly.guards.redaction.nearby import has_its_own_label
from ledgerly.guards.redaction.patterns import GAP, IS, Span, compiled, spans

MOST_GROUPS = 60

_DIGITS = compiled(r"\d+")
_RUN = compiled(rf"\d++(?:(?:{GAP}|,|&nbsp;){{1,8}}+\d++)*+")
_ISSUERS = compiled(
    r"4\d{12}(?:\d{3}){0,2}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11,13}"
    r"|(?:5[0-8]|2[2-7]|35)\d{14}|6\d{15,18}|220\d{13,16}"
)
_CARD_LABEL = compiled(r"(?<![a-z]|redacted )(?:card|karte|visa|master\s?card|amex|cc(?![a-z]))[^\d.]{0,50}\Z")
_CARD_DETAILS = compiled(r"\W{1,3}(?:exp(?:iry|ires)?\W{1,3}\d\d ?/|cv[vc])")
_IN_FOURS = compiled(rf"(?:\d{{4}}{GAP}{{1,3}}){{3,4}}\d{{1,4}}")
_FOUR_FOURS = compiled(r"(?<!\d|\d{4}\W)\d{4}(?P<gap>[\s-])\d{4}(?:(?P=gap)\d{4}){2}(?!\d|(?P=gap)\d{4})")
_IBAN = compiled(
    rf"(?<![a-z\d](?<!iban))[a-z]{GAP}{{0,4}}[a-z](?:{GAP}{{0,4}}+\d){{2}}(?:{GAP}{{0,4}}+[a-z\d]){{11,30}}"
)
_CALLED_AN_IBAN = compiled(
    rf"\biban{IS}{{0,3}}\s*+(?P<it>[a-z]{{2}}\d\d(?: ?(?:\d|(?-i:[A-Z])(?=\w{{0,4}} ?\d))){{11,30}})"
)


def cards(text: str) -> Iterator[Span]:
    for run in (run for run in _RUN.finditer(text) if len(run[0]) >= 13):
        labelled = bool(_CARD_LABEL.search(text[max(run.start() - 60, 0) : run.start()]))
        claimed = has_its_own_label(text, run.start()) and not _CARD_DETAILS.match(text, run.end())
        found = _cards_in(run)
        if labelled and not found and not claimed and regex.fullmatch(r"(?:\d{4}[ -]?){3}\d{3,8}", run[0]):
            yield run.span()  # mistyped, and still most of a card number
        for start, end in found:
            # The number after "invoice" is the invoice's, unless it is written as cards are.
            its_own = claimed and start == run.start() and not _IN_FOURS.fullmatch(text[start:end])
            if labelled or not (its_own or "," in text[start:end]):
                yield start, end


def _cards_in(run: regex.Match[str]) -> list[Span]:
    """A card may stand among other numbers, such as its expiry date, so each stretch of a run is tried."""
    text = run.string
    groups = [group.span() for group in _DIGITS.finditer(text, *run.span())]
    # In a table or a dump of single digits, some stretch would always have a card's checksum.
    firsts = [n for n, (start, end) in enumerate(groups) if len(groups) <= MOST_GROUPS or end - start >= 4]
    found = [span for first in firsts if (span := _card_from(groups[first : first + 19], text))]
    of_any_issuer = (each for each in _FOUR_FOURS.finditer(run[0]) if luhn.is_valid(_plain(each[0])))
    return found + [(run.start() + each.start(), run.start() + each.end()) for each in of_any_issuer]


def ibans(text: str) -> Iterator[Span]:
    yield from spans(_CALLED_AN_IBAN, text)
    for match in _IBAN.finditer(text, overlapped=True):
        places = [at for at in range(*match.span()) if text[at].isalnum()]
        compact = "".join(text[at] for at in places)
        for length in range(15, len(compact) + 1) if compact.isascii() else ():
            end = places[length - 1] + 1
            if not text[end : end + 1].isalnum() and iban.is_valid(compact[:length], check_country=False):
                yield match.start(), end
                break


def _card_from(groups: list[Span], text: str) -> Span | None:
    digits, gaps, found = "", set[str](), None
    for (start, end), (_, previous_end) in zip(groups, [(0, groups[0][0]), *groups], strict=False):
        digits += text[start:end]
        gaps |= {text[previous_end:start].strip()} if start > previous_end else set()
        # Amounts and dates mix their marks with spaces: "49.00 49.00", "04/03 05/03".
        if len(digits) > 19 or (len(gaps) > 1 and gaps & {".", ",", "/"} and end - start < 4):
            break
        if len(digits) >= 13 and _ISSUERS.fullmatch(plain := _plain(digits)) and luhn.is_valid(plain):
            found = groups[0][0], end
    return found


def _plain(number: str) -> str:
    """Its digits alone, in ASCII whatever their script."""
    return "".join(str(int(mark)) for mark in number if mark.isdecimal())
