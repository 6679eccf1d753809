"""Chroma collections that hold vectors under opaque ids, and never any text.

Each call names its embedder, and each collection the one that filled it, so that two are never mixed.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np

from ledgerly.errors import StorageError
from ledgerly.language.embedder import Vectors

if TYPE_CHECKING:
    from chromadb import Collection

BATCH = 1000
PAGE = 25_000
"""How many ids are listed at once. For each page Chroma reads past all the earlier ones, so pages must be few."""
GRAPH = {"space": "cosine", "max_neighbors": 4, "ef_construction": 8}
"""Memories are fetched by id and ranked exactly, so their search graph is kept as cheap to build as it can be."""
HELP_CENTRE = "help_centre"
"""The one collection that is searched through its graph, which therefore keeps Chroma's own settings."""


class IndexUnavailableError(StorageError):
    """The vectors cannot be read or written. The records that they come from are not affected."""


class VectorIndex(ABC):
    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._collections: dict[str, Collection] = {}

    def put(self, name: str, embedder: str, vectors: Mapping[str, Vectors]) -> None:
        with self._open(name, embedder, writing=True) as collection:
            for ids in batches(vectors):
                collection.upsert(ids, np.array([vectors[id] for id in ids]))

    def drop(self, name: str, embedder: str, ids: Sequence[str]) -> None:
        with self._open(name, embedder, writing=True) as collection:
            for batch in batches(ids):
                collection.delete(batch)

    def get(self, name: str, embedder: str, ids: Sequence[str]) -> dict[str, Vectors]:
        """Fetching by id is exact, and its cost does not grow with the collection as a filtered query's does."""
        found: dict[str, Vectors] = {}
        with self._open(name, embedder) as collection:
            for batch in batches(ids):
                result = collection.get(batch, include=["embeddings"])
                found.update(zip(result["ids"], np.asarray(result["embeddings"], np.float32), strict=True))
        return found

    def nearest(self, name: str, embedder: str, vector: Vectors, count: int) -> dict[str, float]:
        """The ids of the most similar vectors, each with its cosine."""
        with self._open(name, embedder) as collection:
            result = collection.query(vector, n_results=count, include=["distances"])
        return {id: 1 - apart for id, apart in zip(result["ids"][0], (result["distances"] or [[]])[0], strict=True)}

    def ids(self, name: str, embedder: str) -> set[str]:
        with self._open(name, embedder) as collection:
            pages = range(0, collection.count(), PAGE)
            return {id for start in pages for id in collection.get(limit=PAGE, offset=start, include=[])["ids"]}

    @abstractmethod
    def available(self) -> bool: ...

    @abstractmethod
    def clear(self, embedder: str) -> None:
        """Start again with empty collections, whatever state the old ones are in."""

    @abstractmethod
    def scrub(self, embedder: str, keeping: Callable[[str], Iterable[str]]) -> None:
        """Rewrite the index with only the ids that `keeping` gives, where possible. Chroma's delete leaves bytes."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def _open(self, name: str, embedder: str, *, writing: bool = False) -> AbstractContextManager["Collection"]: ...

    def _find_collections(self, client: Any, embedder: str) -> None:
        options = {"embedding_function": None, "metadata": {"embedder": embedder}}
        graphs = {name: {"space": "cosine"} if name == HELP_CENTRE else GRAPH for name in self._names}
        self._collections = {
            name: client.get_or_create_collection(name, configuration={"hnsw": graph}, **options)
            for name, graph in graphs.items()
        }

    def _collection(self, name: str, embedder: str) -> "Collection":
        if (self._collections[name].metadata or {}).get("embedder") != embedder:
            raise IndexUnavailableError("Another embedder filled the vector index.")
        return self._collections[name]


def batches(ids: Iterable[str]) -> Iterator[list[str]]:
    rest = iter(ids)
    while batch := list(islice(rest, BATCH)):
        yield batch
