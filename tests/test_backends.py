"""One contract, kept by the sandbox and by Stripe's SDK talking to the fake. Both start from the same accounts."""

from contextlib import closing

import pytest

from benchmarks.support import LOOK_ALIKES, NOW, account
from ledgerly import Ledgerly
from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.records import Charge, Customer, Invoice, Plan, Subscription
from ledgerly.support.look_ups import LOOK_UPS, read_afresh

TWICE = "You billed us twice"
DUPLICATES = ("paid_twice", "second_invoice")
PLANS = [
    {"id": "business", "amount": 20000, "currency": "usd", "interval": "year", "per_seat": True},
    {"id": "pro", "amount": 8000, "currency": "usd", "interval": "month", "per_seat": True},
    {"id": "starter", "amount": 2000, "currency": "usd", "interval": "month", "per_seat": True},
]


@pytest.fixture(params=["sandbox", "stripe"])
def fake(request):
    return request.getfixturevalue("fake_stripe") if request.param == "stripe" else None


@pytest.fixture
def backend(fake, open_backend):
    with closing(open_backend()) as backend:
        yield backend


@pytest.fixture
def seed(fake, backend):
    return (fake or backend).add


@pytest.fixture
def app(fake, home, clock):
    with Ledgerly(home, clock=clock) as app:
        yield app


def test_a_customer_is_found_by_id(backend, seed):
    ada = {"id": "ada", "name": "Ada", "email": "ada@fernhill.example", "plan": "pro", "created_at": "2024-05-01"}
    seed({"customers": [ada]})

    assert backend.customer("ada") == Customer(**ada)


@pytest.mark.parametrize(
    "id", ["nobody", "", ".", "..", "search", "../charges", "c?expand[]=x", "c/refunds", "é", "c\n"]
)
def test_an_unknown_customer_has_no_records(backend, seed, id):
    seed(account("c", "already_refunded"))

    assert backend.customer(id) is None
    for read in (backend.subscriptions, backend.invoices, backend.charges, backend.refunds, backend.migrations):
        assert read(id) == []


def test_an_email_is_matched_whole_and_whatever_its_case(backend, seed):
    emails = ["AP@Fernhill.example", "ap@fernhill.example", "Ap@fernhill.example", "map@fernhill.example", None]
    seed({"customers": [{"id": f"c{n}", "email": email, "plan": "pro"} for n, email in enumerate(emails)]})

    found = backend.customers_with_email("ap@FERNHILL.example")

    assert [(customer.id, customer.plan) for customer in found] == [("c0", "pro"), ("c1", "pro"), ("c2", "pro")]
    assert backend.customers_with_email("") == backend.customers_with_email('x"OR"@fernhill.example') == []


def test_the_plans_on_offer_are_listed(backend, seed):
    seed({"plans": PLANS})

    assert backend.plans() == [Plan(**plan) for plan in PLANS]


def test_ended_subscriptions_are_listed_with_live_ones(backend, seed):
    subscriptions = [
        {"id": "sub_1", "customer_id": "c", "plan": "starter", "status": "canceled", "started_at": "2025-01-01"},
        {"id": "sub_2", "customer_id": "c", "plan": "pro", "status": "active", "started_at": "2025-06-01"},
    ]
    subscriptions = [each | {"quantity": 1} for each in subscriptions]
    seed({"plans": PLANS, "customers": [{"id": "c", "plan": "pro"}], "subscriptions": subscriptions})

    assert backend.subscriptions("c") == [Subscription(**each) for each in subscriptions]
    assert backend.customer("c").plan == "pro"


@pytest.mark.parametrize("kind", [*DUPLICATES, *LOOK_ALIKES])
def test_an_account_reads_back_as_it_was_and_apart_from_its_neighbour(backend, seed, kind):
    records = account("c", kind)
    for number, invoice in enumerate(records["invoices"]):
        lines = [{"amount": 8000, "plan": "pro"}]
        if kind == "proration" and number:
            lines = [{"amount": n, "plan": plan, "proration": True} for n, plan in ((10000, "pro"), (-2000, "starter"))]
        invoice |= {"status": "paid", "lines": lines}
    seed(records)
    seed(account("neighbour", "already_refunded"))

    evidence = read_afresh(LOOK_UPS, backend, "c")

    assert evidence.invoices == [Invoice(**each) for each in records["invoices"]]
    assert evidence.charges == [Charge(**each) for each in records["charges"]]
    assert [refund.id for refund in evidence.refunds] == [each["id"] for each in records.get("refunds", [])]
    assert [(m.to_plan, m.proration_charge_id) for m in evidence.migrations] == [
        (each["to_plan"], each["proration_charge_id"]) for each in records.get("migrations", [])
    ]
    assert [verdict.kind for verdict in diagnose(evidence)] == ["duplicate" if kind in DUPLICATES else kind]


def test_a_long_history_comes_whole_and_oldest_first(backend, seed):
    for month in (3, 1, 2):
        seed(account("c", "second_invoice", NOW.replace(month=month), month=str(month)))

    expected = [f"c{month}_{name}" for month in (1, 2, 3) for name in "ab"]
    assert [(c.id, c.invoice_id) for c in backend.charges("c")] == [(f"ch_{id}", f"in_{id}") for id in expected]
    assert [invoice.id for invoice in backend.invoices("c")] == [f"in_{id}" for id in expected]


def test_a_refund_can_be_found_again_by_its_reference(backend, seed, clock):
    seed(account("c", "paid_twice"))
    backend.check_writable()

    made = []
    for day, amount in ((11, 1000), (12, 2000), (13, 3000)):
        clock.now = NOW.replace(day=day)
        made.append(backend.create_refund("ch_c_b", amount, reference=f"apr_{day}"))

    assert backend.refunds("c") == made
    assert [(r.reference, r.amount, r.currency, r.status) for r in made[:1]] == [("apr_11", 1000, "usd", "succeeded")]


def test_a_plan_change_is_made_once_for_its_reference(backend, seed, clock):
    seed(account("c", "renewal") | {"plans": PLANS})

    first = backend.change_plan("c", "business", reference="apr_1")
    clock.now = NOW.replace(day=12)
    backend.change_plan("c", "starter", reference="apr_2")
    backend.change_plan("c", "business", reference="apr_1")

    assert (first.from_plan, first.to_plan) == ("pro", "business")
    assert backend.customer("c").plan == "starter"
    assert [(m.from_plan, m.to_plan) for m in backend.migrations("c")] == [("pro", "business"), ("business", "starter")]


@pytest.mark.parametrize("kind", DUPLICATES)
def test_a_double_charge_runs_to_exactly_one_refund(app, fake, kind):
    (fake or app.billing).add(account("dup", kind))

    [approval] = app.handle("dup", TWICE).approvals
    assert app.billing.refunds("dup") == []
    outcome = app.approve(approval.id, by="finance")
    again = app.handle("dup", "Still seeing two charges")

    assert "refunded $80.00" in outcome.reply
    assert again.approvals == []
    assert [(r.charge_id, r.amount, r.reference) for r in app.billing.refunds("dup")] == [
        ("ch_dup_b", 8000, approval.id)
    ]
    assert not fake or fake.writes == ["POST /v1/refunds"]


def test_no_look_alike_is_refunded(app, fake):
    for kind in LOOK_ALIKES:
        (fake or app.billing).add(account(kind, kind))

    outcomes = {kind: app.handle(kind, TWICE) for kind in LOOK_ALIKES}

    assert app.approvals() == []
    assert [kind for kind, outcome in outcomes.items() if "failed:" in (outcome.escalation or "")] == []
    assert not fake or fake.writes == []
