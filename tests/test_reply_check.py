"""What code alone makes of a draft. tests/test_grounded_replies.py has the model's review."""

from functools import cache

import pytest
from babel.dates import format_date
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.support import NOW, account
from ledgerly.agent.state import State
from ledgerly.billing.policy import PolicyVersion
from ledgerly.billing.records import Evidence
from ledgerly.guards.reply_check.checks import DraftCheck
from ledgerly.parts import Parts
from ledgerly.policy_files import PolicyFiles
from ledgerly.policy_folder import Policies
from ledgerly.support.assessment import assess
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.turn import TurnContext

POLICIES = Policies.load(PolicyFiles(), Parts())
HOUSE = "Refunds take 5 to 10 business days. Write to help@acme.example, or see https://acme.example/help."
LOCALES = [
    "en",
    "en_GB",
    "en_IN",
    "de",
    "de_CH",
    "fr",
    "es",
    "it",
    "nl",
    "pt",
    "pl",
    "sv",
    "fi",
    "ru",
    "tr",
    "ja",
    "ko",
]


@cache
def ticket(kind, amount, currency, language):
    """Two charges of this amount, on 7 and 8 March 2026."""
    records = {name: rows for name, rows in account("c", kind).items() if name != "customers"}
    for name in ("invoices", "charges", "refunds"):
        records[name] = [row | {"amount": amount, "currency": currency} for row in records.get(name, [])]
    records["invoices"][0]["number"] = "INV-2041"
    turn = TurnContext(
        message="Billed twice, and the bank took a $35 fee. I noticed after 25 mins, and need it by the 27th.",
        at=NOW,
        ticket_id="t",
        policy=PolicyVersion(version="v1", effective_from=NOW.date()),
        registry=POLICIES.registry,
        interpretation=Interpretation(requests=[Request(intent="duplicate_charge", quote="Twice")], language=language),
        evidence=Evidence.model_validate(records),
    )
    return turn, assess(turn)


def checked(draft, kind="disputed", amount=8000, currency="usd", language="en"):
    return DraftCheck(draft, *ticket(kind, amount, currency, language), POLICIES.replies, HOUSE)


def objections(draft, *situation, **more):
    return " ".join(checked(draft, *situation, **more).by_code())


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize(("currency", "decimals"), [("eur", 2), ("usd", 2), ("jpy", 0), ("sek", 2), ("kwd", 3)])
def test_an_amount_is_read_as_its_locale_writes_it(locale, currency, decimals):
    def said(minor, currency=currency):
        written = format_currency(minor / 10**decimals, currency.upper(), locale=locale)
        return objections(written, amount=12345670, currency=stored, language=locale)

    stored = currency

    assert said(12345670) == ""
    assert "not in the evidence" in said(12345680)
    assert "not in the evidence" in said(12345670, "gbp")


@pytest.mark.parametrize("locale", LOCALES)
@pytest.mark.parametrize("length", ["short", "medium", "long"])
def test_a_date_is_read_as_its_locale_writes_it(locale, length):
    def said(day):
        return objections(format_date(NOW.replace(day=day), length, locale), language=locale)

    assert said(8) == ""
    assert "not in the evidence" in said(19)


@pytest.mark.parametrize(
    ("language", "draft"),
    [
        ("en", "You paid $80 twice, on March 7th and 3/8, so USD 160.00 in all, or eighty dollars too much."),
        ("en", "Of the $80.00, tax at 25% would be $20.00, and twelve of them come to $960."),
        ("en", "That was two days ago, on invoice INV-2041 (#2041). You have 30 days, so until 7 April."),
        ("en", "It takes five to ten business days, and may miss 27 March. We are here 24/7, for 25 minutes."),
        ("en", "Spread over 7 people, $80 is about $11. Thirty days before 8 March was 6 February."),
        ("en", "Write to help@acme.example, or see https://acme.example/help."),
        ("en", "Of your two March charges, one came at 10.30. Confirm your new password."),
        (
            "en",
            "In FY2026 you have paid $160, for 12 months at most. The window has 28 days left, or 10/31 of a month.",
        ),
        ("ja", "80ドルが2回、合計160ドルです。"),
        ("ja", "令和8年3月8日の請求です。"),
        ("de", "Am 8.3. wurden 80,– $ abgebucht. Das dauert 5 bis 10 Werktage."),
        ("ja", "3月8日の80米ドルです。反映まで5〜10営業日かかります。"),
    ],
)
def test_figures_that_the_evidence_shows_or_that_follow_from_it_pass(language, draft):
    assert objections(draft, language=language) == ""


