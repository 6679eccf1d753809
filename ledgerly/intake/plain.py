"""The plain ticket file: CSV or JSON Lines. A bad row is reported, and the rest go on."""

import csv
import io
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, BeforeValidator, ConfigDict

from ledgerly.billing.backend import Backend
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.policy_files import read_text
from ledgerly.values import Moment, Text, checked, digest

_COLUMNS = "It needs text and either customer_id or email, and may have ticket_id and created_at."


def _iso(value: object) -> object:
    """pydantic would read 20260301 as a count of seconds."""
    if isinstance(value, str) and value.isdigit() and len(value) < 9:
        raise ValueError("write the date as 2026-03-01 or 2026-03-01T09:00:00Z")
    return value


class Row(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, frozen=True)

    text: Text
    customer_id: str | None = None
    email: str | None = None
    ticket_id: str | None = None
    created_at: Annotated[Moment, BeforeValidator(_iso)] | None = None

    def sender(self, backend: Backend) -> str:
        """The customer's id, from the id or the email, and never from the text."""
        if self.customer_id:
            return self.customer_id
        if not self.email:
            raise InvalidInputError("it has neither a customer_id nor an email.")
        ids = [customer.id for customer in backend.customers_with_email(self.email)]
        if not ids:
            raise NotFoundError(
                f"no customer has the email {self.email}. Add it to the billing file, or give a customer_id."
            )
        if len(ids) > 1:
            raise InvalidInputError(f"{' and '.join(ids)} share the email {self.email}. Give a customer_id.")
        return ids[0]


class Entry(NamedTuple):
    where: str
    row: Row | InvalidInputError
    message_id: str = ""
    """The same for the same message, so that running a file twice handles nothing twice."""


def read_tickets(path: Path) -> list[Entry]:
    content = read_text(path)
    is_json = path.suffix.lower() in (".jsonl", ".ndjson") or content.lstrip().startswith("{")
    file_id = digest(content)
    entries, seen = [], Counter[str]()
    for place, fields in _json_lines(content) if is_json else _csv_rows(content, path):
        where = f"{path.name}, {place}"
        try:
            if isinstance(fields, str):
                raise InvalidInputError(f"{where}: {fields}.")
            row = checked(Row, {_column(k): v for k, v in fields.items() if v is not None and str(v).strip()}, where)
        except InvalidInputError as error:
            entries.append(Entry(where, error))
            continue
        # With no ticket and no date, the same words in another file are another message.
        key = digest(row.model_dump(), None if row.ticket_id or row.created_at else file_id)
        seen[key] += 1
        entries.append(Entry(where, row, f"row_{key}_{seen[key]}"))
    return entries


def _json_lines(content: str) -> Iterator[tuple[str, Mapping[str, Any] | str]]:
    for number, line in enumerate(content.split("\n"), 1):
        if line.strip():
            try:
                fields = json.loads(line)
                yield (
                    f"line {number}",
                    fields if isinstance(fields, dict) else "expected one JSON object on the line",
                )
            except json.JSONDecodeError as error:
                yield f"line {number}", f"not valid JSON ({error.msg})"


def _csv_rows(content: str, path: Path) -> Iterator[tuple[str, Mapping[str, Any] | str]]:
    first_line = content.lstrip().partition("\n")[0]
    csv.field_size_limit(max(csv.field_size_limit(), len(content)))
    reader = csv.reader(
        io.StringIO(content, newline=""),
        delimiter=max(",;\t", key=first_line.count),
        strict=True,
        skipinitialspace=True,
    )
    header: list[str] = []
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if not any(cell.strip() for cell in cells):
                continue
            if not header:
                header = [_column(cell) for cell in cells]
                if "text" not in header or not {"customer_id", "email"}.intersection(header):
                    raise InvalidInputError(f"{path.name} has the columns {', '.join(header)[:200]}. {_COLUMNS}")
            elif len(cells) > len(header):
                yield (
                    f"row {number}",
                    f"it has {len(cells)} cells for {len(header)} columns. Put the text in quotes",
                )
            else:
                yield f"row {number}", dict(zip(header, cells, strict=False))
    except csv.Error as error:
        raise InvalidInputError(
            f"{path.name}, row {number + 1}: a quote is out of place ({error}). Nothing was handled."
        ) from None
    if not header:
        raise InvalidInputError(f"{path.name} is empty. {_COLUMNS}")


def _column(name: str) -> str:
    return "_".join(name.lower().replace("-", " ").split())
