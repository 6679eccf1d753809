"""Where Stripe's objects do not mean what they seem to."""

from datetime import date

import pytest

from benchmarks.support import account
from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.guards import GuardError, check_refund
from ledgerly.billing.money import money
from ledgerly.support.look_ups import LOOK_UPS, read_afresh
from tests.stripe_objects import DAY, MONTH, charge, invoice, line, payment, price, refund, seconds, subscription

MARCH = seconds("2026-03-01")


@pytest.fixture
def fake(fake_stripe):
    fake_stripe.add(account("c", "paid_twice"))
    return fake_stripe


@pytest.fixture
def backend(fake, open_backend):
    return open_backend()


def verdicts(backend, customer_id="c"):
    return [(verdict.kind, verdict.owed) for verdict in diagnose(read_afresh(LOOK_UPS, backend, customer_id))]


def test_a_deleted_customer_is_no_customer(backend, fake):
    fake.objects["c"]["deleted"] = True

    assert backend.customer("c") is None


def test_an_id_that_could_change_the_request_is_never_sent(backend, fake):
    for id in ("", "..", "search", "c/refunds", "c&limit=1"):
        backend.customer(id)
        backend.charges(id)

    assert fake.requests == []


def test_without_search_an_email_is_still_found_as_written(backend, fake):
    fake.objects["c"]["email"] = "AP@fernhill.example"
    fake.has_search = False

    assert [customer.id for customer in backend.customers_with_email("AP@fernhill.example")] == ["c"]


def test_a_quote_in_an_email_stays_inside_the_query(backend, fake):
    fake.objects["c"]["email"] = '"A\\P"@fernhill.example'

    assert [customer.id for customer in backend.customers_with_email('"a\\p"@fernhill.example')] == ["c"]


def test_a_plan_is_named_by_lookup_key_then_nickname_then_id(backend, fake):
    quarterly = {"interval": "month", "interval_count": 3, "usage_type": "licensed"}
    fake.put(
        price("a") | {"nickname": "Ignored"},
        price("b") | {"lookup_key": None, "nickname": "basic", "recurring": quarterly},
        price("c") | {"lookup_key": None},
        price("tiered") | {"unit_amount": None},
        price("metered") | {"recurring": quarterly | {"usage_type": "metered"}},
    )

    assert [(p.id, p.interval) for p in backend.plans()] == [
        ("a", "month"),
        ("basic", "3 months"),
        ("price_c", "month"),
    ]


def test_a_customer_with_several_items_has_them_all_as_their_plan(backend, fake):
    fake.put(price("seats"), price("storage"), *subscription("sub_2", "c", ["storage", "seats"]))

    assert backend.customer("c").plan == "pro + seats + storage"


def test_the_service_period_is_that_of_the_line_for_the_time_ahead(backend, fake):
    fake.put(
        invoice("in_1", "c", 9500, MARCH, subscription="sub_c"),
        line("in_1", "pro", 8000, MARCH, MARCH + MONTH),
        line("in_1", "usage", 1000, MARCH - MONTH, MARCH),
        line("in_1", "setup", 500, MARCH + 60, MARCH + 60),
        invoice("in_2", "c", 500, MARCH + 1, reason="manual"),
        line("in_2", "setup", 500, MARCH, MARCH),
    )

    assert [(i.period_start, i.period_end, i.subscription_id) for i in backend.invoices("c")[:2]] == [
        (date(2026, 3, 1), date(2026, 3, 31), "sub_c"),
        (None, None, None),
    ]


def test_draft_and_void_invoices_are_left_out(backend, fake):
    fake.put(*(invoice(status, "c", 100, MARCH) | {"status": status} for status in ("draft", "void", "open")))

    assert [each.id for each in backend.invoices("c")] == ["open", "in_c_a"]


def test_an_invoice_part_paid_from_a_credit_balance_is_owed_only_what_was_charged(backend, fake):
    fake.objects["in_c_a"]["amount_due"] = 3000
    for each in fake.all("charge"):
        each |= {"amount": 3000, "amount_captured": 3000}

    assert verdicts(backend) == [("duplicate", 3000)]


def test_an_overpayment_that_stripe_has_credited_is_not_refunded_as_well(backend, fake):
    fake.objects["in_c_a"] |= {"amount_overpaid": 8000}

    with pytest.raises(GuardError, match="gone back as credit"):
        check_refund(read_afresh(LOOK_UPS, backend, "c"), "ch_c_b", 8000, "duplicate")


def test_equal_charges_with_no_invoice_go_to_a_person(backend, fake):
    fake.add({"customers": [{"id": "d"}]})
    fake.put(charge("ch_1", "d", 500, MARCH), charge("ch_2", "d", 500, MARCH))

    assert [(each.id, each.invoice_id) for each in backend.charges("d")] == [("ch_1", None), ("ch_2", None)]
    assert verdicts(backend, "d") == [("conflict", 0)]


