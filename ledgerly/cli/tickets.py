"""Commands that bring tickets in: `chat`, `run`, and `tickets` to see where they stand."""

import sys
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

import typer
from rich.progress import MofNCompleteColumn, Progress

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Billing, Home, opened, plain
from ledgerly.errors import InvalidInputError, NotFoundError


def chat(
    customer: Annotated[str, typer.Argument(help="The customer's id or email.")],
    ticket: Annotated[str | None, typer.Option(help="Continue this ticket.")] = None,
    billing: Billing = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Write to the agent as a customer, one message a line. /new starts another ticket, and /quit ends."""
    with opened(home, as_json, billing) as (app, output):
        known = [app.billing.customer(customer), *app.billing.customers_with_email(customer)]
        if len(ids := {found.id for found in known if found}) != 1:
            raise NotFoundError(
                f"{len(ids) or 'No'} customers have the id or email {customer}. Give an id from --billing."
            )
        [customer_id] = ids
        while True:
            try:
                text = output.console.input(plain(f"{customer_id}> ", "bold") if sys.stdin.isatty() else "").strip()
            except EOFError:
                return
            if text == "/quit":
                return
            if text == "/new":
                ticket = None
            elif text:
                outcome = app.handle(customer_id, text, ticket_id=ticket)
                ticket = outcome.ticket_id
                output.show(outcome, views.outcome(outcome))


def run(
    file: Annotated[Path, typer.Argument(help="Tickets as CSV or JSON Lines.")],
    billing: Billing = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Handle a file of tickets. Refunds are proposed, and never approved."""
    with opened(home, as_json, billing) as (app, output):
        from ledgerly.intake.plain import read_tickets

        tally = Counter[str]()
        columns = (*Progress.get_default_columns(), MofNCompleteColumn())
        quiet = not output.console.is_terminal
        with Progress(
            *columns, console=output.console, transient=True, redirect_stdout=False, disable=quiet
        ) as progress:
            for where, row, message_id in progress.track(read_tickets(file), description="Tickets"):
                try:
                    if isinstance(row, InvalidInputError):
                        raise row
                    sender = row.sender(app.billing)
                    outcome = app.handle(
                        sender, row.text, ticket_id=row.ticket_id, message_id=message_id, at=row.created_at
                    )
                except (InvalidInputError, NotFoundError) as error:
                    output.complain(error if error is row else f"{where}: {error}")
                    tally["skipped"] += 1
                    continue
                tally[outcome.status] += 1
                if not as_json:
                    output.console.print(plain(f"\n{sender}: ", "bold") + plain(row.text))
                output.show(outcome, views.outcome(outcome))

        output.say(", ".join(f"{count} {status.replace('_', ' ')}" for status, count in tally.items()) or "No tickets.")
        if pending := len(app.approvals()):
            output.say(f"{pending} pending: see `ledgerly approvals`.")
    raise typer.Exit(1 if tally["skipped"] else 0)


def tickets(
    status: Literal["answered", "needs_info", "awaiting_approval", "escalated"] | None = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """List tickets. Escalated ones show the summary for the person who takes over."""
    with opened(home, as_json) as (app, output):
        found = app.tickets(status=status)
        rows = ((t.id, t.customer_id, t.status, t.escalation or t.subject) for t in found)
        output.show_all(found, views.table(["id", "customer", "status", "about"], rows), if_none="No tickets.")
