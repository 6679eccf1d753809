"""`stream` and `ahandle` keep the promises of `handle`."""

import asyncio
from threading import Event

import pytest
from langchain_core.runnables import RunnableLambda
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from typer.testing import CliRunner

from benchmarks.support import account
from ledgerly import Ledgerly, Outcome, Progress
from ledgerly.cli import cli
from ledgerly.errors import NotFoundError

TWICE = "You billed us twice"


def test_a_stream_yields_each_node_and_last_the_outcome(app, double_charged):
    *steps, outcome = app.stream(double_charged, TWICE, ticket_id="t")

    assert all(isinstance(step, Progress) for step in steps)
    assert [step.node for step in steps] == app.thread("t").turns[0].trace.path
    assert outcome == app.thread("t").turns[0].outcome
    [diagnosis] = next(step.notes for step in steps if step.node == "validate")
    assert diagnosis == f"Diagnosis: {outcome.approvals[0].diagnosis}"


def test_an_event_arrives_while_the_turn_is_still_running(llm_app, server):
    seen, drafted_in_time = Event(), []

    def draft(request):
        drafted_in_time.append(seen.wait(20))
        return "I have asked for approval to refund $80.00."

    server.script["draft"] = [draft]
    for event in llm_app.stream("dup", TWICE):
        if getattr(event, "node", "") == "route":
            seen.set()

    assert drafted_in_time == [True]


def test_a_repeated_message_gets_its_first_outcome_either_way(app, double_charged):
    first = app.handle(double_charged, TWICE, message_id="m")

    assert list(app.stream(double_charged, TWICE, message_id="m")) == [first]
    assert asyncio.run(app.ahandle(double_charged, TWICE, message_id="m")) == first


def test_a_refusal_is_raised_either_way(app):
    with pytest.raises(NotFoundError, match="nobody"):
        list(app.stream("nobody", TWICE))
    with pytest.raises(NotFoundError, match="nobody"):
        asyncio.run(app.ahandle("nobody", TWICE))


def test_a_stream_that_is_left_half_read_holds_no_lock_and_loses_no_ticket(app, double_charged):
    events = app.stream(double_charged, TWICE, ticket_id="left")
    next(events)

    second = app.handle(double_charged, TWICE)

    assert [approval.ticket_id for approval in second.approvals] == ["left"]


def test_closing_the_app_waits_for_a_turn_that_nobody_reads(home, clock):
    with Ledgerly(home, clock=clock) as app:
        app.billing.add(account("dup", "paid_twice"))
        events = app.stream("dup", TWICE)
        next(events)

    assert list(events)[-1].status == "awaiting_approval"


def test_tickets_that_are_awaited_together_open_one_approval(app, double_charged):
    async def together():
        return await asyncio.gather(*(app.ahandle(double_charged, TWICE) for _ in range(4)))

    outcomes = asyncio.run(together())

    assert {approval.id for outcome in outcomes for approval in outcome.approvals} == {app.approvals()[0].id}
    assert len(app.approvals(history=True)) == 1


def test_the_event_loop_runs_meanwhile_and_a_cancelled_turn_still_ends(llm_app, server):
    drafting, cancelled = Event(), Event()

    def draft(request):
        drafting.set()
        cancelled.wait(20)
        return "I have asked for approval to refund $80.00."

    async def cancel_midway():
        turn = asyncio.create_task(llm_app.ahandle("dup", TWICE, message_id="m"))
        await asyncio.to_thread(drafting.wait, 20)
        assert turn.cancel()
        cancelled.set()

    server.script["draft"] = [draft]
    asyncio.run(cancel_midway())

    assert llm_app.handle("dup", TWICE, message_id="m").status == "awaiting_approval"
    assert len(server.requests["draft"]) == 1


@pytest.mark.parametrize("awaited", [False, True])
def test_a_ticket_can_be_handled_from_a_node_of_another_graph(app, double_charged, awaited):
    def desk(state):
        return {"messages": [("ai", app.handle(double_charged, state["messages"][-1].text).reply)]}

    async def adesk(state):
        return {"messages": [("ai", (await app.ahandle(double_charged, state["messages"][-1].text)).reply)]}

    outer = StateGraph(MessagesState).add_node("desk", RunnableLambda(desk, adesk)).add_edge(START, "desk")
    graph, run = outer.compile(InMemorySaver()), ({"messages": [TWICE]}, {"configurable": {"thread_id": "outer"}})

    result = asyncio.run(graph.ainvoke(*run)) if awaited else graph.invoke(*run)

    assert "approval to refund $80.00" in result["messages"][-1].text
    assert "refunded $80.00" in app.approve(app.approvals()[0].id, by="Mo").reply


@pytest.mark.parametrize("as_json", [False, True])
def test_chat_shows_the_steps_and_keeps_them_out_of_its_json(home, as_json):
    runner, where = CliRunner(), ["--home", str(home)]
    runner.invoke(cli, ["init", *where])
    words = ["chat", "cus_fernhill", "--billing", str(home / "samples" / "billing.json"), *where, *["--json"] * as_json]

    done = runner.invoke(cli, words, input=f"{TWICE}\n")

    steps = done.stderr if as_json else done.stdout
    assert steps.index("Read as duplicate_charge") < steps.index("Diagnosis: ch_103") < steps.index("passed the check")
    if as_json:
        assert Outcome.model_validate_json(done.stdout).status == "awaiting_approval"
