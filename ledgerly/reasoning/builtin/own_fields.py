"""Finds the value of a profile field that a user has added with only a label and a few examples.

The label, the key and the examples' subjects are the field's names. A sentence states the field if it gives one of
those a value, or if it is an example with another value in it. Where the examples' values are codes, so must it be.
"""

import re
from collections.abc import Iterator

from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import pattern
from ledgerly.memory.observe import Claim
from ledgerly.memory.profile import ProfileField

_OURS = r"(?:our|my|the)(?: new| current| updated| correct)?"
_IS = r"(?: (?:is|are|has changed to|changed to|will be|should be)(?: now| actually)?:? | ?[:=] ?)"
_EXAMPLE = re.compile(rf"(?i){_OURS} (?P<name>.+?){_IS}(?P<value>.+?)[.!]?$")
_CODE = r"(?=[\w/#.@-]*[\d@])[\w#](?:[\w/.@+-]*\w)?"
_PHRASE = r"\w[^;!?\n]{0,80}?(?=[.;!?]?$|[;!?]|,? (?:and|but|so|now|please|thanks|from now on)\b)"
_NAME_OR_CODE = re.compile(rf"(?<= )(?:{_CODE}|[A-Z][\w-]+(?: [A-Z][\w-]+)*)")
_NO_VALUE = pattern(
    r"wrong|incorrect|missing|invalid|unknown|blank|empty|outdated|out of|required|needed|different|same|going|still"
)


class OwnField:
    def __init__(self, key: str, field: ProfileField) -> None:
        self._key, self._field = key, field
        values, frames = list(_example_values(field)), []
        are_codes = values and all(re.fullmatch(_CODE, value) for _, value in values)
        shape = "|".join(map(re.escape, field.choices)) or (_CODE if are_codes else _PHRASE)
        value, name = f"(?P<value>{shape})", f"(?:{'|'.join(map(re.escape, names_of(key, field)))})"
        for example, shown in (pair for pair in values if not _EXAMPLE.match(pair[0])):
            before, _, after = example.rstrip(".!").rpartition(shown)
            frames.append(f"{re.escape(before)}{value}{re.escape(after)}")
        frames += [
            rf"(?:^|\b{_OURS} |\bnew ){name}(?: for (?:us|\w+ invoices))?{_IS}{value}",
            rf"\b(?:change|update|set) {_OURS} {name} to {value}",
            rf"\b(?:use|quote|put) {value} as {_OURS} {name}",
        ]
        if are_codes:
            frames += [rf"{value} is {_OURS} {name}", rf"\b(?:our|my|new|use|quote|put|add) {name},? {value}"]
        self._frames = [re.compile(frame, re.I) for frame in frames]

    def claim_in(self, sentence: str) -> Claim | None:
        for match in filter(None, (frame.search(sentence) for frame in self._frames)):
            value = self._field.choice(match["value"]) or match["value"]
            if not (NEGATION.search(sentence[: match.end()].rpartition(", ")[2]) or _NO_VALUE.search(value)):
                return Claim(quote=match[0], key=self._key, value=value)
        return None


def names_of(key: str, field: ProfileField) -> list[str]:
    """What a customer may call the field, longest first."""
    subjects = [match["name"] for example in field.examples if (match := _EXAMPLE.match(example))]
    names = {name.lower() for name in (field.label, key.replace("_", " "), *subjects)}
    return sorted(names, key=lambda name: (-len(name), name))


def _example_values(field: ProfileField) -> Iterator[tuple[str, str]]:
    """Each example with its value: what follows "is", or else its last code or name."""
    for example in field.examples:
        if match := _EXAMPLE.match(example):
            yield example, match["value"]
        elif found := _NAME_OR_CODE.findall(example):
            yield example, next((word for word in found if re.fullmatch(_CODE, word)), found[-1])
