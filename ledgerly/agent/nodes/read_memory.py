"""Long-term memory is read: the profile, and the episodes and facts that resemble the message."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.state import State, Update


def read_memory(state: State, runtime: Runtime[Context]) -> Update:
    return Update(memory=runtime.context.recall.for_message(state.current.message))
