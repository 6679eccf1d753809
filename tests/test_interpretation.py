"""One reading of a message decides everything, whichever reasoner makes it.

Each step gives the customer's words, and what a capable model reads in them. The built-in reasoner gets only the words.
"""

import json

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly
from tests.model_server import calls, prompt
from tests.test_refunds import annual

PLANS = [
    {"id": id, "amount": amount, "currency": "usd", "interval": "month"}
    for id, amount in (("starter", 2900), ("pro", 8000), ("business", 20000))
]
REFUND_RENEWAL = ("issue_refund", {"charge_id": "ch_yr"})
REFUND_DUPLICATE = ("issue_refund", {"charge_id": "ch_dup_b"})


def asks(intent, **details):
    return {"intent": intent, "quote": ""} | details


def fact(quote, key=None, value=None):
    return {"quote": quote, "key": key, "value": value or quote}


class Chat:
    def __init__(self, app, server):
        self.app, self.server = app, server

    def say(self, customer_id, text, *requests, call=None, ticket="t", **read):
        if self.server:
            reading = {"requests": requests or [asks("small_talk")], "answer": None} | read
            self.server.script |= {"route": [json.dumps(reading)], "act": [calls(call), "done"] if call else ["done"]}
        return self.app.handle(customer_id, text, ticket_id=ticket)

    def billed_twice(self):
        return self.say("dup", "We were billed twice", asks("duplicate_charge"), call=REFUND_DUPLICATE).approvals[0]

    def asked_about_the_renewal(self):
        return self.say("yr", "What is this $800 charge?", asks("unexpected_charge", record_amounts=[800]))


def open_chat(home, clock, server):
    with Ledgerly(home, clock=clock) as app:
        for records in (annual(), account("dup", "paid_twice"), account("cus", "renewal") | {"plans": PLANS}):
            app.billing.add(records)
        yield Chat(app, server)


@pytest.fixture(params=["built-in", "llm"])
def chat(request, home, clock):
    yield from open_chat(home, clock, request.getfixturevalue("server") if request.param == "llm" else None)


@pytest.fixture
def llm(home, clock, server):
    yield from open_chat(home, clock, server)


@pytest.mark.parametrize(
    "text",
    [
        "Ok, that explains it. We will stay another year.",
        "Yes, we meant to renew.",
        "Sure, makes sense. Happy to continue on the annual plan.",
        "Okay. I forgot about the renewal, all good.",
        "ok",
    ],
)
def test_accepting_an_explanation_asks_for_no_refund(chat, text):
    assert chat.asked_about_the_renewal().reply.count('"yes"') == 1

    assert chat.say("yr", text, answer="no").approvals == []


@pytest.mark.parametrize("text", ["Yes please.", "yes, refund it", "We didn't want it. Please refund it."])
def test_a_yes_takes_up_the_one_offer_that_was_made(chat, text):
    chat.asked_about_the_renewal()

    outcome = chat.say("yr", text, asks("refund_request"), answer="yes", call=REFUND_RENEWAL)

    assert [approval.args for approval in outcome.approvals] == [{"charge_id": "ch_yr", "amount": 80000}]


@pytest.mark.parametrize(
    ("text", "plan"),
    [
        ("The business plan is too expensive for us, please move us to the cheapest plan.", "starter"),
        ("Business would be overkill. Switch us to starter.", "starter"),
        ("Starter is too small for us, so please put us on the business plan.", "business"),
        ("Please upgrade us to the next tier up.", "business"),
    ],
)
def test_the_plan_that_is_wanted_is_proposed_and_not_one_that_is_only_named(chat, text, plan):
    outcome = chat.say("cus", text, asks("plan_change", plan=plan), call=("change_plan", {"plan": plan}))

    assert [approval.args for approval in outcome.approvals] == [{"plan": plan}]


