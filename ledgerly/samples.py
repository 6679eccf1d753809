"""The sample customers and tickets. Their files give dates as days from today, so they never go stale."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Template

from ledgerly.app import Ledgerly
from ledgerly.opening import open_app
from ledgerly.policy_files import load_yaml, shipped
from ledgerly.values import Frozen

NAMES = ("billing.json", "tickets.csv")


class SampleClock:
    """The time of day, which runs ahead when told to."""

    def __init__(self) -> None:
        self._ahead = timedelta()

    def __call__(self) -> datetime:
        return datetime.now(UTC) + self._ahead

    def wait(self, days: float) -> None:
        self._ahead += timedelta(days=days)


class Playground(Ledgerly):
    """Ledgerly with the sample customers, in a temporary folder, on a clock that runs ahead when told to."""

    def __init__(self, *, novice: bool = False, **parts: Any) -> None:
        """`parts` are `Ledgerly`'s `model`, `embeddings`, `tools` and `actions`."""
        self._folder = TemporaryDirectory(prefix="ledgerly-playground-")
        self._time, self._parts = SampleClock(), parts
        self._open(novice)
        _load_samples(self)

    def wait(self, days: float) -> None:
        self._time.wait(days)

    def restart(self) -> None:
        """Close everything and open it again, as a new process would. Settings are read afresh."""
        super().close()
        self._open(novice=False)

    def close(self) -> None:
        super().close()
        self._folder.cleanup()

    def _open(self, novice: bool) -> None:
        super().__init__(self._folder.name, clock=self._time, novice=novice, sandbox=True, **self._parts)


@contextmanager
def sample_app(clock: SampleClock, *, novice: bool = False) -> Iterator[Ledgerly]:
    """Like `Playground`, for the commands and Studio: it has the parts that `LEDGERLY_APP` gives it."""
    with (
        TemporaryDirectory(prefix="ledgerly-playground-") as home,
        open_app(home, clock=clock, novice=novice, sandbox=True) as app,
    ):
        _load_samples(app)
        yield app


def _load_samples(app: Ledgerly) -> None:
    """The files stay out of the home, where the sample tickets would outlast a customer's erasure."""
    with TemporaryDirectory() as folder:
        app.billing.load(write_samples(Path(folder), app.now())[0])


class Step(Frozen):
    days_ago: float
    customer: str
    says: list[str]
    rejected_because: str | None = None
    answer: str | None = None
    published_as: str | None = None


@contextmanager
def lived_in() -> Iterator[Ledgerly]:
    """The samples with a few months behind them, so that the console has something on every page."""
    with sample_app(clock := SampleClock(), novice=True) as app:
        for number, step in enumerate(load_yaml(shipped("data") / "console.yaml", list[Step]), 101):
            clock.wait(-step.days_ago)
            for text in step.says:
                outcome = app.handle(step.customer, text, ticket_id=f"T-{number}")
            for approval in outcome.approvals:
                if step.rejected_because:
                    app.reject(approval.id, by="Mo", reason=step.rejected_because)
            if step.answer:
                app.answer(outcome.ticket_id, step.answer, by="Mo")
            for draft in app.answers.suggested() if step.published_as else ():
                app.answers.publish(draft.id, by="Mo", question=step.published_as or "")
            clock.wait(step.days_ago)
        app.memory.maintain()
        yield app


def write_samples(folder: Path, now: datetime) -> list[Path]:
    """Write each sample file that is not there yet, dated from `now`. Returns the paths of all of them."""
    today = now.replace(hour=0, minute=0, second=0, microsecond=0)

    def at(days: int, minutes: int = 0) -> str:
        return f"{today + timedelta(days=days, hours=9, minutes=minutes):%Y-%m-%dT%H:%M:%SZ}"

    folder.mkdir(parents=True, exist_ok=True)
    for name in NAMES:
        if not (folder / name).exists():
            template = Template((shipped("data") / f"{name}.jinja").read_text("utf-8"), keep_trailing_newline=True)
            (folder / name).write_text(template.render(at=at, day=lambda days: at(days)[:10]), "utf-8")
    return [folder / name for name in NAMES]
