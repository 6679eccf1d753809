"""`ledgerly memory …`: look inside long-term memory, and maintain it."""

import getpass
import json
from datetime import UTC, datetime
from typing import Annotated, Literal

import typer
from rich.console import Group

from ledgerly.cli import views
from ledgerly.cli.review import By
from ledgerly.cli.terminal import AsJson, Home, opened
from ledgerly.errors import NotFoundError

commands = typer.Typer(help="Look inside long-term memory, and maintain it.", no_args_is_help=True)

Customer = Annotated[str, typer.Argument(help="The customer's id.")]
Id = Annotated[str, typer.Argument(help="The id, as `memory list` or `memory quarantined` shows it.")]
Kind = Literal["episodic", "semantic", "procedural", "reflective"] | None
Version = Annotated[str, typer.Argument(help="The new version. For a profile fact, the bare value will do.")]


@commands.command("list")
def list_memories(
    customer: Annotated[str | None, typer.Argument(help="The customer's id. Without it, the shared memories.")] = None,
    kind: Kind = None,
    history: Annotated[bool, typer.Option("--history", help="Include superseded and faded memories.")] = False,
    refused: Annotated[bool, typer.Option("--refused", help="Show what the write gate turned away instead.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """List a customer's memories."""
    with opened(home, as_json) as (app, output):
        if refused:
            refusals = app.memory.refusals(customer) if customer else []
            rows = ((f"{r.at:%Y-%m-%d}", r.reason, r.text) for r in refusals)
            output.show_all(refusals, views.table(["date", "reason", "text"], rows), if_none="Nothing was refused.")
        else:
            found = app.memory.list(customer, kind=kind, history=history)
            profile = views.fields(**{k: [v] for k, v in app.memory.profile(customer).items()}) if customer else ""
            if_none = f"Nothing is remembered about {customer}." if customer else "No shared memory matches."
            output.show_all(found, Group(profile, "", views.memories(found)), if_none)


@commands.command()
def search(
    customer: Customer,
    query: str,
    k: Annotated[int, typer.Option("-k", min=1, help="How many at most.")] = 5,
    kind: Kind = None,
    as_of: Annotated[datetime | None, typer.Option(help="Ask what was true then (UTC).")] = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show each signal, and what was held back.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Search a customer's memories and the shared ones."""
    with opened(home, as_json) as (app, output):
        then = as_of and as_of.replace(tzinfo=UTC)
        explained = app.memory.explain(customer, query, k=k, kinds=[kind] if kind else None, as_of=then)
        if explain:
            output.show(explained, views.explanation(explained))
        else:
            output.show_all(explained.recalled, views.recalled(explained.recalled), "Nothing relevant is remembered.")


@commands.command()
def graph(customer: Customer, home: Home = None, as_json: AsJson = False) -> None:
    """Draw a customer's memory graph."""
    with opened(home, as_json) as (app, output):
        links = app.memory.links(customer)
        view = views.graph(links, app.memory.list(customer, history=True))
        output.show_all([link._asdict() for link in links], view, f"Nothing is linked for {customer}.")


@commands.command()
def why(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Say where a memory came from, and what came of it."""
    with opened(home, as_json) as (app, output):
        traced = app.memory.why(id)
        related = {name: map(views.memory_line, getattr(traced, name)) for name in ("sources", "derived", "history")}
        said = {"memory": [views.memory_line(traced.memory)]}
        output.show(traced, views.fields(**said, why=[traced.reason], left=[f"{traced.retention:.0%}"], **related))


@commands.command()
def correct(id: Id, text: Version, by: By = None, home: Home = None, as_json: AsJson = False) -> None:
    """Replace a fact or an episode that was never true. An operator's word outranks the customer's."""
    with opened(home, as_json) as (app, output):
        right = app.memory.correct(id, text, by=by or getpass.getuser())
        output.show(right, views.memories([right]))


@commands.command()
def change(
    id: Id,
    text: Version,
    at: Annotated[datetime | None, typer.Option(help="From when (UTC), if not from now.")] = None,
    by: By = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Give a fact a new value. The old one stays true of the time before."""
    with opened(home, as_json) as (app, output):
        new = app.memory.change(id, text, at=at, by=by or getpass.getuser())
        output.show(new, views.memories([new]))


@commands.command()
def accept(id: Id, by: By = None, home: Home = None, as_json: AsJson = False) -> None:
    """Let an outranked claim take over. `list --history` shows those."""
    with opened(home, as_json) as (app, output):
        accepted = app.memory.accept(id, by=by or getpass.getuser())
        output.show(accepted, views.memories([accepted]))


@commands.command()
def forget(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Remove a memory, what came from it alone and any other mention of its value, or discard a quarantined write."""
    with opened(home, as_json) as (app, output):
        app.memory.forget(id)
        output.show({"forgotten": id}, "Forgotten.")


@commands.command()
def quarantined(home: Home = None, as_json: AsJson = False) -> None:
    """List the writes that were set aside because they read like orders or policy."""
    with opened(home, as_json) as (app, output):
        held = app.memory.quarantined()
        rows = ((each.id, each.customer_id, each.reason, each.observation.text) for each in held)
        output.show_all(held, views.table(["id", "customer", "why", "text"], rows), "Nothing is quarantined.")


@commands.command()
def release(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Store a quarantined write after all, as the customer's claim."""
    with opened(home, as_json) as (app, output):
        stored = list(filter(None, [app.memory.release(id)]))
        output.show_all(stored, views.memories(stored), "Released. It held nothing that the gate keeps.")


@commands.command()
def export(
    customer: Customer,
    as_csv: Annotated[bool, typer.Option("--csv", help="One row for each record, for a spreadsheet.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Print everything held on a customer, as JSON."""
    with opened(home, as_json) as (app, output):
        held = app.export(customer)
        if not any(held.values()):
            raise NotFoundError(f"Nothing is held on {customer}.")
        if as_csv:
            rows = (
                (store, r.get("id", ""), r.get("text", ""), json.dumps(r)) for store, some in held.items() for r in some
            )
            output.spreadsheet(["store", "id", "text", "record"], rows)
        else:
            print(json.dumps(held, indent=None if as_json else 2))


@commands.command()
def maintain(home: Home = None, as_json: AsJson = False) -> None:
    """Consolidate, decay and expire. It is safe to run at any time, and as often as you like."""
    with opened(home, as_json) as (app, output):
        report = app.memory.maintain()
        output.show(report, views.fields(**{name: [count] for name, count in report}))