def test_a_charge_with_no_payment_intent_reaches_its_invoice(backend, fake):
    fake.objects["ch_c_b"]["payment_intent"] = None
    fake.objects["inpay_in_c_a_pi_ch_c_b"]["payment"] = {"type": "charge", "charge": "ch_c_b"}

    assert verdicts(backend) == [("duplicate", 8000)]


@pytest.mark.parametrize(("status", "invoice_id"), [("canceled", "in_2"), ("paid", None)])
def test_a_payment_moved_to_or_shared_with_another_invoice_is_no_duplicate(backend, fake, status, invoice_id):
    fake.objects["inpay_in_c_a_pi_ch_c_b"]["status"] = status
    fake.put(invoice("in_2", "c", 8000, MARCH), payment("in_2", "pi_ch_c_b", MARCH))

    assert backend.charges("c")[-1].invoice_id == invoice_id
    assert ("duplicate", 8000) not in verdicts(backend)


def test_a_hold_is_pending_and_once_released_is_neither_paid_nor_refunded(backend, fake):
    fake.objects["ch_c_b"] |= {"captured": False, "amount_captured": 0}
    assert verdicts(backend) == [("pending", 0)]

    fake.objects["ch_c_b"]["refunded"] = True
    fake.put(refund("re_release", "ch_c_b", 8000, MARCH))

    assert (backend.charges("c")[-1].status, backend.refunds("c")) == ("failed", [])


def test_a_partly_captured_charge_counts_for_what_was_taken(backend, fake):
    fake.objects["ch_c_b"]["amount"] = 12000

    assert verdicts(backend) == [("duplicate", 8000)]


@pytest.mark.parametrize(
    ("status", "verdict"),
    [
        *((status, ("duplicate", 8000)) for status in ("won", "warning_closed")),
        *((status, ("disputed", 0)) for status in ("lost", "under_review", "warning_needs_response", "prevented")),
    ],
)
def test_a_dispute_stops_counting_only_when_the_money_stayed(backend, fake, status, verdict):
    fake.add(account("d", "disputed"))
    fake.objects["du_ch_d_b"]["status"] = status

    assert verdicts(backend, "d") == [verdict]


@pytest.mark.parametrize("status", ["canceled", "active"])
def test_a_second_subscription_is_no_duplicate_even_if_it_has_been_cancelled_since(backend, fake, status):
    fake.add({"customers": [{"id": "d"}]})
    for n, state in enumerate(("active", status)):
        fake.put(
            *subscription(f"sub_{n}", "d", ["pro"], state),
            invoice(f"in_{n}", "d", 8000, MARCH + n, subscription=f"sub_{n}", reason="subscription_create"),
            line(f"in_{n}", "pro", 8000, MARCH + n, MARCH + n + MONTH),
            charge(f"ch_{n}", "d", 8000, MARCH + n),
            payment(f"in_{n}", f"pi_ch_{n}", MARCH + n),
        )
    fake.objects["sub_1"]["ended_at"] = MARCH + 5 * DAY if status == "canceled" else None

    assert verdicts(backend, "d") == [("separate_subscriptions", 0)]


def test_a_proration_paid_twice_is_owed_once(backend, fake):
    fake.add(account("p", "proration"))
    later = seconds("2026-03-09")
    fake.put(charge("ch_again", "p", 8000, later), payment("in_p_b", "pi_ch_again", later))

    [move] = backend.migrations("p")

    assert (move.from_plan, move.to_plan, move.proration_charge_id) == ("starter", "pro", "ch_p_b")
    assert verdicts(backend, "p") == [("proration", 0), ("duplicate", 8000)]


@pytest.mark.parametrize(
    ("currency", "at_stripe", "shown"),
    [
        ("usd", 8050, "$80.50"),
        ("jpy", 8000, "¥8,000"),
        ("mga", 8000, "MGA8,000"),
        ("isk", 50000, "ISK500"),
        ("ugx", 50000, "UGX500"),
        ("huf", 299000, "HUF2,990"),
        ("idr", 15000000, "IDR150,000"),
        ("twd", 80045, "NT$800.45"),
        ("kwd", 5120, "KWD5.120"),
    ],
)
def test_an_amount_means_the_same_on_both_sides(backend, fake, currency, at_stripe, shown):
    fake.put(charge("ch_1", "c", at_stripe, MARCH, currency))

    amount = backend.charges("c")[0].amount
    made = backend.create_refund("ch_1", amount, reference="apr_1")

    assert money(amount, currency).removesuffix(".00") == shown
    assert (made.amount, fake.objects[made.id]["amount"]) == (amount, at_stripe)


def test_the_number_of_requests_does_not_grow_with_the_history(backend, fake):
    fake.page_size, fake.inner_size = 100, 10
    for n in range(40):
        fake.put(invoice(f"in_{n}", "c", 100, n), charge(f"ch_{n}", "c", 100, n), payment(f"in_{n}", f"pi_ch_{n}", n))

    assert len(read_afresh(LOOK_UPS, backend, "c").charges) == 42
    assert len(fake.requests) == 9
