"""One thread's context, within its budget."""

import json

from ledgerly.language.sentences import tokens
from ledgerly.memory.policy import Working
from ledgerly.memory.working import Line, WorkingMemory, fit_results, gist
from tests.model_server import calls, routed

RULE = "Never charge the card ending 4242 without asking Dana first."
BUDGET = Working(pinned_tokens=60, summary_tokens=100, recent_tokens=100, tool_tokens=100)


def after(*said, summarise=gist):
    memory = WorkingMemory()
    for text in said:
        memory = memory.with_turn(Line(speaker="customer", text=text), BUDGET, summarise)
    return memory


def test_a_rule_from_turn_two_outlasts_two_hundred_turns_of_other_rules():
    chatter = [f"Do not forget the parcel number {n}. It went to the depot." for n in range(198)]

    memory = after("Hello", f"One thing. {RULE}", *chatter)

    assert memory.pinned[0] == RULE
    assert memory.turns[-1].text == chatter[-1]
    assert tokens(" ".join([*memory.pinned, memory.summary, *memory.figures, *(t.text for t in memory.turns)])) <= 260


def test_amounts_and_ids_survive_a_summariser_that_drops_them():
    memory = after(
        "ch_9 took $1,200.50 for INV-77.", *["And then some other words."] * 30, summarise=lambda *_: "Talk."
    )

    assert (memory.summary, memory.figures) == ("Talk.", ["ch_9", "$1,200.50", "INV-77"])


def test_one_huge_result_under_a_tiny_budget_leaves_every_call_a_result():
    fitted = fit_results(["old " * 50, "small", "huge " * 5000], budget=40)

    assert len(fitted) == 3 and all(fitted)
    assert sum(map(tokens, fitted)) <= 45


def test_the_model_sees_the_rule_first_and_last_and_each_call_with_its_result(server, with_policy, double_charged):
    server.script |= {
        "route": [routed("duplicate_charge")],
        "act": [calls("list_charges", "list_invoices"), "done"] * 12,
    }
    with with_policy(memory="working: {recent_tokens: 60, tool_tokens: 30}") as app:
        for text in ["Hello", RULE, *(f"What about the invoice for site number {n}?" for n in range(10))]:
            app.handle(double_charged, text, ticket_id="long")

    messages = server.requests["act"][-1]["messages"]
    *_, latest, asked, first, second = messages
    assert RULE in messages[0]["content"][:300] and RULE in latest["content"]
    assert [call["id"] for call in asked["tool_calls"]] == [first["tool_call_id"], second["tool_call_id"]]
    assert tokens(first["content"] + second["content"]) <= 35
    assert "They wrote about billing." in messages[0]["content"]
    assert len(messages) < 12 and len(json.dumps(messages)) < 8000


def test_old_checkpoints_are_pruned_and_the_thread_goes_on(app, double_charged):
    approval = app.handle(double_charged, "You billed us twice", ticket_id="long").approvals[0]
    for _ in range(8):
        app.handle(double_charged, "Any update?", ticket_id="long")

    assert len(list(app.graph.get_state_history({"configurable": {"thread_id": "long"}}))) == 32
    assert app.approve(approval.id, by="finance").status == "answered"
