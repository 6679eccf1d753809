"""Memory as middleware for LangChain's `create_agent`."""

from asyncio import to_thread
from collections.abc import Awaitable, Callable
from typing import Annotated, Any, NotRequired

from langchain.agents.middleware import AgentMiddleware, AgentState, ModelRequest, ModelResponse
from langchain.agents.middleware.types import ExtendedModelResponse, PrivateStateAttr
from langchain_core.messages import SystemMessage
from langgraph.runtime import Runtime
from langgraph.types import Command

from ledgerly.memory.integrations import run
from ledgerly.memory.integrations.turns import latest_words, notes_for, write_turn
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.values import Json

Request = ModelRequest[Any]
Response = ModelResponse[Any]
Answer = ExtendedModelResponse[Any]


class State(AgentState[Any]):
    memory_unwritten: NotRequired[Annotated[Json, PrivateStateAttr]]
    """The user's words that wait for the turn's end, by which time a summary may have taken their place in `messages`.

    With them is how often the user had been erased, so that an erasure during the turn is not undone after it.
    """


class MemoryMiddleware(AgentMiddleware[State, Any]):
    """The notes are added to each request and never to the state, so no checkpoint keeps a copy that erasure misses."""

    state_schema = State

    def __init__(self, memory: LongTermMemory, budget: int, times_erased: Callable[[str], int]) -> None:
        self._memory = memory
        self._budget = budget
        self._times_erased = times_erased

    def wrap_model_call(self, request: Request, handler: Callable[[Request], Response]) -> Answer:
        request, keep = self._prepared(request)
        return Answer(handler(request), keep)

    async def awrap_model_call(self, request: Request, handler: Callable[[Request], Awaitable[Response]]) -> Answer:
        request, keep = await to_thread(self._prepared, request)
        return Answer(await handler(request), keep)

    def after_agent(self, state: State, runtime: Runtime[Any]) -> Json:
        write_turn(self._memory, self._unwritten(state, self._whose()))
        return {"memory_unwritten": {}}

    async def aafter_agent(self, state: State, runtime: Runtime[Any]) -> Json:
        return await to_thread(self.after_agent, state, runtime)

    def _prepared(self, request: Request) -> tuple[Request, Command[Any]]:
        whose, messages = self._whose(), request.state["messages"]
        new = latest_words(messages) if messages and messages[-1].type == "human" else []
        said = list(dict.fromkeys([*self._unwritten(request.state, whose), *new]))
        notes = notes_for(self._memory, said or latest_words(messages), self._budget)
        return _with_notes(request, notes), Command(update={"memory_unwritten": {"whose": whose, "said": said}})

    def _whose(self) -> list[object]:
        return [user := run.user_id(), self._times_erased(user)]

    def _unwritten(self, state: Any, whose: list[object]) -> list[str]:
        kept = state.get("memory_unwritten") or {}
        return list(kept["said"]) if kept.get("whose") == whose else []


def _with_notes(request: Request, notes: str) -> Request:
    if not notes:
        return request
    system = request.system_message or SystemMessage("")
    if isinstance(own := system.content, str):
        content: object = f"{own}\n\n{notes}".lstrip()
    else:
        content = [*own, {"type": "text", "text": notes}]
    return request.override(system_message=system.model_copy(update={"content": content}))
