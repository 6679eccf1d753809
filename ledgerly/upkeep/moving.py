"""Moves an embedded store to PostgreSQL and a Chroma server. The files go only once every row has arrived."""

from contextlib import closing
from itertools import groupby
from pathlib import Path
from uuid import uuid4

from langchain_core.runnables import RunnableConfig
from sqlalchemy import Connection, Table, delete, func, insert, select, text

from ledgerly.billing import sandbox
from ledgerly.errors import InvalidInputError, StorageError
from ledgerly.memory.model import KINDS
from ledgerly.settings import Settings
from ledgerly.storage.database import Database, Sqlite
from ledgerly.storage.embedded_index import remove_index
from ledgerly.storage.index import BATCH, batches
from ledgerly.storage.stores import HELP_INDEX, MOVED, RECORDS, SANDBOX, THREADS, Stores, open_stores, require_closed
from ledgerly.storage.tables import CUSTOMER_TABLES, SHARED, ledger, memories, schema, tickets
from ledgerly.upkeep.scratch import sweep


def move(home: Path, settings: Settings) -> dict[str, int]:
    """Returns the rows moved, by table. After a crash, running it again finishes it."""
    if not (settings.database_url and settings.chroma_url):
        raise InvalidInputError("Set LEDGERLY_DATABASE_URL and LEDGERLY_CHROMA_URL to say where the data should go.")
    if not (home / RECORDS).exists():
        raise InvalidInputError(f"{home} holds no embedded store to move.")
    require_closed(home)
    with (
        open_stores(home, KINDS, moving=True) as source,
        open_stores(home, KINDS, settings, moving=True) as target,
        closing(Sqlite(home / SANDBOX)) as billing,
    ):
        tables = dict.fromkeys(schema.tables.values(), source.database) | {sandbox.RECORDS: billing}
        for database in (billing, target.database):
            sandbox.prepare(database)
        mine = source.database.set_once("id", uuid4().hex)
        embedder = source.database.home_fact("embedder")["fingerprint"]
        if target.database.home_fact("id") != mine:
            _check_empty(target.database)
            target.index.clear(embedder)
            with target.database.transaction() as connection:
                for table, database in tables.items():
                    _copy_table(table, database, connection)
                (home / MOVED).touch()  # from here on the files may be behind, so nothing may open them
        # Only now, so that the servers never hold a thread or a vector that an erasure there could not find.
        _copy_vectors(source, target, embedder)
        for ticket in target.database.rows(select(tickets.c.id)):
            _copy_thread(ticket.id, source, target)
        counts = {table.name: _count(table, target.database) for table in tables}
    sweep(home)
    remove_index(home / "chroma")
    remove_index(home / HELP_INDEX)
    for path in (path for name in (THREADS, SANDBOX, RECORDS) for path in sorted(home.glob(f"{name}*"), reverse=True)):
        path.unlink()
    return counts


def _check_empty(database: Database) -> None:
    theirs = (select(table).where(table.c.customer_id != SHARED).limit(1) for table in (*CUSTOMER_TABLES, ledger))
    if any(map(database.rows, theirs)):
        raise InvalidInputError(f"{database.name} holds customers already. Move into an empty database.")


def _copy_vectors(source: Stores, target: Stores, embedder: str) -> None:
    for kind in KINDS:
        for ids in batches(row.id for row in target.database.rows(select(memories.c.id).filter_by(kind=kind))):
            target.index.put(kind, embedder, source.index.get(kind, embedder, ids))


def _copy_thread(thread_id: str, source: Stores, target: Stores) -> None:
    """The latest checkpoint holds the whole state, and its pending writes hold the interrupt."""
    thread: RunnableConfig = {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}
    if not target.checkpoints.ids(thread_id) and (latest := source.checkpoints.get_tuple(thread)):
        saved = target.checkpoints.put(
            thread, latest.checkpoint, latest.metadata, latest.checkpoint["channel_versions"]
        )
        for task, writes in groupby(latest.pending_writes or [], key=lambda write: write[0]):
            target.checkpoints.put_writes(saved, [(channel, value) for _, channel, value in writes], task)


def _copy_table(table: Table, source: Database, target: Connection) -> None:
    target.execute(delete(table))  # a database that was only opened has the shipped runbooks
    with source.transaction() as reading:
        for rows in reading.execute(select(table)).mappings().partitions(BATCH):
            target.execute(insert(table), [dict(row) for row in rows])
    if target.scalar(select(func.count()).select_from(table)) != _count(table, source):
        raise StorageError(f"Not all of {table.name} arrived. Nothing has been moved.")
    if "seq" in table.c:
        target.execute(
            text(f"SELECT setval(pg_get_serial_sequence('{table.name}', 'seq'), max(seq)) FROM {table.name}")
        )


def _count(table: Table, database: Database) -> int:
    return int(database.value(select(func.count()).select_from(table)))
