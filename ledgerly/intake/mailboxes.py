"""Finds the letters in an .eml file, an mbox or a folder, and gives them oldest first.

Mailboxes are often saved newest first, and a reply makes no sense before its question. So one pass notes where
each letter lies and its date, and only then is each one read.
"""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple, cast

import dateparser

from ledgerly.errors import InvalidInputError
from ledgerly.intake import mime

LARGEST_LETTER = 40_000_000
"""Bytes, with attachments."""

_SEPARATOR = re.compile(rb"From (?:\S+ +\w{3},? .{0,20}\d:\d\d|\S{1,100}@\S{1,100}\s*$|MAILER-DAEMON)")
_HEADER = re.compile(r"(?im)^(from|to|date|subject|message-id|received|return-path|mime-version|delivered-to):")
_WHOLE_DATES = {
    "PARSERS": ["absolute-time"],
    "STRICT_PARSING": True,
    "DATE_ORDER": "DMY",
    "TIMEZONE": "UTC",
    "RETURN_AS_TIMEZONE_AWARE": True,
}


class Letter(NamedTuple):
    path: Path
    name: str
    number: int | None
    """Its place in an mbox."""
    start: int
    end: int
    sent_at: datetime | None = None

    @property
    def where(self) -> str:
        return f"{self.name}, message {self.number}" if self.number else self.name

    def read(self, most: int = LARGEST_LETTER) -> bytes:
        with self.path.open("rb") as file:
            file.seek(self.start)
            raw = file.read(min(self.end - self.start, most)).removeprefix(codecs.BOM_UTF8).lstrip()
        return re.sub(rb"(?m)^>(?=>*From )", b"", raw) if self.number else raw


def is_mail(head: str) -> bool:
    headers = head.lstrip().partition("\n\n")[0]
    names = {name.lower() for name in _HEADER.findall(headers)}
    starts_as_mail = re.match(r"[\w-]+:", headers) and len(names) > 1 and names - {"date", "subject", "to"}
    return bool(starts_as_mail or _SEPARATOR.match(headers.partition("\n")[0].encode()))


def files_in(path: Path) -> list[Path]:
    """The files in a folder and its subfolders whose names do not start with a dot. Empty if `path` is a file."""
    return sorted(file for file in path.rglob("[!.]*") if file.is_file())


def is_mail_file(path: Path) -> bool:
    return path.suffix.lower() in (".eml", ".mbox")


def letters_in(path: Path) -> list[Letter]:
    files = {path: path.name}
    if path.is_dir():
        files = {file: str(file.relative_to(path)) for file in files_in(path) if is_mail_file(file)}
    if not files:
        raise InvalidInputError(f"{path} is a folder with no .eml or .mbox files. Name one file in it.")
    letters = (each._replace(sent_at=_sent_at(each)) for file, name in files.items() for each in _letters(file, name))
    return sorted(letters, key=lambda letter: letter.sent_at or datetime.max.replace(tzinfo=UTC))


def _letters(path: Path, name: str) -> Iterator[Letter]:
    number, start, position = 0, 0, 0
    with path.open("rb") as file:
        is_mbox = file.read(1000).removeprefix(codecs.BOM_UTF8).lstrip().startswith(b"From ")
        file.seek(0)
        while is_mbox and (line := file.readline(65536)):
            if _SEPARATOR.match(line.removeprefix(codecs.BOM_UTF8)):
                if number:
                    yield Letter(path, name, number, start, position)
                number, start = number + 1, position + len(line)
            position += len(line)
    yield Letter(path, name, number or None, start, path.stat().st_size)


def _sent_at(letter: Letter) -> datetime | None:
    """Some mail programs write the date in their own language. A letter whose date cannot be read has none."""
    with suppress(ValueError, OverflowError):
        headers = mime.parse(re.split(rb"\n\r?\n", letter.read(65536), maxsplit=1)[0])
        without_comment = mime.header(headers, "date")[:80].partition("(")[0]
        return cast(datetime | None, dateparser.parse(without_comment, settings=_WHOLE_DATES))
    return None
