"""Long-term memory. It knows nothing of the business that it serves, so it can serve another agent.

`long_term.LongTermMemory` is the API, and `kinds/` has the four kinds of memory. The stages of the lifecycle are
`observe`, `write/`, `consolidate/`, `retrieve/` and `update/`. `working` is one thread's short-term memory.
`open_memory` opens it on its own, and `integrations/` puts it into a LangGraph agent.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ledgerly.standalone import open_memory

__all__ = ["open_memory"]


def __getattr__(name: str) -> Any:
    """`open_memory` brings a reader and a screen from the layers above, so it is imported only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module 'ledgerly.memory' has no attribute {name!r}")
    return getattr(import_module("ledgerly.standalone"), name)
