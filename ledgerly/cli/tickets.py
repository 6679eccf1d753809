"""`chat` writes a ticket, and `tickets` shows where they all stand."""

import sys
from typing import Annotated, Literal

import typer

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Billing, Home, opened, plain
from ledgerly.errors import NotFoundError


def chat(
    customer: Annotated[str, typer.Argument(help="The customer's id or email.")],
    ticket: Annotated[str | None, typer.Option(help="Continue this ticket.")] = None,
    billing: Billing = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Write to the agent as a customer, one message a line. /new starts another ticket, and /quit ends."""
    with opened(home, as_json, billing) as (app, output):
        from ledgerly import Outcome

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
                for event in app.stream(customer_id, text, ticket_id=ticket):
                    if isinstance(event, Outcome):
                        ticket = event.ticket_id
                        output.show(event, views.reply(event))
                    elif event.notes:
                        output.console.print(views.progress(event))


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
