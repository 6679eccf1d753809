"""The console's templates. Everything in them is escaped."""

from datetime import datetime, timedelta
from pathlib import Path
from urllib.parse import quote

from babel.dates import format_timedelta
from fastapi.templating import Jinja2Templates

from ledgerly.billing.money import major, money
from ledgerly.memory.kinds.reflective import lesson_in
from ledgerly.memory.model import Memory

CURVE_DAYS = 365


def forgetting_curve(memory: Memory, now: datetime) -> dict[str, object]:
    """In a box of 100 by 24: a year from the memory's last use, with a dot for now."""

    def point(days: float) -> tuple[float, float]:
        left = memory.retention(memory.last_used_at + timedelta(days=days))
        return round(2 + 96 * days / CURVE_DAYS, 1), round(22 - 20 * left, 1)

    age = min(max((now - memory.last_used_at) / timedelta(days=1), 0), CURVE_DAYS)
    return {"line": " ".join("{},{}".format(*point(days)) for days in range(0, CURVE_DAYS + 1, 10)), "now": point(age)}


templates = Jinja2Templates(Path(__file__).parent / "templates")
templates.env.trim_blocks = templates.env.lstrip_blocks = True
templates.env.globals.update(money=money, major=major, lesson_in=lesson_in, curve=forgetting_curve)
templates.env.filters.update(
    segment=lambda id: quote(id, safe=""),
    words=lambda name: name.replace("_", " "),
    sentence=lambda text: text[:1].upper() + text[1:],
    day=lambda at: f"{at.day} {at:%b %Y}",
    minute=lambda at: f"{at.day} {at:%b %Y, %H:%M} UTC",
    before=lambda at, now: format_timedelta(at - now, add_direction=True, granularity="minute", locale="en"),
)
