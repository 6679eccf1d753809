"""Stores each question that no article answered, with the colleague's reply or the published answer that it got.

A row is its customer's data, so erasure and retention delete it. Drafts and gaps are worked out from the rows,
so they hold nobody's words once the rows have gone.
"""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import numpy as np
from sqlalchemy import ColumnElement, Executable, bindparam, insert, select, update

from ledgerly.language.embedder import Embedder, Vectors
from ledgerly.storage.database import Database
from ledgerly.storage.index import batches
from ledgerly.storage.tables import questions
from ledgerly.values import Frozen, Json, Moment, digest

MOST = 5000
"""Only this many of the latest open questions are grouped, since each is compared with each."""


class Asked(Frozen):
    id: str
    customer_id: str
    ticket_id: str
    at: Moment
    text: str
    query: str
    """The text by which it is matched. A model translates it into English."""
    is_open: bool = True
    """It counts towards a draft, or with no reply towards a gap."""
    awaits_a_reply: bool = True
    """The next answer on its ticket is the answer to it."""
    shows_a_gap: bool = True
    """It asks how the product works, and not for something to be done."""
    reply: str | None = None
    by: str | None = None
    wording_of: str | None = None
    """The published answer that a person has given to it."""
    served: str | None = None
    """The published answer that the agent gave to it."""
    served_version: int = 0
    helped: bool | None = None


class Questions:
    def __init__(self, database: Database, embedder: Embedder) -> None:
        self.embedder = embedder
        self._database = database

    def add(self, asked: Asked, now: datetime) -> None:
        """Store a question, unless it is there. Retention counts from `now`, so an old import is not lost at once."""
        if not self._database.value(select(questions.c.seq).filter_by(id=asked.id)):
            place = asked.model_dump(include={"id", "customer_id", "ticket_id"})
            self._database.run(insert(questions).values(**place, **_row(asked), recorded_at=now.isoformat()))

    def change(self, some: Sequence[Asked], **changes: object) -> None:
        if some:
            self._database.run(*(_updated(asked.replace(**changes)) for asked in some))

    def of_ticket(self, customer_id: str, ticket_id: str) -> list[Asked]:
        return self._find(questions.c.customer_id == customer_id, questions.c.ticket_id == ticket_id)

    def open(self) -> list[Asked]:
        return self._find(questions.c.is_open, most=MOST)

    def wordings(self, answer_id: str | None = None) -> list[Asked]:
        """The questions to which a person gave this published answer, or any published answer."""
        return self._find(questions.c.wording_of == answer_id if answer_id else questions.c.wording_of.is_not(None))

    def served(self, answer_id: str) -> list[Asked]:
        """The questions to which the agent gave this published answer."""
        return self._find(questions.c.served == answer_id)

    def wordings_stamp(self) -> str:
        """A hash that changes whenever any process links a question to a published answer, or removes a link."""
        linked = select(questions.c.id, questions.c.wording_of).where(questions.c.wording_of.is_not(None))
        return digest([tuple(row) for row in self._database.rows(linked.order_by(questions.c.seq))])

    def vectors(self, some: Sequence[Asked]) -> tuple[Vectors, Vectors]:
        """The embeddings of the questions, and of the replies (zero where there is none). They are cached in SQL."""
        made_from = {each.id: digest(self.embedder.fingerprint, each.query, each.reply) for each in some}
        found: dict[str, Vectors] = {}
        for ids in batches(made_from):
            stored = select(questions.c.id, questions.c.embedder, questions.c.vectors).where(questions.c.id.in_(ids))
            for row in (row for row in self._database.rows(stored) if row.embedder == made_from[row.id]):
                found[row.id] = np.frombuffer(row.vectors, np.float32).reshape(2, -1)
        if new := [each for each in some if each.id not in found]:
            texts = [text for each in new for text in (each.query, each.reply or each.query)]
            for each, pair in zip(new, self.embedder.embed_all(texts).reshape(len(new), 2, -1), strict=True):
                found[each.id] = pair * np.array([[1], [bool(each.reply)]], np.float32)
            rows = [{"own": e.id, "embedder": made_from[e.id], "vectors": found[e.id].tobytes()} for e in new]
            with self._database.transaction() as connection:
                connection.execute(update(questions).where(questions.c.id == bindparam("own")), rows)
        pairs = np.array([found[each.id] for each in some], np.float32)
        return pairs[:, 0], pairs[:, 1]

    def _find(self, *conditions: ColumnElement[Any], most: int | None = None) -> list[Asked]:
        latest = select(questions.c.body).where(*conditions).order_by(questions.c.seq.desc()).limit(most)
        return [Asked.model_validate(row.body) for row in reversed(self._database.rows(latest))]


def _row(asked: Asked) -> Json:
    return asked.model_dump(include={"is_open", "wording_of", "served"}) | {"body": asked.to_json()}


def _updated(asked: Asked) -> Executable:
    return update(questions).filter_by(id=asked.id).values(_row(asked))
