"""Logistic regression over a text's embedding, its words and some cues, trained on examples in `policies/`."""

import logging
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import pairwise
from math import log
from typing import Generic, NamedTuple, TypeVar
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
import regex
from platformdirs import user_cache_path

from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.language.terms import terms
from ledgerly.values import digest

Label = TypeVar("Label", bound=str)

SHORT = 12
"""An example of at most this many words is short, and gets `Recipe.short_weight`."""


def words_and_pairs(text: str) -> list[str]:
    """Every stem and every two in a row. In a letter it is "could you" or "how do I" that tells what is wanted."""
    stems = ["0" if any(map(str.isdigit, stem)) else stem for stem in terms(text, frozenset())]
    return [*stems, *map(" ".join, pairwise(stems))]


class Recipe(NamedTuple):
    """A classifier's settings. Words and cues catch what embeddings blur. The embedding's weight is 1."""

    tokens: Callable[[str], list[str]]
    word_weight: float
    cue_weight: float
    by_rarity: bool
    """A rare token counts for more, and one that only a single example has is left out."""
    inverse_penalty: float
    """scikit-learn's C, the inverse of the strength of regularisation."""
    short_weight: float = 1
    """How much a short example counts for. Among many letters, a plain request would otherwise be outvoted."""


FOR_SENTENCES = Recipe(terms, word_weight=0.3, cue_weight=0.3, by_rarity=False, inverse_penalty=28)
FOR_LETTERS = Recipe(
    words_and_pairs, word_weight=1.5, cue_weight=0.2, by_rarity=True, inverse_penalty=12, short_weight=4
)


class _Model(NamedTuple):
    vocabulary: dict[str, int]
    rarity: Vectors
    weights: Vectors
    """A row for each dimension of the embedding, each cue and each token, in that order."""


class Classifier(Generic[Label]):
    """A text classifier. It is trained on first use, which takes seconds, and kept in the user's cache folder."""

    def __init__(
        self,
        examples: Mapping[Label, Sequence[str]],
        cues: Sequence[regex.Pattern[str] | re.Pattern[str]],
        embedder: Embedder,
        recipe: Recipe,
    ) -> None:
        self._examples = examples
        self._cues = cues
        self._embedder = embedder
        self._recipe = recipe

    def probabilities(self, text: str) -> dict[Label, float]:
        """For each label, likeliest first."""
        vocabulary, rarity, weights = self._model
        columns, values = self._features(text, vocabulary, rarity)
        scores = values @ weights[columns]
        odds = np.exp(scores - scores.max())
        return dict(sorted(zip(self._examples, (odds / odds.sum()).tolist(), strict=True), key=lambda entry: -entry[1]))

    def likeness(self, text: str, label: Label) -> float:
        """The cosine to the label's most similar example. It suits a label with too few to learn from."""
        examples = self._embedder.embed_all(list(dict.fromkeys(self._examples[label])))
        return float((examples @ self._embedder.embed(text)).max())

    def _features(self, text: str, vocabulary: Mapping[str, int], rarity: Vectors) -> tuple[list[int], Vectors]:
        """The columns that are not zero, and their values."""
        recipe, tokens = self._recipe, set(self._recipe.tokens(text))
        known = sorted(vocabulary[token] for token in tokens if token in vocabulary)
        length = np.linalg.norm(rarity[known]) if recipe.by_rarity else len(tokens) ** 0.5
        cues = [recipe.cue_weight * bool(cue.search(text)) for cue in self._cues]
        dense = np.concatenate([self._embedder.embed(text), cues])
        values = np.concatenate([dense, recipe.word_weight * rarity[known] / max(length, 1)], dtype=np.float32)
        return [*range(len(dense)), *(len(dense) + column for column in known)], values

    @cached_property
    def _model(self) -> _Model:
        inputs = list(self._examples.items()), [cue.pattern for cue in self._cues], self._embedder.fingerprint
        name = digest(inputs, self._recipe.tokens.__name__, self._recipe[1:])
        path = user_cache_path("ledgerly") / f"classifier-{name}.npz"
        with suppress(OSError, ValueError, EOFError, BadZipFile), np.load(path) as kept:
            return _Model(
                {token: n for n, token in enumerate(kept["tokens"].tolist())}, kept["rarity"], kept["weights"]
            )
        model = self._train()
        with suppress(OSError):  # with no cache, the next start only takes longer
            path.parent.mkdir(parents=True, exist_ok=True)
            partial = path.with_name(f"{uuid4().hex}.npz")
            np.savez(partial, tokens=list(model.vocabulary), rarity=model.rarity, weights=model.weights)
            partial.replace(path)
        return model

    def _train(self) -> _Model:
        from scipy.sparse import csr_matrix
        from sklearn.linear_model import LogisticRegression

        texts = [text for some in self._examples.values() for text in some]
        logging.getLogger(__name__).info("Training a classifier on %d examples. The result is kept.", len(texts))
        seen = Counter(token for text in texts for token in set(self._recipe.tokens(text)))
        by_rarity = self._recipe.by_rarity
        vocabulary = {token: n for n, token in enumerate(sorted(t for t in seen if seen[t] > 1 or not by_rarity))}
        rarity = np.array([1 + by_rarity * log(len(texts) / seen[token]) for token in vocabulary], dtype=np.float32)
        columns, values = zip(*(self._features(text, vocabulary, rarity) for text in texts), strict=True)
        starts = np.cumsum([0, *map(len, columns)])
        features = csr_matrix((np.concatenate(values), np.concatenate(columns), starts), dtype=np.float64)
        labels = np.repeat(np.arange(len(self._examples)), [len(some) for some in self._examples.values()])
        counts_for = [self._recipe.short_weight if len(text.split()) <= SHORT else 1 for text in texts]
        regression = LogisticRegression(C=self._recipe.inverse_penalty, fit_intercept=False, max_iter=500)
        fitted = regression.fit(features, labels, counts_for)
        # Of two labels, only the second gets weights.
        weights = fitted.coef_ if len(fitted.coef_) > 1 else np.concatenate([0 * fitted.coef_, fitted.coef_])
        return _Model(vocabulary, rarity, weights.T.astype(np.float32))
