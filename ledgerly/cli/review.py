"""Commands for the person who decides: `approvals`, `approve` and `reject`."""

import getpass
from typing import Annotated

import typer
from rich.console import Group

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Home, opened

Id = Annotated[str, typer.Argument(help="The approval's id.")]
By = Annotated[str | None, typer.Option(help="Who decides. Default: your login name.")]


def approvals(
    history: Annotated[bool, typer.Option("--history", help="Include decided ones, with who decided.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """List the pending approvals with their evidence, oldest first."""
    with opened(home, as_json) as (app, output):
        found = app.approvals(history=history)
        output.show_all(found, Group(*map(views.approval, found)), if_none="Nothing is waiting for approval.")


def approve(
    id: Id,
    by: By = None,
    amount: Annotated[int | None, typer.Option(help="Pay less, in minor units: 2500 is $25.00.")] = None,
    arg: Annotated[
        list[str] | None, typer.Option(help="Change an argument of your own action, as days=7. Repeat for more.")
    ] = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Approve a refund, a plan change or an action of your own. Exits with 1 if it could not be carried out."""
    if bad := next((pair for pair in arg or () if "=" not in pair), None):
        raise typer.BadParameter(f"{bad!r} is not NAME=VALUE.", param_hint="--arg")
    with opened(home, as_json) as (app, output):
        edits = app.approval(id).read_edits(dict(pair.split("=", 1) for pair in arg or ()))
        outcome = app.approve(id, by=by or getpass.getuser(), amount=amount, args=edits)
        output.show(outcome, views.reply(outcome))
        decided = app.approval(id)
    raise typer.Exit(1 if decided.went_wrong else 0)


def reject(
    id: Id,
    reason: Annotated[str, typer.Option(help="Why. It is recorded, and not shown to the customer.")],
    by: By = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Reject a request."""
    with opened(home, as_json) as (app, output):
        outcome = app.reject(id, by=by or getpass.getuser(), reason=reason)
        output.show(outcome, views.reply(outcome))
