"""Makes the chat model that `LEDGERLY_MODEL`, `LEDGERLY_MODEL_PROVIDER` and `LEDGERLY_MODEL_OPTIONS` describe."""

import math
import os
from typing import Any

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.outputs import ChatResult
from langchain_openai import ChatOpenAI

from ledgerly.errors import InvalidInputError
from ledgerly.settings import Settings
from ledgerly.values import Json

_AS_SENT = "as_sent"


class OpenAiProtocol(ChatOpenAI):
    """`ChatOpenAI`, giving a message with tool calls back exactly as the server sent it.

    `ChatOpenAI` drops the fields that OpenAI does not define. Gemini needs its thought signature back from among
    them, and DeepSeek its reasoning.
    """

    def _create_chat_result(self, response: Any, generation_info: Json | None = None) -> ChatResult:
        result = super()._create_chat_result(response, generation_info)
        body = response if isinstance(response, dict) else response.model_dump(exclude_none=True, warnings=False)
        for generation, choice in zip(result.generations, body["choices"], strict=True):
            if (calls := choice["message"].get("tool_calls")) and all(call.get("id") for call in calls):
                generation.message.additional_kwargs[_AS_SENT] = {"content": None} | choice["message"]
        return result

    def _get_request_payload(self, input_: LanguageModelInput, *, stop: list[str] | None = None, **more: Any) -> Json:
        payload = super()._get_request_payload(input_, stop=stop, **more)
        if "messages" in payload:
            pairs = zip(self._convert_input(input_).to_messages(), payload["messages"], strict=True)
            payload["messages"] = [given.additional_kwargs.get(_AS_SENT, built) for given, built in pairs]
        return payload


def chat_model(name: str, settings: Settings) -> BaseChatModel:
    """Without a provider, it is any endpoint that speaks OpenAI's protocol. A colon in the name is part of the name."""
    provider, url = settings.model_provider or "openai", os.environ.get("OPENAI_BASE_URL")
    options: Json = {"timeout": settings.model_timeout, "max_retries": 0}
    if provider == "openai":
        if not (key := os.environ.get("OPENAI_API_KEY")) and not url:
            raise InvalidInputError(
                f"LEDGERLY_MODEL is {name}, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is set."
                " Set one, or unset LEDGERLY_MODEL to use the built-in reasoner."
            )
        # Local servers need no key, but the client insists on one.
        options |= {"api_key": key or "none", "base_url": url or None, "disable_streaming": True}
    elif provider == "ollama":
        options = {"client_kwargs": {"timeout": settings.model_timeout}}
    else:
        options["timeout"] = math.ceil(settings.model_timeout)  # Mistral's client takes whole seconds only
    options |= settings.model_options
    try:
        if provider == "openai":
            return OpenAiProtocol(model=name, **options)
        model: BaseChatModel = init_chat_model(name, model_provider=provider, **options)
        return model
    except Exception as error:  # an unknown provider, a missing package, a missing key or a bad option
        blamed = f"LEDGERLY_MODEL_PROVIDER={provider}" + " with LEDGERLY_MODEL_OPTIONS" * bool(settings.model_options)
        raise InvalidInputError(f"{blamed}: {error}") from None
