"""What every request meets first: the Host check, the token, and the limits on rate and size."""

import logging
from collections.abc import Sequence
from time import monotonic

from fastapi import HTTPException, Request
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ledgerly.errors import StorageError
from ledgerly.tokens import Tokens
from ledgerly.web.failures import failure
from ledgerly.web.sessions import Sessions

log = logging.getLogger(__name__)

LARGEST_BODY = 2_000_000
"""In bytes: room for the longest message, however it is escaped."""

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def session_cookie(request: Request) -> str:
    """Browsers share cookies between the ports of a host, so two servers need two names."""
    return f"ledgerly-{request.url.port or 0}"


class RateLimiter:
    """A token bucket for each caller, which holds a quarter of a minute's requests."""

    def __init__(self, per_minute: int) -> None:
        self._per_second, self._most = per_minute / 60, max(per_minute / 4, 1)
        self._left: dict[str, tuple[float, float]] = {}

    def take(self, caller: str) -> bool:
        now = monotonic()
        left, then = self._left.pop(caller, (self._most, now))
        left = min(left + (now - then) * self._per_second, self._most)
        self._left[caller] = left - (left >= 1), now
        if len(self._left) > 10_000:
            del self._left[next(iter(self._left))]
        return left >= 1


class Guard:
    def __init__(self, app: ASGIApp, tokens: Tokens, sessions: Sessions, hosts: Sequence[str], per_minute: int) -> None:
        self._app = app
        self._tokens = tokens
        self._sessions = sessions
        self._hosts = {"localhost", "127.0.0.1", "::1", *map(str.lower, hosts)}
        self._rate_limiter = RateLimiter(per_minute)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        request, started, received = Request(scope), monotonic(), 0
        request.state.holder = None

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            _check_size(received := received + len(message.get("body", b"")))
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
                _log(request, message["status"], monotonic() - started)
            await send(message)

        try:
            await self._admit(request)
        except (HTTPException, StorageError) as refusal:
            return await failure(request, refusal)(scope, receive, send_with_headers)
        return await self._app(scope, receive_within_limit, send_with_headers)

    async def _admit(self, request: Request) -> None:
        path = request.scope["path"]
        if path == "/healthz":
            return
        # A page on another site can point its own name at this address. Its requests then carry that name.
        name, _, port = request.headers.get("host", "").lower().rpartition(":")
        if (name if port.isdecimal() else f"{name}:{port}".removeprefix(":")).strip("[]") not in self._hosts:
            raise HTTPException(400, "This server does not go by that name. Start it with --allow-host NAME.")
        if path.startswith("/static/"):
            return

        # The API ignores cookies, so no other site can make a browser call it.
        scheme, _, secret = request.headers.get("authorization", "").partition(" ")
        in_api = path.startswith("/api/")
        secret = (
            secret.strip() * (scheme.lower() == "bearer")
            if in_api
            else request.cookies.get(session_cookie(request), "")
        )
        find = self._tokens.holder if in_api else self._sessions.holder
        holder = request.state.holder = await run_in_threadpool(find, secret) if secret else None
        if not self._rate_limiter.take(
            f"token {holder.name}" if holder else f"address {request.client and request.client.host}"
        ):
            raise HTTPException(
                429, "Too many requests. Slow down, or raise LEDGERLY_RATE_LIMIT.", {"Retry-After": "1"}
            )
        if in_api and not holder:
            raise HTTPException(401, "Send a token, as `Authorization: Bearer TOKEN`.", {"WWW-Authenticate": "Bearer"})
        _check_size(int(request.headers.get("content-length", 0)))


def _check_size(size: int) -> None:
    if size > LARGEST_BODY:
        raise HTTPException(413, f"The request is larger than {LARGEST_BODY:,} bytes.")


def _log(request: Request, status: int, seconds: float) -> None:
    """Logs the route's pattern and not the URL, since a path holds ids, and a query search words or a token."""
    if route := getattr(request.scope.get("route"), "path", None if status < 400 else "?"):
        by = request.state.holder and request.state.holder.name
        fields = {"method": request.method, "route": route, "status": status, "ms": round(1000 * seconds), "by": by}
        log.info("request", extra={"fields": fields})
