"""The graphs that `langgraph dev` serves. Studio supplies its own checkpointer."""

from ledgerly.agent.graph import build_graph
from ledgerly.memory.consolidate.graph import build_maintenance_graph
from ledgerly.studio import services

support = build_graph(services).compile()
maintenance = build_maintenance_graph(lambda: services().memory).compile()
