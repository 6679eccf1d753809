"""A model writes from the evidence, its review checks the meaning, and the ticket does what the customer was told."""

import json
from datetime import timedelta
from typing import Annotated

import pytest
from langchain_core.tools import InjectedToolArg, tool

from benchmarks.support import account
from ledgerly import Ledgerly
from tests.model_server import calls, prompt, review, routed
from tests.test_interpretation import PLANS

TWICE = "You billed us twice"
ASKED = "I have asked for approval to refund $80.00."


def reads(intent, query="", language="en", **more):
    """An interpretation with one request."""
    alarm = {"alarm": more.pop("alarm", None), "answer": more.pop("answer", None)}
    return [json.dumps({"requests": [{"intent": intent, "query": query} | more], "language": language} | alarm)]


def test_a_help_question_takes_three_calls_and_names_its_article(llm_app, server):
    server.script |= {
        "route": reads("faq", "Where does a refund go?"),
        "draft": ["It goes to the card that was charged, within 5 to 10 business days."],
        "review": [review(articles=["Refund policy", "An article that was never shown"])],
    }

    outcome = llm_app.handle("dup", "Where does a refund go? Dana is our billing owner.")
    llm_app.memory.flush()

    assert (outcome.status, outcome.reply.splitlines()[-1]) == ("answered", "(Refund policy)")
    assert outcome.usage.calls == sum(map(len, server.requests.values())) == 3


def test_the_writer_sees_the_records_and_not_what_is_the_teams_own(llm_app, server):
    llm_app.billing.add({"customers": [{"id": "dup", "plan": "pro", "metadata": {"risk": "churning"}}]})
    llm_app.memory.remember("dup", "They were billed twice before, and were rude about it.", source="operator")
    llm_app.memory.remember("dup", "We were billed twice in January too.")

    llm_app.handle("dup", TWICE)

    for stage in ("draft", "review"):
        seen = prompt(server.requests[stage][0])
        assert "Charge ch_dup_b of $80.00 on Sun 8 March 2026" in seen and "in January too" in seen
        assert "5 to 10 business days" in seen
        assert "churning" not in seen and "rude" not in seen and "Runbook" not in seen


def test_a_short_help_centre_is_shown_whole(llm_app, server):
    llm_app.handle("dup", TWICE)

    assert "Monday to Friday" in prompt(server.requests["draft"][0])
    assert "{window_days}" not in prompt(server.requests["draft"][0])


def test_the_model_can_search_again_and_answer_what_the_rules_could_not(llm_app, server, monkeypatch):
    monkeypatch.setattr("ledgerly.help_centre.search.SHORT", 0)
    server.script |= {
        "route": reads("faq", "zorblat"),
        "draft": [calls(("search_policy", {"query": "failed payment retries"})), "We retry after 3, 5 and 7 days."],
    }

    outcome = llm_app.handle("dup", "zorblat?")

    assert (outcome.status, outcome.escalation, outcome.requests[0].status) == ("answered", None, "answered")
    assert "after 3, 5 and 7 days" in prompt(server.requests["review"][0])


@pytest.mark.parametrize(
    ("expression", "draft", "status"),
    [
        ("80 * 7 + 80 / 4", "That comes to $580.00.", "answered"),
        ('date("2026-03-08") + days(45)', "That is 22 April 2026.", "answered"),
        ("290 * 2", "That comes to $580.00.", "escalated"),
        ("__import__('os')", "That comes to $580.00.", "escalated"),
        ("9 ** 9 ** 9", "That comes to $580.00.", "escalated"),
    ],
)
def test_a_calculation_is_evidence_if_it_starts_from_the_evidence(llm_app, server, expression, draft, status):
    server.script |= {
        "route": reads("invoice_question"),
        "draft": [calls(("calculate", {"expression": expression})), draft],
    }

    assert llm_app.handle("dup", "What will we have paid by then?").status == status


