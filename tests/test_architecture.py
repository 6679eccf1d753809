"""The rules of the design that import-linter cannot see."""

import re
import tomllib
from importlib.metadata import version
from pathlib import Path
from typing import get_args

import yaml

import ledgerly.memory
from ledgerly.agent.state import MESSAGES_KEPT
from ledgerly.policy_files import shipped
from ledgerly.support.findings import FindingKind

BILLING = re.compile(r"(?i)refund|\bbill|invoic|charge|\bpa(?:y|id)|subscri|\bplans?\b|\btax|money|migrat|price")


def test_memory_has_no_word_about_billing():
    files = Path(ledgerly.memory.__file__).parent.rglob("*.py")

    assert {path.name: words for path in files if (words := BILLING.findall(path.read_text()))} == {}


def test_every_kind_of_finding_has_its_wording_and_every_wording_its_kind():
    assert set(get_args(FindingKind)) == set(
        yaml.safe_load((shipped("policies") / "replies.yaml").read_text())["findings"]
    )


def test_a_checkpoint_names_no_class_of_ours(app, double_charged):
    outcome = app.handle("dup", "We were billed twice. Please also send our last invoice.")
    app.approve(outcome.approvals[0].id, by="finance")

    assert [name for name in app.files_holding("ledgerly.") if name.startswith("checkpoints")] == []


def test_the_messages_channel_keeps_only_the_latest(app, customer):
    for number in range(MESSAGES_KEPT // 2 + 2):
        reply = app.handle(customer, f"Thanks {'!' * number}", ticket_id="t").reply

    messages = app.graph.get_state({"configurable": {"thread_id": "t"}}).values["messages"]

    assert len(messages) == MESSAGES_KEPT
    assert [(m.type, m.content) for m in messages[-2:]] == [("human", f"Thanks {'!' * number}"), ("ai", reply)]


def test_a_library_whose_insides_we_touch_is_bounded_to_the_minor_version_that_is_tested():
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))["project"]
    required = [*project["dependencies"], *project["optional-dependencies"]["postgres"]]

    for name in ("chromadb", "langgraph-checkpoint-sqlite", "langgraph-checkpoint-postgres"):
        major, minor, *_ = version(name).split(".")
        assert any(line.startswith(f"{name}>=") and line.endswith(f",<{major}.{int(minor) + 1}") for line in required)
