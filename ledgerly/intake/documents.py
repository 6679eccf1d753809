"""The records in a JSON file: one on each line, or in a list that may be far larger than memory."""

import json
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, TextIO

import ijson

from ledgerly.intake.messages import Fault
from ledgerly.lines import LONGEST_RECORD, TOO_LONG, is_filler, lines_of
from ledgerly.policy_files import DEEPEST, open_text
from ledgerly.values import Json

_TICKET_LISTS = ("tickets", "results", "conversations", "messages", "data", "items", "records", "rows")
_TOO_DEEP = f"it is nested more than {DEEPEST} levels deep"

Events = Iterator[tuple[str, Any]]


def json_records(path: Path) -> Iterator[tuple[str, Json] | Fault]:
    """Each ticket, out of whatever an API wrapped it in."""
    number = 0
    for line, value in _values(path):
        for record in _unwrapped(value):
            number += 1
            where = f"{path.name}, line {line}" if line else f"{path.name}, record {number}"
            if isinstance(record, dict):
                yield where, record
            else:
                yield Fault(where, str(record) if isinstance(record, ValueError) else "expected a JSON object")


def side_loaded_users(path: Path) -> Iterator[Any]:
    """The `users` of a Zendesk API response. They come after the tickets, so they take a separate pass."""
    for _, value in _values(path):
        if isinstance(value, dict) and isinstance(users := value.get("users"), list):
            yield from users


def _unwrapped(value: Any) -> list[Any]:
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if "description" in value or "source" in value or "text" in value:
        return [value]
    for name in ("ticket", "conversation"):
        if isinstance(value.get(name), dict):
            return [{"comments": value.get("comments")} | value[name]]
    lists = [value[name] for name in _TICKET_LISTS if isinstance(value.get(name), list)]
    only_users = [name for name, found in value.items() if isinstance(found, list)] == ["users"]
    records = [record for found in lists for record in found] if lists or only_users else [value]
    return [r for r in records if not isinstance(r, dict) or r.get("result_type", "ticket") == "ticket"]


def _values(path: Path) -> Iterator[tuple[int | None, Any]]:
    """Each value with its line, if it has one to itself. In place of one that cannot be read comes a ValueError."""
    if _has_a_value_on_each_line(path):
        yield from ((number, _parse(line)) for number, line in enumerate(lines_of(path), 1) if not is_filler(line))
        return
    with open_text(path) as file:
        try:
            yield from ((None, value) for value in _pieces(_Meter(file)))
        except ijson.JSONError as error:
            cause = str(error).removeprefix("b'").replace("\\n", "\n").partition("\n")[0].rstrip(".")
            yield None, ValueError(f"not valid JSON ({cause}), so the rest was not read")
        except ArithmeticError:
            yield None, ValueError("a number is too large, so the rest was not read")
        except ValueError as error:
            yield None, ValueError(f"{error}, so the rest was not read")


def _has_a_value_on_each_line(path: Path) -> bool:
    """Whether the file is JSON Lines. Three lines are checked, as the first may be broken."""
    first, *others = islice((line.rstrip() for line in lines_of(path) if not is_filler(line)), 3)
    if isinstance(_parse(first), dict):
        return True
    opens_a_list = first.lstrip().startswith("[") or first.endswith(("[", "{", ",", ":"))
    return not opens_a_list and any(line.startswith("{") and isinstance(_parse(line), dict) for line in others)


def _parse(line: str) -> Any:
    if len(line) > LONGEST_RECORD:
        return ValueError(TOO_LONG)
    try:
        return json.loads(line.lstrip("\ufeff"), strict=False)
    except RecursionError:
        return ValueError(_TOO_DEEP)
    except ValueError as error:
        return ValueError(f"not valid JSON ({getattr(error, 'msg', error)})")


class _Meter:
    """Gives ijson the UTF-8 that it needs, and stops a record that never ends."""

    def __init__(self, file: TextIO) -> None:
        self._file = file
        self.in_this_record = 0

    def read(self, size: int) -> bytes:
        self.in_this_record += size
        if self.in_this_record > LONGEST_RECORD + 2 * size and size:
            raise ValueError(TOO_LONG)
        return self._file.read(size).encode()


def _pieces(meter: _Meter) -> Iterator[Any]:
    """A long list comes as many lists of one: {"tickets": [a, b]} gives {"tickets": [a]}, then {"tickets": [b]}."""
    events: Events = ijson.basic_parse(meter, multiple_values=True)

    def items() -> Iterator[Any]:
        for event in iter(events.__next__, ("end_array", None)):
            yield _build(event, events)
            meter.in_this_record = 0

    for event in events:
        if event[0] == "start_array":
            yield from items()
        elif event[0] == "start_map":
            rest: Json = {}
            for _, name in iter(events.__next__, ("end_map", None)):
                start = next(events)
                if start[0] == "start_array" and name in (*_TICKET_LISTS, "users"):
                    yield from ({name: [item]} for item in items())
                    rest[name] = []
                else:
                    rest[name] = _build(start, events)
            yield rest
        else:
            yield event[1]
        meter.in_this_record = 0


def _build(event: tuple[str, Any], events: Events) -> Any:
    builder, depth = ijson.ObjectBuilder(), 0
    while True:
        builder.event(*event)
        depth += event[0].startswith("start_") - event[0].startswith("end_")
        if depth > DEEPEST:
            raise ValueError(_TOO_DEEP)
        if depth == 0:
            return builder.value
        event = next(events)
