"""Finds API keys and tokens: by a known prefix, or by looking random where keys are spoken of."""

from collections.abc import Iterator

from ledgerly.guards.redaction.nearby import near
from ledgerly.guards.redaction.patterns import IS, ORDINARY, TOKEN, Span, compiled, spans

_MORE = r"(?:[\s\p{Cf}]{1,4}+(?-i:(?=[A-Za-z]{0,40}+\d|[A-Za-z]{0,40}[a-z][A-Z]|[A-Z]{4})[A-Za-z\d]{2,}+))*+"
"""Further pieces of a key that was typed with spaces."""
_KNOWN_KEYS = compiled(
    r"(?P<it>-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----(?s:.*?)(?:-----END [A-Z ]{0,30}PRIVATE KEY-----|\Z))"
    r"|(?<![\w-])(?P<it>(?:[srp]k[_ ](?:live|test)[_ ]|whsec_|gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|shp[a-z]{2}_"
    r"|(?-i:sk-(?=[\w-]{8})|(?:hf|npm|ldg)_(?=[\w-]{20})|A[KS]IA(?=\s?[A-Z\d]{4})|AIza"
    r"|SG\.(?=[\w-]{16})|eyJ(?=[\w-]{8})))"
    rf"(?:[\w\p{{Cf}}-]|\.(?=[\w-]{{8}}))*+{_MORE})"
    rf"|(?:api[ _-]?key|secret|token){IS}{{1,3}}\s*+"
    rf"(?P<it>(?=(?:\s?\w){{16}})(?=[a-z]{{0,7}}\d)[a-z\d]{{3,8}}+(?= ){_MORE})"
)
_LABEL = compiled(
    r"(?<![a-z]|redacted )(?:(?:api)?keys?|secrets?|tokens?|bearer|authori[sz]ation|credentials?|revok|rotat|leak"
    r"|expos|(?-i:A[KS]IA))"
)
_A_NAME = compiled(r"[a-z]{2,12}(?:[-_][a-z]{2,12})+[-_]v?\d{1,4}")
"""What a key is called, such as prod-reporting-2025."""


def keys(text: str) -> Iterator[Span]:
    yield from spans(_KNOWN_KEYS, text)
    for start, end in near(_LABEL, TOKEN, text):
        token = text[start:end]
        mixed = any(map(str.isdigit, token)) and any(map(str.isalpha, token))
        if len(token) >= 16 and mixed and not (ORDINARY.fullmatch(token[:200]) or _A_NAME.fullmatch(token[:200])):
            yield start, end
