"""A LangGraph support agent with a memory that can be trusted with refunds."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ledgerly.errors import LedgerlyError

if TYPE_CHECKING:
    from ledgerly.agent.progress import Progress
    from ledgerly.app import Ledgerly
    from ledgerly.memory.model import Memory, Recalled
    from ledgerly.support.actions.base import Action
    from ledgerly.support.approvals import Approval
    from ledgerly.support.tickets import Outcome

__all__ = ["Action", "Approval", "Ledgerly", "LedgerlyError", "Memory", "Outcome", "Progress", "Recalled"]

_MODULES = {
    "Action": "support.actions.base",
    "Approval": "support.approvals",
    "Ledgerly": "app",
    "Memory": "memory.model",
    "Outcome": "support.tickets",
    "Progress": "agent.progress",
    "Recalled": "memory.model",
}


def __getattr__(name: str) -> Any:
    """Import on first use: LangGraph takes seconds to load, and `ledgerly --help` has no need of it."""
    if name not in _MODULES:
        raise AttributeError(f"module 'ledgerly' has no attribute {name!r}")
    return getattr(import_module(f"ledgerly.{_MODULES[name]}"), name)
