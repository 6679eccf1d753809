"""Lays out line charts for the report's template, which draws them as inline SVG."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import ceil, floor, log10

WIDTH, HEIGHT = 520, 250
LEFT, RIGHT, TOP, BOTTOM = 48, 16, 12, 40


@dataclass(frozen=True)
class Chart:
    title: str
    note: str
    lines: Mapping[str, Sequence[float | None]]
    """Each has one value for each ticket, or None where there is nothing to measure."""
    marks: Sequence[tuple[int, str]] = ()
    """Tickets to flag, with what happened there."""
    unit: str = "ticket"

    @property
    def length(self) -> int:
        return max(map(len, self.lines.values()), default=1)

    @property
    def y_ticks(self) -> list[float]:
        return _ticks(max((value or 0 for line in self.lines.values() for value in line), default=1))

    @property
    def x_ticks(self) -> list[float]:
        return [tick for tick in _ticks(self.length) if tick <= self.length]

    def x(self, ticket: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * ticket / self.length, 1)

    def y(self, value: float, top: float) -> float:
        return round(HEIGHT - BOTTOM - (HEIGHT - TOP - BOTTOM) * value / top, 1)

    def points(self, name: str) -> str:
        top = self.y_ticks[-1]
        values = enumerate(self.lines[name], 1)
        return " ".join(f"{self.x(ticket)},{self.y(value, top)}" for ticket, value in values if value is not None)


def _ticks(most: float) -> list[float]:
    """Round, whole numbers from 0 to at least `most`, in at most five steps."""
    rough = max(most / 5, 1)
    step = next(size for factor in (1, 2, 5, 10) if (size := factor * 10 ** floor(log10(rough))) >= rough)
    return [step * count for count in range(max(ceil(most / step), 1) + 1)]
