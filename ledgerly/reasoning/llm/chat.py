"""Calls a LangChain chat model. Whatever goes wrong comes out as a `ModelError` that names the cause."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import Any, TypeVar

import openai
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import BaseModel, ValidationError

from ledgerly.errors import ModelError
from ledgerly.support.turn import Usage
from ledgerly.values import Json, explain, storable

Shape = TypeVar("Shape", bound=BaseModel)

LONGEST_BACK_OFF = 8
"""Seconds that a client waits between two attempts, at most, unless the server asks for more."""


class Chat:
    def __init__(self, model: BaseChatModel, timeout: float, retries: int) -> None:
        names = (getattr(model, attribute, None) for attribute in ("model_name", "model", "model_id"))
        self.name = next((name for name in names if isinstance(name, str)), type(model).__name__)
        self._model = model
        self._timeout = timeout
        self._deadline = timeout * (retries + 1) + LONGEST_BACK_OFF * retries + 1

    def ask(self, messages: Sequence[BaseMessage], usage: Usage, tools: Sequence[Json] = ()) -> AIMessage:
        answer = self._call(lambda: self._model.bind_tools(tools) if tools else self._model, messages, usage)
        return _counted(answer, usage)

    def ask_for(self, shape: type[Shape], messages: Sequence[BaseMessage], usage: Usage) -> Shape:
        """Structured output, with one more attempt if the answer does not fit."""
        for _ in range(2):
            answer = self._call(lambda: self._structured(shape), messages, usage)
            raw = _counted(answer["raw"], usage)
            try:
                if given := answer["parsed"] or next((call["args"] for call in raw.tool_calls), None):
                    return shape.model_validate(given)
                # Servers that ignore the schema tend to wrap the JSON in prose.
                return shape.model_validate_json(raw.text[raw.text.find("{") : raw.text.rfind("}") + 1])
            except ValidationError as invalid:
                cause = explain(invalid, most=1)
        raise ModelError(f"{self.name} did not give the structured output asked for: {cause}")

    def _structured(self, shape: type[BaseModel]) -> Runnable[Any, Any]:
        if not isinstance(self._model, BaseChatOpenAI):
            return self._model.with_structured_output(shape, include_raw=True)
        # Given a class, OpenAI's client raises on an answer that is not pure JSON, and the answer is lost.
        schema = convert_to_openai_function(shape, strict=True)
        return self._model.with_structured_output(schema, method="json_schema", strict=True, include_raw=True)

    def _call(self, runnable: Callable[[], Runnable[Any, Any]], messages: Sequence[BaseMessage], usage: Usage) -> Any:
        usage.calls += 1
        try:
            # The tag keeps a draft out of LangGraph's message stream, since it has not been checked yet.
            return self._within_deadline(lambda: runnable().invoke(list(messages), {"tags": ["nostream"]}))
        except (openai.APITimeoutError, TimeoutError):
            raise ModelError(f"{self.name} timed out: no answer in {self._timeout:g} s") from None
        except openai.APIConnectionError as error:
            raise ModelError(f"{self.name} cannot be reached at {error.request.url.host}") from None
        except openai.APIStatusError as error:
            raise ModelError(f"{self.name} answered HTTP {error.status_code}: {_brief(error)}") from None
        except Exception as error:  # each provider has its own errors, and a 200 with a bad body fails in many ways
            raise ModelError(f"{self.name} failed, or sent an unusable answer: {_brief(error)}") from None

    def _within_deadline(self, invoke: Callable[[], Any]) -> Any:
        """The call's result. A client's own timeout is for each read, so a server that trickles never trips it."""
        outcome: Future[Any] = Future()

        def call() -> None:
            try:
                outcome.set_result(invoke())
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=copy_context().run, args=(call,), daemon=True).start()
        return outcome.result(self._deadline)


def _counted(answer: AIMessage, usage: Usage) -> AIMessage:
    if counted := answer.usage_metadata:
        usage.input_tokens += counted["input_tokens"]
        usage.output_tokens += counted["output_tokens"]
    return answer.model_copy(update={"content": storable(answer.content)})


def _brief(error: Exception) -> str:
    """The start of the error's text, without any API key that it repeats."""
    text = str(error) or type(error).__name__
    for key in (value for name, value in os.environ.items() if name.endswith("_API_KEY") and len(value) > 8):
        text = text.replace(key, "[key]")
    return text[:200]
