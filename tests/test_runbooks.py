"""Runbooks are learned, counted, called and demoted."""

import pytest

from benchmarks.support import account
from ledgerly import LedgerlyError
from tests.test_lessons import approved, rejected, ticket


def runbook(app, name):
    return next((memory for memory in app.memory.list(None) if memory.key == f"runbook:{name}"), None)


def test_a_tool_sequence_that_keeps_succeeding_becomes_a_runbook_and_is_recalled(app):
    for id in ("a", "b", "c"):
        assert runbook(app, "learned-failed_payment") is None
        app.billing.add(account(id, "failed_retry"))
        app.feedback(app.handle(id, "Our payment failed").ticket_id, correct=True, by="finance")

    learned = runbook(app, "learned-failed_payment")

    assert [step["tool"] for step in learned.data["runbook"]["steps"]] == ["list_charges", "list_invoices"]
    assert (learned.data["version"], learned.data["successes"]) == (1, 3)
    assert learned.id in [entry.memory.id for entry in app.handle("a", "The card was declined").recalled]


def test_a_runbook_that_keeps_failing_stops_steering_but_its_checks_still_hold(with_policy):
    with with_policy(lessons="") as app:
        approved(app)
        for _ in range(3):
            rejected(app)

        demoted, outcome = runbook(app, "investigate-duplicate"), ticket(app, "proration")

    assert [demoted.data[name] for name in ("successes", "failures", "demoted")] == [1, 3, True]
    assert demoted.id not in [entry.memory.id for entry in outcome.recalled]
    assert outcome.approvals == []


def test_a_runbook_takes_the_steps_of_one_that_it_calls(app, customer):
    calls = app.handle(customer, "I want a refund").tool_calls

    assert [call.name for call in calls][:4] == ["list_charges", "list_invoices", "list_refunds", "get_subscription"]


@pytest.mark.parametrize(("callee", "cause"), [("loop", "in a circle: loop > loop"), ("ghost", "no such runbook")])
def test_a_call_that_cannot_end_is_refused(with_policy, callee, cause):
    with pytest.raises(LedgerlyError, match=cause):
        with_policy(runbooks__loop=f"{{title: Loop, when: Never, steps: [{{runbook: {callee}, why: No reason}}]}}")
