"""The ledger, against failures, crashes and races. The sandbox would pay twice if asked twice."""

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from benchmarks.support import NOW
from ledgerly import LedgerlyError
from ledgerly.billing.records import Refund
from tests.processes import in_another_process

pytestmark = pytest.mark.contract

TWICE = "You billed us twice"


@pytest.fixture
def pending(app, double_charged):
    return app.handle(double_charged, TWICE).approvals[0]


def test_the_sandbox_itself_pays_twice(app, double_charged):
    for _ in range(2):
        app.billing.create_refund("ch_dup_b", 8000, reference="same")

    assert len(app.billing.refunds(double_charged)) == 2


@pytest.mark.parametrize(
    ("status", "outcome_status", "claimable"), [("failed", "escalated", 1), ("pending", "answered", 0)]
)
def test_a_refund_that_has_not_succeeded_is_never_called_refunded(
    app, pending, monkeypatch, status, outcome_status, claimable
):
    def create_refund(charge_id, amount, reference):
        refund = Refund(
            id="re_1", charge_id=charge_id, amount=amount, status=status, created_at=NOW, reference=reference
        )
        app.billing.add({"refunds": [refund.to_json()]})
        return refund

    monkeypatch.setattr(app.billing, "create_refund", create_refund)

    outcome = app.approve(pending.id, by="finance")
    asked = app.handle("dup", "Where is my refund?")

    assert outcome.status == outcome_status
    assert all(status in told.reply and "refunded" not in told.reply for told in (outcome, asked))
    assert len(app.handle("dup", TWICE).approvals) == claimable


def test_a_time_out_after_the_money_moved_is_settled_and_not_retried(app, pending, monkeypatch):
    pay = app.billing.create_refund

    def pay_then_time_out(*args, **kwargs):
        pay(*args, **kwargs)
        raise TimeoutError

    monkeypatch.setattr(app.billing, "create_refund", pay_then_time_out)

    outcome = app.approve(pending.id, by="finance")

    assert outcome.status == "escalated"
    assert "not confirmed" in outcome.reply
    assert app.handle("dup", TWICE).approvals == []
    assert [entry.status for entry in app._context.ledger.entries("dup")] == ["succeeded"]


def test_a_refund_that_may_be_in_flight_blocks_another_until_it_has_had_time_to_show(app, pending, clock, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(app.billing, "create_refund", lambda *args, **kwargs: 1 / 0)
        app.approve(pending.id, by="finance")

    assert "not confirmed" in app.handle("dup", "Where is my refund?").reply
    too_soon = app.approve(app.handle("dup", TWICE).approvals[0].id, by="finance")
    clock.now += timedelta(hours=2)
    app.approve(app.handle("dup", TWICE).approvals[0].id, by="finance")

    assert "already unknown" in too_soon.escalation
    assert len(app.billing.refunds("dup")) == 1


@pytest.mark.parametrize(
    "crash",
    [
        "app.billing.create_refund = lambda *a, **k: os._exit(9)",
        "pay = app.billing.create_refund; app.billing.create_refund = lambda *a, **k: (pay(*a, **k), os._exit(9))",
        "app._context.tickets.answer = lambda *a: os._exit(9)",
    ],
    ids=["before paying", "after paying", "after writing memory"],
)
def test_a_process_killed_around_the_payment_leaves_one_refund_and_one_note(app, pending, home, crash):
    process = in_another_process(home, f"{crash}\napp.approve({pending.id!r}, by='finance')")
    assert process.wait() == 9, process.stderr.read()

    outcome = app.approve(pending.id, by="finance")

    assert "refunded $80.00" in outcome.reply
    assert len(app.billing.refunds("dup")) == 1
    assert sum(memory.text.startswith("Refunded") for memory in app.memory.list("dup")) == 1


def test_a_turn_cut_short_is_finished_when_its_message_comes_again(app, double_charged, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(app._context.tickets, "answer", lambda *args: 1 / 0)
        app.handle(double_charged, TWICE, message_id="m1")

    outcome = app.handle(double_charged, TWICE, message_id="m1")

    assert outcome.approvals == app.approvals() != []
    assert len(app.tickets()) == 1


def test_two_processes_approving_at_once_pay_once(app, pending, home):
    racers = [in_another_process(home, f"app.approve({pending.id!r}, by='{name}')") for name in "ab"]
    errors = [racer.communicate()[1] for racer in racers]

    assert sorted("already decided" in error for error in errors) == [False, True]
    assert len(app.billing.refunds("dup")) == 1


def test_tickets_and_approvals_racing_in_threads_pay_once(app, double_charged):
    def report_and_approve(_):
        for approval in app.handle(double_charged, TWICE).approvals:
            try:
                app.approve(approval.id, by="finance")
            except LedgerlyError as error:
                assert "already decided" in str(error)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(report_and_approve, range(4)))

    assert len(app.billing.refunds(double_charged)) == len(app.approvals(history=True)) == 1
