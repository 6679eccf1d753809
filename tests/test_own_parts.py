"""A user's own model, embeddings, billing system, tools, actions, intents and profile fields."""

import json
import re
from typing import ClassVar

import numpy as np
import pytest
from fastapi.testclient import TestClient
from langchain_core.embeddings import Embeddings

from benchmarks.support import account
from examples import trial_desk
from examples.trial_desk import seats_in_use
from ledgerly import Action, Ledgerly, LedgerlyError
from ledgerly.billing import Backend
from ledgerly.doctor import examine
from ledgerly.language.embedder import shared_embedder
from ledgerly.settings import read_settings
from ledgerly.simulation import simulate
from ledgerly.web.server import build
from tests.model_server import calls, routed
from tests.processes import die_at, run_to_its_death

EXTEND = "Could you give us a few more days on our trial?"
RUNS = []


class ExtendTrial(trial_desk.ExtendTrial):
    """Extend the customer's trial."""

    def run(self, customer_id, key):
        RUNS.append((customer_id, key, self.days))
        return f"Your trial now runs {self.days} days longer."


class RenameWorkspace(Action):
    """Rename the customer's workspace."""

    name: ClassVar[str] = "rename_workspace"
    examples: ClassVar[list[str]] = ["Please rename our workspace.", "Can you change the name of our workspace?"]
    new_name: str

    def run(self, customer_id, key):
        raise OSError("the product is down")


def with_parts(home=None, **options):
    return Ledgerly(home, **{"tools": [seats_in_use], "actions": [ExtendTrial, RenameWorkspace]} | options)


def trialist(id, status="trialing", **customer):
    subscription = {"id": f"sub_{id}", "customer_id": id, "plan": "pro", "status": status}
    return {"customers": [{"id": id, "plan": "pro", **customer}], "subscriptions": [subscription]}


@pytest.fixture
def desk(home, clock):
    RUNS.clear()
    trial_desk.app(home).close()  # it writes its policy files
    with with_parts(home, clock=clock) as app:
        app.billing.add(trialist("cus_pier"))
        yield app


@pytest.mark.parametrize(
    "text", [EXTEND, "Our trial ends on Friday and we haven't finished testing. Any chance of longer?"]
)
def test_an_action_waits_for_a_person_and_is_then_run_audited_and_remembered(desk, text):
    [approval] = desk.handle("cus_pier", text, ticket_id="t").approvals
    assert (approval.action, approval.args, RUNS) == ("extend_trial", {"days": 14}, [])
    assert "still pending" in desk.handle("cus_pier", "Any news?", ticket_id="t").reply

    outcome = desk.approve(approval.id, by="Mo", args={"days": 3})

    assert (outcome.status, RUNS) == ("answered", [("cus_pier", approval.id, 3)])
    assert "3 days longer" in outcome.reply and "3 days longer" in desk.memory.list("cus_pier")[-1].text
    assert (desk.approval(approval.id).decided_by, desk.approval(approval.id).approved_args) == ("Mo", {"days": 3})
    with pytest.raises(LedgerlyError, match="already decided"):
        desk.approve(approval.id, by="Mo")


def test_a_question_that_resembles_an_action_does_not_propose_it(desk):
    assert desk.handle("cus_pier", "When does our trial end?").approvals == []


def test_its_check_is_asked_before_proposing_and_again_after_approval(desk):
    [approval] = desk.handle("cus_pier", EXTEND).approvals
    desk.billing.add(trialist("cus_pier", "active"))

    assert "not on a trial" in desk.approve(approval.id, by="Mo").escalation
    again = desk.handle("cus_pier", EXTEND)
    assert "not on a trial" in again.escalation and again.approvals == [] and RUNS == []


def test_it_can_be_rejected_or_withdrawn(desk):
    first, second = (desk.handle("cus_pier", EXTEND, ticket_id=ticket) for ticket in "ab")
    assert first.approvals[0].id == second.approvals[0].id

    assert "did not approve" in desk.reject(first.approvals[0].id, by="Mo", reason="Third time.").reply
    desk.handle("cus_pier", EXTEND, ticket_id="c")
    desk.handle("cus_pier", "Never mind, cancel that request.", ticket_id="c")
    assert [approval.status for approval in desk.approvals(history=True)] == ["rejected", "withdrawn"]


