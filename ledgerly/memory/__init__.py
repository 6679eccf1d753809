"""Long-term memory. It knows nothing of the business that it serves, so it can serve another agent.

`long_term.LongTermMemory` is the API, and `kinds/` has the four kinds of memory. The stages of the lifecycle are
`observe`, `write/`, `consolidate/`, `retrieve/` and `update/`. `working` is one thread's short-term memory.
"""
