"""`ledgerly answer` replies to a ticket, and `ledgerly answers …` manages the answers learned from replies."""

import getpass
from typing import Annotated

import typer
from rich.console import Group

from ledgerly.cli import views
from ledgerly.cli.review import By
from ledgerly.cli.terminal import AsJson, Home, opened

commands = typer.Typer(
    help="Review, publish and withdraw the answers that are learned from the team.", no_args_is_help=True
)

Id = Annotated[str, typer.Argument(help="The id of a draft, a gap or a published answer.")]


def answer(
    ticket: Annotated[str, typer.Argument(help="The id of an escalated ticket.")],
    text: Annotated[str, typer.Argument(help="What you have told the customer.")],
    by: By = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Record your answer to an escalated ticket, and close it."""
    with opened(home, as_json) as (app, output):
        app.answer(ticket, text, by=by or getpass.getuser())
        output.show({"answered": ticket}, "Recorded. `ledgerly answers suggested` lists what could serve others.")


@commands.command()
def suggested(home: Home = None, as_json: AsJson = False) -> None:
    """List the drafts, the most asked first, with the details in each that may be the ticket's own."""
    with opened(home, as_json) as (app, output):
        drafts = app.answers.suggested()
        shown = (
            views.fields(
                id=[f"{each.id}, asked on {each.asked} ticket{'s' * (each.asked != 1)}"],
                review=filter(None, [each.review]),
                question=[each.question],
                text=[each.text],
                resembles=filter(None, [each.resembles]),
                check=[f"{flag.kind}: {flag.text}" for flag in each.flags],
            )
            for each in drafts
        )
        output.show_all(drafts, Group(*(part for each in shown for part in (each, ""))), if_none="There are no drafts.")


@commands.command()
def gaps(home: Home = None, as_json: AsJson = False) -> None:
    """List the questions that no article covers and nobody has answered, the most asked first."""
    with opened(home, as_json) as (app, output):
        found = app.answers.gaps()
        rows = ((each.id, each.asked, each.question) for each in found)
        output.show_all(found, views.table(["id", "asked", "question"], rows), if_none="There are no gaps.")


@commands.command("list")
def list_answers(home: Home = None, as_json: AsJson = False) -> None:
    """List the published answers, with their record of use."""
    with opened(home, as_json) as (app, output):
        found = app.answers.list()
        rows = ((each.id, f"{each.question}\n{each.text}", each.by, each.used, each.failed) for each in found)
        output.show_all(
            found, views.table(["id", "answer", "by", "used", "failed"], rows), if_none="None is published."
        )


@commands.command()
def publish(
    id: Id,
    question: Annotated[str, typer.Option(help="The question in your own words. Customers see it.")],
    text: Annotated[str | None, typer.Option(help="The answer. Default: the draft's.")] = None,
    by: By = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Let a draft answer other customers, or edit a published answer."""
    with opened(home, as_json) as (app, output):
        done = app.answers.publish(id, by=by or getpass.getuser(), question=question, text=text)
        output.show(done, views.fields(published=[done.id], question=[done.question], text=[done.text]))


@commands.command()
def withdraw(id: Id, home: Home = None, as_json: AsJson = False) -> None:
    """Take away a draft, a gap or a published answer."""
    with opened(home, as_json) as (app, output):
        app.answers.withdraw(id)
        output.show({"withdrawn": id}, "Withdrawn.")
