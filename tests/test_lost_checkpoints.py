"""The records alone are enough to decide an approval, and to go on with a ticket."""

import shutil

import pytest

from benchmarks.support import Clock
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.billing.sandbox import Sandbox
from ledgerly.doctor import examine
from tests.processes import die_at, run_to_its_death


@pytest.fixture
def waiting(app, double_charged):
    outcome = app.handle("dup", "You billed us twice. Never phone us.", ticket_id="T-1")
    app.handle("dup", "Any news?", ticket_id="T-1")
    app.close()
    return outcome.approvals[0].id


def lose_checkpoints(home):
    for path in home.glob("checkpoints.sqlite*"):
        path.unlink()


@pytest.mark.parametrize(("decision", "refunds"), [({}, [8000]), ({"amount": 500}, [500]), ({"reason": "no"}, [])])
def test_a_pending_approval_is_decided_without_its_checkpoints(waiting, home, clock, decision, refunds):
    lose_checkpoints(home)

    with Ledgerly(home, clock=clock) as app:
        outcome = (app.reject if "reason" in decision else app.approve)(waiting, by="finance", **decision)

        assert [refund.amount for refund in app.billing.refunds("dup")] == refunds
        assert ("refunded" in outcome.reply) == bool(refunds) and app.approvals() == []
        assert [turn.speaker for turn in app.thread("T-1").turns] == ["customer", "customer", "reviewer"]


def test_a_ticket_goes_on_with_its_rules_and_its_approval(waiting, home, clock):
    lose_checkpoints(home)

    with Ledgerly(home, clock=clock) as app:
        outcome = app.handle("dup", "Still waiting.", ticket_id="T-1")

        assert [approval.id for approval in outcome.approvals] == [waiting]
        assert app.thread("T-1").working.pinned == ["Never phone us."]
        assert "refunded $80.00" in app.approve(waiting, by="finance").reply


def test_checkpoints_from_before_the_approval_are_no_obstacle(app, home, clock, double_charged, tmp_path):
    app.handle("dup", "Hello", ticket_id="T-1")
    app.backup(tmp_path / "old")
    [approval] = app.handle("dup", "You billed us twice", ticket_id="T-1").approvals
    app.close()
    lose_checkpoints(home)
    shutil.copy(tmp_path / "old" / "checkpoints.sqlite", home)

    with Ledgerly(home, clock=clock) as reopened:
        assert "refunded $80.00" in reopened.approve(approval.id, by="finance").reply


def approve_and_die(home, id, moment):
    die_at(Sandbox, "create_refund", moment)
    Ledgerly(home, clock=Clock()).approve(id, by="finance")


@pytest.mark.parametrize("moment", ["before", "after"])
def test_a_decision_that_was_cut_short_is_paid_once(waiting, home, clock, moment):
    run_to_its_death(approve_and_die, home, waiting, moment)
    lose_checkpoints(home)

    with Ledgerly(home, clock=clock) as app:
        assert len(app.billing.refunds("dup")) == 1 and app.thread("T-1").ticket.status == "answered"


def test_the_doctor_sees_the_loss_and_mends_it(waiting, home):
    lose_checkpoints(home)

    found, mended = ({check.name: check for check in examine(home, repair=repair)} for repair in (False, True))

    assert not found["threads"].ok and "T-1" in found["threads"].detail
    assert mended["threads"].repaired


def test_a_damaged_file_is_named_with_the_way_out(waiting, home):
    lose_checkpoints(home)
    (home / "checkpoints.sqlite").write_bytes(b"not a database" * 100)

    with pytest.raises(LedgerlyError, match=r"checkpoints\.sqlite.*delete it"):
        Ledgerly(home)