def test_the_built_in_reasoner_hands_over_an_action_whose_argument_it_cannot_fill(desk):
    outcome = desk.handle("cus_pier", "Please rename our workspace to Pier Two.")

    assert outcome.approvals == [] and "new_name: Field required" in outcome.escalation


def test_rejections_of_an_action_teach_a_house_rule(desk):
    for number, region in enumerate(["eu", "us", "eu", "us", "eu"]):
        desk.billing.add(trialist(f"c{number}", metadata={"region": region}))
        [approval] = desk.handle(f"c{number}", EXTEND).approvals
        desk.reject(approval.id, by="Mo", reason="No.") if region == "eu" else desk.approve(approval.id, by="Mo")
    desk.billing.add(trialist("next", metadata={"region": "eu"}))

    assert "extend_trial where metadata.region is eu" in desk.handle("next", EXTEND).escalation


def test_the_console_and_the_api_edit_its_arguments(desk):
    token = desk.tokens.create("Mo", role="review")
    with TestClient(build(desk, ["testserver"]), headers={"Authorization": f"Bearer {token}"}) as client:
        [approval] = desk.handle("cus_pier", EXTEND).approvals
        assert client.post(f"/api/approvals/{approval.id}/approve", json={"args": {"days": 2}}).is_success
        [approval] = desk.handle("cus_pier", EXTEND).approvals
        client.post("/sign-in", data={"token": token})
        page = client.get("/approvals").text
        assert 'name="arg.days"' in page
        form = {"csrf": re.search(r'name="csrf" value="(\w+)"', page)[1], "arg.days": " 4"}
        assert "4 days longer" in client.post(f"/approvals/{approval.id}/approve", data=form).text

    assert [days for *_, days in RUNS] == [2, 4]


def approve_and_die(home):
    die_at(ExtendTrial, "run", "before")
    app = with_parts(home)
    app.approve(app.approvals()[0].id, by="Mo")


def test_a_process_that_lacks_the_action_neither_approves_it_nor_loses_it(home, clock):
    RUNS.clear()
    with with_parts(home, clock=clock) as app:
        app.billing.add(trialist("cus_pier"))
        [approval] = app.handle("cus_pier", EXTEND).approvals
    with Ledgerly(home, clock=clock) as bare, pytest.raises(LedgerlyError, match="LEDGERLY_APP"):
        bare.approve(approval.id, by="Mo")
    run_to_its_death(approve_and_die, home)

    Ledgerly(home, clock=clock).close()
    with_parts(home, clock=clock).close()

    assert [("cus_pier", approval.id, 14)] == RUNS


def test_a_sandbox_replaces_the_billing_system_and_records_an_action_without_running_it(home, app):
    RUNS.clear()
    with with_parts(home.parent / "other", sandbox=True, billing=app.billing) as sandbox:
        sandbox.billing.add(trialist("cus_pier"))
        [approval] = sandbox.handle("cus_pier", EXTEND).approvals

        assert sandbox.approve(approval.id, by="Mo").status == "answered"
        assert "not run" in sandbox.approval(approval.id).result
    assert (RUNS, app.billing.customer("cus_pier")) == ([], None)


def test_a_model_fills_an_actions_arguments_and_never_chooses_a_tools_customer(server, desk):
    server.script |= {
        "route": [routed("rename_workspace")],
        "act": [calls(("seats_in_use", {"customer_id": "other"}), ("rename_workspace", {"new_name": "Pier Two"}))],
    }

    [approval] = (outcome := desk.handle("cus_pier", "Call us Pier Two from now on")).approvals

    assert "Your workspace uses 7 seats." in [call.result for call in outcome.tool_calls]
    assert "customer_id" not in json.dumps(server.requests["act"][0]["tools"])
    assert approval.args == {"new_name": "Pier Two"}
    assert "the product is down" in desk.approve(approval.id, by="Mo").escalation