def test_the_result_of_a_users_tool_is_evidence(server, home, clock):
    @tool
    def credit_left(customer_id: Annotated[str, InjectedToolArg]) -> str:
        """The customer's unused credit."""
        return '{"credit": 41.75}'

    server.script |= {"route": reads("faq"), "draft": [calls("credit_left"), "You have $41.75 of credit left."]}
    with Ledgerly(home, clock=clock, tools=[credit_left]) as app:
        app.billing.add(account("dup", "paid_twice"))

        assert app.handle("dup", "How much credit is left?").reply == "You have $41.75 of credit left."


def test_a_writer_that_only_ever_searches_is_made_to_write(llm_app, server):
    searching = calls(("search_memory", {"query": "anything"}))
    server.script["draft"] = [lambda request: searching if "tools" in request else ASKED]

    assert llm_app.handle("dup", TWICE).reply == ASKED
    assert len(server.requests["draft"]) == 4


def test_the_writer_cannot_propose(llm_app, server):
    server.script |= {"route": reads("faq"), "draft": [calls(("issue_refund", {"charge_id": "ch_dup_b"})), "Hello."]}

    assert llm_app.handle("dup", "Hello?").approvals == []
    assert "no such tool" in server.requests["draft"][1]["messages"][-1]["content"]


@pytest.mark.parametrize(
    ("first", "objection"),
    [
        (review("next month is free"), "next month is free"),
        (review(point_1=False), "must tell this"),
        (review(request_1="ignored"), "neither answers nor passes on"),
        (review(asks_for_secrets=True), "asks for a secret"),
        (review(wrong_language=True), "customer's language"),
        (review(yes_asks_for="several_things"), "Keep one"),
    ],
)
def test_what_the_review_finds_goes_back_to_the_writer(llm_app, server, first, objection):
    server.script |= {"draft": [f"{ASKED} Well.", ASKED], "review": [first, review()]}

    outcome = llm_app.handle("dup", TWICE)

    assert (outcome.status, outcome.reply) == ("awaiting_approval", ASKED)
    assert objection in prompt(server.requests["draft"][1]) and f"{ASKED} Well." in prompt(server.requests["draft"][1])


@pytest.mark.parametrize(("answer", "drafts"), [(review("it is paid"), 3), (500, 1), ('{"statements": []}', 1)])
def test_if_the_review_fails_or_cannot_run_the_template_is_sent_and_a_person_told(llm_app, server, answer, drafts):
    server.script |= {"draft": ["Die 80,00 $ sind erstattet."], "review": [answer]}

    outcome = llm_app.handle("dup", TWICE)

    assert (outcome.status, len(server.requests["draft"]), len(outcome.approvals)) == ("escalated", drafts, 1)
    assert "Nothing has been paid back yet" in outcome.reply and "erstattet" not in outcome.reply


def test_a_decision_must_be_told_whatever_the_review_says(llm_app, server):
    approval = llm_app.handle("dup", TWICE).approvals[0]
    server.script["draft"] = ["Thank you for writing to us."]

    assert "We have refunded $80.00" in llm_app.approve(approval.id, by="finance").reply


@pytest.mark.parametrize(("given", "status"), [("as_their_words", "awaiting_approval"), ("as_a_fact", "escalated")])
def test_the_customers_own_figure_may_only_be_attributed_to_them(llm_app, server, given, status):
    server.script |= {"draft": [f"{ASKED} I am sorry about the $35 fee."], "review": [review(amount_1=given)]}

    assert llm_app.handle("dup", f"{TWICE}, and my bank took a $35 fee").status == status


@pytest.mark.parametrize(
    ("found", "status"),
    [
        ({"request_1": "passed_on"}, "escalated"),
        ({"request_1": "partly_answered"}, "escalated"),
        ({"passed_on": "the part about cheques"}, "escalated"),
        ({"request_1": "asked_back"}, "needs_info"),
    ],
)
def test_the_ticket_does_what_the_reply_says(llm_app, server, found, status):
    server.script |= {"route": reads("faq", "Which cards do you accept?"), "review": [review(**found)]}

    assert llm_app.handle("dup", "Which cards do you accept?").status == status


