"""Finds the memories that resemble each other, for linking, merging and summarising."""

from collections.abc import Iterator

import numpy as np

from ledgerly.language.embedder import Vectors

COMPARED = 1000
"""A memory is compared with this many before it, so that the work grows no faster than the memories."""
_BLOCK = 128


def earlier_like(vectors: Vectors, similarity: float, first: int = 0) -> Iterator[list[int]]:
    """For each row from `first` on, the rows before it that are at least this similar, most similar first."""
    for start in range(first, len(vectors), _BLOCK):
        oldest = max(start - COMPARED, 0)
        block = vectors[start : start + _BLOCK] @ vectors[oldest : start + _BLOCK].T
        for row, scores in enumerate(block, start):
            close = np.flatnonzero(scores[: row - oldest] >= similarity)
            yield (oldest + close[np.argsort(-scores[close], kind="stable")]).tolist()
