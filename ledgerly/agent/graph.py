"""The graph. One ticket is one thread, and each message or decision is one run through it.

A ticket is answered and remembered before it waits for approval, since that may take days.
The decision then takes the same road: draft, evaluate, write memory.
"""

from collections.abc import Callable
from typing import Any

from langgraph.graph import END, START, StateGraph

from ledgerly.agent.context import Services
from ledgerly.agent.nodes import evaluate as replying
from ledgerly.agent.nodes import human_approval as approval
from ledgerly.agent.nodes import read_memory as reading
from ledgerly.agent.nodes import receive as receiving
from ledgerly.agent.nodes import record as writing
from ledgerly.agent.nodes import route as routing
from ledgerly.agent.nodes import validate as investigation
from ledgerly.agent.state import State, TicketInput

Node = Callable[[Any, Services], Any]


def build_graph(services: Callable[[], Services]) -> StateGraph[State, None, TicketInput, State]:
    """`services` is first called when a node runs, so that Studio can load the graph without any I/O."""
    graph = StateGraph(State, input_schema=TicketInput)

    def add(*nodes: Node) -> None:
        for node in nodes:
            graph.add_node(node.__name__, lambda state, node=node: node(state, services()) | {"path": [node.__name__]})

    add(receiving.receive, reading.read_memory, routing.route)
    add(investigation.answer, investigation.gather, investigation.act, investigation.tools, investigation.validate)
    add(replying.draft, replying.evaluate, writing.write_memory, approval.human_approval, approval.execute)

    graph.add_edge(START, "receive")
    graph.add_edge("receive", "read_memory")
    graph.add_edge("read_memory", "route")
    graph.add_conditional_edges("route", investigation.by_lane, ["answer", "act", "gather", "validate"])
    graph.add_edge("answer", "validate")
    graph.add_edge("gather", "act")
    graph.add_conditional_edges("act", investigation.after_act, ["tools", "validate"])
    graph.add_conditional_edges("tools", investigation.after_tools, ["act", "validate"])
    graph.add_edge("validate", "draft")
    graph.add_edge("draft", "evaluate")
    graph.add_conditional_edges("evaluate", replying.after_evaluate, ["draft", "write_memory"])
    graph.add_conditional_edges("write_memory", approval.if_waiting, ["human_approval", END])
    graph.add_conditional_edges("human_approval", approval.if_decided, ["execute", "human_approval", END])
    graph.add_edge("execute", "draft")
    return graph
