"""A LangGraph `BaseStore` in memory's database. Values are kept as they are put, and pass no gate.

One label of each namespace is the user, and goes in the row's `customer_id`. That is how erasure finds the row.
"""

import json
from asyncio import to_thread
from collections.abc import Iterable, Sequence
from datetime import datetime
from secrets import token_hex
from typing import Any

import numpy as np
from langgraph.store.base import (
    BaseStore,
    GetOp,
    Item,
    ListNamespacesOp,
    MatchCondition,
    Op,
    PutOp,
    Result,
    SearchItem,
    SearchOp,
    get_text_at_path,
    validate_op_namespace,
)
from sqlalchemy import Connection, delete, func, insert, select, update

from ledgerly.errors import InvalidInputError
from ledgerly.language.embedder import Embedder
from ledgerly.memory.integrations.filters import matches
from ledgerly.storage.database import Database
from ledgerly.storage.tables import store_items as items
from ledgerly.values import Clock, Json, digest, storable

_WITHOUT_VECTORS = [column for column in items.c if column is not items.c.vectors]


class Store(BaseStore):
    def __init__(self, database: Database, embedder: Embedder, clock: Clock, user_at: int) -> None:
        self._database = database
        self._embedder = embedder
        self._clock = clock
        self._user_at = user_at

    def batch(self, ops: Iterable[Op]) -> list[Result]:
        """As in `InMemoryStore`, the reads see the store as it was before the batch. The writes commit together."""
        ops = list(ops)
        for op in ops:
            validate_op_namespace(op)
        results = [self._read(op) for op in ops]
        puts = {self._place(op): op for op in ops if isinstance(op, PutOp)}
        if rows := {place: None if op.value is None else self._row(op) for place, op in puts.items()}:
            with self._database.transaction() as connection:
                for place, row in rows.items():
                    self._write(connection, place, row)
        return results

    async def abatch(self, ops: Iterable[Op]) -> list[Result]:
        return await to_thread(self.batch, list(ops))

    def _read(self, op: Op) -> Result:
        if isinstance(op, GetOp):
            rows = self._database.rows(select(*_WITHOUT_VECTORS).filter_by(place=self._place(op)))
            return Item(**_fields(rows[0])) if rows else None
        if isinstance(op, SearchOp):
            return self._search(op)
        return self._namespaces(op) if isinstance(op, ListNamespacesOp) else None

    def _search(self, op: SearchOp) -> list[SearchItem]:
        """By similarity if there is a query. Otherwise, and for what has no index, in the order of first writing."""
        prefix = json.dumps(op.namespace_prefix).removesuffix("]")
        under = select(*(items.c if op.query else _WITHOUT_VECTORS)).order_by(items.c.seq)
        under = under.where(func.substr(items.c.namespace, 1, len(prefix)) == prefix)
        if len(op.namespace_prefix) > self._user_at:
            under = under.where(items.c.customer_id.in_(storable(list(op.namespace_prefix))))
        by_namespace: dict[str, list[Any]] = {}
        for row in self._database.rows(under):
            by_namespace.setdefault(row.namespace, []).append(row)
        rows = [row for some in by_namespace.values() for row in some if matches(row.body["value"], op.filter or {})]
        scores = self._scores(rows, op.query) if op.query else {}
        rows.sort(key=lambda row: -scores.get(row.seq, -np.inf))
        return [SearchItem(**_fields(row), score=scores.get(row.seq)) for row in rows[op.offset :][: op.limit]]

    def _scores(self, rows: Sequence[Any], query: str) -> dict[int, float]:
        """The cosine of each row's best field."""
        if not (indexed := [row for row in rows if row.vectors]):
            return {}
        asked = self._embedder.embed_query(storable(query))
        vectors = (np.frombuffer(self._vectors_of(row), np.float32).reshape(-1, len(asked)) for row in indexed)
        return {row.seq: float((fields @ asked).max()) for row, fields in zip(indexed, vectors, strict=True)}

    def _vectors_of(self, row: Any) -> bytes:
        if row.embedder == self._embedder.fingerprint:
            return bytes(row.vectors)
        again = self._embedded(row.body)
        self._database.run(update(items).filter_by(place=row.place, id=row.id).values(again))
        return bytes(again["vectors"])

    def _namespaces(self, op: ListNamespacesOp) -> list[tuple[str, ...]]:
        held = (tuple(json.loads(row.namespace)) for row in self._database.rows(select(items.c.namespace).distinct()))
        fitting = (each for each in held if all(_fits(each, condition) for condition in op.match_conditions or ()))
        return sorted({namespace[: op.max_depth] for namespace in fitting})[op.offset :][: op.limit]

    def _row(self, op: PutOp) -> Json:
        if len(op.namespace) <= self._user_at:
            raise InvalidInputError(
                f"The namespace {op.namespace} has no user at position {self._user_at}, so erasure could not find it."
                " Add the user's id, or give as_store another user_at."
            )
        try:
            body = json.loads(json.dumps({"key": op.key, "value": dict(op.value or {}), "index": op.index}))
        except (TypeError, ValueError) as error:
            raise InvalidInputError(f"The value of {op.key!r} is not a dict of JSON: {error}.") from None
        owner = {"customer_id": storable(op.namespace[self._user_at]), "namespace": json.dumps(op.namespace)}
        return owner | self._embedded(body) | {"body": body, "id": token_hex(8)}

    def _embedded(self, body: Json) -> Json:
        paths = ["$"] if body["index"] is None else body["index"] or []
        if not (texts := [storable(text) for path in paths for text in get_text_at_path(body["value"], path)]):
            return {"embedder": None, "vectors": None}
        return {"embedder": self._embedder.fingerprint, "vectors": self._embedder.embed_all(texts).tobytes()}

    def _write(self, connection: Connection, place: str, row: Json | None) -> None:
        now = self._clock().isoformat()
        if row is None:
            connection.execute(delete(items).filter_by(place=place))
        elif not connection.execute(update(items).filter_by(place=place).values(**row, updated_at=now)).rowcount:
            connection.execute(insert(items).values(**row, place=place, created_at=now, updated_at=now))

    def _place(self, op: GetOp | PutOp) -> str:
        return digest(op.namespace, op.key) + digest(op.key, op.namespace)


def _fields(row: Any) -> Json:
    times = {name: datetime.fromisoformat(getattr(row, name)) for name in ("created_at", "updated_at")}
    return {"namespace": tuple(json.loads(row.namespace)), "key": row.body["key"], "value": row.body["value"], **times}


def _fits(namespace: tuple[str, ...], condition: MatchCondition) -> bool:
    if (spare := len(namespace) - len(condition.path)) < 0:
        return False
    labels = namespace[spare:] if condition.match_type == "suffix" else namespace
    return all(wanted in ("*", label) for wanted, label in zip(condition.path, labels, strict=False))
