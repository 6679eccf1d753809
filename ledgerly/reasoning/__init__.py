"""The two reasoners, `builtin` and `llm`, and the `protocol` that both follow. Only they read a message's text."""
