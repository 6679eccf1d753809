"""`ledgerly feedback` and `ledgerly lessons …`: teach the agent, and manage what it has learned."""

import getpass
import re
from typing import Annotated

import typer

from ledgerly.cli import views
from ledgerly.cli.review import By
from ledgerly.cli.terminal import AsJson, Home, opened

commands = typer.Typer(help="List, write, disable and delete lessons.", no_args_is_help=True)

Id = Annotated[str, typer.Argument(help="The lesson's id.")]


def feedback(
    ticket: Annotated[str, typer.Argument(help="The ticket's id.")],
    correct: Annotated[bool, typer.Option("--correct/--wrong", help="Whether the agent handled it well.")],
    note: str = "",
    by: By = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Tell the agent how a ticket really turned out. It prints any lesson that this changed."""
    with opened(home, as_json) as (app, output):
        changed = app.feedback(ticket, correct=correct, by=by or getpass.getuser(), note=note)
        output.show_all(changed, views.lessons(changed), if_none="Recorded. No lesson has changed.")


@commands.command("list")
def list_lessons(
    history: Annotated[bool, typer.Option("--history", help="Include revised and retired ones.")] = False,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """List the lessons, with their evidence and their record."""
    with opened(home, as_json) as (app, output):
        found = app.lessons.list(history=history)
        output.show_all(found, views.lessons(found), if_none="There are no lessons.")


@commands.command()
def write(
    text: Annotated[str, typer.Argument(help="The lesson, in a sentence.")],
    read: Annotated[str | None, typer.Option(help="A look-up to make first, such as read_migration_log.")] = None,
    escalate_if: Annotated[
        list[str] | None, typer.Option(help="Such as metadata.region=eu or 'amount.usd>=500'. All must hold.")
    ] = None,
    before: Annotated[str, typer.Option(help="The action that it guards, such as change_plan.")] = "issue_refund",
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Add a lesson that makes a look-up, or that escalates."""
    conditions = [_condition(written) for written in escalate_if or []]
    with opened(home, as_json) as (app, output):
        lesson = app.lessons.write(text, before=before, read=read, escalate_if=conditions)
        output.show(lesson, views.lessons([lesson]))


@commands.command()
def disable(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Switch a lesson, runbook or insight off."""
    with opened(home, as_json) as (app, output):
        lesson = app.memory.disable(id)
        output.show(lesson, (views.lessons if "lesson" in lesson.data else views.memories)([lesson]))


@commands.command()
def enable(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Switch a lesson, runbook or insight back on."""
    with opened(home, as_json) as (app, output):
        lesson = app.memory.enable(id)
        output.show(lesson, (views.lessons if "lesson" in lesson.data else views.memories)([lesson]))


@commands.command()
def delete(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Remove a lesson. Only new cases can teach it again."""
    with opened(home, as_json) as (app, output):
        app.lessons.delete(id)
        output.show({"deleted": id}, "Deleted.")


def _condition(written: str) -> dict[str, str]:
    match = re.fullmatch(r"\s*([^<>=!]+?)\s*(>=|<=|=)\s*([^=].*?)\s*", written)
    if not match:
        raise typer.BadParameter(f"{written!r} should read NAME=VALUE, NAME>=NUMBER or NAME<=NUMBER.")
    return {"attribute": match[1], {"=": "equals", ">=": "at_least", "<=": "at_most"}[match[2]]: match[3]}
