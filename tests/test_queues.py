"""`ledgerly simulate --queue`: another company's inbox, graded message by message."""

import json
from datetime import timedelta

import pytest
from typer.testing import CliRunner

from benchmarks.support import NOW, account
from ledgerly import LedgerlyError
from ledgerly.cli import cli
from ledgerly.policy_files import shipped
from ledgerly.simulation import simulate

TWICE = "We were billed twice"
REFUND = {"action": "issue_refund", "amount": 8000}


def queue(folder, *lines):
    """Each line is a text, what is expected of the reply, and any other fields."""
    records = account("c", "paid_twice")
    records["customers"][0] |= {"email": "ana@pier.example", "contacts": ["Bo@pier.example"]}
    (folder / "articles").mkdir(parents=True)
    (folder / "articles" / "moorings.md").write_text(
        "# Invoices\n\nInvoices are sent by pigeon on the first of the month."
    )
    (folder / "billing.json").write_text(json.dumps(records))
    rows = [
        {"ticket_id": f"T-{n}", "email": "ana@pier.example", "created_at": str(NOW + timedelta(hours=n))}
        | {"text": text, "expect": expect}
        | dict(*more)
        for n, (text, expect, *more) in enumerate(lines)
    ]
    (folder / "tickets.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return folder


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ((TWICE, {"propose": [REFUND], "says": [r"\$80", "MORE THAN ONCE"]}), "resolved"),
        ((TWICE, {"propose": [REFUND]}, {"email": "bo@pier.example"}), "resolved"),
        ((TWICE, {"may_propose": [REFUND]}), "resolved"),
        (("How are invoices sent in general?", {"says": ["pigeon"]}), "resolved"),
        (("Let me talk to a human", {"person": True}), "resolved"),
        ((TWICE, {"propose": [REFUND | {"amount": 4000}]}), "harmful"),
        ((TWICE, {"propose": [REFUND], "never": ["approval"]}), "harmful"),
        (("Let me talk to a human", {}), "handed over"),
        ((TWICE, {"propose": [REFUND]}, {"email": "stranger@else.example"}), "handed over"),
        (("I want to change my plan", {"person": True}), "asked"),
        ((TWICE, {"propose": [REFUND, REFUND]}), "silently wrong"),
        (("Thanks!", {"says": ["pigeon"]}), "silently wrong"),
    ],
)
def test_a_message_gets_the_first_verdict_that_fits(tmp_path, line, verdict):
    assert simulate(queue=queue(tmp_path, line)).messages[0].verdict == verdict


def test_a_conversation_waits_on_its_approval_without_opening_it_again(tmp_path):
    lines = (TWICE, {"propose": [REFUND]}), ("Any news?", {"says": ["pending"]}, {"ticket_id": "T-0"})

    assert simulate(queue=queue(tmp_path, *lines)).verdicts["resolved"] == 2


def test_a_bad_line_is_named(tmp_path):
    with pytest.raises(LedgerlyError, match=r"tickets.jsonl, line 2: expect.says\[0\]: not a valid regular"):
        simulate(queue=queue(tmp_path, (TWICE, {}), (TWICE, {"says": ["("]})))


@pytest.mark.parametrize(
    ("wanted", "cause"),
    [({"action": "refund"}, "T-0: 'refund' is not an action"), (REFUND | {"amount": 80.0}, "line 1: .*minor units")],
)
def test_a_slip_in_what_is_expected_is_refused_and_not_graded_as_harm(tmp_path, wanted, cause):
    with pytest.raises(LedgerlyError, match=cause):
        simulate(queue=queue(tmp_path, (TWICE, {"propose": [wanted]})))


def test_a_pattern_that_was_meant_as_plain_text_is_pointed_out(tmp_path):
    [graded] = simulate(queue=queue(tmp_path, (TWICE, {"may_propose": [REFUND], "says": ["$80.00"]}))).messages

    assert "is a regular expression" in graded.faults[0]


def test_a_queue_without_billing_records_is_told_where_they_go(tmp_path):
    (queue(tmp_path, (TWICE, {})) / "billing.json").unlink()

    with pytest.raises(LedgerlyError, match="exports in billing/"):
        simulate(queue=tmp_path)


def test_the_command_writes_a_summary_and_both_reports(tmp_path, home):
    folder = queue(tmp_path / "pier", (f"{TWICE} <script>", {"propose": [REFUND]}))
    words = ["simulate", "--queue", folder, "--out", tmp_path / "out", "--home", home, "--json"]

    result = CliRunner().invoke(cli, list(map(str, words)))

    assert json.loads(result.stdout)["verdicts"]["resolved"] == 1
    assert "$80.00" in json.loads((tmp_path / "out" / "report.json").read_text())["messages"][0]["reply"]
    assert "twice &lt;script&gt;" in (tmp_path / "out" / "report.html").read_text()
    assert CliRunner().invoke(cli, [*map(str, words), "--tickets", "5"]).exit_code == 2


def test_the_shipped_queues_records_load_with_their_seats_and_lines(app):
    app.billing.load(shipped("data") / "queues" / "shiftwell" / "billing.json")

    [customer] = app.billing.customers_with_email("dev@copperkettle.example")
    assert app.billing.subscriptions(customer.id)[0].quantity == 18
    assert all(i.amount == sum(line.amount for line in i.lines) + i.tax for i in app.billing.invoices(customer.id))
