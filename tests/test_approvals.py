"""A person decides, and their decision reaches exactly what they saw."""

from datetime import timedelta

import pytest
from langgraph.types import Command

from benchmarks.support import NOW, account
from ledgerly import Ledgerly, LedgerlyError


@pytest.fixture
def pending(app, double_charged):
    return app.handle(double_charged, "You billed us twice").approvals[0]


def paid(app, customer_id="dup"):
    return [refund.amount for refund in app.billing.refunds(customer_id)]


def resume(app, approval, answer):
    """As Studio does it: straight into the graph."""
    return app._runner.graph.invoke(Command(resume=answer), {"configurable": {"thread_id": approval.ticket_id}})


def test_the_request_shows_its_evidence_diagnosis_memories_and_policy(pending):
    assert [charge.id for charge in pending.evidence.charges] == ["ch_dup_a", "ch_dup_b"]
    assert "$80.00 is owed" in pending.diagnosis
    assert {memory.kind for memory in pending.memories} == {"procedural", "reflective"}
    assert (pending.policy_version, pending.messages) == ("v1", ["You billed us twice"])


def test_it_can_be_approved_after_a_restart_and_past_the_window(app, pending, home, clock):
    app.close()
    clock.now += timedelta(days=60)

    with Ledgerly(home, clock=clock) as later:
        later.approve(later.approvals()[0].id, by="Mo")

        [decided] = later.approvals(history=True)
        assert (decided.status, decided.decided_by, decided.decided_at) == ("approved", "Mo", clock.now)
        assert (paid(later), later.approvals()) == ([8000], [])


def test_a_lowered_refund_leaves_the_rest_claimable(app, pending):
    lowered = app.approve(pending.id, by="finance", amount=3000)
    again = app.handle("dup", "We were charged twice and only got part of it back")

    assert "$30.00" in lowered.reply
    assert again.approvals[0].args["amount"] == 5000


@pytest.mark.parametrize("amount", [8001, 0, -5, 30.5, True, "3000"])
def test_a_raised_or_senseless_amount_changes_nothing(app, pending, amount):
    with pytest.raises(LedgerlyError, match="can only be lowered"):
        app.approve(pending.id, by="finance", amount=amount)

    assert (paid(app), app.approvals()) == ([], [pending])


def test_a_decision_needs_a_name_a_known_id_and_for_a_rejection_a_reason(app, pending):
    with pytest.raises(LedgerlyError, match="by: it is empty"):
        app.approve(pending.id, by=" ")
    with pytest.raises(LedgerlyError, match="reason: it is empty"):
        app.reject(pending.id, by="finance", reason="")
    with pytest.raises(LedgerlyError, match="No approval has the id apr_x"):
        app.approve("apr_x", by="finance")

    assert app.approvals() == [pending]


def test_a_decided_approval_cannot_be_decided_again(app, pending):
    app.approve(pending.id, by="Mo")

    with pytest.raises(LedgerlyError, match="already decided by Mo"):
        app.approve(pending.id, by="Al")
    with pytest.raises(LedgerlyError, match="already decided by Mo"):
        app.reject(pending.id, by="Al", reason="too late")
    assert paid(app) == [8000]


def test_a_rejection_keeps_its_reason_private_and_a_new_request_can_follow(app, pending):
    rejected = app.reject(pending.id, by="finance", reason="suspected abuse")
    again = app.handle("dup", "But we really were charged twice", ticket_id=pending.ticket_id)
    approved = app.approve(again.approvals[0].id, by="finance")

    assert all(
        "abuse" not in outcome.reply for outcome in (rejected, again, app.handle("dup", "What do you know about us?"))
    )
    assert app.approvals(history=True)[0].reason == "suspected abuse"
    assert len({call.id for call in approved.tool_calls if call.result}) == len(approved.tool_calls) > 0
    assert paid(app) == [8000]


@pytest.mark.parametrize("text", ["Any update?", "We got double charged, please fix it", "Where is my refund?"])
@pytest.mark.parametrize("same_ticket", [True, False])
def test_a_nudge_or_a_second_ticket_gets_the_approval_already_pending(app, pending, text, same_ticket):
    nudged = app.handle("dup", text, ticket_id=pending.ticket_id if same_ticket else None)

    assert nudged.status == "awaiting_approval"
    assert [a.id for a in nudged.approvals] == [a.id for a in app.approvals()] == [pending.id]
    assert "waiting for approval" in nudged.reply

    assert app.approve(pending.id, by="finance").intent in ("duplicate_charge", "refund_status")
    assert (paid(app), app.tickets(status="awaiting_approval")) == ([8000], [])


