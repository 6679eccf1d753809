"""What the records show, as a pure function."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.support import NOW, account
from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.money import amounts_in, money
from ledgerly.billing.records import Evidence


def verdicts(records):
    evidence = Evidence.model_validate({name: rows for name, rows in records.items() if name != "customers"})
    return [(v.kind, v.charge.id, v.owed) for v in diagnose(evidence)]


def refund(charge_id, amount, status="succeeded"):
    return {
        "id": f"re_{charge_id}",
        "charge_id": charge_id,
        "amount": amount,
        "status": status,
        "created_at": NOW,
    }


@pytest.mark.parametrize(
    ("earlier_refund", "expected"),
    [
        (refund("ch_c_a", 500), ("duplicate", "ch_c_b", 7500)),
        (refund("ch_c_b", 500, "pending"), ("duplicate", "ch_c_b", 7500)),
        (refund("ch_c_b", 8000, "failed"), ("duplicate", "ch_c_b", 8000)),
        (refund("ch_c_a", 8000), ("already_refunded", "ch_c_a", 0)),
        (refund("ch_c_a", 9000), ("conflict", "ch_c_a", 0)),
    ],
)
def test_what_is_owed_is_the_net_overpayment_of_the_pair(earlier_refund, expected):
    assert verdicts(account("c", "paid_twice") | {"refunds": [earlier_refund]}) == [expected]


@pytest.mark.parametrize(
    ("change", "expected"),
    [({"amount": 4000}, "instalments"), ({"amount": 9000}, "conflict"), ({"invoice_id": None}, "conflict")],
)
def test_two_charges_that_do_not_each_pay_the_invoice_are_no_duplicate(change, expected):
    records = account("c", "paid_twice")
    records["charges"] = [charge | change for charge in records["charges"]]

    assert [kind for kind, _, _ in verdicts(records)] == [expected]


@pytest.mark.parametrize(
    ("first", "expected"),
    [
        ({"plan": "pro", "status": "active"}, "separate_subscriptions"),
        ({"plan": "starter", "status": "canceled"}, "duplicate"),
        ({"plan": "starter", "status": "active"}, "conflict"),
    ],
)
def test_a_second_subscription_explains_a_second_invoice_only_if_it_is_wanted(first, expected):
    records = account("c", "second_invoice")
    records["subscriptions"] = [
        {"id": "s0", "customer_id": "c", **first},
        {"id": "s1", "customer_id": "c", "plan": "pro"},
    ]
    for number, invoice in enumerate(records["invoices"]):
        invoice["subscription_id"] = f"s{number}"

    assert [kind for kind, _, _ in verdicts(records)] == [expected]


def test_a_migration_log_that_names_a_missing_charge_is_a_conflict():
    records = account("c", "proration")
    records["migrations"][0]["proration_charge_id"] = "ch_elsewhere"

    assert "conflict" in [kind for kind, _, _ in verdicts(records)]


payments = st.tuples(st.sampled_from(["succeeded", "pending", "failed"]), st.booleans(), st.integers(0, 8000))


@given(st.lists(payments, min_size=1, max_size=5))
def test_refunding_all_that_is_owed_leaves_the_invoice_paid_exactly_once(drawn):
    records = account("c", "paid_twice")
    like = records["charges"][0]
    records["charges"] = [like | {"id": f"ch_{n}", "status": s, "disputed": d} for n, (s, d, _) in enumerate(drawn)]
    records["refunds"] = [refund(f"ch_{n}", back) for n, (s, _, back) in enumerate(drawn) if back and s == "succeeded"]
    kept = {f"ch_{n}": 8000 - back for n, (s, disputed, back) in enumerate(drawn) if s == "succeeded" and not disputed}

    owed = {id: amount for _, id, amount in verdicts(records) if amount}

    assert sum(owed.values()) == max(sum(kept.values()) - 8000, 0)
    assert all(amount <= kept[id] for id, amount in owed.items())


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("$1,200.50", "1200.50"),
        ("79,90 €", "79.90"),
        ("1.200,00 EUR", "1200"),
        ("80 dollars.", "80"),
        ("¥8,000", "8000"),
    ],
)
def test_amounts_are_read_as_people_write_them(text, amount):
    assert amounts_in(f"On 3 March 2026, invoice 1042 took {text}") == {Decimal(amount)}


def test_minor_units_follow_the_currency():
    assert [money(8000, "usd"), money(8000, "jpy"), money(8000, "kwd")] == ["$80.00", "¥8,000", "KWD8.000"]
