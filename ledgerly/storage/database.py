"""Opens SQLite so that several processes can share it and a commit survives a crash."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Executable, Row, create_engine, insert, select
from sqlalchemy.exc import DatabaseError, IntegrityError

from ledgerly.errors import StorageError
from ledgerly.storage.tables import home_facts


def connect(path: Path) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
    # Switching a new file to WAL does not wait for other processes, so they take turns.
    with FileLock(path.with_suffix(".lock")):
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
            connection.execute(f"PRAGMA {pragma}")
    return connection


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), creator=lambda: connect(path), max_overflow=-1
        )

    def rows(self, query: Executable) -> list[Row[Any]]:
        with self._connection() as connection:
            return list(connection.execute(query))

    def value(self, query: Executable) -> Any:
        """The first column of the first row, or None."""
        with self._connection() as connection:
            return connection.scalar(query)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        """Holds the write lock from the start, so what it reads stays true until it commits."""
        with self._connection() as connection:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    def migrate(self) -> None:
        """Bring the schema up to date, in one transaction."""
        config = Config()
        config.set_main_option("script_location", "ledgerly.storage:migrations")
        with self.transaction() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise StorageError(
                    f"{self._path} was written by a newer Ledgerly ({error}). Upgrade Ledgerly to open it."
                ) from None

    def settle(self, name: str, value: object) -> Any:
        """Record a fact about this home unless it is recorded already, and return the one that stands."""
        with self.transaction() as connection:
            standing = connection.scalar(select(home_facts.c.value).where(home_facts.c.name == name))
            if standing is None:
                connection.execute(insert(home_facts).values(name=name, value=value))
            return value if standing is None else standing

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except DatabaseError as error:
            raise StorageError(f"Cannot use {self._path}: {error.orig}.") from error
