"""The nodes of the graph, one file each. Any of them may run again after a crash, so every write is idempotent."""
