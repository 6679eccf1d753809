"""SQLite, set up so that several processes can share it, a commit survives a crash, and deleted means gone."""

import sqlite3
import unicodedata
from contextlib import closing
from pathlib import Path
from time import sleep

from filelock import FileLock

from ledgerly.errors import StorageError


def connect(path: Path) -> sqlite3.Connection:
    # Switching a new file to WAL does not wait for other processes, so they take turns.
    try:
        with FileLock(path.with_suffix(".lock"), mode=0o600):
            if not path.exists():
                path.touch(0o600)  # the write-ahead log takes its mode from this file
            connection = sqlite3.connect(path, timeout=60, check_same_thread=False)
            connection.create_function("lower", 1, _lower, deterministic=True)
            for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
                connection.execute(f"PRAGMA {pragma}")
    except OSError as error:
        raise StorageError(f"Cannot open {path}: {error.strerror}.") from None
    return connection


def _lower(text: str | None) -> str | None:
    """Replaces SQLite's `lower`, which knows only ASCII, so that "müller" finds "MÜLLER"."""
    return unicodedata.normalize("NFC", text).lower() if isinstance(text, str) else text


def scrub(path: Path) -> None:
    """Vacuum the database and empty its write-ahead log. Deleted rows linger in the log and in the gaps of pages."""
    try:
        with closing(connect(path)) as connection:
            connection.execute("VACUUM")
            for attempt in range(8):
                busy, _, _ = connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
                if not busy:
                    return
                sleep(0.02 * 2**attempt)
    except sqlite3.Error as error:
        raise StorageError(f"Cannot rewrite {path}: {error}.") from error
    raise StorageError(f"Cannot empty the log of {path}: another program keeps a transaction open on it.")


def copy(source: Path, target: Path) -> None:
    """Copy what is committed into one file with no free pages."""
    target.touch(0o600)
    try:
        with closing(sqlite3.connect(source)) as connection:
            connection.execute("VACUUM INTO ?", (str(target),))
    except sqlite3.Error as error:
        raise StorageError(f"Cannot copy {source}: {error}.") from error


def damage(path: Path) -> str | None:
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=rw", uri=True)) as connection:
            [verdict] = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.Error as error:
        return str(error)
    return None if verdict == "ok" else str(verdict)


def in_use(path: Path) -> bool:
    """Whether another connection is open. In WAL mode even an idle one holds a shared lock."""
    try:
        with closing(sqlite3.connect(path, timeout=0)) as connection:
            connection.executescript("PRAGMA locking_mode=EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
    except sqlite3.Error as error:
        return error.sqlite_errorcode & 0xFF == sqlite3.SQLITE_BUSY
    return False