def test_a_message_that_arrives_meanwhile_is_answered_remembered_and_shown_to_the_reviewer(app, pending):
    outcome = app.handle("dup", "By the way, Dana is our billing owner.", ticket_id=pending.ticket_id)

    assert app.memory.profile("dup")["billing_owner"] == "Dana"
    assert outcome.approvals[0].messages == ["You billed us twice", "By the way, Dana is our billing owner."]


@pytest.fixture
def two_pending(app):
    for month, amount in (("small", 2000), ("large", 90000)):
        records = account("two", "paid_twice", month=month)
        for record in (*records["invoices"], *records["charges"]):
            record["amount"] = amount
        app.billing.add(records)
    return sorted(app.handle("two", "We were charged twice").approvals, key=lambda a: a.args["amount"])


@pytest.mark.parametrize("first", [0, 1])
def test_of_two_refunds_proposed_together_only_the_approved_one_is_paid(app, two_pending, first):
    one, other = two_pending[first], two_pending[1 - first]

    outcome = app.approve(one.id, by="finance")

    assert (outcome.status, [a.id for a in outcome.approvals]) == ("awaiting_approval", [other.id])
    assert paid(app, "two") == [one.args["amount"]]
    assert app.reject(other.id, by="finance", reason="no").status == "answered"


def test_a_plain_approve_does_not_cover_two_requests(app, two_pending):
    state = resume(app, two_pending[0], "approve")

    assert "one decision for each request" in state["__interrupt__"][0].value["error"]
    assert paid(app, "two") == []


@pytest.mark.parametrize(
    "answer",
    [
        "yes",
        True,
        {"decisions": []},
        {"decisions": [{"type": "approve", "approval_id": "apr_other"}]},
        {"decisions": [{"type": "edit", "edited_action": {"name": "issue_refund", "args": {"amount": 9000}}}]},
        {
            "decisions": [
                {
                    "type": "edit",
                    "edited_action": {"name": "issue_refund", "args": {"charge_id": "ch_dup_a", "amount": 1}},
                }
            ]
        },
    ],
)
def test_the_graph_itself_takes_nothing_unrecognised_for_an_approval(app, pending, answer):
    state = resume(app, pending, answer)

    assert state["__interrupt__"][0].value["error"]
    assert paid(app) == []
    resume(app, pending, "approve")
    assert paid(app) == [8000]


@pytest.mark.parametrize("cause", ["disputed", "already refunded"])
def test_a_charge_disputed_or_refunded_while_approval_waits_is_not_paid(app, pending, cause):
    app.billing.add(account("dup", cause.replace(" ", "_")))
    before = paid(app)

    outcome = app.approve(pending.id, by="finance")

    assert (outcome.status, app.approvals(history=True)[0].status) == ("escalated", "escalated")
    assert cause in outcome.escalation
    assert paid(app) == before


def test_a_plan_change_waits_for_approval_and_a_newer_one_replaces_it(app, customer):
    first = app.handle(customer, "Please upgrade us to the business plan")
    second = app.handle(customer, "Actually, switch us to starter instead", ticket_id=first.ticket_id)

    assert app.billing.customer(customer).plan == "pro"
    with pytest.raises(LedgerlyError, match="replaced"):
        app.approve(first.approvals[0].id, by="sales")
    with pytest.raises(LedgerlyError, match="no amount"):
        app.approve(second.approvals[0].id, by="sales", amount=5)
    assert "now on the starter plan" in app.approve(second.approvals[0].id, by="sales").reply
    assert app.memory.profile(customer)["plan"] == "starter"
    assert app.billing.migrations(customer)[0].created_at == NOW


def test_a_request_can_be_approved_after_another_ticket_replaced_its_neighbour(app, pending, customer):
    app.handle("dup", "Please move us to the business plan", ticket_id=pending.ticket_id)
    app.handle("dup", "Please switch us to the starter plan")

    app.approve(pending.id, by="finance")

    assert [approval.status for approval in app.approvals(history=True)] == ["approved", "replaced", "pending"]
    assert paid(app) == [8000]


def test_a_billing_failure_after_approval_escalates_and_blocks_nothing(app, customer, monkeypatch):
    monkeypatch.setattr(app.billing, "change_plan", lambda *args, **kwargs: 1 / 0)

    outcome = app.approve(app.handle(customer, "Upgrade us to business").approvals[0].id, by="sales")

    assert "billing system failed" in outcome.escalation
    assert app.handle(customer, "Hello").status == "answered"
