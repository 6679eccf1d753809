"""A backup is a folder with the databases as they stood at one moment. Vectors are left out: they can be made again."""

import shutil
from contextlib import ExitStack, closing
from pathlib import Path

from sqlalchemy import delete, update

from ledgerly.agent.context import Context
from ledgerly.errors import InvalidInputError, StorageError
from ledgerly.storage import sqlite
from ledgerly.storage.database import Sqlite
from ledgerly.storage.embedded_index import remove_index
from ledgerly.storage.locks import FileLocks
from ledgerly.storage.stores import RECORDS, RESTORING, SANDBOX, THREADS, Stores, make_private, require_closed
from ledgerly.storage.tables import memories, sessions, tokens
from ledgerly.upkeep.erasure import LOG
from ledgerly.upkeep.scratch import move_out, scratch

POLICIES = "policies"
ON_POSTGRES = "The data is on PostgreSQL. Use pg_dump and pg_restore, as docs/production.md describes."


def back_up(stores: Stores, target: Path) -> None:
    """Copy the databases while writers wait. The copy is what a crash would have left, and opening recovers it."""
    home = stores.home
    if not isinstance(stores.database, Sqlite):
        raise InvalidInputError(ON_POSTGRES)
    if target.resolve().is_relative_to(home.resolve()):
        raise InvalidInputError(f"{target} is inside the data folder, where it would defeat erasure. Choose another.")
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise InvalidInputError(f"{target} exists already. Give a new or empty folder.")
    names = [name for name in (RECORDS, THREADS, SANDBOX) if (home / name).exists()]
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with stores.locks.hold("erasure"), scratch(home) as folder:
            (copy := folder / "backup").mkdir(mode=0o700)
            with ExitStack() as frozen:
                for name in names:
                    frozen.enter_context(closing(sqlite.connect(home / name))).execute("BEGIN IMMEDIATE")
                for name in names:
                    sqlite.copy(home / name, copy / name)
            for name, copy_over in ((LOG, shutil.copy), (POLICIES, shutil.copytree)):
                if (home / name).exists():
                    copy_over(home / name, copy / name)
            move_out(copy, target)
    except OSError as error:
        raise StorageError(f"Cannot write the backup {target}: {error.strerror}.") from None


def put_back(backup: Path, home: Path, erasures: Path | None) -> None:
    """Replace the records and threads. The billing sandbox, the policies and the log of erasures stay as they are."""
    if backup.resolve() == home.resolve():
        raise InvalidInputError(f"{backup} is the data folder itself. Give the folder that `ledgerly backup` made.")
    for name in (RECORDS, THREADS):
        if fault := sqlite.damage(backup / name):
            raise InvalidInputError(f"{backup} is not a whole backup: {name}: {fault}. Nothing was changed.")
    make_private(home)
    require_closed(home)
    try:
        logs = [path.read_bytes() for path in (home / LOG, backup / LOG) if path.exists()]
        logs += [erasures.read_bytes()] if erasures else []
        with FileLocks(home / "locks").hold("erasure"), scratch(home) as ready:
            for name in (RECORDS, THREADS, SANDBOX):
                if name != SANDBOX or ((backup / name).exists() and not (home / name).exists()):
                    sqlite.copy(backup / name, ready / name)
            with closing(Sqlite(ready / RECORDS)) as records:
                records.migrate()  # a newer format is refused here, before anything is touched
                records.run(delete(tokens), delete(sessions))  # some may have been revoked since
                records.run(update(memories).values(indexed=False))
            if (backup / POLICIES).exists() and not (home / POLICIES).exists():
                shutil.copytree(backup / POLICIES, ready / POLICIES)
            (ready / LOG).touch(0o600)
            (ready / LOG).write_bytes(b"\n".join(dict.fromkeys(b"\n".join(logs).split(b"\n"))))
            (home / RESTORING).touch()
            for path in (ready / LOG, *ready.glob("*.sqlite"), *ready.glob(POLICIES)):
                for suffix in ("-wal", "-shm"):
                    (home / f"{path.name}{suffix}").unlink(missing_ok=True)
                path.replace(home / path.name)
        remove_index(home / "chroma")
        (home / RESTORING).unlink()
    except OSError as error:
        raise StorageError(f"Cannot restore into {home}: {error.strerror}: {error.filename}.") from None


def adopt_payments(context: Context) -> None:
    """Mark as approved each request that is pending in the backup, and that billing shows was carried out since."""
    for approval in context.approvals.pending():
        if (done := context.registry.action(approval.action).done_since(approval, context.backend)) is not None:
            decided = {"decided_by": "someone, after the backup was made", "decided_at": context.clock()}
            context.approvals.change(approval, status="approved", **decided | done)
