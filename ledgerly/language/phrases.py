"""Regular expressions as policy files give them: a list of alternatives that match whole words, in any case."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import Annotated

import regex
from pydantic import AfterValidator


def compile_phrases(phrases: Sequence[str], words: Mapping[str, Sequence[str]] | None = None) -> regex.Pattern[str]:
    """`%name%` stands for that entry of `words`, and an entry may use those above it. No phrases match nothing."""
    source = "|".join(phrases) or "(?!)"
    for name, entry in reversed(list((words or {}).items())):
        source = source.replace(f"%{name}%", f"(?:{'|'.join(entry)})")
    return _compile(source)


@cache
def _compile(source: str) -> regex.Pattern[str]:
    either_apostrophe = source.replace("'", "['’]")
    return regex.compile(rf"(?-f)(?<!\w)(?:{either_apostrophe})(?!\w)", regex.I | regex.V1 | regex.S)


def _valid(phrase: str) -> str:
    try:
        regex.compile(phrase, regex.V1)
    except regex.error as error:
        raise ValueError(f"not a valid regular expression: {error}") from None
    return phrase


Phrases = list[Annotated[str, AfterValidator(_valid)]]
