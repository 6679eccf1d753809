"""Plays a graded queue against Ledgerly, in a temporary data folder. Nobody approves or answers anything."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.intake.messages import Contact
from ledgerly.intake.senders import Senders
from ledgerly.opening import open_app
from ledgerly.simulation.playing import Calendar
from ledgerly.simulation.queues import Graded, QueueMessage, QueueReport, grade, read_queue
from ledgerly.values import Clock


def play_queue(folder: Path, policies: Path | None, on_progress: Callable[[int, int], object]) -> QueueReport:
    messages = read_queue(folder)
    calendar, graded = Calendar(messages[0].created_at), list[Graded]()
    with queue_app(folder, policies, calendar) as app:
        for message in messages:
            on_progress(len(graded), len(messages))
            calendar.now = message.created_at
            graded.append(play_message(message, app))
        on_progress(len(graded), len(messages))
        return QueueReport(queue=folder.resolve().name, reasoner=app._context.reasoner.name, messages=graded)


@contextmanager
def queue_app(folder: Path, policies: Path | None, clock: Clock) -> Iterator[Ledgerly]:
    """A sandbox with the queue's help centre and billing records."""
    with TemporaryDirectory(prefix="ledgerly-queue-") as home:
        if policies:
            shutil.copytree(policies, Path(home, "policies"))
        with open_app(home, clock=clock, sandbox=True) as app:
            help_centre = app._wiring.help_centre(folder / "articles", app._stores, app._memory_store.embedder)
            app._use(replace(app._context, help_centre=help_centre))
            app.billing.load(folder / "billing.json")
            yield app


def play_message(message: QueueMessage, app: Ledgerly) -> Graded:
    """A message that `ledgerly run` would report and skip counts as handed over: a person knows of it."""
    pending = {approval.id for approval in app.approvals()}
    try:
        customer_id = Senders(app.billing).customer_id(Contact(email=message.email))
        outcome = app.handle(customer_id, message.text, ticket_id=message.ticket_id)
    except (InvalidInputError, NotFoundError) as error:
        return Graded(message=message, verdict="handed over", faults=[f"It was reported and skipped: {error}"])
    return grade(message, outcome, pending)
