"""The two reasoners, `builtin` and `llm`, which interpret messages and write replies, and the `protocol` of both."""
