"""Pairs of opposite verbs, such as import and export, whose embeddings are nearly the same."""

from ledgerly.language.sentences import pattern

_PAIRS = [
    (pattern(one), pattern(other))
    for one, other in (
        (r"import\w{0,3}(?<!ant)", r"export\w*"),
        (r"upload\w*", r"download\w*"),
        (
            r"enabl\w+|activat\w+|(?:turn|switch)\w*(?: \w+){0,2} on",
            r"disabl\w+|deactivat\w+|(?:turn|switch)\w*(?: \w+){0,3} off",
        ),
        (r"add(?:ing)?|invit(?:e|ing)|creat(?:e|ing)", r"remov(?:e|ing)|delet(?:e|ing)"),
        (r"connect\w*|link(?:ing)?", r"disconnect\w*|unlink\w*"),
        (r"archiv(?:e|ing)", r"unarchiv\w+"),
        (r"lock(?:ing)?", r"unlock\w*"),
    )
]

Directions = set[tuple[int, bool]]


def directions_in(text: str) -> Directions:
    """Each pair that the text names just one side of, with that side."""
    sides = ((bool(one.search(text)), bool(other.search(text))) for one, other in _PAIRS)
    return {(number, first) for number, (first, second) in enumerate(sides) if first != second}


def is_the_opposite(one: Directions, other: Directions) -> bool:
    return any((number, not side) in other for number, side in one)
