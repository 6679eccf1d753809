"""Calls a LangChain chat model. Whatever goes wrong comes out as a `ModelError` that names the cause."""

import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextvars import copy_context
from functools import cached_property, partial
from threading import Thread
from typing import Any, TypeVar

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai.chat_models.base import BaseChatOpenAI
from pydantic import BaseModel, ValidationError

from ledgerly.errors import ModelError
from ledgerly.reasoning.llm.answers import fault_in, text_of
from ledgerly.reasoning.llm.failures import LONGEST_BACK_OFF, UnstructuredError, explained, pause_after
from ledgerly.values import Json, Usage, explain

Shape = TypeVar("Shape", bound=BaseModel)


class Chat:
    def __init__(self, model: BaseChatModel, timeout: float, retries: int) -> None:
        names = (getattr(model, attribute, None) for attribute in ("model_name", "model", "model_id"))
        self.name = next((name for name in names if isinstance(name, str)), type(model).__name__)
        self._model = _without_its_own_retries(model)
        self._timeout = timeout
        self._retries = retries

    def ask(self, messages: Sequence[BaseMessage], usage: Usage, tools: Sequence[Json] = ()) -> AIMessage:
        answer = self._call(lambda: self._model.bind_tools(tools) if tools else self._model, messages, usage)
        return self._whole(answer, usage)

    def ask_for(self, shape: type[Shape], messages: Sequence[BaseMessage], usage: Usage) -> Shape:
        """Structured output, with one more attempt if the answer does not fit."""
        for _ in range(2):
            try:
                answer = self._call(lambda: self._structured(shape), messages, usage)
                raw = self._whole(answer["raw"], usage)
                if given := answer["parsed"] or next((call["args"] for call in raw.tool_calls), None):
                    return shape.model_validate(given)
                # Servers that ignore the schema tend to wrap the JSON in prose.
                text = text_of(raw)
                return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            except ValidationError as invalid:
                cause = explain(invalid, most=1)
            except UnstructuredError as error:
                cause = str(error)
        raise ModelError(f"{self.name} did not give the structured output asked for: {cause}")

    def _structured(self, shape: type[BaseModel]) -> Runnable[Any, Any]:
        if not isinstance(self._model, BaseChatOpenAI):
            return self._model.with_structured_output(shape, include_raw=True)
        # Given a class, OpenAI's client raises on an answer that is not pure JSON, and the answer is lost.
        schema = convert_to_openai_function(shape, strict=True)
        return self._model.with_structured_output(schema, method="json_schema", strict=True, include_raw=True)

    def _whole(self, answer: AIMessage, usage: Usage) -> AIMessage:
        if counted := answer.usage_metadata:
            usage.input_tokens += counted["input_tokens"]
            usage.output_tokens += counted["output_tokens"]
        if fault := fault_in(answer):
            raise ModelError(f"{self.name} {fault}")
        return answer

    def _call(self, runnable: Callable[[], Runnable[Any, Any]], messages: Sequence[BaseMessage], usage: Usage) -> Any:
        """Invoke the model, with retries. The client's own are off, since they would go on after our deadline."""
        usage.calls += 1
        deadline = time.monotonic() + self._timeout * (self._retries + 1) + LONGEST_BACK_OFF * self._retries + 1
        attempt = 0
        while True:
            try:
                # The tag keeps a draft out of LangGraph's message stream, since it has not been checked yet.
                return _before(deadline, partial(runnable().invoke, list(messages), {"tags": ["nostream"]}))
            except Exception as error:  # each provider has its own errors, and a 200 with a bad body fails in many ways
                pause = pause_after(error, attempt) if attempt < self._retries else None
                if pause is None or time.monotonic() + pause >= deadline:
                    raise explained(error, self.name, self._timeout) from None
            time.sleep(pause)
            attempt += 1


def _before(deadline: float, invoke: Callable[[], Any]) -> Any:
    """The call's result. A client's own timeout is for each read, so a server that trickles never trips it."""
    outcome: Future[Any] = Future()

    def call() -> None:
        try:
            outcome.set_result(invoke())
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=copy_context().run, args=(call,), daemon=True).start()
    return outcome.result(deadline - time.monotonic())


def _without_its_own_retries(model: BaseChatModel) -> BaseChatModel:
    """The model with its client's retries switched off. It is a copy, since the model may be the user's."""
    if isinstance(model, BaseChatOpenAI):
        client = model.root_client and model.root_client.with_options(max_retries=0)
        return model.model_copy(update={"root_client": client, "client": client.chat.completions}) if client else model
    if not getattr(model, "max_retries", None):
        return model
    copy = model.model_copy(update={"max_retries": 0})
    for name in list(vars(copy)):
        if isinstance(getattr(type(copy), name, None), cached_property):  # such as a client made with the old number
            del vars(copy)[name]
    return copy
