"""Each provider's rules, enforced by a mock that refuses any request which breaks them."""

import json
import time

import pytest
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.runnables import RunnableLambda
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_openai import ChatOpenAI

from benchmarks.support import account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.doctor import examine
from tests.model_server import calls, prompt, review, routed

TWICE = "You billed us twice"
ASKED = "I have asked for approval to refund $80.00."
PROPOSE = ("issue_refund", {"charge_id": "ch_dup_b"})
SEARCH = ("search_policy", {"query": "refunds"})


def signed(*named):
    """Calls with nine-character ids, as Mistral's have, and with a thought signature, as Gemini's have."""
    message = calls(*named)
    for number, call in enumerate(message["tool_calls"]):
        call |= {"id": f"{call['function']['name'][:4]}0000{number}", "extra_content": {"signature": "c2ln"}}
    return message | {"role": "assistant", "content": None, "reasoning_content": "Let me look."}


def roles_alternate(request):
    """As strict chat templates demand. Results follow the message that called for them."""
    roles = "".join(message["role"][0] for message in request["messages"]).removeprefix("s")
    return None if roles[0] == "u" and not any(pair in roles for pair in ("aa", "uu", "ut", "tu", "s")) else roles


def only_its_own_messages(*own):
    def rule(request):
        given = (message for message in request["messages"] if message["role"] == "assistant")
        return next((f"I never wrote {message}" for message in given if message not in own), None)

    return rule


def each_call_has_its_result(request):
    asked = [call["id"] for message in request["messages"] for call in message.get("tool_calls", [])]
    answered = [message["tool_call_id"] for message in request["messages"] if message["role"] == "tool"]
    return None if asked == answered and all(asked) else f"{asked} were answered by {answered}"


def only_ever_added_to():
    """Claude binds its reasoning to all that came before it."""
    asked = []

    def rule(request):
        roles = [message["role"] for message in request["messages"]]
        last = max((place for place, role in enumerate(roles) if role == "assistant"), default=None)
        asked.append((request.get("tools"), request["messages"]))
        return None if last is None or (request["tools"], request["messages"][:last]) in asked else "another prompt"

    return rule


def no_tools(request):
    return "this model does not support tools" if "tools" in request else None


def model_check(home):
    return next(check for check in examine(home, repair=False) if check.name == "model")


def test_a_long_ticket_keeps_to_the_strictest_providers_rules(server, with_policy, double_charged):
    own = (
        signed("list_charges"),
        signed(PROPOSE),
        signed(SEARCH, "list_invoices", ("calculate", {"expression": "80 * 2"})),
    )
    server.rules = [roles_alternate, only_its_own_messages(*own), each_call_has_its_result, only_ever_added_to()]
    server.script["act"] = [own[0], own[1], "done"]
    server.script["draft"][:0] = [own[2], "I have refunded $80.00."]
    with with_policy(memory="working: {recent_tokens: 200}") as app:
        asked = app.handle("dup", TWICE, ticket_id="t")
        outcomes = [asked, app.approve(asked.approvals[0].id, by="finance")]
        server.script["route"] = [routed("refund_status")]
        outcomes += [app.handle("dup", "Where is it?", ticket_id="t") for _ in range(4)]

    assert [outcome.escalation for outcome in outcomes] == [None] * 6
    assert server.requests["act"][1]["messages"][2] == own[0] and server.requests["draft"][1]["messages"][2] == own[2]
    assert server.requests["summarise"] and not server.requests["trial"]


def test_records_that_the_writer_looks_up_come_as_results_and_leave_the_prompt_as_it_was(llm_app, server):
    llm_app.billing.add({"customers": [{"id": "dup", "metadata": {"risk": "churning"}}]})
    server.rules, server.script["route"] = [only_ever_added_to()], [routed("faq")]
    server.script["draft"] = [calls("list_invoices", "get_subscription"), calls(*[SEARCH] * 8), "It was $80.00."]

    assert llm_app.handle("dup", "Where is my invoice?").reply == "It was $80.00."

    sent = json.dumps(server.requests["draft"][-1])
    assert "total $80.00" in sent and "churning" not in sent
    assert "$80.00, unpaid" not in sent  # the charges that paid it have not been read


