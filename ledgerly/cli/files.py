"""Commands that read a file of tickets: `run` handles them, and `import` only remembers them."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer
from rich.progress import Progress, SpinnerColumn, TextColumn

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Billing, Home, Terminal, opened, plain
from ledgerly.errors import InvalidInputError, NotFoundError

if TYPE_CHECKING:
    from ledgerly import Ledgerly
    from ledgerly.intake.messages import Dropped, Said

File = Annotated[
    Path, typer.Argument(help="CSV, JSON, JSON Lines, .eml, mbox, a folder of mail, or a Zendesk or Intercom export.")
]
Dates = Annotated[
    Literal["day-first", "month-first"] | None,
    typer.Option(help="How to read 03/04/2026, in the tickets and the billing file."),
]
Staff = Annotated[
    list[str] | None,
    typer.Option(help="An address or a domain whose mail is your own, as are your groups and forms. Repeat for more."),
]


def run(
    file: File,
    billing: Billing = None,
    dates: Dates = None,
    staff: Staff = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Handle a file of tickets. Refunds are proposed, and never approved."""
    with opened(home, as_json, billing, dates) as (app, output):
        from ledgerly.guards.redaction import redact
        from ledgerly.intake.messages import Dropped, LeftOut
        from ledgerly.support.approvals import UNVERIFIED

        tally = Counter[str]()
        for customer_id, said in _messages(app, file, dates, staff, output, tally):
            if said.by != "customer":
                _leave_out(Dropped(said.where, LeftOut.STAFF_MESSAGES), output, tally)
                continue
            # A message without a date is at least as old as its file.
            older = not said.at and any(
                r.requested_at.timestamp() > file.stat().st_mtime for r in app.erasures(customer_id)
            )
            if older or (not said.at and app._context.erased.among(customer_id, [said.id, redact(said.text)])):
                _leave_out(Dropped(said.where, LeftOut.MESSAGES_OF_ERASED_CUSTOMERS), output, tally)
                continue
            try:
                outcome = app.handle(
                    customer_id,
                    said.text,
                    ticket_id=said.ticket_id,
                    message_id=said.id,
                    at=said.at,
                    unverified=said.unverified,
                )
            except (InvalidInputError, NotFoundError) as error:
                output.complain(f"{said.where}: {error}")
                tally["skipped"] += 1
                continue
            tally[outcome.status] += 1
            if not as_json:
                output.console.print(plain(f"\n{customer_id}: ", "bold") + plain(redact(said.text)))
            output.show(outcome, views.outcome(outcome))
            if said.unverified:
                output.say(f"{said.where}: {UNVERIFIED}.", "yellow")

        output.say(_summary(file, tally))
        if pending := len(app.approvals()):
            output.say(f"{pending} pending: see `ledgerly approvals`.")
    raise typer.Exit(1 if tally["skipped"] else 0)


def import_tickets(
    file: File,
    billing: Billing = None,
    dates: Dates = None,
    staff: Staff = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Load past tickets into memory at their own dates. Nothing is answered or proposed."""
    with opened(home, as_json, billing, dates) as (app, output):
        from ledgerly.intake.history import remember_history

        tally = Counter[str]()
        tally.update(remember_history(app, _messages(app, file, dates, staff, output, tally)))
        output.show({name: tally[name] for name in ("remembered", "already_known", "not_worth_keeping", "skipped")})
        output.say(_summary(file, tally))
        if drafts := len(app.answers.suggested()):
            output.say(f"Drafts from the team's replies: {drafts}. See `ledgerly answers suggested`.")
    raise typer.Exit(1 if tally["skipped"] else 0)


def _messages(
    app: "Ledgerly", file: Path, dates: Dates, staff: Staff, output: Terminal, tally: Counter[str]
) -> Iterator[tuple[str, "Said"]]:
    """Each message with its customer's id. The rest is listed as it comes, and counted in `tally`."""
    from ledgerly.intake.messages import Dropped, Fault, LeftOut, Said
    from ledgerly.intake.reading import read_tickets
    from ledgerly.intake.senders import Senders
    from ledgerly.support.tickets import refuse_the_future

    senders = Senders(app.billing)
    entries = read_tickets(file, dates=dates, staff=staff or (), is_customer=senders.is_customer)
    columns, quiet = (SpinnerColumn(), TextColumn("{task.completed:,} messages read")), not output.console.is_terminal
    with Progress(*columns, console=output.console, transient=True, redirect_stdout=False, disable=quiet) as progress:
        for entry in progress.track(entries):
            if isinstance(entry, Said):
                try:
                    customer_id = senders.customer_id(entry.contact)
                    refuse_the_future(entry.at or app.now(), app.now())
                except (InvalidInputError, NotFoundError) as error:
                    from_staff = Dropped(entry.where, LeftOut.STAFF_MESSAGES)
                    entry = Fault(entry.where, str(error)) if entry.by == "customer" else from_staff
                else:
                    yield customer_id, entry
            if isinstance(entry, Fault):
                output.complain(entry)
                tally["skipped"] += 1
            elif isinstance(entry, Dropped):
                _leave_out(entry, output, tally)


def _leave_out(dropped: "Dropped", output: Terminal, tally: Counter[str]) -> None:
    output.say(str(dropped), "dim")
    tally[f"{dropped.why.name.lower()} left out"] += 1


def _summary(file: Path, tally: Counter[str]) -> str:
    counts = ", ".join(f"{name.replace('_', ' ')}: {count:,}" for name, count in tally.items() if count)
    return counts or f"No tickets in {file.name}."
