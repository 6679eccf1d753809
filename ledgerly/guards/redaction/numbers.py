"""Finds cards, IBANs, government ids and security codes."""

from collections.abc import Iterator

import regex
from stdnum import iban, luhn

from ledgerly.guards.redaction.patterns import GAP, IS, Span, compiled, spans

_RUN = compiled(rf"\d++(?:(?:{GAP}|,|&nbsp;){{1,8}}+\d++)*+")
_ISSUERS = compiled(
    r"4\d{12}(?:\d{3}){0,2}|3[47]\d{13}|3(?:0[0-5]|[689]\d)\d{11,13}"
    r"|(?:5[0-8]|2[2-7]|35)\d{14}|6\d{15,18}|220\d{13,16}"
)
_CARD_LABEL = compiled(r"(?<![a-z]|redacted )(?:card|karte|visa|master\s?card|amex|cc(?![a-z]))[^\d.]{0,50}\Z")
_RECORD = r"invoices?|inv|orders?|po|receipts?|ref(?:erence)?|tickets?|vat|tracking|transaction|amounts?|phone|call"
_RECORD_LABEL = compiled(
    rf"(?:\b(?:{_RECORD})\b(?:[^\w\n]{{0,3}}(?:numbers?|nos?|nr|ids?|is|are)\b){{0,2}}[^\w\n]{{0,3}}|\b[a-z]{{2,4}}_|\+)\Z"
)
_IBAN = compiled(
    rf"(?<![a-z\d](?<!iban))[a-z]{GAP}{{0,4}}[a-z](?:{GAP}{{0,4}}+\d){{2}}(?:{GAP}{{0,4}}+[a-z\d]){{11,30}}"
)
_CALLED_AN_IBAN = compiled(
    rf"\biban{IS}{{0,3}}\s*+(?P<it>[a-z]{{2}}\d\d(?: ?(?:\d|(?-i:[A-Z])(?=\w{{0,4}} ?\d))){{11,30}})"
)
_ID_NAME = (
    r"s\.?s\.?n|ss#|social security|social insurance|my social|national (?:insurance|id\w*)|nino|passport|itin"
    r"|driv(?:er['’]?s?|ing) licen[cs]e|(?:government|state|personal) id|id(?:entity)? card|my id(?= n[ou])|aadhaa?r"
    r"|(?-i:NI|SIN|DNI|NIE|DL|TFN)|bsn|pesel|cpf|personnummer|personalausweis|codice fiscale|steuer-?id"
    r"|sécurité sociale|(?:nhs|medicare)(?= n[ou])|residence permit"
)
_ID = (
    rf"(?-i:[A-Z]{{1,6}}[ -]?|[a-z]{{1,2}})?\d(?:{GAP}{{0,3}}+(?-i:[A-Z]{{0,3}}|[a-z]?)\d){{4,18}}+"
    r"(?:[a-z\d]{1,8}|[ -](?-i:[A-HJ-Z]))?"
)
_CALLED_AN_ID = compiled(
    rf"\b(?:{_ID_NAME})(?![a-z])\.?(?: (?:card|of mine|here|on file))?{IS}{{0,4}}[\s,(]*+(?P<it>{_ID})\b"
    rf"|(?<![\w-])(?P<it>\d(?:[ -]?\d){{5,12}}) is (?:my|his|her|the) (?:{_ID_NAME})\b"
)
_SHAPED_LIKE_AN_ID = compiled(
    r"(?<![\w.-]|\d\s)(?P<it>(?!0[03]0|666)\d{3}(?P<gap>\s?[\p{Pd}.]\s?|\s)\d\d(?P=gap)\d{4})(?![\w-]|[.\s]\d)"
    r"|\b(?P<it>(?-i:[A-Z]{2})\s?(?:\d\d\s?){3}(?-i:[A-D])|\d{3}\.\d{3}\.\d{3}-\d\d)\b"
)
_CODES = compiled(
    rf"\b(?:cv[vc]2?|cid|security (?:code|number)|digits on the back|pin(?! code \d{{6}})|one.time code|2fa|otp)"
    rf"{IS}{{0,3}}\s*+(?P<it>\d(?:\s?\d){{2,7}})\b"
)


def cards(text: str) -> Iterator[Span]:
    """A card may stand among other numbers, such as its expiry date, so each stretch of a run is tried."""
    for run in (run for run in _RUN.finditer(text) if len(run[0]) >= 13):
        before = text[max(run.start() - 60, 0) : run.start()]
        labelled = bool(_CARD_LABEL.search(before))
        groups = [group.span() for group in regex.finditer(r"\d+", text, pos=run.start(), endpos=run.end())]
        found = [span for first in range(len(groups)) if (span := _card_from(groups[first : first + 19], text))]
        if labelled and not found and regex.fullmatch(r"(?:\d{4}[ -]?){3}\d{3,8}", run[0]):
            found = [] if _RECORD_LABEL.search(before) else [run.span()]  # mistyped, and still most of a card number
        elif not labelled:
            its_own = (
                run.start() if _RECORD_LABEL.search(before) else None
            )  # the number after "invoice" is the invoice's
            found = [span for span in found if span[0] != its_own and "," not in text[slice(*span)]]
        yield from found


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


def government_ids(text: str) -> Iterator[Span]:
    yield from spans(_CALLED_AN_ID, text)
    for start, end in spans(_SHAPED_LIKE_AN_ID, text):
        if not _RECORD_LABEL.search(text[max(start - 40, 0) : start]):
            yield start, end


def codes(text: str) -> list[Span]:
    return spans(_CODES, text)


def _card_from(groups: list[Span], text: str) -> Span | None:
    digits, gaps, found = "", set[str](), None
    for (start, end), (_, previous_end) in zip(groups, [(0, groups[0][0]), *groups], strict=False):
        digits += text[start:end]
        gaps |= {text[previous_end:start].strip()} if start > previous_end else set()
        # Amounts and dates mix their marks with spaces: "49.00 49.00", "04/03 05/03".
        if len(digits) > 19 or (len(gaps) > 1 and gaps & {".", ",", "/"} and end - start < 4):
            break
        if len(digits) >= 13 and _ISSUERS.fullmatch(plain := f"{int(digits):0{len(digits)}}") and luhn.is_valid(plain):
            found = groups[0][0], end
    return found
