"""`examples/trial_desk.py`, run as its docstring says: each step in a process of its own."""

import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
APP = {"LEDGERLY_APP": "examples.trial_desk:app"}
DIE_AROUND_RUN = """
import sys
from examples.trial_desk import ExtendTrial, app
from tests.processes import die_at

die_at(ExtendTrial, "run", sys.argv[1])
desk = app()
desk.approve(desk.approvals()[0].id, by="Mo", args={"days": 5})
"""


def run(folder, *words, env=None):
    return subprocess.run(words, cwd=folder, env=os.environ | (env or {}), capture_output=True, text=True)


def ledgerly(folder, *words, env=APP):
    done = run(folder, Path(sys.executable).with_name("ledgerly"), *words, "--home", "trial-desk", "--json", env=env)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def extensions(folder):
    if not (folder / "trials.sqlite").exists():
        return []
    with closing(sqlite3.connect(folder / "trials.sqlite")) as product:
        return product.execute("SELECT key, customer_id, days FROM extensions").fetchall()


@pytest.fixture(scope="module")
def first_run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example")
    shutil.copytree(ROOT / "examples", folder / "examples")
    done = run(folder, sys.executable, "examples/trial_desk.py", env={"LEDGERLY_MODEL": ""})
    assert done.returncode == 0, done.stderr
    return folder, done.stdout


@pytest.fixture
def folder(first_run, tmp_path):
    return shutil.copytree(first_run[0], tmp_path / "project")


def test_it_answers_from_its_tool_keeps_its_field_and_proposes_its_action(first_run):
    folder, printed = first_run

    assert "Your workspace uses 7 seats." in printed
    assert "Purchase order number: PO-7781" in printed
    assert "waits: Extend trial (days: 14)" in printed
    assert extensions(folder) == []


def test_another_process_approves_it_with_an_edit_through_the_setting(folder):
    [approval], _ = ledgerly(folder, "approvals")
    assert "the default is proposed" in approval["diagnosis"]

    _, refused = ledgerly(folder, "approve", approval["id"], "--arg", "days=30")
    [outcome], _ = ledgerly(folder, "approve", approval["id"], "--arg", "days=7", "--by", "Mo")

    assert "less than or equal to 14" in refused
    assert "Your trial now runs 7 days longer." in outcome["reply"]
    assert extensions(folder) == [(approval["id"], "cus_pier", 7)]


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_kill_around_run_extends_the_trial_once(folder, moment):
    killed = run(folder, sys.executable, "-c", DIE_AROUND_RUN, moment, env={"PYTHONPATH": str(ROOT)})
    assert killed.returncode == -signal.SIGKILL
    assert len(extensions(folder)) == (moment == "after")

    [approval], _ = ledgerly(folder, "approvals", "--history")

    assert (approval["decided_by"], approval["result"]) == ("Mo", "done: Your trial now runs 5 days longer.")
    assert extensions(folder) == [(approval["id"], "cus_pier", 5)]
