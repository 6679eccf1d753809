"""The checkpointer that holds each thread's working memory."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from langchain_core.messages import BaseMessage
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Overwrite
from pydantic import BaseModel

from ledgerly.errors import StorageError
from ledgerly.storage.sqlite import connect, scrub
from ledgerly.values import Json


class PlainJson(JsonPlusSerializer):
    """Stores our models as plain JSON. A checkpoint then names no class of ours, so classes are free to move."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        if isinstance(obj, dict) and "channel_values" in obj:
            obj = obj | {"channel_values": {name: _plain(value) for name, value in obj["channel_values"].items()}}
        return super().dumps_typed(_plain(obj))


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(item) for item in value]
    if isinstance(value, Overwrite):
        return Overwrite(_plain(value.value))
    return (
        value.model_dump(mode="json") if isinstance(value, BaseModel) and not isinstance(value, BaseMessage) else value
    )


class LatestValues(BaseCheckpointSaver[str]):
    def latest_values(self, thread_id: str) -> Json:
        """All that a thread's last checkpoint holds, even under keys that the graph no longer has."""
        checkpoint = self.get({"configurable": {"thread_id": thread_id}})
        return checkpoint["channel_values"] if checkpoint else {}


class SqliteCheckpoints(SqliteSaver, LatestValues):
    def __init__(self, path: Path) -> None:
        self._path = path
        with self._named_errors():
            super().__init__(connect(path), serde=PlainJson())

    @contextmanager
    def cursor(self, transaction: bool = True) -> Iterator[sqlite3.Cursor]:
        with self._named_errors(), super().cursor(transaction) as cursor:
            yield cursor

    def ids(self, thread_id: str) -> list[str]:
        """Newest first."""
        query = "SELECT checkpoint_id FROM checkpoints WHERE thread_id = ? ORDER BY checkpoint_id DESC"
        with self.cursor(transaction=False) as cursor:
            return [id for (id,) in cursor.execute(query, (thread_id,))]

    def keep_latest(self, thread_id: str, count: int) -> None:
        """Drop older checkpoints. Each one holds the whole state, so the latest needs none of them."""
        if len(ids := self.ids(thread_id)) > count:
            with self.cursor() as cursor:
                for table in ("checkpoints", "writes"):
                    query = f"DELETE FROM {table} WHERE thread_id = ? AND checkpoint_id < ?"
                    cursor.execute(query, (thread_id, ids[count - 1]))

    def scrub(self) -> None:
        scrub(self._path)

    def close(self) -> None:
        self.conn.close()

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            damaged = getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
            way_out = " Stop Ledgerly and delete it. Threads are made anew from the records." * damaged
            raise StorageError(f"Cannot use {self._path}: {error}.{way_out}") from error
