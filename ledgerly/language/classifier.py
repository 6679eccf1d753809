"""Logistic regression over a text's embedding, its words and some cues, trained on examples in `policies/`."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar
from uuid import uuid4

import numpy as np
import regex
from platformdirs import user_cache_path

from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.language.terms import terms
from ledgerly.values import digest

Label = TypeVar("Label", bound=str)

WORD_WEIGHT = 0.3
CUE_WEIGHT = 0.3
"""Words and cues catch what embeddings blur, such as "twice". The embedding itself has a length of 1."""
PENALTY = 3e-5
STEPS = 200


class Classifier(Generic[Label]):
    """Training takes seconds, so it waits for the first use, and the user's cache folder keeps the weights."""

    def __init__(
        self, examples: Mapping[Label, Sequence[str]], cues: Sequence[regex.Pattern[str]], embedder: Embedder
    ) -> None:
        self._examples = examples
        self._cues = cues
        self._embedder = embedder

    def probabilities(self, text: str) -> dict[Label, float]:
        """For each label, likeliest first."""
        chances = _softmax(self._features(text) @ self._weights).tolist()
        return dict(sorted(zip(self._examples, chances, strict=True), key=lambda entry: -entry[1]))

    def likeness(self, text: str) -> dict[Label, float]:
        """For each label, the cosine to its most similar example. It suits a label with too few to learn from."""
        vector = self._embedder.embed(text)
        return {label: float((vectors @ vector).max()) for label, vectors in self._example_vectors.items()}

    @cached_property
    def _example_vectors(self) -> dict[Label, Vectors]:
        return {label: self._embedder.embed_all(texts) for label, texts in self._examples.items()}

    def _features(self, text: str) -> Vectors:
        present = set(terms(text))
        bag = np.zeros(len(self._vocabulary))
        bag[[self._vocabulary[term] for term in present if term in self._vocabulary]] = WORD_WEIGHT
        cues = [CUE_WEIGHT * bool(cue.search(text)) for cue in self._cues]
        return np.concatenate([self._embedder.embed(text), bag / max(len(present), 1) ** 0.5, cues], dtype=np.float32)

    @cached_property
    def _vocabulary(self) -> dict[str, int]:
        found = {term for texts in self._examples.values() for text in texts for term in terms(text)}
        return {term: column for column, term in enumerate(sorted(found))}

    @cached_property
    def _weights(self) -> Vectors:
        inputs = list(self._examples.items()), list(self._vocabulary), [cue.pattern for cue in self._cues]
        name = digest(inputs, self._embedder.fingerprint, WORD_WEIGHT, CUE_WEIGHT, PENALTY, STEPS)
        path = user_cache_path("ledgerly") / f"classifier-{name}.npy"
        with suppress(OSError, ValueError, EOFError):
            return np.asarray(np.load(path))
        weights = self._train()
        with suppress(OSError):  # with no cache, the next start only takes longer
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(partial := path.with_name(f"{uuid4().hex}.npy"), weights)
            partial.replace(path)
        return weights

    def _train(self) -> Vectors:
        """Gradient descent with momentum, from zero. Nothing is random, so the result is always the same."""
        features = np.array([self._features(text) for texts in self._examples.values() for text in texts])
        counts = [len(texts) for texts in self._examples.values()]
        wanted = np.repeat(np.eye(len(counts), dtype=np.float32), counts, axis=0)
        weights = velocity = np.zeros((features.shape[1], len(counts)), dtype=np.float32)
        for _ in range(STEPS):
            gradient = features.T @ (_softmax(features @ weights) - wanted) / len(features) + PENALTY * weights
            velocity = 0.9 * velocity - 10 * gradient
            weights = weights + velocity
        return weights


def _softmax(scores: Vectors) -> Vectors:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(raised / raised.sum(axis=-1, keepdims=True))
