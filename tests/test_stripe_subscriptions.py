"""Seats, tax, coupons and credit, as Stripe holds them."""

from datetime import UTC, datetime

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly
from ledgerly.billing import RefusedError
from tests.stripe_objects import (
    DAY,
    MONTH,
    charge,
    credit_note,
    invoice,
    line,
    payment,
    price,
    refund,
    seconds,
    subscription,
)
from tests.stripe_server import VERSION

MARCH, YEAR = seconds("2026-03-01"), 365 * DAY
TWICE = "We were charged twice. Please refund the duplicate."


@pytest.fixture
def fake(fake_stripe):
    fake_stripe.add(account("c", "paid_twice"))
    fake_stripe.objects["price_pro"]["active"] = True
    fake_stripe.objects["si_sub_c_pro"]["current_period_end"] = seconds("2026-04-07")
    return fake_stripe


@pytest.fixture
def app(fake, home, clock):
    with Ledgerly(home, clock=clock) as app:
        yield app


def bill(fake, id, amount, at, *lines, customer="d", **fields):
    """An invoice of sub_d, paid by one charge."""
    fake.put(invoice(id, customer, amount, at, subscription="sub_d") | fields, *lines)
    if (due := fake.objects[id]["amount_due"]) > 0:
        fake.put(charge(f"ch_{id}", customer, due, at), payment(id, f"pi_ch_{id}", at))


def subscriber(fake, plan):
    fake.add({"customers": [{"id": "d", "created_at": "2024-03-01"}]})
    fake.put(*subscription("sub_d", "d", [plan], started=seconds("2024-03-01")))


def proposed(outcome):
    return [approval.args["amount"] for approval in outcome.approvals]


def test_credit_for_unused_time_comes_off_a_refunded_renewal(app, fake):
    fake.put(price("annual", 80000, interval="year"))
    subscriber(fake, "pro")
    later = MARCH + 5 * DAY
    bill(fake, "in_year", 80000, MARCH, line("in_year", "annual", 80000, MARCH, MARCH + YEAR))
    credit = line("in_down", "annual", -71800, later, MARCH + YEAR, proration=True, credits="in_year")
    month = line("in_down", "pro", 8000, later, later + MONTH)
    bill(fake, "in_down", -63800, later, credit, month, amount_due=0, billing_reason="subscription_update")

    outcome = app.handle("d", "We did not want the annual renewal. Please refund the $800.")

    assert proposed(outcome) == [8200]


@pytest.mark.parametrize(("may_read_notes", "owed"), [(True, [5000]), (False, [2000])])
def test_a_credit_note_that_was_a_refund_counts_once_if_it_can_be_read(app, fake, may_read_notes, owed):
    fake.objects["in_c_a"]["post_payment_credit_notes_amount"] = 3000
    fake.put(refund("re_1", "ch_c_b", 3000, MARCH), credit_note("cn_1", "c", "in_c_a", {"re_1": 3000}))
    fake.forbidden = set() if may_read_notes else {"credit_note"}

    assert proposed(app.handle("c", TWICE)) == owed


def test_half_refunded_and_half_credited_leaves_nothing(app, fake):
    fake.objects["in_c_a"]["post_payment_credit_notes_amount"] = 4000
    fake.put(refund("re_1", "ch_c_b", 4000, MARCH), credit_note("cn_1", "c", "in_c_a", {}))

    assert proposed(app.handle("c", TWICE)) == []


def test_two_invoices_are_compared_by_their_totals_and_not_by_what_was_left_to_pay(app, fake):
    subscriber(fake, "pro")
    for id, due, at in (("in_1", 8000, MARCH), ("in_2", 7000, MARCH + 60)):
        bill(fake, id, 8000, at, line(id, "pro", 8000, MARCH, MARCH + MONTH), amount_due=due)

    [approval] = app.handle("d", TWICE).approvals

    assert approval.args["amount"] == 7000
    assert "$10.00 came out of their credit balance" in approval.diagnosis


