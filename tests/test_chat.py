"""The graph as Studio holds it: anyone can send it messages, watch every stream, edit a checkpoint and fork."""

import pytest
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

from ledgerly.agent.graph import build_graph
from ledgerly.errors import ApprovalError
from ledgerly.storage.checkpoints import PlainJson

THREAD = {"configurable": {"thread_id": "t"}}
TWICE = {"customer_id": "dup", "messages": [("user", "You billed us twice")]}


def graph_of(app):
    return build_graph(app._context).compile(checkpointer=InMemorySaver(serde=PlainJson()))


@pytest.fixture
def graph(app, double_charged):
    return graph_of(app)


def before(graph, node):
    return [state for state in graph.get_state_history(THREAD) if state.next == (node,)][-1]


def approve_whatever_waits(graph, result):
    return graph.invoke(Command(resume="approve"), THREAD) if "__interrupt__" in result else result


def paid(app):
    return [refund.amount for refund in app.billing.refunds("dup")]


def test_messages_sent_together_are_one_turn_and_each_stays_in_the_chat(graph, app):
    said = [("user", "Our VAT number is DE123456789."), ("user", "You billed us twice")]

    result = graph.invoke({"customer_id": "dup", "messages": said}, THREAD)

    assert result.keys() == {"messages", "reply", "outcome", "progress", "__interrupt__"}
    assert [message.type for message in result["messages"]] == ["human", "human", "ai"]
    assert app.memory.profile("dup")["tax_id"] == "DE123456789"


def test_a_message_with_no_text_is_answered_so_and_the_approval_still_waits(graph, app):
    graph.invoke(TWICE, THREAD)

    result = graph.invoke({"messages": [("user", [{"type": "image", "base64": "", "mime_type": "image/png"}])]}, THREAD)

    assert "it is empty" in result["messages"][-1].text
    assert approve_whatever_waits(graph, result)["outcome"].status == "answered"
    assert paid(app) == [8000]


@pytest.mark.parametrize("wrong", [{"text": 5}, {"at": "soon"}, {"customer_id": ["dup"]}, {"unverified": "perhaps"}])
def test_input_of_the_wrong_type_is_answered_and_the_thread_goes_on(graph, wrong):
    refused = graph.invoke(TWICE | wrong, THREAD)

    assert refused["outcome"] is None and "Input should be" in refused["reply"]
    assert graph.invoke(TWICE | {"text": None}, THREAD)["outcome"].status == "awaiting_approval"


def test_any_checkpoint_can_be_edited(graph, app):
    approve_whatever_waits(graph, graph.invoke(TWICE, THREAD))

    for state in list(graph.get_state_history(THREAD))[:-2]:
        fork = graph.update_state(state.config, {"progress": ["Edited"]})
        approve_whatever_waits(graph, graph.invoke(None, fork))

    assert paid(app) == [8000]


def test_it_runs_without_a_checkpointer(app, customer):
    result = build_graph(app._context).compile().invoke({"customer_id": customer, "text": "When do we renew?"})

    assert result["outcome"].status == "answered"


def test_no_stream_shows_a_draft_that_has_not_passed(llm_app, server):
    server.script["draft"] = ["Zebras aside, we have refunded $999.00.", "I have asked for approval to refund $80.00."]

    modes = ["values", "updates", "messages", "checkpoints"]
    streamed = [str(chunk) for chunk in graph_of(llm_app).stream(TWICE, THREAD, stream_mode=modes)]

    assert len(server.requests["draft"]) == 2
    assert not any("Zebras" in chunk for chunk in streamed)
    first = next(chunk for chunk in streamed if "I have asked for approval" in chunk)
    assert "The draft passed the check." in first


@pytest.mark.parametrize("node", ["receive", "route", "validate", "record", "human_approval", "execute"])
def test_a_fork_from_any_step_pays_nothing_more(graph, app, node):
    approve_whatever_waits(graph, graph.invoke(TWICE, THREAD))

    approve_whatever_waits(graph, graph.invoke(None, before(graph, node).config))

    assert paid(app) == [8000]


@pytest.mark.parametrize(("first", "expected"), [("approve", [8000]), ("reject", [])])
def test_a_proposal_that_is_forged_in_a_checkpoint_is_stopped_by_the_records(graph, app, first, expected):
    graph.invoke(TWICE, THREAD)
    graph.invoke(Command(resume=first), THREAD)
    old = before(graph, "record")
    turn, findings = old.values["turn"], old.values["findings"]
    turn["message"]["id"] = "another"
    findings[0]["proposal"]["args"]["amount"] = 8000 if expected else 16000

    forked = graph.invoke(None, graph.update_state(old.config, {"turn": turn, "findings": findings}))

    assert "__interrupt__" in forked
    assert approve_whatever_waits(graph, forked)["outcome"].status == "escalated"
    assert paid(app) == expected


def test_a_decision_that_is_forged_in_a_checkpoint_is_not_carried_out(graph, app):
    [approval] = graph.invoke(TWICE, THREAD)["outcome"].approvals
    turn = graph.get_state(THREAD).values["turn"] | {"decided": [approval.id]}

    with pytest.raises(ApprovalError, match="Nobody has decided"):
        graph.invoke(None, graph.update_state(THREAD, {"turn": turn}, as_node="human_approval"))

    assert (paid(app), app.approval(approval.id).status) == ([], "pending")
