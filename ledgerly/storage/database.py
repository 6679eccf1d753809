"""The SQL database that holds the records."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from threading import Lock
from typing import Any

from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.util import CommandError
from sqlalchemy import URL, Connection, Engine, Executable, create_engine, insert, select
from sqlalchemy.exc import DBAPIError, IntegrityError, SQLAlchemyError

from ledgerly.errors import StorageError
from ledgerly.storage import sqlite
from ledgerly.storage.tables import home_facts, schema

_MIGRATING = Lock()
"""Alembic keeps the connection in a global, so a process migrates one database at a time."""


class Database(ABC):
    BEGIN: str

    def __init__(self, engine: Engine, name: str) -> None:
        self.name = name
        self._engine = engine

    def rows(self, query: Executable, **parameters: object) -> list[Any]:
        with self._connection() as connection:
            return list(connection.execute(query, parameters).all())

    def value(self, query: Executable) -> Any:
        """The first column of the first row, or None."""
        with self._connection() as connection:
            return connection.scalar(query)

    def run(self, *statements: Executable) -> None:
        """Run the statements in one transaction."""
        with self.transaction() as connection:
            for statement in statements:
                connection.execute(statement)

    @contextmanager
    def transaction(self) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.exec_driver_sql(self.BEGIN)
            try:
                yield connection
            except BaseException:
                with suppress(SQLAlchemyError):
                    connection.exec_driver_sql("ROLLBACK")
                raise
            connection.exec_driver_sql("COMMIT")

    def home_fact(self, name: str) -> Any:
        """A named value that describes the whole database, such as which embedder made the index, or None."""
        return self.value(select(home_facts.c.value).filter_by(name=name))

    def set_once(self, name: str, value: object) -> Any:
        """Set a `home_fact` unless it is set already, and return the stored value."""
        if self.home_fact(name) is None:
            with suppress(IntegrityError):
                self.run(insert(home_facts).values(name=name, value=value))
        return self.home_fact(name)

    def migrate(self) -> None:
        """Bring the schema up to date, in one transaction."""
        config = Config()
        config.set_main_option("script_location", "ledgerly.storage:migrations")
        with _MIGRATING, self.alone(), self.transaction() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise StorageError(
                    f"{self.name} was written by a newer Ledgerly ({error}). Upgrade Ledgerly to open it."
                ) from None

    def differences(self) -> list[str]:
        """How Ledgerly's tables differ from `tables.py`."""
        ours = {"include_name": lambda name, kind, _: kind != "table" or name in schema.tables}
        with self._connection() as connection:
            found = compare_metadata(MigrationContext.configure(connection, opts=ours), schema)
        return [" ".join(str(getattr(part, "name", part)) for part in change if part is not None) for change in found]

    def close(self) -> None:
        self._engine.dispose()

    @abstractmethod
    def scrub(self) -> None:
        """Leave as little of the deleted rows on disk as can be done from here."""

    def alone(self) -> AbstractContextManager[None]:
        """A lock for changing the schema. SQLite needs none, since its transaction keeps other processes out."""
        return nullcontext()

    def _connect(self) -> AbstractContextManager[Connection]:
        return self._engine.connect()

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._connect() as connection:
                yield connection
        except IntegrityError:
            raise
        except (DBAPIError, sqlite3.Error) as error:
            cause = str(getattr(error, "orig", error)).partition("\n")[0]
            raise StorageError(f"Cannot use {self.name}: {cause}.") from error


class Sqlite(Database):
    BEGIN = "BEGIN IMMEDIATE"
    """It takes the write lock at once, so what a transaction reads stays true until it commits."""

    def __init__(self, path: Path) -> None:
        self._path = path
        engine = create_engine(
            URL.create("sqlite", database=str(path)),
            creator=lambda: sqlite.connect(path),
            max_overflow=-1,
            hide_parameters=True,  # or an error would carry ticket text into a log
        )
        super().__init__(engine, str(path))

    def scrub(self) -> None:
        sqlite.scrub(self._path)
