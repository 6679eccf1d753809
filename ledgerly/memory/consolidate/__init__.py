"""The consolidate stage: duplicates merge, repeats become facts, and patterns across customers become insights."""
