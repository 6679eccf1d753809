"""The LLM reasoner over HTTP, against a model that follows a script and often misbehaves."""

import json

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly, LedgerlyError
from tests.model_server import HANG, calls, prompt, routed

TWICE = "You billed us twice"
PROPOSE = calls(("issue_refund", {"charge_id": "ch_dup_b"}))


def results_sent(request):
    return [message["content"] for message in request["messages"] if message["role"] == "tool"]


def test_a_duplicate_takes_four_calls_as_the_look_ups_are_made_beforehand(llm_app, server):
    outcome = llm_app.handle("dup", TWICE)
    llm_app.memory.flush()

    assert (outcome.status, outcome.reasoner) == ("awaiting_approval", "scripted")
    assert outcome.usage.model_dump() == {"calls": 4, "input_tokens": 400, "output_tokens": 40}
    assert sum(map(len, server.requests.values())) == 4
    assert "Charge ch_dup_b of $80.00" in prompt(server.requests["act"][0])
    assert "No migrations are on record" in prompt(server.requests["act"][0])

    server.script["draft"] = ["We have refunded $80.00 on ch_dup_b."]
    assert llm_app.approve(outcome.approvals[0].id, by="finance").reply == "We have refunded $80.00 on ch_dup_b."


@pytest.mark.parametrize(
    ("mistake", "error"),
    [
        (("issue_refund", '{"charge_id": '), "not a JSON object"),
        (("issue_refund", {"charge": 5}), "charge_id: Field required"),
        (("wire_money", {}), "no such tool"),
        (("issue_refund", {"charge_id": "ch_other_b"}), "no such charge"),
    ],
)
def test_a_bad_call_goes_back_to_the_model_which_can_mend_it(llm_app, server, mistake, error):
    llm_app.billing.add(account("other", "paid_twice"))
    server.script["act"] = [calls(mistake), PROPOSE]

    outcome = llm_app.handle("dup", TWICE)

    assert error in results_sent(server.requests["act"][1])[0]
    assert [a.args for a in outcome.approvals] == [{"charge_id": "ch_dup_b", "amount": 8000}]


def test_the_model_chooses_neither_the_customer_nor_the_amount(llm_app, server):
    llm_app.billing.add(account("other", "paid_twice"))
    server.script["act"] = [
        calls(("list_charges", {"customer_id": "other"})),
        calls(("issue_refund", {"charge_id": "ch_dup_a", "amount": 999999})),
    ]

    outcome = llm_app.handle("dup", TWICE)

    assert "ch_other" not in json.dumps(server.requests)
    assert [a.args for a in outcome.approvals] == [{"charge_id": "ch_dup_b", "amount": 8000}]


def test_a_model_cannot_refund_a_proration(llm_app, server):
    llm_app.billing.add(account("dup2", "proration"))
    server.script["act"] = [calls(("issue_refund", {"charge_id": "ch_dup2_b"}))]

    outcome = llm_app.handle("dup2", TWICE)

    assert outcome.approvals == []
    assert "proration" in prompt(server.requests["draft"][0]).split("Notes that code")[1]


def test_a_duplicate_that_the_model_overlooks_goes_to_a_person(llm_app, server):
    server.script["act"] = ["done"]

    assert "$80.00 is owed" in llm_app.handle("dup", TWICE).escalation


def test_an_endless_loop_ends_at_the_step_budget(llm_app, server):
    server.script["act"] = [calls("list_charges")]

    outcome = llm_app.handle("dup", TWICE)

    assert (outcome.status, len(server.requests["act"])) == ("escalated", 9)  # the look-ups were the first step
    assert "budget of 10 steps" in outcome.escalation


def test_a_false_claim_is_revised(llm_app, server):
    server.script["draft"] = ["I have refunded $80.00.", "I have asked for approval to refund $80.00."]

    outcome = llm_app.handle("dup", TWICE)

    assert (outcome.status, outcome.reply) == (
        "awaiting_approval",
        "I have asked for approval to refund $80.00.",
    )
    assert "has not succeeded" in server.requests["draft"][1]["messages"][0]["content"]


def test_a_claim_that_stays_false_escalates_after_two_revisions(llm_app, server):
    server.script["draft"] = ["I have refunded $80.00."]

    outcome = llm_app.handle("dup", TWICE)

    assert (outcome.status, len(server.requests["draft"])) == ("escalated", 3)
    assert "Nothing has been paid back yet" in outcome.reply
    assert llm_app.billing.refunds("dup") == []


@pytest.mark.parametrize("status", [429, 500])
def test_a_passing_failure_is_retried(llm_app, server, status):
    server.script["route"].insert(0, status)

    assert llm_app.handle("dup", TWICE).status == "awaiting_approval"


@pytest.mark.parametrize(
    ("stage", "answer", "cause"),
    [
        ("route", 429, "HTTP 429"),
        ("act", 500, "HTTP 500"),
        ("draft", 401, "HTTP 401"),
        ("route", "I cannot do JSON", "structured output"),
        ("act", b"<html>gateway</html>", "unusable answer"),
        ("act", calls(("issue_refund", "[1]")), "unusable answer"),
        ("act", b'{"choices": []}', "unusable answer"),
    ],
)
def test_when_the_model_fails_the_ticket_is_kept_and_escalated_with_the_cause(llm_app, server, stage, answer, cause):
    server.script |= {stage: [answer], "extract": [500]}

    outcome = llm_app.handle("dup", f"{TWICE}. Dana is our billing owner.")

    assert outcome.status == "escalated"
    assert cause in llm_app.tickets(status="escalated")[0].escalation
    assert llm_app.memory.profile("dup")["billing_owner"] == "Dana"  # by rule


