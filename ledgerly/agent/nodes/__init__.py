"""The nodes of the graph, grouped by stage. Any of them may run again after a crash, so every write is idempotent."""
