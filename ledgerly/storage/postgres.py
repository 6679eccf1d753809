"""The records, locks and checkpoints on PostgreSQL, which any number of machines can share.

While a thread holds an advisory lock, all its statements go through that lock's connection. So if the server
restarts and the lock is lost, the thread cannot write on as if it still held it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import sleep
from typing import Any

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from psycopg.rows import dict_row
from psycopg_pool import ConnectionPool
from sqlalchemy import Connection, create_engine, func, make_url, select
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from ledgerly.errors import InvalidInputError, StorageError
from ledgerly.storage.checkpoints import LatestValues, PlainJson
from ledgerly.storage.database import Database
from ledgerly.values import digest

CONNECT_TIMEOUT = 10


class Postgres(Database):
    """The database, and also the `Locks`. Advisory locks keep writers apart, since none locks the whole database."""

    BEGIN = "BEGIN"

    def __init__(self, url: str) -> None:
        try:
            self.url = make_url(url)
        except (ArgumentError, ValueError):
            self.url = make_url("unreadable://")
        if self.url.get_backend_name() not in ("postgres", "postgresql"):
            raise InvalidInputError("LEDGERLY_DATABASE_URL should read like postgresql://user:password@host/database.")
        engine = create_engine(
            self.url.set(drivername="postgresql+psycopg"),
            isolation_level="AUTOCOMMIT",
            connect_args={"connect_timeout": CONNECT_TIMEOUT},
            pool_pre_ping=True,
            max_overflow=-1,
            hide_parameters=True,
        )
        super().__init__(engine, f"PostgreSQL ({self.url.host or 'local'}/{self.url.database})")
        self._thread = threading.local()

    @contextmanager
    def hold(self, purpose: str, key: str = "", *, wait: bool = True) -> Iterator[bool]:
        number = int(digest(purpose, key), 16) >> 1
        with self._connection() as connection:
            lock = func.pg_advisory_lock if wait else func.pg_try_advisory_lock
            taken = connection.scalar(select(lock(number))) is not False
            outer, self._thread.connection = getattr(self._thread, "connection", None), connection
            try:
                yield taken
            finally:
                self._thread.connection = outer
                with suppress(SQLAlchemyError):  # a connection that has died has given the lock up
                    if taken and not connection.invalidated:
                        connection.execute(select(func.pg_advisory_unlock(number)))

    @contextmanager
    def alone(self) -> Iterator[None]:
        """For changes to the schema. It polls, since building an index waits for every open statement."""
        while True:
            with self.hold("schema", wait=False) as taken:
                if taken:
                    yield
                    return
            sleep(0.05)

    def scrub(self) -> None:
        """Frees the dead rows for reuse. PostgreSQL does not overwrite them."""
        with self._connection() as connection:
            connection.exec_driver_sql("VACUUM")

    @contextmanager
    def _connect(self) -> Iterator[Connection]:
        if (held := getattr(self._thread, "connection", None)) is None:
            with self._engine.connect() as connection:
                yield connection
        elif held.invalidated:
            raise StorageError(f"The connection to {self.name} was lost. Try again.")
        else:
            yield held


class PostgresCheckpoints(PostgresSaver, LatestValues):
    def __init__(self, database: Postgres) -> None:
        self._name = database.name
        self._pool: Any = ConnectionPool(
            database.url.set(drivername="postgresql").render_as_string(hide_password=False),
            kwargs={"autocommit": True, "row_factory": dict_row, "connect_timeout": CONNECT_TIMEOUT},
            min_size=1,
            timeout=CONNECT_TIMEOUT,
            check=ConnectionPool.check_connection,
            open=True,
        )
        super().__init__(self._pool, serde=PlainJson())
        with database.alone():
            self.setup()

    def ids(self, thread_id: str) -> list[str]:
        query = "SELECT checkpoint_id FROM checkpoints WHERE thread_id = %s ORDER BY checkpoint_id DESC"
        with self._cursor() as cursor:
            return [row["checkpoint_id"] for row in cursor.execute(query, (thread_id,))]

    def keep_latest(self, thread_id: str, count: int) -> None:
        if len(self.ids(thread_id)) > count:
            self.prune([thread_id], strategy="keep_latest")

    def scrub(self) -> None:
        """Nothing to do: the checkpoints are in the records' database, which is vacuumed as a whole."""

    def close(self) -> None:
        self._pool.close()

    @contextmanager
    def _cursor(self, *, pipeline: bool = False) -> Iterator[Any]:
        try:
            with super()._cursor(pipeline=pipeline) as cursor:
                yield cursor
        except psycopg.Error as error:
            raise StorageError(f"Cannot use {self._name}: {str(error).splitlines()[0]}.") from error
