"""The vector index in a folder.

Embedded Chroma keeps its index in memory, so two processes on one folder silently lose each other's
vectors, even under a lock. Here every writer also leaves a new generation mark, and whoever finds a
mark that is not theirs reopens Chroma before going on.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Lock, RLock
from typing import TYPE_CHECKING, Any
from uuid import uuid4
from weakref import WeakValueDictionary

import numpy as np
from filelock import FileLock

from ledgerly.storage.index import IndexUnavailableError, VectorIndex, batches

if TYPE_CHECKING:
    from chromadb import Collection


class EmbeddedIndex(VectorIndex):
    def __init__(self, folder: Path, names: Sequence[str]) -> None:
        super().__init__(names)
        self._folder = folder
        self._mark = folder.with_suffix(".generation")
        self._threads = RLock()
        self._processes = FileLock(folder.with_suffix(".lock"), mode=0o600, poll_interval=0.005)
        self._generation = ""
        self._client: Any = None
        self._blanked: dict[Path, int] = {}

    def available(self) -> bool:
        return self._generation != "failed"

    def clear(self, embedder: str) -> None:
        self.scrub(embedder, keeping=lambda name: [])

    def scrub(self, embedder: str, keeping: Callable[[str], Iterable[str]]) -> None:
        """The vectors that stay are copied into new files."""
        workshop = self._folder.with_suffix(".new")
        with self._locked():
            self._finish_swap()
            shutil.rmtree(workshop, ignore_errors=True)
            workshop.mkdir(mode=0o700)
            # By way of files, so that the old index and the new one are never in memory together.
            parcels = [(name, ids) for name in self._names for ids in batches(keeping(name))]
            for number, (name, ids) in enumerate(parcels):
                found = self.get(name, embedder, ids)
                np.savez(workshop / f"{number}.npz", ids=list(found), vectors=list(found.values()))
            self.close()
            with closing(EmbeddedIndex(workshop / "chroma", self._names)) as new:
                for name in self._names:
                    new.put(name, embedder, {})
                for number, (name, _) in enumerate(parcels):
                    with np.load(workshop / f"{number}.npz") as parcel:
                        new.put(name, embedder, dict(zip(parcel["ids"].tolist(), parcel["vectors"], strict=True)))
            self._mark.write_text(uuid4().hex)
            if self._folder.exists():
                self._folder.rename(workshop / "old")
            (workshop / "chroma").rename(self._folder)
            shutil.rmtree(workshop)

    def close(self) -> None:
        with self._threads:
            if self._client is not None:
                client, self._client = self._client, None
                client.close()

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            with self._threads, self._processes:
                yield
        except IndexUnavailableError:
            raise
        except BaseException as error:
            # A panic in Chroma's Rust core is no `Exception`.
            if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
                raise
            self._generation = "failed"
            raise IndexUnavailableError(f"Cannot use the vector index {self._folder}: {error}.") from error

    @contextmanager
    def _open(self, name: str, embedder: str, *, writing: bool = False) -> Iterator["Collection"]:
        with self._locked():
            generation = self._mark.read_text() if self._mark.exists() else ""
            if self._client is None or generation != self._generation:
                self._reconnect(embedder)
            if writing:
                # Marked first: a writer that dies half-way must still make the others reopen.
                generation = uuid4().hex
                self._mark.write_text(generation)
            self._generation = generation
            try:
                yield self._collection(name, embedder)
            finally:
                self._blank_unused_space()

    def _blank_unused_space(self) -> None:
        """Chroma opens a small collection by writing uninitialised memory to its files, and that can hold ticket text.

        Its vectors are in Chroma's log until there are a thousand, so these files have nothing in them to keep.
        """
        for links in self._folder.glob("*/link_lists.bin"):
            if (seen := links.stat()).st_size == 0 and self._blanked.get(links) != seen.st_mtime_ns:
                for path in (links.with_name("data_level0.bin"), links.with_name("length.bin")):
                    with path.open("r+b") as file:
                        file.write(bytes(path.stat().st_size))
                self._blanked[links] = seen.st_mtime_ns

    def _finish_swap(self) -> None:
        """Put the new index in place, if a rebuild died between its two renames."""
        if not self._folder.exists() and (built := self._folder.with_suffix(".new") / "chroma").exists():
            built.rename(self._folder)

    def _reconnect(self, embedder: str) -> None:
        from chromadb import PersistentClient
        from chromadb.config import Settings

        self.close()
        self._blanked.clear()
        self._finish_swap()
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._client = PersistentClient(self._folder, Settings(anonymized_telemetry=False))
        self._find_collections(self._client, embedder)


_open_indexes: WeakValueDictionary[tuple[int, Path], EmbeddedIndex] = WeakValueDictionary()
_opening = Lock()


def open_index(folder: Path, collections: Sequence[str]) -> VectorIndex:
    """The process's one index for `folder`. Chroma only reopens once its last client there has closed."""
    with _opening:
        return _open_indexes.setdefault((os.getpid(), folder.resolve()), EmbeddedIndex(folder, collections))


def remove_index(folder: Path) -> None:
    """Delete an index, and whatever an interrupted rebuild has left beside it. Nothing may have it open."""
    for path in (folder.with_suffix(".new"), folder):
        shutil.rmtree(path, ignore_errors=True)
