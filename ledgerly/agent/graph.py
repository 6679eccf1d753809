"""The graph. One ticket is one thread, and each message or decision is one run through it.

A ticket is answered and remembered before it waits for approval, since that may take days.
The decision then takes the same road: draft, evaluate, write memory, record.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from langgraph.graph import END, START, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime, get_runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.act import act, after_act
from ledgerly.agent.nodes.answer import answer
from ledgerly.agent.nodes.draft import after_draft, draft
from ledgerly.agent.nodes.evaluate import after_evaluate, evaluate
from ledgerly.agent.nodes.execute import execute
from ledgerly.agent.nodes.gather import gather
from ledgerly.agent.nodes.human_approval import human_approval, if_decided, if_waiting
from ledgerly.agent.nodes.read_memory import read_memory
from ledgerly.agent.nodes.receive import after_receive, receive
from ledgerly.agent.nodes.record import record
from ledgerly.agent.nodes.route import by_lane, route
from ledgerly.agent.nodes.tools import after_tools, tools
from ledgerly.agent.nodes.validate import validate
from ledgerly.agent.nodes.write_memory import write_memory
from ledgerly.agent.progress import notes_on
from ledgerly.agent.state import UNCHECKED, State, TicketInput, TicketOutput, Update

Node = Callable[[Any, Runtime[Context]], Update]


class SupportGraph(StateGraph[State, Context, TicketInput, TicketOutput]):
    def compile(self, *args: Any, **options: Any) -> CompiledStateGraph[State, Context, TicketInput, TicketOutput]:
        """LangGraph streams every key of the state, whatever the output schema says, unless it is told which."""
        graph = super().compile(*args, **options)
        graph.stream_channels = [key for key in State.model_fields if key not in UNCHECKED]
        return graph


def build_graph(default: Context) -> SupportGraph:
    """`default` serves a run that is given no context of its own."""
    graph = SupportGraph(State, type(default), input_schema=TicketInput, output_schema=TicketOutput)
    for node in (
        *(receive, read_memory, route, answer, gather, act, tools, validate),
        *(draft, evaluate, write_memory, record, human_approval, execute),
    ):
        graph.add_node(node.__name__, _with_default(default, _traced(node)))

    graph.add_edge(START, "receive")
    graph.add_conditional_edges("receive", after_receive, ["read_memory", "human_approval", END])
    graph.add_edge("read_memory", "route")
    graph.add_conditional_edges("route", _edge(default, by_lane), ["answer", "act", "gather", "validate"])
    graph.add_edge("answer", "validate")
    graph.add_edge("gather", "act")
    graph.add_conditional_edges("act", after_act, ["tools", "validate"])
    graph.add_conditional_edges("tools", _edge(default, after_tools), ["act", "validate", "draft"])
    graph.add_edge("validate", "draft")
    graph.add_conditional_edges("draft", after_draft, ["tools", "evaluate"])
    graph.add_conditional_edges("evaluate", after_evaluate, ["draft", "write_memory"])
    graph.add_edge("write_memory", "record")
    graph.add_conditional_edges("record", if_waiting, ["human_approval", END])
    graph.add_conditional_edges("human_approval", if_decided, ["execute", "human_approval", END])
    graph.add_edge("execute", "draft")
    return graph


def _traced(node: Node) -> Node:
    """The node, adding its name to the turn's `path`, which the console shows, and saying what it did."""

    @wraps(node)
    def run(state: Any, runtime: Runtime[Context]) -> Update:
        update = node(state, runtime)
        return update | Update(path=[node.__name__], progress=notes_on(node.__name__, state, update))

    return run


def _with_default(default: Context, step: Callable[[Any, Runtime[Context]], object]) -> Any:
    @wraps(step)
    def run(state: Any, runtime: Runtime[Context]) -> object:
        return step(state, runtime if runtime.context else runtime.override(context=default))

    return run


def _edge(default: Context, choose: Callable[[State, Runtime[Context]], Any]) -> Callable[[State], Any]:
    """`choose` as an edge that finds its own context. LangGraph passes no runtime when a checkpoint is edited."""

    def run(state: State) -> Any:
        return choose(state, Runtime(context=getattr(get_runtime(), "context", None) or default))

    run.__name__ = choose.__name__
    return run