@pytest.mark.parametrize(
    "text",
    ["What would it cost to move to business? Just curious.", "How much would we pay if we switched to business?"],
)
def test_a_question_about_a_plan_gets_its_price(chat, text):
    outcome = chat.say("cus", text, asks("plan_change", wants="information", plan="business"))

    assert (outcome.status, outcome.approvals) == ("answered", [])
    assert "$200.00" in outcome.reply


@pytest.mark.parametrize(
    ("text", "read", "amounts"),
    [
        ("Refund half, $400, and we keep the subscription.", {"refund_amount": 400, "refund_reason": "other"}, []),
        ("Please refund $200 of the renewal", {"refund_amount": 200, "renewal": True}, [20000]),
        ("We don't want the renewal. Half back would be fair.", {"refund_share": 0.5, "renewal": True}, [40000]),
        ("We did not want the renewal, please refund $5,000.", {"refund_amount": 5000, "renewal": True}, [80000]),
    ],
)
def test_no_more_is_proposed_than_is_asked_or_owed(chat, text, read, amounts):
    outcome = chat.say("yr", text, asks("refund_request", **read), call=REFUND_RENEWAL)

    assert [approval.args["amount"] for approval in outcome.approvals] == amounts
    assert bool(outcome.escalation) == (not amounts)


@pytest.mark.parametrize("text", ["Thanks for sorting out the double charge.", "Good that the duplicate is behind us."])
def test_the_rest_of_a_lowered_refund_is_proposed_only_when_it_is_asked_for(chat, text):
    chat.app.approve(chat.billed_twice().id, by="finance", amount=2000)

    assert chat.say("dup", text, asks("duplicate_charge", wants="information")).approvals == []

    rest = chat.say("dup", "We were billed twice. Refund the rest.", asks("duplicate_charge"), call=REFUND_DUPLICATE)
    assert [approval.args["amount"] for approval in rest.approvals] == [6000]


@pytest.mark.parametrize(
    ("answer", "text", "read"),
    [
        ("Shall I cancel it today?", "Yes please.", "yes"),
        ("Shall I cancel it today?", "No, at the end of the month.", "no"),
        ("I have restarted the export for you.", "Still broken.", "other"),
    ],
)
def test_a_reply_to_a_colleague_goes_back_to_them(chat, answer, text, read):
    chat.say("cus", "Let me talk to a human", asks("human_request"))
    chat.app.answer("t", answer, by="Mo")
    assert answer in chat.app.thread("t").working.text

    outcome = chat.say("cus", text, answer=read)

    assert outcome.status == "escalated" and "replies to Mo" in outcome.escalation
    assert [line.speaker for line in chat.app.thread("t").working.turns][2:] == ["staff", "customer", "agent"]


def test_thanks_to_a_colleague_leaves_the_ticket_closed(chat):
    chat.say("cus", "Let me talk to a human", asks("human_request"))
    chat.app.answer("t", "I have restarted the export for you.", by="Mo")

    assert chat.say("cus", "Thanks, that fixed it!").status == "answered"


def test_each_of_two_questions_gets_its_article(chat):
    first, second = "Which cards do you accept?", "Can I cancel at any time?"

    outcome = chat.say("cus", f"{first} {second}", asks("faq", quote=first), asks("faq", quote=second))

    told = prompt(chat.server.requests["draft"][0]) if chat.server else outcome.reply
    assert '"Payment methods"' in told and '"Cancelling"' in told
    assert [request.status for request in outcome.requests] == ["answered"] * 2


@pytest.mark.parametrize("text", ["Never mind, please cancel that refund request.", "Please withdraw the refund."])
def test_a_withdrawn_request_is_not_also_pending(chat, text):
    chat.billed_twice()

    outcome = chat.say("dup", text, asks("withdrawal", withdraws="issue_refund"), asks("refund_status"))

    assert "withdrawn" in outcome.reply and "pending" not in outcome.reply
    assert chat.app.approvals() == []