def test_a_customer_is_asked_back_only_once(llm_app, server):
    server.script |= {
        "route": reads("faq"),
        "draft": ["Which do you mean?"],
        "review": [review(request_1="asked_back")],
    }

    assert [llm_app.handle("dup", "The thing", ticket_id="t").status for _ in range(2)] == ["needs_info", "escalated"]


def test_a_review_cannot_call_off_a_hand_over_that_code_decided(llm_app, server):
    server.script |= {"route": reads("cancellation"), "draft": ["Sorry to see you go."]}

    assert "asks to cancel" in llm_app.handle("dup", "Cancel us").escalation


@pytest.mark.parametrize(
    ("offer", "proposed"), [("the_held_offer", 1), ("something_else", 0), ("nothing", 0), ("a_colleague", 0)]
)
def test_a_yes_consents_only_to_what_the_reply_offered(llm_app, server, offer, proposed):
    llm_app.billing.add({"plans": PLANS})
    server.script |= {
        "route": reads("plan_change", wants="information", plan="business") + reads("small_talk", answer="yes"),
        "act": [calls(("change_plan", {"plan": "business"}))],
        "review": [review(yes_asks_for=offer), review()],
    }
    llm_app.handle("dup", "What would Business cost?", ticket_id="t")

    outcome = llm_app.handle("dup", "Ja, bitte.", ticket_id="t")

    assert (len(outcome.approvals), bool(outcome.escalation)) == (proposed, offer == "a_colleague")


@pytest.mark.parametrize(
    ("intent", "stage"), [("duplicate_charge", "act"), ("cancellation", "draft"), ("faq", "draft")]
)
def test_the_models_summary_is_kept_beside_ours(llm_app, server, intent, stage):
    server.script["route"] = [routed(intent)]
    server.script[stage].insert(0, calls(("escalate", {"summary": "Their auditor is waiting."})))

    escalation = llm_app.handle("dup", TWICE).escalation

    assert "Their auditor is waiting." in escalation and "Checked: " in escalation


def test_a_new_offer_takes_the_place_of_an_older_one(llm_app, server):
    llm_app.billing.add({"plans": PLANS})
    asked = reads("plan_change", wants="information", plan="business")
    server.script |= {
        "route": asked + reads("faq") + reads("small_talk", answer="yes"),
        "act": [calls(("change_plan", {"plan": "business"}))],
        "review": [review(), review(yes_asks_for="something_else"), review()],
    }

    for text in ("What would Business cost?", "Is there a smaller plan?", "Yes"):
        assert llm_app.handle("dup", text, ticket_id="t").approvals == []


@pytest.mark.parametrize(
    ("route", "found", "cause"),
    [
        (reads("unclear"), review(yes_asks_for="a_colleague"), "must ask this"),
        (reads("refund_request", wants="action"), review(), "Nothing has been done"),
        (reads("duplicate_charge"), review(request_1="partly_answered"), "only a part"),
    ],
)
def test_no_request_ends_nowhere_behind_a_reply_that_reads_well(llm_app, server, route, found, cause):
    llm_app.billing.add(account("two", "renewal"))
    server.script |= {"route": route, "review": [found]}

    assert cause in llm_app.handle("two" if "Nothing" in cause else "dup", "About our bill").escalation


def test_the_writers_search_of_memory_finds_no_runbook_or_lesson(llm_app, server):
    query = "A second charge after a plan migration"
    server.script |= {
        "route": reads("memory_question", query),
        "draft": [calls(("search_memory", {"query": query})), "No."],
    }

    llm_app.handle("dup", "What do you remember of double billing after a migration?")

    assert "migration log" not in json.dumps([server.requests["draft"], server.requests["review"]])


def test_what_is_forgotten_while_an_approval_waits_is_not_told_with_the_decision(llm_app, server):
    llm_app.memory.remember("dup", "We were billed twice at the Zanzibar office.")
    approval = llm_app.handle("dup", TWICE).approvals[0]
    assert "Zanzibar" in prompt(server.requests["draft"][-1])

    llm_app.memory.forget(next(each.id for each in llm_app.memory.list("dup") if "Zanzibar" in each.text))
    llm_app.approve(approval.id, by="finance")

    assert "Zanzibar" not in prompt(server.requests["draft"][-1])