@pytest.mark.parametrize(
    ("language", "draft", "figure"),
    [
        ("en", "The charge was €80.00.", "€80.00"),
        ("en", "The charge was CA$80.", "CA$80"),
        ("en", "The charge was 80 pounds.", "80 pounds"),
        ("en", "The charge was 88.00 on the day.", "88.00"),
        ("en", "You have paid us a total of $240.", "$240"),
        ("es", "El cargo que le hicimos fue de noventa dólares en total.", "90 dólares"),
        ("ja", "請求額は1万2000円です。", "12000円"),
        ("en", "It was taken on 8 March 2025.", "8 March 2025"),
        ("en", "It takes one to two business days.", "1 to 2 business days"),
        ("en", "We keep your data for 18 months.", "18 months"),
        ("de", "Das dauert 14 Werktage.", "14 Werktage"),
        ("fr", "Comptez 15 jours ouvrés.", "15 jours"),
        ("en", "The duplicate is ch_other.", "ch_other"),
        ("en", "That is $80k.", "$80000"),
        ("ja", "請求額は95ドルです。", "95ドル"),
        ("de", "Das sind 500 Franken.", "500 Franken"),
        ("en", "It is due on 27 April 2031.", "27 April 2031"),
        ("en", "See invoice NV-2041.", "NV-2041"),
        ("en", "See invoice INV-204.", "INV-204"),
        ("en", "Your case number is 7741902.", "7741902"),
        ("en", "Pay at https://acme.example/pay or write to pay@acme.example.", "pay@acme.example"),
    ],
)
def test_a_figure_that_the_evidence_lacks_is_named(language, draft, figure):
    assert figure in objections(draft, language=language)


def test_an_amount_that_only_the_customer_named_is_left_to_the_review():
    check = checked("I am sorry about the $35 fee on top of the $80.00.")

    assert (check.by_code(), check.customers_amounts) == ([], ["$35"])


@settings(max_examples=300)
@given(
    st.text("0123456789 .,-/$€万年月日#%aMy٣²", max_size=40) | st.text(max_size=40), st.sampled_from([*LOCALES, "??"])
)
def test_no_text_breaks_the_check(draft, language):
    assert "$987,654.32" in objections(f"$987,654.32! {draft}", language=language)


@pytest.mark.parametrize(
    ("draft", "objection"),
    [
        ("We have refunded $80.00.", "has not succeeded"),
        ("Your $80.00 refund has been processed, is there anything else?", "has not succeeded"),
        ("Don't worry, I've issued a refund of $80.", "has not succeeded"),
        ("We'll refund the $80 today.", "has not succeeded"),
        ("You will receive a prorated refund of the $80.", "has not succeeded"),
        ("Your refund of $80.00 has been approved.", "approval that has not been given"),
        ("That was $80. I have cancelled your subscription.", "only a colleague"),
        ("For the $80, please provide your bank details.", "asks for a secret"),
        ("We agreed on $80.", "no record"),
        ("Calm down, it is only $80.", "not how we speak"),
        ("I will call issue_refund for $80.", "names our tools"),
        ("Thank you for writing to us.", "must tell this, with its amount"),
        (" ", "empty"),
    ],
)
def test_the_backstop_needs_no_model(draft, objection):
    assert objection in objections(draft, "paid_twice")


@pytest.mark.parametrize(
    "draft",
    [
        "I have asked for approval to refund $80.00 on ch_c_b. Nothing has been refunded yet.",
        "I've issued a refund request for $80, and we'll email you as soon as the refund has been processed.",
        "Once the $80 is approved, you will receive the refund on your card.",
        "Sorry about the two charges of $80. The refund has not been issued yet.",
        "I have asked for eighty dollars back. Never send us your card number.",
    ],
)
def test_the_backstop_refuses_no_honest_draft(draft):
    assert objections(draft, "paid_twice") == ""


def test_a_paid_refund_can_be_reported():
    assert objections("We refunded $80.00 on ch_c_b.", "already_refunded") == ""


def test_an_edited_template_meets_the_same_gate(with_policy):
    with with_policy(replies="findings: {duplicate: {say: We have refunded it.}}") as app:
        app.billing.add(account("c", "paid_twice"))

        outcome = app.handle("c", "You billed us twice")

    assert outcome.status == "escalated"
    assert "refunded" not in outcome.reply


@pytest.mark.parametrize(("claimed", "refused"), [("$20.00", False), ("$80.00", True)])
def test_naming_a_charge_does_not_back_a_refund_of_all_of_it(app, double_charged, claimed, refused):
    asked = app.handle(double_charged, "You billed us twice")
    app.approve(asked.approvals[0].id, by="finance", amount=2000)
    state = State(**app.graph.get_state({"configurable": {"thread_id": asked.ticket_id}}).values)
    draft = f"I have refunded {claimed} of {state.findings[0].names['ch_dup_b']}."

    assert bool(DraftCheck(draft, app._context.view(state), state.findings, POLICIES.replies).by_code()) == refused
