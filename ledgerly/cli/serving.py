"""Commands that keep running: `serve` and `mcp`."""

import signal
import sys
from contextlib import ExitStack
from typing import Annotated, Literal

import typer

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Billing, Home, load_billing, opened, terminal

tokens = typer.Typer(help="Say who may use the server.", no_args_is_help=True)


def serve(
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    host: Annotated[str, typer.Option(help="Beyond loopback, put a TLS proxy in front.")] = "127.0.0.1",
    allow_host: Annotated[list[str] | None, typer.Option(help="Another name by which the server is reached.")] = None,
    maintain_every: Annotated[float, typer.Option(min=0.01, help="Minutes between runs of maintenance.")] = 60,
    demo: Annotated[bool, typer.Option("--demo", help="Open on a populated sandbox, in a temporary folder.")] = False,
    billing: Billing = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Start the console and the JSON API."""
    if demo and home:
        raise typer.BadParameter("--demo has a temporary folder of its own.", param_hint="--home")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # so that everything below is closed in order
    with terminal(as_json) as output, ExitStack() as stack:
        from ledgerly import samples
        from ledgerly.opening import open_app
        from ledgerly.web import server

        listener = stack.enter_context(server.listen(host, port))
        if demo:
            output.say("Filling the sandbox with a few months of tickets.", "dim")
        app = stack.enter_context(samples.lived_in() if demo else open_app(home))
        if billing:
            load_billing(app, billing)
        url, link = server.addresses(app, listener)
        output.show({"url": url, "sign_in": link})
        output.say(f"Sign in at {link}" if link else f"The console is at {url}", "bold")
        output.say(
            "Keep that link: it is shown once." if link else "`ledgerly tokens create NAME` makes a token.", "dim"
        )
        server.run(app, listener, [host, *(allow_host or [])], maintain_every * 60)


def mcp(billing: Billing = None, home: Home = None) -> None:
    """Serve the billing and memory tools over stdio. A refund can be requested there, and never approved."""
    with opened(home, as_json=True, billing=billing) as (app, _):
        from ledgerly.settings import require_extra

        require_extra("mcp", "`ledgerly mcp`")
        from ledgerly.mcp_server import build_server

        build_server(app).run()


@tokens.command()
def create(
    name: Annotated[str, typer.Argument(help="The audit trail records it.")],
    role: Annotated[
        Literal["submit", "review"], typer.Option(help="submit can only send and read tickets.")
    ] = "review",
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Make a token. It is shown this once."""
    with opened(home, as_json) as (app, output):
        secret = app.tokens.create(name, role=role)
        output.show({"name": name, "role": role, "token": secret}, secret)


@tokens.command("list")
def list_tokens(home: Home = None, as_json: AsJson = False) -> None:
    """List the tokens' names and roles."""
    with opened(home, as_json) as (app, output):
        found = app.tokens.list()
        output.show_all(found, views.table(["name", "role"], ((t.name, t.role) for t in found)), "There are no tokens.")


@tokens.command()
def revoke(name: str, home: Home = None, as_json: AsJson = False) -> None:
    """End a token, and the sessions that were opened with it."""
    with opened(home, as_json) as (app, output):
        app.tokens.revoke(name)
        output.show({"revoked": name}, "Revoked.")
