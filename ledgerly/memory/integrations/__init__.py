"""Long-term memory in any LangGraph agent: as middleware, nodes or tools, and a `BaseStore` beside it."""
