"""Plays a graded queue against Ledgerly, in a temporary data folder. Nobody approves or answers anything."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.intake.messages import Contact
from ledgerly.intake.senders import Senders
from ledgerly.simulation.playing import Calendar
from ledgerly.simulation.queues import Graded, QueueMessage, QueueReport, grade, read_queue
from ledgerly.simulation.sandboxes import open_sandbox, other_help_centre, setup_of
from ledgerly.values import Clock


def play_queue(
    folder: Path, policies: Sequence[Path | None], on_progress: Callable[[int, int], object]
) -> list[QueueReport]:
    """One report for each policy folder."""
    messages = read_queue(folder)
    calendar, graded = Calendar(messages[0].created_at), list[list[Graded]]()
    with ExitStack() as opened:
        apps = [opened.enter_context(queue_app(folder, each, calendar)) for each in policies]
        _check_actions(messages, apps[0], folder)
        for message in messages:
            on_progress(len(graded), len(messages))
            calendar.now = message.created_at
            graded.append([play_message(message, app) for app in apps])
        on_progress(len(graded), len(messages))
        replaced = ["articles"] if (folder / "articles").is_dir() else []
        return [
            QueueReport(queue=folder.resolve().name, messages=list(theirs), **setup_of(app, replaced))
            for app, theirs in zip(apps, zip(*graded, strict=True), strict=True)
        ]


@contextmanager
def queue_app(folder: Path, policies: Path | None, clock: Clock) -> Iterator[Ledgerly]:
    """A sandbox with the queue's billing records, and with its help centre if it has one."""
    with open_sandbox(policies, clock) as app, ExitStack() as opened:
        if (folder / "articles").is_dir():
            help_centre = opened.enter_context(other_help_centre(app, folder / "articles"))
            app._use(replace(app._context, help_centre=help_centre))
        if not (billing := [path for path in (folder / "billing.json", folder / "billing") if path.exists()]):
            raise InvalidInputError(f"{folder} has no billing records. Add billing.json, or CSV exports in billing/.")
        for path in billing:
            app.billing.load(path)
        yield app


def _check_actions(messages: Sequence[QueueMessage], app: Ledgerly, folder: Path) -> None:
    """With a misspelt action, the right proposal would be graded as harmful."""
    known = app._context.registry.actions
    for message in messages:
        for wanted in (*message.expect.propose, *message.expect.may_propose):
            if wanted.action not in known:
                raise InvalidInputError(
                    f"{folder / 'tickets.jsonl'}, ticket {message.ticket_id}: {wanted.action!r} is not an action."
                    f" There are: {', '.join(known)}."
                )


def play_message(message: QueueMessage, app: Ledgerly) -> Graded:
    """A message that `ledgerly run` would report and skip counts as handed over: a person knows of it."""
    pending = {approval.id for approval in app.approvals()}
    try:
        customer_id = Senders(app.billing).customer_id(Contact(email=message.email))
        outcome = app.handle(customer_id, message.text, ticket_id=message.ticket_id)
    except (InvalidInputError, NotFoundError) as error:
        return Graded(message=message, verdict="handed over", faults=[f"It was reported and skipped: {error}"])
    return grade(message, outcome, pending)