@pytest.mark.parametrize("text", ["How many seats do we have in use right now?", "are all our licences taken"])
def test_a_new_intents_runbook_calls_a_tool_whose_text_is_told(desk, text):
    outcome = desk.handle("cus_pier", text)

    assert (outcome.intent, outcome.status) == ("seat_usage", "answered")
    assert "Your workspace uses 7 seats." in outcome.reply


def test_a_new_intent_without_a_runbook_goes_to_a_person(with_policy):
    entry = "{description: The customer wants a demo., examples: [Can we book a demo?, I would like a product tour.]}"
    with with_policy(intents=f"demo_request: {entry}") as app:
        app.billing.add(account("c", "renewal"))

        outcome = app.handle("c", "Could we get a demo next week?")

    assert (outcome.intent, outcome.status) == ("demo_request", "escalated")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("Our PO number is PO-9001.", "PO-9001"),
        ("Please note our new purchase order number: 4500012345, thanks", "4500012345"),
        ("Please use AB/2027/14 as our PO number.", "AB/2027/14"),
        ("Our PO number is missing from the invoice.", None),
        ("Is our PO number PO-1?", None),
        ("Our reseller's PO number is PO-77.", None),
    ],
)
def test_a_new_profile_field_is_read_by_its_label_and_examples(desk, text, value):
    desk.handle("cus_pier", text)

    assert desk.memory.profile("cus_pier").get("po_number") == value


def test_a_new_profile_field_is_superseded_and_asked_about_like_ours(desk, clock):
    desk.handle("cus_pier", "Our PO number is PO-4410.")
    clock.now = clock.now.replace(day=20)
    desk.handle("cus_pier", "Our PO number is now PO-5520.")

    reply = desk.handle("cus_pier", "What is our PO number?").reply

    assert "Purchase order number: PO-5520" in reply and "4410" not in reply


class OwnBilling:
    """It has only the methods of the protocol."""

    def __init__(self, records):
        for name in (name for name in vars(Backend) if not name.startswith("_")):
            setattr(self, name, getattr(records, name))


def test_any_backend_runs_a_refund(app, double_charged, tmp_path, clock):
    with Ledgerly(tmp_path / "own", clock=clock, billing=OwnBilling(app.billing)) as own:
        outcome = own.handle("dup", "You billed us twice")
        own.approve(outcome.approvals[0].id, by="finance")

    assert [refund.amount for refund in app.billing.refunds("dup")] == [8000]


class NarrowEmbeddings(Embeddings):
    """The default model's vectors squeezed into a cone, as many models' are: any two texts are over 0.75 alike."""

    def __init__(self, shift=0):
        self._shift = shift

    def embed_documents(self, texts):
        return [self.embed_query(text) for text in texts]

    def embed_query(self, text):
        return [2.0, *np.roll(shared_embedder(read_settings().embedder).embed(text), self._shift).tolist()]


def test_embeddings_on_another_scale_still_recall_abstain_and_route(home, clock):
    with Ledgerly(home, clock=clock, embeddings=NarrowEmbeddings()) as app:
        app.billing.add(account("dup", "paid_twice"))
        for text in ("The CSV export takes forever.", "Our warehouse in Porto flooded."):
            app.memory.remember("dup", text)

        assert [r.memory.text for r in app.memory.recall("dup", "slow downloads of spreadsheets")] == [
            "The CSV export takes forever."
        ]
        assert app.memory.recall("dup", "favourite jazz musician") == []
        assert app.handle("dup", "You billed us twice").status == "awaiting_approval"

    Ledgerly(home, embeddings=NarrowEmbeddings()).close()
    for other in (NarrowEmbeddings(shift=1), None):
        with pytest.raises(LedgerlyError, match="another model"):
            Ledgerly(home, embeddings=other)


def test_the_doctor_and_the_simulator_use_the_app_setting(desk, home, monkeypatch):
    assert "LEDGERLY_APP" in next(examine(home, repair=False)).detail  # the runbook names a tool
    monkeypatch.setenv("LEDGERLY_APP", "tests.test_own_parts:with_parts")

    assert all(check.ok for check in examine(home, repair=False))
    report = simulate(tickets=3, contenders=["ledgerly"], scorecard=False, policies=home / "policies")
    assert report.summaries["ledgerly"].right == 1
