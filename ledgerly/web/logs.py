"""One JSON object a line, on standard error, with no ticket text."""

import json
import logging
from datetime import UTC, datetime
from traceback import extract_tb

from ledgerly.errors import BillingError, StorageError


class JsonLines(logging.Formatter):
    """An exception's message may quote a ticket, so it is logged only for `StorageError` and `BillingError`."""

    def format(self, record: logging.LogRecord) -> str:
        args = tuple(map(_without_text, record.args)) if isinstance(record.args, tuple) else record.args
        line = {
            "at": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "event": str(record.msg) % args if args else str(record.msg),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and (error := record.exc_info[1]):
            places = [f"{frame.filename}:{frame.lineno}" for frame in extract_tb(error.__traceback__)]
            line |= {"error": str(_without_text(error)), "trace": places[-8:]}
        return json.dumps(line)


def as_json_lines() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(JsonLines())
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("ledgerly").setLevel(logging.INFO)


def _without_text(value: object) -> object:
    risky = isinstance(value, BaseException) and not isinstance(value, StorageError | BillingError)
    return type(value).__name__ if risky else value
