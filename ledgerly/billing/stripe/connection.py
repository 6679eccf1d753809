"""How requests reach Stripe, and what a failure means.

A failure is either a refusal, after which nothing has changed, or leaves the result unknown.
Neither carries the API key, or the SDK's own exception, which might.
"""

import random
import re
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import stripe
from pydantic import ValidationError

from ledgerly.billing.backend import RefusedError
from ledgerly.errors import BillingError, InvalidInputError
from ledgerly.values import explain

PAUSES = (0.5, 1.0, 2.0, 4.0)
"""Seconds to wait after each 429, before jitter."""

READ_RETRIES = 2

API_VERSION = "2026-12-16.endive"
"""The shapes that `translation.py` reads. Without it, they would follow the installed SDK."""

_SECRET_KEY = re.compile(r"[sr]k_(?:test|live)_[\w*]+", re.ASCII)
_SAFE_URL = re.compile(r"https://\S+|http://(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?/?")

_REFUSALS = (400, 401, 402, 403, 404, 429)
_ADVICE: dict[int | str | None, str] = {
    401: "Check STRIPE_API_KEY",
    403: "Give the key the permissions listed in docs/stripe.md",
    429: "Try again in a minute",
    "charge_already_refunded": "Someone else has refunded it, so nothing more is owed on it",
    "charge_disputed": "Answer the dispute in Stripe's dashboard instead",
    "refund_disputed_payment": "Answer the dispute in Stripe's dashboard instead",
}


class _BackingOff(stripe.RequestsClient):
    """The SDK gives up on a plain 429. Stripe did not act on such a request, so even a write may go again."""

    def request(  # type: ignore[override]  # the SDK's two base classes disagree
        self, method: str, url: str, headers: Mapping[str, str] | None, post_data: Any = None
    ) -> tuple[bytes, int, Mapping[str, str]]:
        for pause in PAUSES:
            body, status, answer_headers = super().request(method, url, headers, post_data)
            if status != 429:
                return body, status, answer_headers
            time.sleep(pause * random.uniform(0.75, 1.25))
        return super().request(method, url, headers, post_data)


def connect(key: str, url: str | None, timeout: float) -> stripe.StripeClient:
    if not _SECRET_KEY.fullmatch(key):
        raise InvalidInputError("STRIPE_API_KEY is not a Stripe key. Give a restricted (rk_) or secret (sk_) one.")
    if url and not _SAFE_URL.fullmatch(url):
        raise InvalidInputError("LEDGERLY_STRIPE_URL would send the key unencrypted. Use https, or a loopback address.")
    stripe.enable_telemetry = False
    return stripe.StripeClient(
        key,
        stripe_version=API_VERSION,
        base_addresses={"api": url.rstrip("/")} if url else {},
        http_client=_BackingOff(timeout=timeout),
        max_network_retries=READ_RETRIES,
    )


def once(reference: str) -> stripe.RequestOptions:
    """The options for a write. The SDK must not resend it, since a retry has to look at the records first."""
    return {"idempotency_key": f"ledgerly-{reference}", "max_network_retries": 0}


@contextmanager
def asking(to: str) -> Iterator[None]:
    """Turn whatever goes wrong inside into a `BillingError`. `to` completes "Stripe refused to"."""
    try:
        yield
    except stripe.StripeError as error:
        raise _failure(error, to) from None
    except ValidationError as invalid:
        raise BillingError(f"Asked to {to}, Stripe gave a record that cannot be used: {explain(invalid)}") from None
    except (AttributeError, KeyError, TypeError) as error:
        raise BillingError(f"Asked to {to}, Stripe gave an answer of an unknown shape: {error!r}") from None


def _failure(error: stripe.StripeError, to: str) -> BillingError:
    status = error.http_status
    if status is None:
        return BillingError(f"Stripe did not answer the request to {to}. Check the network and status.stripe.com")
    said = _SECRET_KEY.sub("[key]", error.user_message or "no reason given")[:300].rstrip(".")
    said += f" ({error.code or f'HTTP {status}'})"
    # A clash of idempotency keys means that an earlier request got through, whatever became of it.
    if status not in _REFUSALS or isinstance(error, stripe.IdempotencyError):
        return BillingError(f"Stripe failed to {to}: {said}. Check the request log in its dashboard")
    advice = _ADVICE.get(error.code) or _ADVICE.get(status)
    return RefusedError(f"Stripe refused to {to}: {said}" + (f". {advice}" if advice else ""))