def test_an_older_refund_does_not_back_a_claim_about_one_that_was_rejected(llm_app, server):
    old = account("dup", "already_refunded", llm_app.now() - timedelta(days=200), month="old")
    llm_app.billing.add(old)
    approval = llm_app.handle("dup", TWICE).approvals[0]
    server.script["draft"] = ["We have refunded $80.00."]

    assert "did not approve" in llm_app.reject(approval.id, by="finance", reason="No.").reply


def test_the_reply_to_a_decision_knows_todays_date_and_the_messages(llm_app, server, clock):
    approval = llm_app.handle("dup", TWICE).approvals[0]
    clock.now += timedelta(days=6)
    server.script["draft"] = [told := "You wrote on 10 March, and today, 16 March, we have refunded $80.00."]

    assert llm_app.approve(approval.id, by="finance").reply == told
    assert "Today is Monday, 2026-03-16" in prompt(server.requests["review"][-1])


def test_a_question_about_a_fact_shows_what_it_replaced_and_not_what_was_wrong(llm_app, server, clock):
    server.script |= {"extract": [500], "route": reads("memory_question", "Who is our billing owner and VAT number?")}
    llm_app.memory.remember("dup", "Helen Achebe is our billing owner. Our VAT number is GB123456789.")
    clock.now += timedelta(days=1)
    llm_app.memory.remember("dup", "Tomas Brill is our billing owner now.")
    llm_app.memory.correct(next(m.id for m in llm_app.memory.list("dup") if m.key == "tax_id"), "GB987654321")

    llm_app.handle("dup", "Who is our billing owner, and what is our VAT number?")

    seen = prompt(server.requests["draft"][0])
    assert 'replaced since): "Billing owner: Helen Achebe"' in seen and "GB123456789" not in seen


def test_a_figure_stays_the_customers_after_we_have_quoted_it(llm_app, server):
    server.script |= {
        "route": reads("faq"),
        "draft": ["You mention a $735 fee.", "We charged you $735."],
        "review": [review(amount_1="as_their_words"), review()],
    }
    llm_app.handle("dup", "What of my $735 fee?", ticket_id="t")

    assert "We charged" not in llm_app.handle("dup", "Well?", ticket_id="t").reply


def test_a_german_question_finds_the_english_article_and_the_english_memory(llm_app, server, monkeypatch):
    monkeypatch.setattr("ledgerly.help_centre.search.SHORT", 0)
    llm_app.memory.remember("dup", "Our finance team can only pay by bank transfer.")
    reply = "Überweisungen sind bei Jahresplänen möglich."
    server.script |= {"route": reads("faq", "Can we pay by bank transfer?", "de"), "draft": [reply]}

    outcome = llm_app.handle("dup", "Können wir überweisen?")

    seen = prompt(server.requests["draft"][0])
    assert "Annual plans can also be paid by bank transfer" in seen and "customer's language (de)" in seen
    assert "finance team" in seen and any("finance team" in each.memory.text for each in outcome.recalled)
    assert (outcome.status, outcome.reply) == ("answered", reply)


def test_a_threat_of_lawyers_reaches_a_person_even_if_the_question_is_answered(llm_app, server):
    server.script |= {"route": reads("faq", "zorblat", "de", alarm="mein Anwalt"), "draft": ["Das geht so."]}

    assert "mein Anwalt" in llm_app.handle("dup", "Wie geht das? Sonst schreibt Ihnen mein Anwalt.").escalation


def test_what_an_operator_has_the_model_say_is_evidence(server, home, clock):
    (home / "policies" / "prompts").mkdir(parents=True)
    (home / "policies" / "prompts" / "draft.md").write_text("Say {{ points }}.\nEnd with: call 080012345.")
    server.script["draft"] = [f"{ASKED} Call 080012345."]
    with Ledgerly(home, clock=clock) as app:
        app.billing.add(account("dup", "paid_twice"))

        assert app.handle("dup", TWICE).reply.endswith("Call 080012345.")

    assert "call 080012345" in prompt(server.requests["review"][0])
