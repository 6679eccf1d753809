"""The vector index on a Chroma server."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import httpx

from ledgerly.errors import InvalidInputError
from ledgerly.storage.index import IndexUnavailableError, VectorIndex

if TYPE_CHECKING:
    from chromadb import Collection

HEARTBEAT_TIMEOUT, TIMEOUT = 2, 60
PAUSE = 3
"""Seconds for which a server that has failed is left alone, so that one ticket does not wait on it again and again."""


class RemoteIndex(VectorIndex):
    def __init__(self, url: str, names: Sequence[str]) -> None:
        super().__init__(names)
        if urlsplit(url).scheme not in ("http", "https"):
            raise InvalidInputError("LEDGERLY_CHROMA_URL should read like http://chroma.example:8000.")
        self._url = url.rstrip("/")
        self._http = httpx.Client(timeout=HEARTBEAT_TIMEOUT)
        self._client: Any = None
        self._paused_until = 0.0

    def available(self) -> bool:
        try:
            with self._reaching():
                self._heartbeat()
        except IndexUnavailableError:
            return False
        return True

    def clear(self, embedder: str) -> None:
        self._paused_until = 0
        with self._reaching():
            client = self._connect(embedder)
            for name in self._names:
                client.delete_collection(name)
            self._find_collections(client, embedder)

    def scrub(self, embedder: str, keeping: Callable[[str], Iterable[str]]) -> None:
        """Nothing can be done: the server's files are out of reach."""

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _open(self, name: str, embedder: str, *, writing: bool = False) -> Iterator["Collection"]:
        with self._reaching():
            if self._client is None:
                self._connect(embedder)
            yield self._collection(name, embedder)

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        down = f"The Chroma server at {self._url.rpartition('@')[2]} cannot be used"
        if monotonic() < self._paused_until:
            raise IndexUnavailableError(f"{down}.")
        try:
            yield
        except IndexUnavailableError:
            raise
        except Exception as error:
            self._client, self._paused_until = None, monotonic() + PAUSE
            raise IndexUnavailableError(f"{down}: {str(error)[:200] or type(error).__name__}.") from error

    def _heartbeat(self) -> None:
        self._http.get(f"{self._url}/api/v2/heartbeat").raise_for_status()

    def _connect(self, embedder: str) -> Any:
        from chromadb import HttpClient
        from chromadb.config import Settings

        self._heartbeat()  # Chroma's client would wait for ever, and has no setting for that
        client: Any = HttpClient(self._url, settings=Settings(anonymized_telemetry=False))
        client._server._session.timeout = TIMEOUT
        self._find_collections(client, embedder)
        self._client = client
        return client
