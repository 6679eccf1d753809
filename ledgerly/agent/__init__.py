"""The support agent: its graph, its tools, and the desk that drives it. Start at `graph.py`."""
