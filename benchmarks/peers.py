"""Ledgerly and its peers behind one interface, with the same embedder. Needs the `peers` dependency group."""

import os
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any
from uuid import uuid4

from benchmarks.support import NOW
from ledgerly import Ledgerly
from ledgerly.language.embedder import Vectors, shared_embedder
from ledgerly.settings import read_settings
from ledgerly.values import Json

K = 10


def said(turn: Json) -> str:
    """The peers do not rank by speaker, so the name goes into the text."""
    return f"{turn['speaker']}: {turn['text']}"


class Meter:
    """Wraps the embedder, so that the time spent in it can be told from the rest, and a text is embedded once."""

    def __init__(self) -> None:
        embedder = shared_embedder(read_settings().embedder)
        self.seconds = 0.0
        self._known: dict[str, Vectors] = {}
        self._embed = embedder._embed
        self._embed_all = embedder.embed_all
        embedder.embed = self  # type: ignore[assignment]
        embedder.embed_all = self._all  # type: ignore[method-assign]

    def __call__(self, text: str) -> Vectors:
        if text not in self._known:
            started = perf_counter()
            self._known[text] = self._embed(text)
            self.seconds += perf_counter() - started
        return self._known[text]

    def _all(self, texts: Sequence[str]) -> Vectors:
        """Several threads may embed at once, so it is the time on the clock that counts."""
        before, started = self.seconds, perf_counter()
        vectors = self._embed_all(texts)
        self.seconds = before + perf_counter() - started
        return vectors

    def forget(self) -> None:
        self.seconds, self._known = 0, {}

    def cache_clear(self) -> None:
        pass


class System(ABC):
    def __init__(self, folder: Path, embed: Meter) -> None:
        self.folder, self.embed = folder, embed
        self.open()

    @abstractmethod
    def open(self) -> None: ...

    @abstractmethod
    def add(self, customer_id: str, turns: Sequence[Json]) -> None: ...

    @abstractmethod
    def search(self, customer_id: str, query: str) -> list[str]: ...

    def fill(self, customer_id: str, turns: Sequence[Json]) -> None:
        """Gets to the same state as `add`, by a faster road if there is one. It is not timed."""
        self.add(customer_id, turns)

    def close(self) -> None:  # noqa: B027
        """Only Ledgerly is reopened, since only it has a cache to empty."""


class Ours(System):
    def open(self) -> None:
        self.app = Ledgerly(self.folder, clock=lambda: NOW, sandbox=True)

    def close(self) -> None:
        self.app.close()

    def add(self, customer_id: str, turns: Sequence[Json]) -> None:
        self.app.memory.remember_many(customer_id, turns)

    def search(self, customer_id: str, query: str) -> list[str]:
        return [recalled.memory.text for recalled in self.app.memory.recall(customer_id, query, k=K)]


class Mem0(System):
    def open(self) -> None:
        os.environ |= {"MEM0_TELEMETRY": "False", "MEM0_DIR": str(self.folder)}
        from mem0 import Memory

        unused = {"provider": "openai", "config": {"api_key": "unused", "openai_base_url": "http://127.0.0.1:9"}}
        store = {"provider": "chroma", "config": {"path": str(self.folder / "chroma")}}
        history = str(self.folder / "history.db")
        self.memory = Memory.from_config(
            {"vector_store": store, "history_db_path": history, "llm": unused, "embedder": unused}
        )
        self.memory.embedding_model.embed = lambda text, action=None, **_: self.embed(text).tolist()

    def add(self, customer_id: str, turns: Sequence[Json]) -> None:
        messages = [{"role": "user", "content": said(turn)} for turn in turns]
        self.memory.add(messages, user_id=customer_id, infer=False)

    def fill(self, customer_id: str, turns: Sequence[Json]) -> None:
        """The rows that `add` would make, in one batch."""
        stamp = {"created_at": NOW.isoformat(), "updated_at": NOW.isoformat(), "user_id": customer_id, "role": "user"}
        payloads = [{"data": said(t), "text_lemmatized": said(t), "hash": uuid4().hex, **stamp} for t in turns]
        vectors = [self.embed(said(turn)).tolist() for turn in turns]
        self.memory.vector_store.insert(vectors=vectors, ids=[str(uuid4()) for _ in turns], payloads=payloads)

    def search(self, customer_id: str, query: str) -> list[str]:
        return [
            hit["memory"] for hit in self.memory.search(query, top_k=K, filters={"user_id": customer_id})["results"]
        ]


class LangGraphStore(System):
    """`InMemoryStore`, which keeps nothing on disk."""

    def open(self) -> None:
        from langgraph.store.memory import InMemoryStore

        def embed(texts: Sequence[str]) -> list[list[float]]:
            return [self.embed(text).tolist() for text in texts]

        self.store = InMemoryStore(index={"dims": len(self.embed("")), "embed": embed, "fields": ["text"]})

    def add(self, customer_id: str, turns: Sequence[Json]) -> None:
        for turn in turns:
            self.store.put((customer_id,), uuid4().hex, {"text": said(turn)})

    def search(self, customer_id: str, query: str) -> list[str]:
        return [item.value["text"] for item in self.store.search((customer_id,), query=query, limit=K)]


class PlainChroma(System):
    def open(self) -> None:
        import chromadb.config

        client = chromadb.PersistentClient(self.folder, chromadb.config.Settings(anonymized_telemetry=False))
        self.collection: Any = client.get_or_create_collection("turns", embedding_function=None)

    def add(self, customer_id: str, turns: Sequence[Json]) -> None:
        texts, owners = list(map(said, turns)), [{"customer": customer_id}] * len(turns)
        self.collection.add([uuid4().hex for _ in texts], list(map(self.embed, texts)), owners, texts)

    def search(self, customer_id: str, query: str) -> list[str]:
        found = self.collection.query([self.embed(query)], n_results=K, where={"customer": customer_id})
        return list(found["documents"][0])


SYSTEMS: dict[str, type[System]] = {"ledgerly": Ours, "mem0": Mem0, "langgraph": LangGraphStore, "chroma": PlainChroma}
