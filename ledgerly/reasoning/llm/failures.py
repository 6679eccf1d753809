"""Says why a call to a model failed, and whether to try it again. Providers' errors share no base class."""

import os
import re
from contextlib import suppress

import openai
from langchain_core.exceptions import OutputParserException

from ledgerly.errors import ModelError

LONGEST_BACK_OFF = 8
"""Seconds between two attempts, at most. If the server asks for more, the customer is not kept waiting."""


class BadRequestError(ModelError):
    """The server or its client will never take this request, as when it holds tools and the model has none."""


class UnstructuredError(ModelError):
    """The model answered in prose, as one may that cannot be forced to call the tool for its structured output."""


def explained(error: Exception, model: str, timeout: float) -> ModelError:
    status, brief = _status(error), _brief(error)
    if _is(error, "Timeout"):
        return ModelError(f"{model} timed out: no answer in {timeout:g} s")
    if isinstance(error, openai.APIConnectionError):
        return ModelError(f"{model} cannot be reached at {error.request.url.host}")
    if isinstance(error, openai.LengthFinishReasonError):
        return ModelError(f"{model} was cut off at its length limit")
    if status == 429:
        asked = f", and asks for a pause of {pause:g} s" if (pause := _retry_after(error)) else ""
        return ModelError(f"{model} is rate limited (HTTP 429){asked}: {brief}")
    if status:
        return (BadRequestError if _is_refused(error) else ModelError)(f"{model} answered HTTP {status}: {brief}")
    if isinstance(error, OutputParserException):
        return UnstructuredError(brief)
    kind = BadRequestError if isinstance(error, NotImplementedError) else ModelError
    return kind(f"{model} failed, or sent an unusable answer: {brief}")


def pause_after(error: Exception, attempt: int) -> float | None:
    """Seconds to wait before the next attempt, or None if it would not help."""
    status = _status(error) or 0
    passing = status in (408, 409, 429) or status >= 500 or _is(error, "ConnectionError", "TransportError")
    if not (passing or getattr(error, "is_retryable", False)) or _is_refused(error):
        return None
    asked = _retry_after(error)
    pause = min(0.5 * 2.0**attempt, LONGEST_BACK_OFF) if asked is None else asked
    return pause if pause <= LONGEST_BACK_OFF else None


def _is_refused(error: Exception) -> bool:
    """Whether the server will never take this request. llama.cpp answers 500 to tools that it cannot use."""
    return (status := _status(error)) in (400, 404, 422, 501) or (status == 500 and "tool" in str(error).lower())


def _is(error: Exception, *words: str) -> bool:
    """Whether a class of the error or its cause has one of the words in its name. Providers share no classes."""
    names = (kind.__name__ for each in (error, error.__cause__) for kind in type(each).__mro__)
    return any(word in name for name in names for word in words)


def _status(error: Exception) -> int | None:
    holders = (error, getattr(error, "response", None), error.__cause__)
    codes = (getattr(holder, name, None) for holder in holders for name in ("status_code", "code"))
    return next((code for code in codes if isinstance(code, int) and 400 <= code < 600), None)


def _retry_after(error: Exception) -> float | None:
    response = getattr(error, "response", getattr(error.__cause__, "response", None))
    headers = getattr(response, "headers", None) or {}
    for name, in_a_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            return max(0.0, float(headers[name]) / in_a_second)
    in_googles_body = re.search(r"retryDelay\W+(\d+)", str(error))
    return float(in_googles_body[1]) if in_googles_body else None


def _brief(error: Exception) -> str:
    """The start of the error's text, without any API key that it repeats."""
    text = str(error) or type(error).__name__
    for key in (value for name, value in os.environ.items() if name.endswith("_API_KEY") and len(value) > 8):
        text = text.replace(key, "[key]")
    return text[:200]
