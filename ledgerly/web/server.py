"""Puts the server together, and runs it."""

import logging
import socket
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path
from threading import Event, Thread
from time import monotonic

import uvicorn
from anyio.to_thread import current_default_thread_limiter
from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError
from ledgerly.settings import read_settings
from ledgerly.web import api, failures, logs
from ledgerly.web.directory import Directory
from ledgerly.web.guard import Guard
from ledgerly.web.pages import approvals, customers, knowledge, login, tickets
from ledgerly.web.sessions import Sessions
from ledgerly.web.waiting import WaitingRoom

log = logging.getLogger(__name__)

READERS = 8
"""The threads that stay free for pages and lists, however many turns are in progress."""
DRAIN_EVERY = 5
"""Seconds between looks for writes that some process left in the queue."""


def build(app: Ledgerly, hosts: Sequence[str] = (), maintain_every: float = 3600) -> FastAPI:
    settings = read_settings()
    room = WaitingRoom(settings.tickets_at_once, settings.queue_limit)

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        current_default_thread_limiter().total_tokens = room.threads + READERS
        stopping = Event()
        (keeper := Thread(target=_run_upkeep, args=(app, stopping, maintain_every), name="ledgerly-upkeep")).start()
        yield
        stopping.set()
        keeper.join()

    # FastAPI's own documentation pages load from a CDN, so `/docs` is a page of the console.
    server = FastAPI(title="Ledgerly", version=version("ledgerly"), docs_url=None, redoc_url=None, lifespan=lifespan)
    server.state.ledgerly, server.state.waiting_room = app, room
    server.state.directory, server.state.extractor = Directory(app.billing), app._wiring.extractor()
    server.state.sessions = sessions = Sessions(app._stores.database, app.tokens)
    server.include_router(api.health)
    server.include_router(api.routes)
    for page in (login, approvals, tickets, customers, knowledge):
        server.include_router(page.routes, include_in_schema=False)
    server.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
    failures.install_handlers(server)
    server.add_middleware(Guard, tokens=app.tokens, sessions=sessions, hosts=hosts, per_minute=settings.rate_limit)
    return server


def listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        raise InvalidInputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def addresses(app: Ledgerly, listener: socket.socket) -> tuple[str, str | None]:
    """The server's address, and a sign-in link if nobody could sign in yet."""
    host, port = listener.getsockname()[:2]
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    url = f"http://{host}:{port}"
    if read_settings().api_token or any(token.role == "review" for token in app.tokens.list()):
        return url, None
    return url, f"{url}/sign-in?token={app.tokens.create('admin', role='review')}"


def run(app: Ledgerly, listener: socket.socket, hosts: Sequence[str], maintain_every: float) -> None:
    logs.as_json_lines()
    config = uvicorn.Config(build(app, hosts, maintain_every), log_config=None, access_log=False, server_header=False)
    uvicorn.Server(config).run([listener])


def _run_upkeep(app: Ledgerly, stopping: Event, maintain_every: float) -> None:
    due = monotonic()
    while not stopping.wait(min(DRAIN_EVERY, maintain_every)):
        try:
            app.memory.flush()
            if monotonic() >= due:
                due = monotonic() + maintain_every
                log.info("maintenance", extra={"fields": app.memory.maintain().to_json()})
        except Exception:
            log.exception("Upkeep failed, and will be tried again")
