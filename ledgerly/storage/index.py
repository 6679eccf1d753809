"""Chroma collections that hold vectors under opaque ids, and never any text.

Embedded Chroma keeps its index in memory, so two processes on one folder silently lose each other's
vectors, even under a lock. Here every writer also leaves a new generation mark, and whoever finds a
mark that is not theirs reopens Chroma before going on.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np
from filelock import FileLock

from ledgerly.language.embedder import Vectors

if TYPE_CHECKING:
    from chromadb import Collection

BATCH = 5000


class VectorIndex:
    def __init__(self, folder: Path, collections: Sequence[str]) -> None:
        self._folder = folder
        self._names = collections
        self._mark = folder.with_suffix(".generation")
        self._threads = Lock()
        self._processes = FileLock(folder.with_suffix(".lock"), poll_interval=0.005)
        self._generation = ""
        self._client: Any = None
        self._collections: dict[str, Collection] = {}

    def put(self, name: str, vectors: Mapping[str, Vectors]) -> None:
        with self._open(name, writing=True) as collection:
            for ids in _batches(list(vectors)):
                collection.upsert(ids, np.array([vectors[id] for id in ids]))

    def drop(self, name: str, ids: Sequence[str]) -> None:
        with self._open(name, writing=True) as collection:
            for batch in _batches(ids):
                collection.delete(batch)

    def get(self, name: str, ids: Sequence[str]) -> dict[str, Vectors]:
        """Fetching by id is exact, and its cost does not grow with the collection as a filtered query's does."""
        found: dict[str, Vectors] = {}
        with self._open(name) as collection:
            for batch in _batches(ids):
                result = collection.get(batch, include=["embeddings"])
                found.update(zip(result["ids"], np.asarray(result["embeddings"], np.float32), strict=True))
        return found

    def close(self) -> None:
        with self._threads:
            self._disconnect()

    @contextmanager
    def _open(self, name: str, *, writing: bool = False) -> Iterator["Collection"]:
        with self._threads, self._processes:
            generation = self._mark.read_text() if self._mark.exists() else ""
            if self._client is None or generation != self._generation:
                self._reconnect()
            if writing:
                # Marked first: a writer that dies half-way must still make the others reopen.
                generation = uuid4().hex
                self._mark.write_text(generation)
            self._generation = generation
            yield self._collections[name]

    def _reconnect(self) -> None:
        from chromadb import PersistentClient
        from chromadb.config import Settings

        self._disconnect()
        self._client = PersistentClient(self._folder, Settings(anonymized_telemetry=False))
        self._collections = {
            name: self._client.get_or_create_collection(
                name, embedding_function=None, configuration={"hnsw": {"space": "cosine"}}
            )
            for name in self._names
        }

    def _disconnect(self) -> None:
        if self._client is not None:
            self._client.close()
            self._client = None


_open_indexes: WeakValueDictionary[tuple[int, Path], VectorIndex] = WeakValueDictionary()
_opening = Lock()


def open_index(folder: Path, collections: Sequence[str]) -> VectorIndex:
    """The process's one index for `folder`. Chroma only reopens once its last client there has closed."""
    with _opening:
        return _open_indexes.setdefault((os.getpid(), folder.resolve()), VectorIndex(folder, collections))


def _batches(ids: Sequence[str]) -> Iterator[list[str]]:
    rest = iter(ids)
    while batch := list(islice(rest, BATCH)):
        yield batch
