"""`backup`, `restore`, `migrate` and `erase` are killed at random. An erasure must then leave nothing, anywhere."""

import random
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

import ledgerly
from benchmarks.support import Clock, account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.doctor import examine, restore
from ledgerly.settings import Settings
from ledgerly.storage.embedded_index import EmbeddedIndex
from ledgerly.upkeep.moving import move
from tests.processes import die, die_at, forked, found_in_files, run_to_its_death
from tests.test_erasure import live_a_life

OURS = tuple(str(Path(ledgerly.__file__).parent / name) for name in ("upkeep", "storage", "doctor"))


def run(command, home, backup, servers, fatal_step=None):
    """Dies at that line of those that upkeep and storage run. Returns how many there were."""
    steps = 0

    def trace(frame, event, _):
        nonlocal steps
        steps += event == "line"
        if steps == fatal_step:
            die()
        return trace if frame.f_code.co_filename.startswith(OURS) else None

    app = Ledgerly(home, clock=Clock()) if command in ("backup", "erase") else None
    sys.settrace(trace)
    {
        "backup": lambda: app.backup(backup.with_name("second")),
        "erase": lambda: app.erase("dup"),
        "restore": lambda: restore(backup, home),
        "migrate": lambda: move(home, Settings(**servers)),
    }[command]()
    sys.settrace(None)
    return steps


@pytest.fixture
def lived_in(app, tmp_path):
    """What gives a customer away, in a home that has a backup, and another customer whose refund waits."""
    needles = live_a_life(app)
    app.billing.add(account("other", "paid_twice"))
    app.handle("other", "You billed us twice. Dana Whitfield is our billing owner.")
    app.backup(tmp_path / "backup")
    app.close()
    return needles


@pytest.mark.parametrize("command", ["backup", "restore", "erase", "migrate"])
def test_a_killed_command_leaves_no_copy_and_loses_nothing(command, lived_in, home, tmp_path, how_many, request):
    def fresh_start():
        shutil.rmtree(trial, ignore_errors=True)
        shutil.copytree(home, trial / "home")
        shutil.copytree(tmp_path / "backup", trial / "backup")
        if command != "migrate":
            return {}
        postgres, chroma = map(request.getfixturevalue, ("postgres", "chroma"))
        return {"database_url": postgres.new_database(), "chroma_url": chroma.url}

    trial = tmp_path / "trial"
    paths = trial / "home", trial / "backup"
    with forked.Pool(1) as pool:
        steps = pool.apply(run, (command, *paths, fresh_start()))

    for step in random.Random(command).sample(range(1, steps * 19 // 20), how_many(2, 25)):
        servers = fresh_start()
        run_to_its_death(run, command, *paths, servers, step)
        with pytest.MonkeyPatch.context() as patch:
            for name, value in servers.items():
                patch.setenv(f"LEDGERLY_{name.upper()}", value)
            if servers and (trial / "home" / "ledgerly.sqlite").exists():
                move(trial / "home", Settings())
            if (trial / "home" / "restoring").exists():
                restore(*paths[::-1])
            check_erasure(trial, lived_in, where=f"killed at step {step}")


def check_erasure(trial, needles, where):
    with Ledgerly(trial / "home", clock=Clock()) as app:
        assert app.erase("dup").verified_at, where
        assert app.memory.profile("other")["billing_owner"] == "Dana Whitfield", where
        assert "refunded $80.00" in app.approve(app.approvals()[0].id, by="finance").reply, where
        app.memory.flush()
    assert [check for check in examine(trial / "home", repair=False) if not check.ok] == [], where
    for whole_backup in (path for path in (trial / "backup", trial / "second") if path.exists()):
        assert len(list(whole_backup.glob("*.sqlite"))) == 3, where
        shutil.rmtree(whole_backup)
    assert found_in_files(trial, needles) == set(), where


def rebuild_the_index_and_die(command, home, backup, moment):
    die_at(EmbeddedIndex, "clear", moment)
    if command == "restore":
        restore(backup, home)
    else:
        shutil.rmtree(home / "chroma")
        list(examine(home, repair=True))


@pytest.mark.parametrize("moment", ["before", "after"])
@pytest.mark.parametrize("command", ["restore", "repair"])
def test_a_killed_rebuild_of_the_index_is_finished_without_a_repair(command, moment, lived_in, home, tmp_path, clock):
    run_to_its_death(rebuild_the_index_and_die, command, home, tmp_path / "backup", moment)

    with Ledgerly(home, clock=clock) as app:
        app.memory.flush()

    assert [check.detail for check in examine(home, repair=False) if not check.ok] == []


def back_up_and_die(home, target):
    die_at(shutil, "copytree", "after")
    Ledgerly(home, clock=Clock()).backup(target)


def test_a_backup_to_another_disk_is_whole_or_is_cleared_away(lived_in, home, clock):
    if not (other := Path("/dev/shm")).is_dir() or other.stat().st_dev == home.stat().st_dev:
        pytest.skip("there is no second file system")
    with TemporaryDirectory(dir=other) as disk:
        run_to_its_death(back_up_and_die, home, Path(disk, "killed"))
        assert found_in_files(Path(disk), lived_in)

        with Ledgerly(home, clock=clock) as app:
            app.backup(Path(disk, "whole"))

        assert [path.name for path in Path(disk).iterdir()] == ["whole"] and Path(
            disk, "whole", "ledgerly.sqlite"
        ).exists()


def test_a_read_only_folder_is_refused_with_the_way_out(home, monkeypatch):
    def read_only(*_):
        raise OSError(30, "Read-only file system")

    monkeypatch.setattr(Path, "chmod", read_only)

    with pytest.raises(LedgerlyError, match=r"Read-only file system.*LEDGERLY_HOME"):
        Ledgerly(home)
