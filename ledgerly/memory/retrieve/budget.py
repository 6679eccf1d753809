"""Fits what is recalled into the token budget. The longest memories give way first, and keep what was asked about."""

from collections.abc import Collection, Sequence

from ledgerly.language.sentences import clip, sentences, tokens
from ledgerly.language.terms import terms
from ledgerly.memory.model import GAP

SHORTEST_EXCERPT = 100
"""Recall leaves a memory out rather than cut it to fewer tokens than this."""


def longest_allowed(sizes: Sequence[int], budget: int) -> int:
    """The size to which the longest must be cut for all to fit. No one memory may take over a third."""
    room = budget
    for number, size in enumerate(sorted(sizes)):
        if size > (share := room // (len(sizes) - number)):
            return min(share, budget // 3)
        room -= size
    return budget // 3


def excerpt(text: str, asked: Collection[str], most_tokens: int) -> str:
    """The sentences that hold the most of the words asked about, in their order."""
    if tokens(text) <= most_tokens:
        return text
    said, kept, room = sentences(text), set[int](), most_tokens - tokens(GAP)
    best_first = sorted(range(len(said)), key=lambda number: -len(set(terms(said[number])).intersection(asked)))
    for number in best_first:
        if (cost := tokens(f"{GAP} {said[number]} ")) <= room:
            kept.add(number)
            room -= cost
        elif not kept:
            return clip(said[number], most_tokens)
    shown = [each if n in kept else GAP for n, each in enumerate(said) if n in kept or n - 1 in kept or n == 0]
    return " ".join(shown)
