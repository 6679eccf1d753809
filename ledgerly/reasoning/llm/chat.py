"""Calls an OpenAI-compatible endpoint. Whatever goes wrong comes out as a `ModelError` that names the cause."""

import os
from collections.abc import Sequence
from concurrent.futures import Future
from contextvars import copy_context
from threading import Thread
from typing import Any, TypeVar

import openai
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.utils.function_calling import convert_to_openai_function
from langchain_openai import ChatOpenAI
from pydantic import BaseModel, SecretStr, ValidationError

from ledgerly.errors import InvalidInputError, ModelError
from ledgerly.reasoning.protocol import Usage
from ledgerly.values import explain, storable

Shape = TypeVar("Shape", bound=BaseModel)

LONGEST_BACK_OFF = 8
"""Seconds that the client waits between two attempts, at most, unless the server asks for more."""


class Chat:
    def __init__(self, model: str, timeout: float, retries: int) -> None:
        key, url = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
        if not key and not url:
            raise InvalidInputError(
                f"LEDGERLY_MODEL is {model}, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is set."
                " Set one, or unset LEDGERLY_MODEL to use the built-in reasoner."
            )
        self.model = model
        self._key = key or "none"  # local servers need no key, but the client insists on one
        self._timeout = timeout
        self._deadline = timeout * (retries + 1) + LONGEST_BACK_OFF * retries + 1
        self._client = ChatOpenAI(
            model=model,
            api_key=SecretStr(self._key),
            base_url=url or None,
            timeout=timeout,
            max_retries=retries,
            use_responses_api=False,
            disable_streaming=True,
        )

    def ask(self, messages: Sequence[BaseMessage], usage: Usage, **options: Any) -> AIMessage:
        usage.calls += 1
        try:
            answer = self._within_deadline(messages, options)
        except (openai.APITimeoutError, TimeoutError):
            raise ModelError(f"{self.model} timed out: no answer in {self._timeout:g} s") from None
        except openai.APIConnectionError as error:
            raise ModelError(f"{self.model} cannot be reached at {error.request.url.host}") from None
        except openai.APIStatusError as error:
            raise ModelError(f"{self.model} answered HTTP {error.status_code}: {self._brief(error)}") from None
        except Exception as error:  # a 200 whose body is no chat completion fails in many ways
            raise ModelError(f"{self.model} sent an unusable answer: {self._brief(error)}") from None
        if counted := answer.usage_metadata:
            usage.input_tokens += counted["input_tokens"]
            usage.output_tokens += counted["output_tokens"]
        return answer.model_copy(update={"content": storable(answer.content)})

    def ask_for(self, shape: type[Shape], messages: Sequence[BaseMessage], usage: Usage) -> Shape:
        """Structured output, with one more attempt if the answer does not fit."""
        schema = convert_to_openai_function(shape, strict=True)
        schema["schema"] = schema.pop("parameters")
        for _ in range(2):
            text = self.ask(messages, usage, response_format={"type": "json_schema", "json_schema": schema}).text
            try:
                # Servers that ignore the schema tend to wrap the JSON in prose or a code fence.
                return shape.model_validate_json(text[text.find("{") : text.rfind("}") + 1])
            except ValidationError as invalid:
                cause = explain(invalid, most=1)
        raise ModelError(f"{self.model} did not give the structured output asked for: {cause}")

    def _within_deadline(self, messages: Sequence[BaseMessage], options: dict[str, Any]) -> AIMessage:
        """The client's timeout is for each read, so a server that trickles bytes would never trip it."""
        outcome: Future[AIMessage] = Future()

        def call() -> None:
            try:
                outcome.set_result(self._client.invoke(messages, **options))
            except Exception as error:
                outcome.set_exception(error)

        Thread(target=copy_context().run, args=(call,), daemon=True).start()
        return outcome.result(self._deadline)

    def _brief(self, error: Exception) -> str:
        text = str(error) or type(error).__name__
        return (text.replace(self._key, "[key]") if len(self._key) > 8 else text)[:200]
