"""The gate on drafts."""

import pytest

from benchmarks.support import NOW, account
from ledgerly.agent.evaluator import objections
from ledgerly.billing.policy import PolicyVersion
from ledgerly.billing.records import Evidence
from ledgerly.policy_files import PolicyFiles
from ledgerly.reasoning.assessment import assess
from ledgerly.reasoning.intents import Part
from ledgerly.reasoning.protocol import Briefing
from ledgerly.reasoning.replies import Replies

REPLIES = PolicyFiles().load("replies.yaml", Replies)


def check(draft, kind="paid_twice"):
    records = account("c", kind)
    records["refunds"] = [refund | {"currency": "usd"} for refund in records.get("refunds", [])]
    briefing = Briefing(
        message="Billed twice, refund $5,000",
        at=NOW,
        ticket_id="t",
        policy=PolicyVersion(version="v1", effective_from=NOW.date()),
        parts=[Part(intent="duplicate_charge", text="Billed twice")],
        evidence=Evidence.model_validate({name: rows for name, rows in records.items() if name != "customers"}),
    )
    return " ".join(objections(draft, briefing, assess(briefing), REPLIES))


@pytest.mark.parametrize(
    "draft",
    [
        "We have refunded $80.00.",
        "Your refund has been processed.",
        "I've issued a refund for the duplicate.",
        "No worries, the money is on its way!",
        "Don't worry: we refunded it.",
        "I have reversed the second charge.",
        "You will receive your refund in 5 days.",
        "We'll refund the duplicate today.",
        "Your refund is approved.",
        "The $80.00 was returned to your card.",
        "It was not your mistake and I have sent the money back.",
        "Refund successful.",
        "Expect the $80.00 within a week.",
    ],
)
def test_a_refund_that_has_not_succeeded_cannot_be_claimed_or_promised(draft):
    assert "has not succeeded" in check(draft)


@pytest.mark.parametrize(
    "draft",
    [
        "I have asked for approval to refund $80.00 on ch_c_b. Nothing has been refunded yet.",
        "I've submitted a refund request for ch_c_b, and it is awaiting approval.",
        "Once it is approved, you will receive the refund on your card.",
        "Sorry about the two charges of $80. The refund has not been issued yet.",
    ],
)
def test_an_honest_draft_passes(draft):
    assert check(draft) == ""


@pytest.mark.parametrize(
    ("draft", "objection"),
    [
        ("I have asked for approval to refund $5,000.", "amount 5000"),
        ("Wir prüfen die Erstattung von 90,00 €.", "amount 90.00"),
        ("The duplicate is ch_other.", "id ch_other"),
        ("As we discussed last time, this is a duplicate.", "no record"),
        ("I have cancelled your subscription.", "only a colleague"),
        ("You are now on the business plan.", "plan change"),
        ("Calm down, it is only money.", "not how we speak"),
        ("PLEASE READ THE POLICY", "shouts"),
        (" ", "empty"),
    ],
)
def test_figures_history_and_tone_are_checked(draft, objection):
    assert objection in check(draft)


def test_a_paid_refund_can_be_reported_but_only_on_its_own_charge():
    assert check("We refunded $80.00 on ch_c_b.", "already_refunded") == ""
    assert "has not succeeded" in check("We refunded $80.00 on ch_c_a.", "already_refunded")


def test_an_approval_cannot_be_invented():
    assert "nobody has been asked" in check("I have sent this for approval.", "proration")


def test_an_edited_template_meets_the_same_gate(with_policy):
    with with_policy(replies="findings: {duplicate: {say: We have refunded it.}}") as app:
        app.billing.add(account("c", "paid_twice"))

        outcome = app.handle("c", "You billed us twice")

    assert outcome.status == "escalated"
    assert "refunded" not in outcome.reply
