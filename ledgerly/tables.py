"""The rows of a CSV file, numbered as a spreadsheet numbers them. The header is the first line that reads as one."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ledgerly.lines import LONGEST_RECORD, TOO_LONG, lines_of

_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50


class Header(NamedTuple):
    names: list[str]
    separator: str
    line: int


def field_name(name: str) -> str:
    """`customer_id`, from "Customer ID", "customer-id" or "customerId"."""
    return "_".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def find_header(path: Path, is_header: Callable[[list[str]], object]) -> Header | None:
    return next((header for header in possible_headers(path) if is_header(header.names)), None)


def possible_headers(path: Path) -> Iterator[Header]:
    for number, line in enumerate(islice(lines_of(path), _HEADER_WITHIN), 1):
        for separator in _SEPARATORS:
            names = _trimmed(next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True)))
            yield Header(names, separator, number)


def rows_under(header: Header, path: Path) -> Iterator[tuple[str, dict[str, str] | str]]:
    """Yields each row's location, with its cells by column name, or with a message if it cannot be read."""
    csv.field_size_limit(max(csv.field_size_limit(), 2 * LONGEST_RECORD))
    names, lines = header.names, islice(lines_of(path), header.line, None)
    for number, cells in enumerate(_rows(lines, header.separator), header.line + 1):
        where = f"{path.name}, row {number}"
        if isinstance(cells, str):
            yield where, cells
        elif len(cells) > len(names):
            yield where, f"it has {len(cells)} cells for {len(names)} columns. Put the text in quotes"
        elif cells not in ([], ["```"], names):
            yield where, dict(reversed(list(zip(names, cells, strict=False))))


def _rows(lines: Iterator[str], separator: str) -> Iterator[list[str] | str]:
    """Each row's cells, or what is wrong with it. The lines that a stray quote swallowed are read again."""
    again, taken = deque[str](), list[str]()
    allowance = 2 * LONGEST_RECORD

    def one_row() -> Iterator[str]:
        length = 0
        while length <= LONGEST_RECORD and (line := again.popleft() if again else next(lines, "")):
            taken.append(line)
            length += len(line)
            yield line

    while True:
        taken.clear()
        try:
            cells = next(csv.reader(one_row(), delimiter=separator, strict=True, skipinitialspace=True), None)
        except csv.Error:
            if (allowance := allowance - sum(map(len, taken[1:]))) < 0:
                yield "too many quotes are out of place, so the rest was not read. Export the file again"
                return
            again.extendleft(reversed(taken[1:]))
            yield (
                TOO_LONG if len(taken[0]) > LONGEST_RECORD else 'a quote is out of place. Inside a text, write it as ""'
            )
            continue
        if cells is None:
            return
        yield TOO_LONG if sum(map(len, taken)) > LONGEST_RECORD else _trimmed(cells)


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1].strip():
        cells.pop()
    return [cell.strip() for cell in cells]
