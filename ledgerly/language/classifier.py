"""Logistic regression over a text's embedding and its words, trained on the examples in `policies/`."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from uuid import uuid4

import numpy as np

from ledgerly.language.terms import terms
from ledgerly.storage.embedder import Embedder, Vectors
from ledgerly.values import digest

WORD_WEIGHT = 0.6
"""Words catch what embeddings blur, such as "twice". They count for a little less."""
PENALTY = 3e-5
STEPS = 200


class Classifier:
    """Training takes a few seconds, so it happens on first use and its result is kept in `cache`."""

    def __init__(self, examples: Mapping[str, Sequence[str]], embedder: Embedder, cache: Path) -> None:
        self._examples = examples
        self._embedder = embedder
        self._cache = (
            cache / f"router-{digest(list(examples.items()), embedder.name, WORD_WEIGHT, PENALTY, STEPS)}.npy"
        )

    def probabilities(self, text: str) -> dict[str, float]:
        """For each label, likeliest first."""
        chances = _softmax(self._features(text) @ self._weights).tolist()
        return dict(sorted(zip(self._examples, chances, strict=True), key=lambda entry: -entry[1]))

    def _features(self, text: str) -> Vectors:
        present = set(terms(text))
        bag = np.zeros(len(self._vocabulary), dtype=np.float32)
        bag[[self._vocabulary[term] for term in present if term in self._vocabulary]] = 1
        return np.concatenate(
            [self._embedder.embed(text), bag * np.float32(WORD_WEIGHT / max(len(present), 1) ** 0.5)]
        )

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        found = {term for texts in self._examples.values() for text in texts for term in terms(text)}
        return {term: column for column, term in enumerate(sorted(found))}

    @cached_property
    def _weights(self) -> Vectors:
        try:
            weights: Vectors = np.load(self._cache)
            if len(weights) == len(self._features("")):
                return weights
        except (OSError, ValueError, EOFError):
            pass
        weights = self._train()
        self._cache.parent.mkdir(exist_ok=True)
        partial = self._cache.with_name(f"{uuid4().hex}.npy")
        np.save(partial, weights)
        partial.replace(self._cache)
        return weights

    def _train(self) -> Vectors:
        """Gradient descent with momentum. The loss is convex, so the result is always the same."""
        features = np.array([self._features(text) for texts in self._examples.values() for text in texts])
        counts = [len(texts) for texts in self._examples.values()]
        wanted = np.repeat(np.eye(len(counts), dtype=np.float32), counts, axis=0)
        weights = velocity = np.zeros((features.shape[1], len(counts)), dtype=np.float32)
        for _ in range(STEPS):
            gradient = (
                features.T @ (_softmax(features @ weights) - wanted) / len(features) + PENALTY * weights
            )
            velocity = 0.9 * velocity - 10 * gradient
            weights = weights + velocity
        return weights


def _softmax(scores: Vectors) -> Vectors:
    raised: Vectors = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)  # type: ignore[no-any-return]
