"""Reads a file a line at a time, without ever holding more than one record's worth."""

from collections.abc import Iterator
from pathlib import Path

from ledgerly.policy_files import open_text

LONGEST_RECORD = 5_000_000
"""Characters in one row, line or ticket."""
TOO_LONG = f"it is over the limit of {LONGEST_RECORD:,} characters"


def lines_of(path: Path) -> Iterator[str]:
    """A line that is too long is cut just past the limit, which is how its reader can tell."""
    with open_text(path) as file:
        while line := file.readline(LONGEST_RECORD + 1):
            rest = line
            while rest and not rest.endswith("\n"):
                rest = file.readline(LONGEST_RECORD)
            yield line


def is_filler(line: str) -> bool:
    """Blank, a comment, or the fence that comes along when a file is copied from a chat."""
    return not line.strip() or line.lstrip().startswith(("```", "//", "#"))