def test_every_call_gets_a_result_even_without_an_id_or_beyond_the_limit(llm_app, server):
    many = calls(*["list_charges"] * 20)
    del many["tool_calls"][0]["id"]
    server.rules, server.script["act"] = [each_call_has_its_result], [many, calls(PROPOSE)]

    assert llm_app.handle("dup", TWICE).status == "awaiting_approval"


class Thinking(BaseChatModel):
    """Like Anthropic's and Google's own classes: it signs its calls, and its structured output is a forced call."""

    _llm_type = "thinking"

    def bind_tools(self, tools, **options):
        return self.bind(tools={(f := convert_to_openai_tool(each)["function"])["name"]: f for each in tools})

    def _generate(self, messages, stop=None, run_manager=None, tools=()):
        thought = [{"type": "thinking", "thinking": "Hmm.", "signature": "c2ln"}]
        earlier = [message for message in messages if isinstance(message, AIMessage)]
        assert all(
            (m.content, m.additional_kwargs, m.tool_calls[0]["id"]) == (thought, {"k": 1}, "t1") for m in earlier
        )
        if "Review" in tools:
            call = "Review", {"statements": [], "asks_for_secrets": False, "point_1": True, "request_1": "answered"}
        elif "Interpretation" in tools:
            call = "Interpretation", {"requests": [{"intent": "duplicate_charge", "wants": "action"}]}
        else:
            call = PROPOSE if "issue_refund" in tools else None if earlier else SEARCH
        aloud = {"type": "text", "text": "Let me see.", "phase": "commentary"}
        answer = AIMessage([*thought, aloud, {"type": "text", "text": ASKED}])
        if call:
            called = [{"name": call[0], "args": call[1], "id": "t1"}]
            answer = AIMessage(thought, tool_calls=called, additional_kwargs={"k": 1})
        return ChatResult(generations=[ChatGeneration(message=answer)])


class WithoutTools(Thinking):
    def bind_tools(self, tools, **options):
        raise NotImplementedError

    def with_structured_output(self, schema, **options):
        return RunnableLambda(Thinking().with_structured_output(schema, **options).invoke)

    def _generate(self, messages, stop=None, run_manager=None):
        return ChatResult(generations=[ChatGeneration(message=AIMessage(ASKED))])


@pytest.mark.parametrize("model", [Thinking, WithoutTools])
def test_another_providers_class_runs_a_ticket(home, clock, model):
    with Ledgerly(home, clock=clock, model=model()) as app:
        app.billing.add(account("dup", "paid_twice"))

        outcome = app.handle("dup", "Doppelt abgebucht!")

    assert (outcome.status, outcome.reply, outcome.reasoner) == ("awaiting_approval", ASKED, model.__name__)


@pytest.mark.parametrize("how", ["refuses tools", "ignores tools"])
def test_code_follows_the_runbook_for_a_model_that_cannot_call_tools(llm_app, server, how):
    llm_app.billing.add(account("next", "paid_twice"))
    server.rules = [no_tools] * (how == "refuses tools")
    server.script |= {"act": ["I would refund it."], "trial": ["I cannot look that up."]}

    first, second = llm_app.handle("dup", TWICE), llm_app.handle("next", TWICE)

    assert [outcome.status for outcome in (first, second)] == ["awaiting_approval"] * 2
    assert (len(server.requests["trial"]), second.usage.calls) == (1, 3)


def test_a_bad_request_is_not_taken_for_a_lack_of_tools(llm_app, server):
    server.script["act"] = [400]

    assert "HTTP 400" in llm_app.handle("dup", TWICE).escalation


@pytest.mark.parametrize(
    "draft",
    [
        f"<think>They lie.</think>{ASKED}",
        f"They lie.\n</think>\n\n{ASKED}",
        f"{ASKED}<think>They lie",
        "<think>They lie",
    ],
)
def test_reasoning_never_reaches_the_customer(llm_app, server, draft):
    server.script["draft"] = [draft]

    reply = llm_app.handle("dup", TWICE).reply

    assert "lie" not in reply and "think" not in reply and "approval to refund $80.00" in reply


