"""Adapts any LangChain `Embeddings` to the scale on which Ledgerly's thresholds are set.

Many models put all text in one narrow cone, so that unrelated sentences have a similarity of 0.7, and a threshold
of 0.3 would let everything through. Subtracting the mean vector of some unrelated sentences brings that back to 0.
"""

from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache

import numpy as np
from langchain_core.embeddings import Embeddings

from ledgerly.errors import ModelError
from ledgerly.language.embedder import Embedder, Vectors, shared_embedder, unit
from ledgerly.values import Json, digest

UNRELATED = (
    "The ferry leaves the harbour at dawn.",
    "Could you pass me the salt?",
    "Two of the violins were out of tune.",
    "Our neighbour keeps bees behind the shed.",
    "Why is the sky red tonight?",
    "Glaciers move a few metres in a year.",
    "She scored in the last minute of the match.",
    "Knead the dough, and leave it for an hour.",
    "I lost my umbrella on the tram.",
    "The museum has a new wing for pottery.",
    "How tall does a birch grow?",
    "A prime number has exactly two divisors.",
    "We painted the kitchen yellow.",
    "The novel ends in a snowstorm.",
    "Please walk the dog before lunch.",
    "Parliament sat late into the night.",
)
"""Stored vectors are relative to these, so changing them calls for indexing every home again."""
SAME_MODEL = 0.98
"""A hosted model gives slightly different numbers on each call, so it is recognised by similarity."""


def embedder_for(embeddings: Embeddings | None, default: str, *, centred: bool = True) -> Embedder:
    return shared_embedder(default) if embeddings is None else OwnEmbedder(embeddings, centred)


class OwnEmbedder(Embedder):
    def __init__(self, embeddings: Embeddings, centred: bool) -> None:
        model = getattr(embeddings, "model", None) or getattr(embeddings, "model_name", None)
        self._model = model if isinstance(model, str) else ""
        super().__init__(self._model or type(embeddings).__name__)
        self._embeddings = embeddings
        self._is_centred = centred
        self._query = lru_cache(maxsize=256)(self._embed_query)

    @cached_property
    def fingerprint(self) -> str:
        return digest(self._model, self._samples.shape[1])

    def identity(self) -> Json:
        return super().identity() | {"sample": self._centred(self._samples)[0].round(4).tolist()}

    def has_identity(self, stored: Json) -> bool:
        return super().has_identity(stored) and self._centred(self._samples)[0] @ stored["sample"] >= SAME_MODEL

    def forget_texts(self) -> None:
        super().forget_texts()
        self._query.cache_clear()

    def embed_query(self, text: str) -> Vectors:
        return self._query(text)

    def embed_all(self, texts: Sequence[str]) -> Vectors:
        if len(texts) < 2:
            return super().embed_all(texts)
        return self._centred(self._documents(texts))

    def _embed(self, text: str) -> Vectors:
        return np.asarray(self._centred(self._documents([text]))[0])

    def _embed_query(self, text: str) -> Vectors:
        return np.asarray(self._centred(self._ask(lambda: [self._embeddings.embed_query(text)], 1))[0])

    @cached_property
    def _samples(self) -> Vectors:
        return self._documents(UNRELATED)

    def _centred(self, vectors: Vectors) -> Vectors:
        return unit(vectors - self._samples.mean(axis=0)) if self._is_centred else vectors

    def _documents(self, texts: Sequence[str]) -> Vectors:
        return self._ask(lambda: self._embeddings.embed_documents(list(texts)), len(texts))

    def _ask(self, call: Callable[[], list[list[float]]], count: int) -> Vectors:
        try:
            vectors = np.array(call(), dtype=np.float32)
        except Exception as error:
            raise ModelError(f"The embeddings {self.name} failed: {type(error).__name__}: {error!s:.200}") from error
        if vectors.ndim != 2 or len(vectors) != count or not vectors.size or not np.isfinite(vectors).all():
            raise ModelError(f"The embeddings {self.name} must give one vector of finite numbers for each text.")
        return unit(vectors)
