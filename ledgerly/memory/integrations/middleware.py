"""Memory as middleware for LangChain's `create_agent`."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from typing import Any

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain_core.messages import SystemMessage
from langgraph.runtime import Runtime

from ledgerly.memory.integrations.turns import notes_for, write_turn
from ledgerly.memory.long_term import LongTermMemory

Request = ModelRequest[Any]
Response = ModelResponse[Any]


class MemoryMiddleware(AgentMiddleware[AgentState[Any], Any]):
    """The notes are added to each request and never to the state, so no checkpoint keeps a copy that erasure misses."""

    def __init__(self, memory: LongTermMemory, budget: int) -> None:
        self._memory = memory
        self._budget = budget

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Response:
        return handler(self._with_notes(request))

    async def awrap_model_call(self, request: Request, handler: Callable[[Request], Awaitable[Response]]) -> Response:
        return await handler(await to_thread(self._with_notes, request))

    def after_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        write_turn(self._memory, state["messages"])

    async def aafter_agent(self, state: AgentState[Any], runtime: Runtime[Any]) -> None:
        await to_thread(self.after_agent, state, runtime)

    def _with_notes(self, request: Request) -> Request:
        if not (notes := notes_for(self._memory, request.messages, self._budget)):
            return request
        system = request.system_message or SystemMessage("")
        if isinstance(own := system.content, str):
            content: object = f"{own}\n\n{notes}".lstrip()
        else:
            content = [*own, {"type": "text", "text": notes}]
        return request.override(system_message=system.model_copy(update={"content": content}))