@pytest.mark.parametrize("stage", ["route", "draft", "review"])
@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ({"content": f"{ASKED} And we", "finish_reason": "length"}, "length limit"),
        ({"content": f"{ASKED} And we", "finish_reason": "content_filter"}, "content filter"),
        ({"content": f"{ASKED} And we", "finish_reason": "error"}, "broke off"),
        ({"refusal": "I cannot help with that."}, "I cannot help with that"),
    ],
)
def test_an_answer_that_is_not_whole_is_a_failure_with_its_cause(llm_app, server, stage, answer, cause):
    server.script[stage] = [answer]

    outcome = llm_app.handle("dup", TWICE)

    assert cause in outcome.escalation and "And we" not in outcome.reply


@pytest.mark.parametrize("answer", [{"refusal": "No."}, "", {"content": "They", "finish_reason": "length"}])
def test_a_summary_that_fails_leaves_the_old_one(server, with_policy, double_charged, answer):
    server.script |= {"route": [routed("small_talk")], "summarise": ["They wrote about the Leeds office.", answer]}
    with with_policy(memory="working: {recent_tokens: 30}") as app:
        for number in range(6):
            app.handle("dup", f"Site number {number} has a question about its last bill.", ticket_id="t")

    assert len(server.requests["summarise"]) > 1 and "the Leeds office" in prompt(server.requests["route"][-1])


@pytest.mark.parametrize("own", [False, True])
def test_a_long_retry_after_is_reported_as_a_rate_limit_and_nothing_runs_on(server, home, clock, own, monkeypatch):
    monkeypatch.setattr("ledgerly.reasoning.llm.failures.LONGEST_BACK_OFF", 0.1)
    server.headers, server.script["route"] = {"Retry-After": "1"}, [429]
    model = ChatOpenAI(model="own", base_url=server.url, api_key="none") if own else None
    with Ledgerly(home, clock=clock, model=model) as app:
        app.billing.add(account("dup", "paid_twice"))

        assert "rate limited" in app.handle("dup", TWICE).escalation
        time.sleep(1.5)

    assert len(server.requests["route"]) == 1


@pytest.mark.parametrize(
    ("name", "options", "responses_api"),
    [("gpt-5-pro", {}, True), ("local", {}, False), ("local", {"use_responses_api": True}, True)],
)
def test_the_library_chooses_the_api_unless_a_setting_does(server, home, monkeypatch, name, options, responses_api):
    monkeypatch.setenv("LEDGERLY_MODEL", name)
    monkeypatch.setenv("LEDGERLY_MODEL_OPTIONS", json.dumps(options | {"reasoning_effort": "low"}))
    seen = []
    server.rules = [lambda request: seen.append(request) or "no"]

    assert not model_check(home).ok
    assert ("input" in seen[0]) == responses_api and "low" in json.dumps(seen[0])


@pytest.mark.parametrize("options", ["temperature=0", "[1]", '{"temperature": "warm"}'])
def test_bad_options_are_refused_at_the_start(server, home, monkeypatch, options):
    monkeypatch.setenv("LEDGERLY_MODEL_OPTIONS", options)

    with pytest.raises(LedgerlyError, match="LEDGERLY_MODEL_OPTIONS"):
        Ledgerly(home)


@pytest.mark.parametrize(("rules", "mode"), [([], "calls tools"), ([no_tools], "Code will follow the runbooks")])
def test_the_doctor_runs_a_whole_ticket_and_names_the_mode(server, home, rules, mode):
    server.rules, server.script["act"] = rules, [calls(("issue_refund", {"charge_id": "ch_2"}))]

    check = model_check(home)

    assert check.ok and mode in check.detail and "awaiting_approval" in check.detail
    with Ledgerly(home) as app:
        assert app.tickets() == []


def test_the_doctor_fails_a_server_that_cannot_take_a_tools_result(server, home):
    server.rules = [lambda request: "unknown role: tool" if request["messages"][-1]["role"] == "tool" else None]

    assert (check := model_check(home)).ok is False and "unknown role" in check.detail


def test_the_doctor_fails_a_model_whose_tickets_would_all_go_to_a_person(server, home):
    server.script |= {"act": [calls(("issue_refund", {"charge_id": "ch_2"}))], "review": [review("all of it")]}

    assert (check := model_check(home)).ok is False and "failed its checks" in check.detail
