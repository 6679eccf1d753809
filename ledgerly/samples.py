"""The sample customers and tickets. Their files give dates as days from today, so they never go stale."""

from datetime import datetime, timedelta
from pathlib import Path

from jinja2 import Template

from ledgerly.policy_files import shipped

NAMES = ("billing.json", "tickets.csv")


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
