"""The rules of the design that import-linter cannot see."""

import re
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
    app.handle("dup", "We were billed twice. Please also send our last invoice.")

    assert [name for name in app.files_holding("ledgerly.") if name.startswith("checkpoints")] == []


def test_the_messages_channel_keeps_only_the_latest(app, customer):
    for number in range(MESSAGES_KEPT // 2 + 2):
        reply = app.handle(customer, f"Thanks {'!' * number}", ticket_id="t").reply

    messages = app.graph.get_state({"configurable": {"thread_id": "t"}}).values["messages"]

    assert len(messages) == MESSAGES_KEPT
    assert [(m.type, m.content) for m in messages[-2:]] == [("human", f"Thanks {'!' * number}"), ("ai", reply)]
