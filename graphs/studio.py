"""The graphs that `langgraph dev` serves. Studio supplies its own checkpointer."""

from ledgerly.agent.graph import build_graph
from ledgerly.memory.consolidate.graph import build_maintenance_graph
from ledgerly.studio import CONTEXT, sandbox

support = build_graph(CONTEXT).compile()
maintenance = build_maintenance_graph(lambda: sandbox().memory).compile()
