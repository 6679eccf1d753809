"""A page of a long list, with its count and the ways to the pages beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from starlette.datastructures import URL, QueryParams

T = TypeVar("T")
PAGE = 50
FEW = 10
"""The size of a list that shares its page with others."""


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    total: int
    offset: int
    size: int
    here: URL
    parameter: str
    """Several lists can share an address, each with its own offset. It is also the id of the list's section."""

    @property
    def previous(self) -> str | None:
        return self._at(max(self.offset - self.size, 0)) if self.offset else None

    @property
    def next(self) -> str | None:
        return self._at(self.offset + self.size) if self.offset + self.size < self.total else None

    def _at(self, offset: int) -> str:
        return str(self.here.include_query_params(**{self.parameter: offset}).replace(fragment=self.parameter))


def offset_in(here: URL, parameter: str, total: int, size: int) -> int:
    """One that is past the end, as when the last item of the last page has been dealt with, gives the last page."""
    asked = QueryParams(here.query).get(parameter, "")
    return min(int(asked) if asked.isdecimal() and len(asked) < 10 else 0, max(total - 1, 0) // size * size)


def page_of(everything: Sequence[T], here: URL, parameter: str = "offset", size: int = PAGE) -> Page[T]:
    offset = offset_in(here, parameter, len(everything), size)
    return Page(everything[offset : offset + size], len(everything), offset, size, here, parameter)
