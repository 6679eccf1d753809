"""Reads one export, or a folder of them.

A row that cannot be read refuses the whole load, since it might have held a refund or a dispute.
Only a row that belongs to no customer is left out, and reported.
"""

from collections.abc import Iterator
from pathlib import Path

from pydantic import ValidationError

from ledgerly.billing.exports.cells import Row, decimal_marks_shown_by
from ledgerly.billing.exports.merging import Exported
from ledgerly.billing.exports.rows import AMOUNTS, EXPORTS, Export
from ledgerly.billing.timestamps import DateOrder, order_shown_by
from ledgerly.errors import InvalidInputError
from ledgerly.policy_files import composed, open_text
from ledgerly.tables import Header, field_name, find_header, rows_under
from ledgerly.values import explain, storable

_TABLES = (".csv", ".tsv")
_KINDS = "a Stripe Dashboard export of payments, invoices, subscriptions or customers"
_OTHER_NAMES = {"customer": "customer_id", "customer_id": "customer", "date": "created"}
_DATES = ("created", "date", "refunded", "start", "current_period_end", "maximum_line_item_period_end")


def is_export(path: Path) -> bool:
    """Otherwise it is a JSON billing file."""
    if path.is_dir() or path.suffix.lower() in _TABLES:
        return True
    if path.suffix.lower() == ".json" or not path.is_file():
        return False
    with open_text(path) as file:
        return not file.read(4096).lstrip().startswith(("{", "["))


def read_exports(path: Path, dates: DateOrder | None) -> Exported:
    files = sorted(each for each in path.rglob("*") if _is_shown(each, path)) if path.is_dir() else [path]
    headers = {file: find_header(file, _kind) for file in files if file == path or file.suffix.lower() in _TABLES}
    found = [(kind, file, header) for file, header in headers.items() if header and (kind := _kind(header.names))]
    if not found:
        problem = "holds no CSV file that is" if path.is_dir() else "is not"
        needs = ", ".join(EXPORTS[0].needs)
        raise InvalidInputError(f"{path} {problem} {_KINDS}. A payments export has the columns {needs}.")
    exported = Exported()
    exported.left_out += [f"{file.name}: left out, as it is not {_KINDS}." for file in files if not headers.get(file)]
    for kind, file, header in sorted(found, key=lambda each: -EXPORTS.index(each[0])):
        for where, row in _rows(kind, file, header, dates):
            if row.text(kind.customer) is None:
                what = f"{row.text('id') or 'it':.60}"
                exported.left_out.append(f"{where}: {what} has no customer, so it was left out.")
                continue
            try:
                for record in kind.records(row):
                    exported.add(record, is_customer_list=kind.name == "customers")
            except ValueError as error:
                raise _refusal(where, explain(error) if isinstance(error, ValidationError) else error) from None
    return exported


def _rows(kind: Export, file: Path, header: Header, dates: DateOrder | None) -> Iterator[tuple[str, Row]]:
    columns = _columns(header.names)
    if missing := [name for name in kind.needs if _column(name) not in columns]:
        raise _refusal(file.name, f"an export of {kind.name} needs {', '.join(missing)}. Export it with all columns")

    def cells() -> Iterator[tuple[str, dict[str, str]]]:
        for where, row in rows_under(header, file):
            if isinstance(row, str):
                raise _refusal(where, row)
            yield where, {column: composed(storable(row[name])) for column, name in columns.items() if name in row}

    sums, days = list[str](), list[str]()
    for _, row in cells():
        sums += filter(None, map(row.get, AMOUNTS))
        days += filter(None, map(row.get, _DATES))
    dates, marks = dates or order_shown_by(days), decimal_marks_shown_by(sums)
    return ((where, Row(row, dates, marks)) for where, row in cells())


def _kind(names: list[str]) -> Export | None:
    columns = _columns(names)
    return next((kind for kind in EXPORTS if "id" in columns and kind.told_by & columns.keys()), None)


def _columns(names: list[str]) -> dict[str, str]:
    """The file's own name for each column."""
    found = {_column(name): name for name in reversed(names)}
    return {column: found[other] for column, other in _OTHER_NAMES.items() if other in found} | found


def _column(name: str) -> str:
    """`created`, from "Created date (UTC)" or the older "Created (UTC)"."""
    return field_name(name).removesuffix("_utc").removesuffix("_date")


def _is_shown(file: Path, folder: Path) -> bool:
    return file.is_file() and not any(part.startswith((".", "~$", "__")) for part in file.relative_to(folder).parts)


def _refusal(where: str, cause: object) -> InvalidInputError:
    return InvalidInputError(f"{where}: {cause}. Nothing was loaded.")
