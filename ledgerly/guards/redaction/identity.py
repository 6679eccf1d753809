"""Finds government ids: by a well-known shape, or by a number's standing near the name of a document."""

from collections.abc import Iterator

from ledgerly.guards.redaction.nearby import has_its_own_label, near
from ledgerly.guards.redaction.patterns import GAP, IS, ORDINARY_NUMBER, Span, compiled, spans

_ID_NAME = (
    r"s\.?s\.?n|ss#|social security|social insurance|my social|national (?:insurance|id\w*)|nino|passport|itin"
    r"|driv(?:er['’]?s?|ing) licen[cs]e|(?:government|state|personal) id|id(?:entity)? card|my id(?= n[ou])|aadhaa?r"
    r"|(?-i:NI|SIN|DNI|NIE|DL|TFN)|bsn|pesel|cpf|personnummer|personalausweis|codice fiscale|steuer-?id"
    r"|sécurité sociale|(?:nhs|medicare)(?= n[ou])|residence permit|nric|curp|rrn|hkid|emirates id|voter id|green card"
    r"|(?<=\b(?:my|his|her|\w+(?:an|ish|ese)|(?-i:[A-Z]{2})) )(?:id|licen[cs]e) n(?:umber|o)"
    r"|tax file|personal (?:tax id|identity)|(?-i:PAN|PPS|PPSN|CPR|NIF|NIN|IRD|RUT|CNIC|AHV)"
    r"|citizen\w* (?:service|id|n[ou])\w*"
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
    r"(?=\d{3})(?<![\w.-]|\d\s)(?P<it>(?!0[03]0|666)\d{3}(?P<gap>\s?[\p{Pd}.]\s?|\s)\d\d(?P=gap)\d{4})(?![\w-]|[.\s]\d)"
    r"|\b(?P<it>(?-i:[A-Z]{2})\s?(?:\d\d\s?){3}(?-i:[A-D])|\d{3}\.\d{3}\.\d{3}-\d\d)\b"
)
_A_DOCUMENT = compiled(rf"\b(?:{_ID_NAME})(?![a-z])")
_ITS_NUMBER = compiled(
    rf"(?<![\w$€£#+/.-])(?!{ORDINARY_NUMBER})(?P<it>(?-i:(?=(?:[A-Z]{{0,6}}[ ./-]?\d){{6}})(?:[A-Z]{{1,2}} )?"
    r"[A-Z\d]++(?:[ ./-](?=[A-Z]?\d)[A-Z\d]++){0,7}+(?:-[A-Z]\b)?|(?=(?:[A-Z]{0,6}\d){4})[A-Z\d]{9,20}+))(?![\w-])"
)


def government_ids(text: str) -> Iterator[Span]:
    if _A_DOCUMENT.search(text):
        yield from spans(_CALLED_AN_ID, text)
        yield from near(_A_DOCUMENT, _ITS_NUMBER, text, reach=80)
    yield from (span for span in spans(_SHAPED_LIKE_AN_ID, text) if not has_its_own_label(text, span[0]))