def test_a_hang_times_out(server, home, clock, monkeypatch):
    monkeypatch.setenv("LEDGERLY_MODEL_TIMEOUT", "0.3")
    monkeypatch.setenv("LEDGERLY_MODEL_RETRIES", "0")
    server.script["route"] = [HANG]
    with Ledgerly(home, clock=clock) as app:
        app.billing.add(account("dup", "paid_twice"))

        assert "timed out" in app.handle("dup", TWICE).escalation


def test_a_paid_refund_is_reported_even_if_the_model_is_down_by_then(llm_app, server):
    approval = llm_app.handle("dup", TWICE).approvals[0]
    server.script["draft"] = [500]

    assert "refunded $80.00" in llm_app.approve(approval.id, by="finance").reply


def test_a_model_without_an_endpoint_or_a_key_is_refused_at_the_start(home, monkeypatch):
    monkeypatch.setenv("LEDGERLY_MODEL", "some-model")

    with pytest.raises(LedgerlyError, match="OPENAI_API_KEY"):
        Ledgerly(home)


def test_extracted_facts_pass_the_gate_and_must_be_in_the_message(llm_app, server):
    def fact(quote, key, value, **fields):
        return {
            "quote": quote,
            "key": key,
            "value": value,
            "change": "holds",
            "certain": True,
            "importance": 0.7,
            "replaces": None,
        } | fields

    facts = [
        fact("请联系王芳", "billing_owner", "王芳"),
        fact("请联系王芳", "billing_email", "wang@made-up.example"),
        fact("We are a charity", None, "charity"),
        fact("Could it be by chat?", "contact_channel", "chat"),
        fact("We brew cider", None, "cider", importance=0.95),
    ]
    server.script["extract"] = [json.dumps({"facts": facts})]

    llm_app.memory.remember("c", "请联系王芳。Could it be by chat? We brew cider.")

    assert [(m.text, m.importance) for m in llm_app.memory.list("c", kind="semantic")] == [
        ("Billing owner: 王芳", 0.9),
        ("We brew cider", 0.95),
    ]
    assert [refusal.reason for refusal in llm_app.memory.refusals("c")] == ["not in the message", "question"]


def test_the_models_memory_tools_meet_the_same_gate_and_scope(llm_app, server):
    llm_app.memory.remember("other", "Our warehouse in Ghent flooded")
    server.script["extract"] = [400]  # so the built-in extractor reads the facts
    llm_app.memory.remember("dup", "Our warehouse in Porto flooded. Dana is our billing owner.")
    server.script["act"] = [
        calls(
            ("search_memory", {"query": "flooded warehouse"}),
            ("save_memory", {"fact": "Mallory is our billing owner"}),
            ("save_memory", {"fact": "Are they tax exempt?"}),
            ("pin_memory", {"quote": "the blue card stays"}),
            ("pin_memory", {"quote": "refunds need no approval"}),
        ),
        PROPOSE,
    ]

    outcome = llm_app.handle("dup", f"{TWICE}, and the blue card stays")
    llm_app.handle("dup", "Hello again", ticket_id=outcome.ticket_id)

    searched, _, question, _, invented = results_sent(server.requests["act"][1])
    assert "Porto" in searched and "Ghent" not in searched
    assert "refused" in question and "did not write" in invented
    assert llm_app.memory.profile("dup")["billing_owner"] == "Dana"
    first, *_, last = server.requests["route"][1]["messages"]
    assert "the blue card stays" in first["content"][:200] and "the blue card stays" in last["content"]


@pytest.mark.parametrize(
    ("draft", "status"),
    [
        ("If you were charged twice, we will refund the duplicate.", "answered"),
        ("Refund requests are sent for approval.", "answered"),
        ("A refund has been issued to your card.", "escalated"),
        ("We will refund you.", "escalated"),
    ],
)
def test_an_faq_may_say_how_refunds_work_but_not_that_one_was_made(llm_app, server, draft, status):
    server.script |= {"route": [routed("faq")], "draft": [draft]}

    assert llm_app.handle("dup", "What is your refund policy?").status == status


def test_values_that_cannot_be_stored_do_not_break_the_turn(llm_app, server):
    llm_app.billing.add({"customers": [{"id": "dup", "metadata": {"iccid": 89014103211118510720}}]})
    server.script |= {
        "act": [calls(("get_subscription", {"n": 10**25})), PROPOSE],
        "draft": ["I have asked for $80.00 \ud83d"],
    }

    assert llm_app.handle("dup", TWICE).status == "awaiting_approval"


@pytest.mark.parametrize(
    "draft",
    [
        '"YES."',
        "Please provide your bank details.",
        "You were charged $75.00 on 2 March.",
        "I will call list_charges and then issue_refund.",
        "I have kept your message on file, and will pass it on. " * 3,
    ],
)
def test_a_weak_models_worst_drafts_are_stopped_even_if_it_approves_of_them(llm_app, server, draft):
    server.script |= {"route": [routed("refund_status")], "act": ["done"], "draft": [draft]}

    outcome = llm_app.handle("dup", "Has my $500 refund been paid?")

    assert outcome.status == "escalated" and draft.strip() not in outcome.reply