def test_a_subscription_set_to_cancel_ends_and_does_not_renew(app, fake):
    fake.objects["sub_c"]["cancel_at_period_end"] = True

    [held] = app.billing.subscriptions("c")
    reply = app.handle("c", "When does our subscription renew?").reply

    assert (held.renews_at, held.ends_at) == (None, datetime(2026, 4, 7, tzinfo=UTC))
    assert "ends on 7 April 2026" in reply


def test_a_plan_change_while_past_due_goes_to_a_person(app, fake):
    fake.put(price("business", 20000))
    fake.objects["sub_c"]["status"] = "past_due"

    outcome = app.handle("c", "Please move us to the business plan.")

    assert (outcome.status, outcome.approvals) == ("escalated", [])
    with pytest.raises(RefusedError, match="past_due"):
        app.billing.change_plan("c", "business", "apr_1")


def test_an_invoice_paid_outside_stripe_is_paid(app, fake):
    subscriber(fake, "pro")
    fake.put(invoice("in_1", "d", 8000, MARCH) | {"amount_paid_off_stripe": 8000, "number": "AC-7"})

    reply = app.handle("d", "Is invoice AC-7 paid?").reply

    assert "paid" in reply
    assert not any(words in reply.lower() for words in ("unpaid", "not been paid", "not paid"))


def test_prices_are_told_in_the_customers_currency(app, fake):
    fake.objects["price_pro"]["currency_options"] = {"usd": {"unit_amount": 8000}, "eur": {"unit_amount": 9500}}
    fake.objects["sub_c"]["currency"] = "eur"

    assert "€285.00" in app.handle("c", "What would 3 seats cost us?").reply


@pytest.mark.parametrize(("forbidden", "coupon"), [(set(), "Launch offer"), ({"discounts.source.coupon"}, None)])
def test_an_invoice_has_its_lines_tax_and_coupon(app, fake, forbidden, coupon):
    subscriber(fake, "pro")
    seats = line("in_1", "pro", 24000, MARCH, MARCH + MONTH) | {"quantity": 3, "description": "3 × Pro"}
    by_hand = line("in_1", "setup", 1000, MARCH, MARCH) | {"pricing": {"unit_amount_decimal": "1000"}, "parent": None}
    more = {"total_taxes": [{"amount": 4000}], "total_discount_amounts": [{"amount": 5000}], "number": "AC-7"}
    more["discounts"] = [{"id": "di_1", "source": {"coupon": {"id": "co_1", "name": "Launch offer"}}}]
    bill(fake, "in_1", 24000, MARCH, seats, by_hand, billing_reason="subscription_update", **more)
    fake.forbidden = forbidden

    [found] = app.billing.invoices("d")

    assert (found.number, found.tax, found.discount, found.coupon) == ("AC-7", 4000, 5000, coupon)
    assert {(each.plan, each.quantity, each.amount) for each in found.lines} == {("pro", 3, 24000), (None, None, 1000)}
    assert [move.to_plan for move in app.billing.migrations("d")] == ["pro"]


@pytest.mark.parametrize(("forbidden", "names"), [(set(), ["Team Annual", "Team Monthly"]), ({"product"}, [None] * 2)])
def test_a_plan_is_shown_by_its_products_name(app, fake, forbidden, names):
    fake.put(price("annual", 80000, interval="year"), price("packs") | {"transform_quantity": {"divide_by": 5}})
    for id in ("price_annual", "price_pro"):
        fake.objects[id]["product"] = {"id": "prod_1", "name": "Team"}
    fake.forbidden = forbidden

    assert [plan.name for plan in app.billing.plans()] == names


@pytest.mark.parametrize(("case_type", "owed"), [("block", [8000]), ("resolution", [])])
def test_a_prevented_dispute_returned_the_money_unless_it_was_blocked(app, fake, case_type, owed):
    fake.add(account("d", "disputed"))
    fake.objects["du_ch_d_b"] |= {"status": "prevented", "payment_method_details": {"card": {"case_type": case_type}}}

    assert proposed(app.handle("d", TWICE)) == owed


def test_the_api_version_does_not_follow_the_sdk(fake, open_backend, monkeypatch):
    monkeypatch.setattr("stripe._api_version._ApiVersion.CURRENT", "2031-01-01.later")

    open_backend().customer("c")

    assert {headers["Stripe-Version"] for headers in fake.headers} == {VERSION}
