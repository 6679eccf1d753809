"""Everything that Ledgerly stores, opened together: in the data folder, or on servers."""

import errno
import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

from ledgerly.errors import StorageError
from ledgerly.settings import Settings, require_extra
from ledgerly.storage import sqlite
from ledgerly.storage.checkpoints import SqliteCheckpoints
from ledgerly.storage.database import Database, Sqlite
from ledgerly.storage.embedded_index import open_index
from ledgerly.storage.index import HELP_CENTRE, VectorIndex
from ledgerly.storage.locks import FileLocks, Locks
from ledgerly.storage.remote_index import RemoteIndex

if TYPE_CHECKING:
    from ledgerly.storage.postgres import PostgresCheckpoints

RECORDS, THREADS, SANDBOX = "ledgerly.sqlite", "checkpoints.sqlite", "sandbox.sqlite"
HELP_INDEX = "help-index"
RESTORING, MOVED = "restoring", "moved"
"""These files exist while a restore swaps the others, and once the data has gone to PostgreSQL."""


@dataclass(frozen=True)
class Stores:
    home: Path
    database: Database
    checkpoints: "SqliteCheckpoints | PostgresCheckpoints"
    index: VectorIndex
    locks: Locks
    help_index: VectorIndex
    """Apart from the memories' index, so that an erasure need not copy it."""

    @property
    def all_in_home(self) -> bool:
        return isinstance(self.database, Sqlite) and not isinstance(self.index, RemoteIndex)


@contextmanager
def open_stores(
    home: Path, collections: Sequence[str], servers: Settings | None = None, *, moving: bool = False
) -> Iterator[Stores]:
    """Open each store on its server if `servers` has a URL for it, and otherwise in `home`."""
    make_private(home)
    database_url, chroma_url = (servers.database_url, servers.chroma_url) if servers else (None, None)
    if not moving:
        _check_state(home, embedded=not database_url)
    with ExitStack() as opened:
        database: Database
        checkpoints: SqliteCheckpoints | PostgresCheckpoints
        if database_url:
            require_extra("postgres", "LEDGERLY_DATABASE_URL", module="psycopg_pool")
            from ledgerly.storage import postgres

            locks: Locks
            database = locks = server = opened.enter_context(
                closing(postgres.Postgres(database_url.get_secret_value()))
            )
            database.migrate()
            checkpoints = opened.enter_context(closing(postgres.PostgresCheckpoints(server)))
        else:
            database, locks = opened.enter_context(closing(Sqlite(home / RECORDS))), FileLocks(home / "locks")
            database.migrate()
            checkpoints = opened.enter_context(closing(SqliteCheckpoints(home / THREADS)))
        index, help_index = (
            opened.enter_context(closing(RemoteIndex(chroma_url, names) if chroma_url else open_index(folder, names)))
            for folder, names in ((home / "chroma", collections), (home / HELP_INDEX, [HELP_CENTRE]))
        )
        yield Stores(home, database, checkpoints, index, locks, help_index)


def _check_state(home: Path, embedded: bool) -> None:
    if (home / RESTORING).exists():
        raise StorageError(f"A restore into {home} was cut short. Run `ledgerly restore` again.")
    if embedded and (home / MOVED).exists():
        raise StorageError(f"The data of {home} has moved to PostgreSQL. Set LEDGERLY_DATABASE_URL.")
    if not embedded and (home / RECORDS).exists():
        raise StorageError(
            f"LEDGERLY_DATABASE_URL is set, and {home} has data of its own, which erasure would not reach."
            " Move it with `ledgerly migrate`, or use another folder."
        )


def require_closed(home: Path) -> None:
    """Raise if any process has the data folder's database open."""
    if (home / RECORDS).exists() and sqlite.in_use(home / RECORDS):
        raise StorageError(f"{home} is in use. Stop the server and any notebook, and try again.")


def make_private(folder: Path) -> None:
    """Create the folder with mode 0700. One with other uses, such as /tmp or the working one, keeps its mode."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not folder.stat().st_mode & stat.S_ISVTX and folder not in (Path.cwd(), Path.home()):
            with suppress(PermissionError):  # someone else's, which `doctor` reports
                folder.chmod(0o700)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        if error.errno != errno.ENOSPC:  # on a full disk, what is there can still be read
            raise StorageError(
                f"Cannot use {folder} as the data folder: {error.strerror}. Ledgerly writes there even to read."
                " Make it writable, or copy it to a place that is and give that as --home or LEDGERLY_HOME."
            ) from None