@pytest.mark.parametrize("text", ["Why was it rejected?", "How come you turned it down?", "Why?"])
def test_a_question_about_a_rejection_is_answered_without_the_private_reason(chat, text):
    chat.app.reject(chat.billed_twice().id, by="finance", reason="Suspected reseller.")

    outcome = chat.say("dup", text, asks("refund_status", aspect="cause"))

    assert "$80.00" in outcome.reply and "did not approve" in outcome.reply
    assert "reseller" not in outcome.reply + json.dumps(chat.server.requests if chat.server else "")


def test_an_overview_gives_each_fact_once(chat):
    facts = ["We host on AWS", "We have 40 seats", "We are a charity", "We use Okta", "We are based in Porto"]
    for number, text in enumerate(facts):
        chat.say("cus", f"{text}.", asks("account_update"), facts=[fact(text)], ticket=f"t{number}")

    outcome = chat.say("cus", "What do you know about us?", asks("memory_question", aspect="overview"))

    assert outcome.status == "answered"
    assert [outcome.reply.count(text) for text in facts] == [1] * 5


def test_a_fact_that_a_record_outranks_is_not_acknowledged_as_noted(chat):
    text = "Our billing owner is Kai Brandt."
    if chat.server:
        chat.server.script["extract"] = [400]  # so the built-in extractor reads the record
    chat.app.memory.remember("cus", "Dana Whitfield is our billing owner.", source="record")

    outcome = chat.say("cus", text, asks("account_update"), facts=[fact(text, "billing_owner", "Kai Brandt")])

    assert "noted" not in outcome.reply and "Kai Brandt" in outcome.escalation
    assert chat.app.memory.profile("cus")["billing_owner"] == "Dana Whitfield"


def test_what_a_model_reads_is_what_is_acknowledged_and_stored_with_no_second_reading(llm):
    text = "Unsere Rechnungen gehen an ap@pier.example. Dana is our billing owner."
    facts = [fact(text[:42], "billing_email", "ap@pier.example"), fact(text[:42], "tax_id", "DE999999999")]

    outcome = llm.say("cus", text, asks("account_update"), facts=facts)

    assert "ap@pier.example" in outcome.reply and "Dana" not in outcome.reply and "DE9" not in outcome.reply
    assert llm.app.memory.profile("cus").keys() - {"plan", "tenure"} == {"billing_email"}
    assert llm.server.requests["extract"] == []


def test_a_yes_in_another_language_confirms(llm):
    wish = "Fragen Sie uns vor jeder Änderung."
    llm.say("cus", wish, asks("account_update"), facts=[fact(wish, "ask_first", "yes")], ticket="first")
    assert llm.say("cus", "Bitte auf Business umstellen.", asks("plan_change", plan="business")).status == "needs_info"

    outcome = llm.say("cus", "Ja, bitte.", answer="yes", call=("change_plan", {"plan": "business"}))

    assert [approval.args for approval in outcome.approvals] == [{"plan": "business"}]


@pytest.mark.parametrize(
    ("request_", "call"),
    [
        (asks("plan_change", plan="business"), ("change_plan", {"plan": "starter"})),
        (asks("duplicate_charge"), ("change_plan", {"plan": "business"})),
        (asks("duplicate_charge"), ("issue_refund", {"charge_id": "ch_cus_b"})),
    ],
)
def test_where_the_models_call_and_the_records_disagree_a_person_looks(llm, request_, call):
    outcome = llm.say("cus", "About our account", request_, call=call)

    assert (outcome.status, outcome.approvals) == ("escalated", [])
    assert call[0] in outcome.escalation


def test_a_reading_cannot_point_to_another_customers_charge(llm):
    outcome = llm.say("cus", "Refund ch_dup_b", asks("refund_request", record_ids=["ch_dup_b"]))

    assert outcome.approvals == [] and "cannot find that charge" in outcome.reply
