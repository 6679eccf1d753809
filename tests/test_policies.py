"""The files that an operator edits steer the agent, and bad ones are refused by field and cause."""

import json

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly, LedgerlyError

RUNBOOK = """
title: Look into a declined payment
when: A card was declined or a payment failed.
steps:
  - {tool: read_migration_log, why: Payments often fail after a plan change.}
  - {tool: escalate, why: The payments team takes these.}
"""


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        (
            {"refunds": "versions: [{version: a, effective_from: 2026-01-01, window_days: -1}]"},
            r"versions\[0\].window_days: .*0",
        ),
        (
            {"refunds": "versions: [{version: a, effective_from: 2026-02-30}]"},
            r"versions\[0\].effective_from",
        ),
        (
            {"refunds": "versions: [{version: a, effective_from: 2026-01-01, window: 5}]"},
            "window: unknown field",
        ),
        (
            {"refunds": "versions: [&a {version: a, effective_from: 2026-01-01}, *a]"},
            "two of them",
        ),
        ({"refunds": "versions: [\n"}, "line 2"),
        ({"refunds": "versions: []\nversions: []"}, "given twice"),
        ({"memory": "recall: {min_similarity: high}"}, "recall.min_similarity"),
        ({"facts": "passing: ['(']"}, "passing"),
        ({"replies": "findings: {duplicate: {say: '{{ oops'}}"}, "findings.duplicate.say"),
        ({"runbooks__mine": RUNBOOK.replace("escalate,", "wire_money,")}, "'wire_money' is not one of"),
        ({"lessons": "x: {text: Skip it, before: issue_refund, read: escalate}"}, "x.read"),
    ],
)
def test_a_bad_policy_file_is_refused_with_its_field_and_cause(with_policy, files, cause):
    with pytest.raises(LedgerlyError, match=rf"{next(iter(files)).split('__')[-1]}\.yaml.*{cause}"):
        with_policy(**files)


def test_a_new_runbook_is_recalled_by_meaning_and_steers_the_tool_calls(with_policy):
    with with_policy(runbooks__declined=RUNBOOK) as app:
        app.billing.add(account("c", "failed_retry"))

        declined = app.handle("c", "Our Visa got rejected")
        invoice = app.handle("c", "Send me the latest invoice")

    assert [call.name for call in declined.tool_calls][:2] == ["read_migration_log", "escalate"]
    assert "The payments team takes these" in declined.escalation
    assert invoice.status == "answered"


def test_a_lesson_alone_is_enough_to_keep_a_proration_from_being_refunded(with_policy):
    with with_policy(runbooks__declined=RUNBOOK) as app:
        app.billing.add(account("c", "proration"))
        assert app.handle("c", "You billed us twice").approvals == []
    with with_policy(lessons="") as app:
        assert app.handle("c", "You billed us twice").approvals != []


def test_an_edited_runbook_becomes_a_new_version_and_reopening_changes_nothing(with_policy, home):
    with_policy(runbooks__declined=RUNBOOK).close()
    with_policy(runbooks__declined=RUNBOOK.replace("payments team", "card team")).close()

    with Ledgerly(home) as app:
        versions = [(m.data["version"], m.status) for m in app.memory.list(None, kind="procedural", history=True)]

    assert versions == [(1, "superseded"), (2, "current")]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"amount": 80.0}, r"charges\[1\].amount: Input should be a valid integer"),
        ({"currency": "dollars"}, "ISO 4217"),
        ({"customer_id": "ghost"}, "no customer has the id ghost"),
        ({"id": "ch_c_a"}, "two different records have the id ch_c_a"),
        ({"dispute": True}, "dispute: unknown field"),
    ],
)
def test_a_bad_billing_file_loads_nothing(app, tmp_path, change, cause):
    records = account("c", "paid_twice")
    records["charges"][1] |= change
    (tmp_path / "billing.json").write_text(json.dumps(records))

    with pytest.raises(LedgerlyError, match=f"billing.json.*{cause}"):
        app.billing.load(tmp_path / "billing.json")
    assert app.billing.customer("c") is None


def test_a_bad_setting_is_named(home, monkeypatch):
    monkeypatch.setenv("LEDGERLY_MEMORY_WRITES", "sometimes")

    with pytest.raises(LedgerlyError, match="LEDGERLY_MEMORY_WRITES=sometimes"):
        Ledgerly(home)
