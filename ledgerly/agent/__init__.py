"""The LangGraph side of the agent: its graph, state, context and tools, and the runner. Start at `graph.py`."""
