"""SQL holds the records, and Chroma only their vectors."""

import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import chromadb
import pytest

from ledgerly import Ledgerly, LedgerlyError
from ledgerly.storage.database import Sqlite
from tests.processes import in_another_process


def vector_ids(home):
    with chromadb.PersistentClient(home / "chroma", chromadb.Settings(anonymized_telemetry=False)) as client:
        return {collection.name: set(collection.get()["ids"]) for collection in client.list_collections()}


def test_the_migrations_build_the_schema_in_tables_even_for_several_homes_at_once(tmp_path):
    def differences(number):
        with closing(Sqlite(tmp_path / f"{number}.sqlite")) as database:
            database.migrate()
            return database.differences()

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(differences, range(8))) == [[]] * 8


def test_data_from_a_newer_format_is_refused(app, home):
    with closing(sqlite3.connect(home / "ledgerly.sqlite")) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")

    with pytest.raises(LedgerlyError, match="newer Ledgerly"):
        Ledgerly(home)


def test_four_collections_hold_vectors_and_no_text(app, home):
    episode = app.memory.remember("acme", "Zanzibar office closed. Dana is our billing owner.")
    app.close()
    # Read first: the bare client in `vector_ids` writes this process's uninitialised memory into the files.
    stored = b"".join(path.read_bytes() for path in (home / "chroma").rglob("*") if path.is_file())

    assert vector_ids(home).keys() == {"episodic", "semantic", "procedural", "reflective"}
    assert vector_ids(home)["episodic"] == {episode.id}
    assert b"Zanzibar" not in stored and b"acme" not in stored


def test_recall_survives_the_loss_of_the_index(app, home):
    episode = app.memory.remember("c", "The warehouse flooded in spring")
    app.close()
    shutil.rmtree(home / "chroma")

    with Ledgerly(home) as reopened:
        assert reopened.memory.recall("c", "water damage at the depot")[0].memory.id == episode.id


def test_processes_that_share_a_folder_see_each_others_writes_and_lose_no_vector(app, home):
    app.memory.remember("shared", "The first note about shipping")
    app.memory.recall("shared", "shipping")
    write = "for n in range(8): app.memory.remember('shared', f'Parcel {n} from NAME went astray')"
    writers = [in_another_process(home, write.replace("NAME", name)) for name in ("Oslo", "Lima")]
    while any(writer.poll() is None for writer in writers):
        app.memory.remember("shared", f"Crate {len(app.memory.list('shared'))} arrived")
        time.sleep(0.2)

    assert [writer.returncode for writer in writers] == [0, 0]
    assert "Lima" in app.memory.recall("shared", "parcel from Lima")[0].memory.text
    written = {memory.id for memory in app.memory.list("shared")}
    app.close()
    assert vector_ids(home)["episodic"] == written


def test_chroma_is_left_no_uninitialised_memory_to_hold_text_in(app, home):
    app.memory.remember("c", "The warehouse flooded in spring")

    unused = [path.read_bytes() for path in (home / "chroma").glob("*/data_level0.bin")]
    assert unused and not any(map(any, unused))
