"""Paying through Stripe: only when switched on, only once, and with a refusal told apart from silence."""

import logging
from datetime import timedelta

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly
from ledgerly.billing.backend import RefusedError
from ledgerly.errors import ApprovalError, BillingError
from tests.stripe_objects import price, refund, subscription
from tests.stripe_server import FAIL_AFTER, HANG, HANG_AFTER, KEY

TWICE = "You billed us twice"
REFUND = "POST /v1/refunds"


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setenv("LEDGERLY_STRIPE_TIMEOUT", "1")


@pytest.fixture
def fake(fake_stripe):
    fake_stripe.add(account("dup", "paid_twice"))
    return fake_stripe


@pytest.fixture
def app(fake, home, clock):
    with Ledgerly(home, clock=clock) as app:
        yield app


@pytest.fixture
def backend(fake, open_backend):
    return open_backend()


@pytest.fixture
def pending(app):
    return app.handle("dup", TWICE).approvals[0]


def ledger(app):
    return [entry.status for entry in app._context.ledger.entries("dup")]


def test_an_approval_waits_until_writes_are_switched_on(fake, home, clock, monkeypatch):
    monkeypatch.delenv("LEDGERLY_STRIPE_WRITES")
    with Ledgerly(home, clock=clock) as app:
        [approval] = app.handle("dup", TWICE).approvals
        with pytest.raises(ApprovalError, match="LEDGERLY_STRIPE_WRITES=true"):
            app.approve(approval.id, by="finance")
        for write, args in ((app.billing.create_refund, ("ch_dup_b", 1)), (app.billing.change_plan, ("dup", "pro"))):
            with pytest.raises(RefusedError, match="read-only"):
                write(*args, reference="direct")
        assert (app.approvals(), ledger(app), fake.writes) == ([approval], [], [])

    monkeypatch.setenv("LEDGERLY_STRIPE_WRITES", "true")
    with Ledgerly(home, clock=clock) as app:
        assert "refunded $80.00" in app.approve(approval.id, by="finance").reply


@pytest.mark.usefixtures("impatient")
@pytest.mark.parametrize("fault", [HANG_AFTER, FAIL_AFTER])
def test_a_refund_whose_answer_is_lost_is_settled_and_not_sent_again(app, fake, pending, clock, fault, caplog):
    caplog.set_level(logging.DEBUG, "stripe")
    fake.faults[REFUND] = [fault]

    outcome = app.approve(pending.id, by="finance")
    assert "not confirmed" in outcome.reply
    assert ledger(app) == ["unknown"]
    clock.now += timedelta(days=2)

    assert app.handle("dup", TWICE).approvals == []
    assert ledger(app) == ["succeeded"]
    assert fake.writes == [REFUND]
    assert KEY not in caplog.text


@pytest.mark.usefixtures("impatient")
def test_a_refund_that_never_arrived_is_paid_on_a_later_ticket(app, fake, pending, clock):
    fake.faults[REFUND] = [HANG]
    app.approve(pending.id, by="finance")
    clock.now += timedelta(hours=2)

    app.approve(app.handle("dup", TWICE).approvals[0].id, by="finance")

    assert ledger(app) == ["failed", "succeeded"]
    assert len(fake.all("refund")) == 1


def test_an_outage_just_after_the_refund_loses_no_record_of_it(app, fake, pending):
    fake.faults[REFUND] = [lambda: fake.faults.update({"GET /v1/invoices": [503] * 100})]
    app.approve(pending.id, by="finance")
    fake.faults.clear()

    assert "refunded $80.00" in app.handle("dup", "Where is my refund?").reply
    assert (ledger(app), fake.writes) == (["succeeded"], [REFUND])


def test_a_ticket_whose_records_cannot_be_read_goes_to_a_person(app, fake):
    fake.faults["GET /v1/charges"] = [503] * 100

    outcome = app.handle("dup", TWICE)

    assert (outcome.status, outcome.approvals) == ("escalated", [])
    assert "Stripe failed to list the" in outcome.escalation


def test_a_reference_outlives_its_idempotency_key(backend, fake, clock):
    first = backend.create_refund("ch_dup_b", 1000, reference="apr_1")
    backend.create_refund("ch_dup_b", 1000, reference="apr_2")
    clock.now += timedelta(days=2)

    assert backend.create_refund("ch_dup_b", 1000, reference="apr_1") == first
    assert len(fake.all("refund")) == 2


