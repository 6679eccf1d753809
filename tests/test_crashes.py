import json
import random
import resource
import threading
import time

import pytest

from benchmarks.support import Clock, account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.billing.ledger import Ledger
from ledgerly.billing.sandbox import Sandbox
from ledgerly.doctor import examine
from ledgerly.memory.kinds import episodic
from ledgerly.storage.index import VectorIndex
from ledgerly.support.approvals import Approvals
from ledgerly.support.tickets import Tickets
from tests.processes import die, die_at, forked, run_to_its_death

TEXT = "We were billed twice. Dana Whitfield is our billing owner."
STEPS = [
    (Tickets, "receive", "after"),
    (Approvals, "open", "after"),
    (Tickets, "answer", "after"),
    (VectorIndex, "put", "before"),
    (Approvals, "change", "after"),
    (Ledger, "_reserve", "before"),
    (Ledger, "_reserve", "after"),
    (Sandbox, "create_refund", "after"),
    (Ledger, "_mark", "after"),
]


def work_and_die(home, id, amount, step, acknowledged):
    """`step` is a point in the code, or else the share of a whole ticket's time after which to die."""
    app = Ledgerly(home, clock=Clock())

    def ticket(customer_id):
        outcome = app.handle(customer_id, TEXT, message_id="m1")
        if customer_id == id:
            acknowledged.write_text(json.dumps([outcome.ticket_id, outcome.approvals[0].id]))
        app.approve(outcome.approvals[0].id, by="finance", amount=amount)

    if isinstance(step, float):
        app.billing.add(account(f"{id}warm", "paid_twice"))
        app.handle(f"{id}warm", "Our billing owner is Mo Ali, and the export is slow.")
        started = time.perf_counter()
        ticket(f"{id}warm")
        threading.Timer(step * (time.perf_counter() - started), die).start()
    else:
        die_at(*step)
    ticket(id)
    app.memory.flush()
    die()


def survives(home, id, amount, step):
    acknowledged = home.parent / id
    run_to_its_death(work_and_die, home, id, amount, step, acknowledged)

    with Ledgerly(home, clock=Clock()) as app:
        if acknowledged.exists() and acknowledged.read_text():
            ticket_id, approval_id = json.loads(acknowledged.read_text())
            assert ticket_id in [ticket.id for ticket in app.tickets()]
            assert app.billing.refunds(id) or approval_id in [approval.id for approval in app.approvals()]
        app.handle(id, TEXT, message_id="m1")
        for approval in app.approvals():
            app.approve(approval.id, by="finance", amount=amount)

        # The sandbox pays whenever it is called, so one refund is one call.
        assert [refund.amount for refund in app.billing.refunds(id)] == [amount or 8000], step
        assert [ticket.status for ticket in app.tickets() if ticket.customer_id == id] == ["answered"], step
        assert sum(memory.text.startswith("Refunded") for memory in app.memory.list(id)) == 1, step
        assert app.memory.profile(id)["billing_owner"] == "Dana Whitfield"


@pytest.mark.parametrize("amount", [None, 2500])
def test_a_kill_at_any_point_loses_nothing_and_pays_once(app, home, how_many, amount):
    rng = random.Random(amount or 0)
    steps = how_many(STEPS[bool(amount) :: 2], STEPS * 2) + [rng.random() for _ in range(how_many(2, 82))]
    for number in range(len(steps)):
        app.billing.add(account(f"c{number}", "paid_twice"))
    app.close()

    for number, step in enumerate(steps):
        survives(home, f"c{number}", amount, step)

    assert [check for check in examine(home, repair=False) if not check.ok and check.name != "writes"] == []


def test_the_doctor_sees_an_interrupted_payment_and_finishes_it_only_when_asked(app, home, double_charged):
    run_to_its_death(work_and_die, home, "dup", None, (Ledger, "_reserve", "after"), home.parent / "ack")

    assert {"tickets", "payments"} <= {check.name for check in examine(home, repair=False) if not check.ok}
    assert app.billing.refunds("dup") == []

    assert all(check.ok for check in examine(home, repair=True))
    assert len(app.billing.refunds("dup")) == 1


def fill_the_disk(home, room):
    """No file may grow by more than `room`. Returns the messages that were acknowledged, and the error."""
    acknowledged = []
    with Ledgerly(home, clock=Clock()) as app:
        app.handle("cus", "Our export is slow.")
        limit = max(path.stat().st_size for path in home.glob("*.sqlite*")) + room
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, resource.RLIM_INFINITY))
        for number in range(200):
            try:
                acknowledged.append(app.handle("cus", f"Report R-{number}00 will not download.").ticket_id)
            except LedgerlyError as error:
                return acknowledged, str(error)
    raise AssertionError("the disk never filled")


@pytest.mark.parametrize("room", [400_000, 1_500_000])
def test_a_full_disk_is_reported_and_loses_nothing_that_was_acknowledged(app, home, clock, customer, room):
    app.close()
    with forked.Pool(1) as pool:
        acknowledged, error = pool.apply(fill_the_disk, (home, room))

    assert str(home) in error
    with Ledgerly(home, clock=clock) as reopened:
        assert {memory.ticket_id for memory in reopened.memory.list("cus")} >= set(acknowledged)
        assert "working" not in {ticket.status for ticket in reopened.tickets()}


@pytest.mark.parametrize("text", ["My invoice shows 1900-01-01.", "We signed up 999 years ago."])
def test_an_odd_date_in_a_message_is_remembered_like_any_other(app, customer, text):
    app.handle(customer, text)

    with Ledgerly(app.home, clock=Clock()) as other:
        assert text in [memory.text for memory in other.memory.list(customer)]


def test_a_write_or_a_turn_that_always_fails_goes_to_a_person_and_shuts_nobody_out(app, customer, monkeypatch):
    def fails_on(word, real):
        return lambda *args: 1 / 0 if word in str(args) else real(*args)

    reasoner = app._context.reasoner
    monkeypatch.setattr(episodic, "add_episode", fails_on("text='The kettle", episodic.add_episode))
    monkeypatch.setattr(reasoner, "interpret", fails_on("message='The toaster", reasoner.interpret))
    app.handle(customer, "The kettle icon is missing.")
    with pytest.raises(ZeroDivisionError):
        app.handle(customer, "The toaster icon is missing.", ticket_id="T-2")

    assert app.handle(customer, "thanks").status == "answered"
    assert "failed twice" in app.thread("T-2").ticket.escalation
    assert "The kettle icon is missing." in [held.observation.text for held in app.memory.quarantined()]
