"""Hashes of erased messages, so that none is taken in again, whatever date it is then given."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, insert, select, union

from ledgerly.storage.database import Database
from ledgerly.storage.tables import home_facts, imported, messages
from ledgerly.values import digest

_KEPT = select(home_facts.c.value).filter_by(name=bindparam("name"))


class ErasedMessages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def among(self, customer_id: str, ids: Iterable[str]) -> set[str]:
        """The message ids that were erased. For a file with neither ids nor dates, a whole text serves as an id."""
        kept = {each for row in self._database.rows(_KEPT, name=_name(customer_id)) for each in row.value}
        return {id for id in ids if digest(customer_id, id) in kept}

    def hashes_of_all(self, customer_id: str) -> list[str]:
        """The hashes of the customer's messages that are on record, whether handled or imported."""
        ids = union(*(select(table.c.id).filter_by(customer_id=customer_id) for table in (messages, imported)))
        said = select(messages.c.body["text"].as_string()).filter_by(customer_id=customer_id, speaker="customer")
        return [digest(customer_id, row[0]) for query in (ids, said) for row in self._database.rows(query)]

    def add(self, connection: Connection, customer_id: str, hashes: Iterable[str]) -> None:
        name = _name(customer_id)
        kept = {*(connection.scalar(_KEPT, {"name": name}) or ()), *hashes}
        connection.execute(delete(home_facts).filter_by(name=name))
        connection.execute(insert(home_facts).values(name=name, value=sorted(kept)))


def _name(customer_id: str) -> str:
    return f"erased:{digest(customer_id)}"
