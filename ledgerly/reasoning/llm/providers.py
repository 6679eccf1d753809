"""Makes the chat model that `LEDGERLY_MODEL` and `LEDGERLY_MODEL_PROVIDER` name."""

import os

from langchain.chat_models import init_chat_model
from langchain_core.language_models import BaseChatModel
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from ledgerly.errors import InvalidInputError
from ledgerly.settings import Settings


def chat_model(name: str, settings: Settings) -> BaseChatModel:
    """Without a provider, it is any endpoint that speaks OpenAI's protocol. A colon in the name is part of the name."""
    timeout, retries, provider = settings.model_timeout, settings.model_retries, settings.model_provider
    if provider not in (None, "openai"):
        try:
            return init_chat_model(name, model_provider=provider, timeout=timeout, max_retries=retries)
        except Exception as error:  # an unknown provider, a missing package or a missing key
            raise InvalidInputError(f"LEDGERLY_MODEL_PROVIDER={provider}: {error}") from None
    key, url = os.environ.get("OPENAI_API_KEY"), os.environ.get("OPENAI_BASE_URL")
    if not key and not url:
        raise InvalidInputError(
            f"LEDGERLY_MODEL is {name}, but neither OPENAI_API_KEY nor OPENAI_BASE_URL is set."
            " Set one, or unset LEDGERLY_MODEL to use the built-in reasoner."
        )
    return ChatOpenAI(
        model=name,
        api_key=SecretStr(key or "none"),  # local servers need no key, but the client insists on one
        base_url=url or None,
        timeout=timeout,
        max_retries=retries,
        use_responses_api=False,
        disable_streaming=True,
    )
