"""Maintenance as a graph, so that its steps can be watched in Studio. `maintain()` also expires old tickets."""

from collections.abc import Callable

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from ledgerly.memory.long_term import LongTermMemory


class Changes(TypedDict, total=False):
    """What each step changed, counted by kind."""

    consolidate: dict[str, int]
    decay: dict[str, int]
    find_insights: dict[str, int]


def build_maintenance_graph(memory: Callable[[], LongTermMemory]) -> StateGraph[Changes]:
    graph = StateGraph(Changes)
    graph.add_node("consolidate", lambda state: {"consolidate": dict(memory().maintainer.consolidate())})
    graph.add_node("decay", lambda state: {"decay": dict(memory().maintainer.decay())})
    graph.add_node("find_insights", lambda state: {"find_insights": dict(memory().maintainer.find_insights())})
    graph.add_edge(START, "consolidate")
    graph.add_edge("consolidate", "decay")
    graph.add_edge("decay", "find_insights")
    return graph
