"""The user and thread of a LangGraph run. They are read from the run's settings, so a model cannot choose them."""

from collections.abc import Mapping
from uuid import UUID

from langchain_core.runnables import ensure_config
from langgraph.runtime import get_runtime

from ledgerly.errors import InvalidInputError
from ledgerly.values import Id, checked


def user_id() -> str:
    """`user_id` in the run's context or in its `configurable`. A run that has none, or two, is refused."""
    configurable = ensure_config().get("configurable", {})
    context = getattr(get_runtime(), "context", None) if configurable else None
    given = {as_id(id) for source in (context, configurable) if (id := value_of(source, "user_id")) not in (None, "")}
    if not given:
        raise InvalidInputError(
            'This run has no user_id, so memory cannot tell whose it is. Pass context={"user_id": ...},'
            ' or config={"configurable": {"user_id": ...}}.'
        )
    if len(given) > 1:
        raise InvalidInputError("The run's context and its config give two different values of user_id. Give one.")
    return given.pop()


def thread_id() -> str | None:
    thread = ensure_config().get("configurable", {}).get("thread_id")
    return str(thread) if thread else None


def value_of(source: object, name: str) -> object:
    """A graph's state and its context can each be a dict, a dataclass or a pydantic model."""
    return source.get(name) if isinstance(source, Mapping) else getattr(source, name, None)


def as_id(id: object) -> str:
    """A number or a UUID stands for its text."""
    return checked(Id, str(id) if type(id) in (int, UUID) else id, "user_id")