def test_a_clash_of_idempotency_keys_is_not_taken_for_a_refusal(backend):
    backend.create_refund("ch_dup_a", 1000, reference="apr_1")

    with pytest.raises(BillingError) as raised:
        backend.create_refund("ch_dup_b", 1000, reference="apr_1")

    assert not isinstance(raised.value, RefusedError)


@pytest.mark.parametrize(
    ("at_first", "told", "later"),
    [("pending", "pending", "failed"), ("requires_action", "pending", "canceled"), ("succeeded", "refunded", "failed")],
)
def test_a_refund_that_fails_later_can_be_claimed_again(app, fake, pending, at_first, told, later):
    fake.new_refunds = at_first
    assert told in app.approve(pending.id, by="finance").reply
    assert app.handle("dup", TWICE).approvals == []

    fake.all("refund")[0]["status"] = later
    fake.new_refunds = "succeeded"
    app.approve(app.handle("dup", TWICE).approvals[0].id, by="finance")

    assert [each.status for each in app.billing.refunds("dup")] == ["failed", "succeeded"]


@pytest.mark.parametrize(
    ("meanwhile", "why"),
    [
        (refund("re_dashboard", "ch_dup_b", 8000, 0), "charge_already_refunded"),
        (refund("re_dashboard", "ch_dup_b", 500, 0), "up to the 7500 left"),
        ({"object": "dispute", "id": "du", "charge": "ch_dup_b", "created": 0, "status": "lost"}, "charge_disputed"),
    ],
)
def test_the_reviewer_is_told_why_stripe_refused(app, fake, pending, meanwhile, why):
    fake.faults[REFUND] = [lambda: fake.put(meanwhile)]

    outcome = app.approve(pending.id, by="finance")

    assert "nothing was paid or changed, because Stripe refused to refund ch_dup_b" in outcome.escalation
    assert why in outcome.escalation
    assert "refunded" not in outcome.reply
    assert ledger(app) == ["failed"]


def test_the_guards_see_a_refund_made_in_the_dashboard_while_the_approval_waited(app, fake, pending):
    fake.put(refund("re_dashboard", "ch_dup_a", 8000, 0))

    assert "$0.00 is owed now" in app.approve(pending.id, by="finance").escalation
    assert fake.writes == []


def test_a_rate_limited_refund_goes_again_under_the_same_key(backend, fake):
    fake.faults[REFUND] = [429, 429]

    assert backend.create_refund("ch_dup_b", 8000, reference="apr_1").status == "succeeded"
    assert [headers["Idempotency-Key"] for headers in fake.headers[-3:]] == ["ledgerly-apr_1"] * 3
    assert len(fake.all("refund")) == 1


@pytest.mark.parametrize(
    ("request_", "faults"), [(REFUND, [429] * 5), (REFUND, [403]), ("GET /v1/charges/ch_dup_b", [500] * 3)]
)
def test_a_refund_that_stripe_never_acted_on_is_a_refusal(backend, fake, request_, faults):
    fake.faults[request_] = list(faults)

    with pytest.raises(RefusedError):
        backend.create_refund("ch_dup_b", 8000, reference="apr_1")

    assert fake.all("refund") == []


def test_an_approved_plan_change_keeps_the_seats_and_its_charge_is_a_proration(app, fake):
    fake.put(price("pro"), price("business", 20000))
    fake.objects["si_sub_dup_pro"]["quantity"] = 7

    [approval] = app.handle("dup", "Please move us to the business plan").approvals
    outcome = app.approve(approval.id, by="finance")

    assert outcome.escalation is None
    assert [(item["price"], item["quantity"]) for item in fake.all("subscription_item")] == [("price_business", 7)]
    assert app.billing.migrations("dup")[-1].proration_charge_id == fake.all("charge")[0]["id"]


@pytest.mark.parametrize(
    ("objects", "why"),
    [
        (subscription("sub_2", "dup", ["pro"]), "2 live subscription items"),
        (subscription("sub_dup", "dup", ["pro", "business"]), "2 live subscription items"),
        (subscription("sub_dup", "dup", ["pro"], status="canceled"), "0 live subscription items"),
        ([subscription("sub_dup", "dup", ["pro"])[0] | {"schedule": "sub_sched_1"}], "follows a schedule"),
        ([price("other") | {"lookup_key": None, "nickname": "business"}], "2 active prices are named business"),
    ],
)
def test_a_plan_change_that_is_not_plain_is_left_to_a_person(backend, fake, objects, why):
    fake.put(price("business"), *objects)

    with pytest.raises(RefusedError, match=why):
        backend.change_plan("dup", "business", reference="apr_1")

    assert fake.writes == []
