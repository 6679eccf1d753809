"""The sandbox's billing file, as people save it.

Spelling is forgiven here, once, so that the records themselves can stay strict. Meaning is never guessed:
an amount of 80.0 could be dollars or cents, so it is refused.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import Field

from ledgerly.billing.records import Charge, Customer, Invoice, Migration, Plan, Refund, Subscription
from ledgerly.billing.timestamps import DateOrder, order_shown_by, read_moment
from ledgerly.errors import InvalidInputError
from ledgerly.policy_files import DEEPEST, composed, read_text
from ledgerly.tables import field_name
from ledgerly.values import Frozen, Json, storable

LONGEST_BILLING_FILE = 100_000_000

_DAYS = ("period_start", "period_end")
_DATES = ("created_at", "started_at", "renews_at", "ends_at", "trial_ends_at", *_DAYS)
_AMOUNTS = ("amount", "credited", "due", "tax", "discount")
_KEYWORDS = ("currency", "status", "interval")


class BillingFile(Frozen):
    """Its lists are in the order of loading: a record comes after the one that says whose it is."""

    customers: list[Customer] = Field(default_factory=list)
    plans: list[Plan] = Field(default_factory=list)
    subscriptions: list[Subscription] = Field(default_factory=list)
    invoices: list[Invoice] = Field(default_factory=list)
    charges: list[Charge] = Field(default_factory=list)
    migrations: list[Migration] = Field(default_factory=list)
    refunds: list[Refund] = Field(default_factory=list)


def read_billing_file(path: Path, dates: DateOrder | None) -> Json:
    """The file's content in the standard spelling, ready to be checked as a `BillingFile`."""
    text = read_text(path, LONGEST_BILLING_FILE)
    if not text.strip():
        raise InvalidInputError(f"{path} is empty. A billing file is JSON, with lists such as customers and charges.")
    try:
        content = json.loads(text, object_pairs_hook=_without_repeats)
        if not isinstance(content, dict):
            raise ValueError("expected one JSON object, with lists such as customers and charges")
        _check_depth(content)
        content = _tidied(content)
        dates = dates or order_shown_by(record.get(field) for _, record in _records(content) for field in _DATES)
        for place, record in _records(content):
            for field, value in record.items():
                try:
                    record[field] = _respelled(field, value, dates)
                except ValueError as error:
                    raise ValueError(f"{place}.{field}: {error}") from None
    except json.JSONDecodeError as error:
        found = text[error.pos : error.pos + 20]
        raise InvalidInputError(f"{path}, line {error.lineno}: not valid JSON ({error.msg}, at {found!r}).") from None
    except RecursionError:
        raise InvalidInputError(f"{path} is nested more than {DEEPEST} levels deep. Nothing was loaded.") from None
    except ValueError as error:
        raise InvalidInputError(f"{path}: {error}. Nothing was loaded.") from None
    return content


def _without_repeats(pairs: list[tuple[str, Any]]) -> Json:
    """JSON would let the last of two amounts win silently."""
    fields: Json = {}
    for name, value in pairs:
        if fields.setdefault(name, value) is not value:
            raise ValueError(f"{name} is given twice in one object")
    return fields


def _check_depth(value: Any, depth: int = 0) -> None:
    if depth > DEEPEST:
        raise RecursionError
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        _check_depth(inner, depth + 1)


def _tidied(fields: Json) -> Json:
    """Normalises names and drops blanks. Otherwise two charges with the invoice "" would seem to pay the same one."""
    given = []
    for name, value in fields.items():
        if isinstance(value, str):
            value = composed(storable(value)).strip() or None
        elif isinstance(value, list):
            value = [_tidied(record) if isinstance(record, dict) else record for record in value]
        if value is not None:
            given.append((field_name(name), value))
    return _without_repeats(given)


def _records(content: Json) -> Iterator[tuple[str, Json]]:
    for name, records in content.items():
        if isinstance(records, list):
            for place, record in ((f"{name}[{n}]", each) for n, each in enumerate(records) if isinstance(each, dict)):
                yield place, record
                yield from _records({f"{place}.lines": record.get("lines")})


def _respelled(field: str, value: Any, dates: DateOrder | None) -> Any:
    if field in _DATES:
        moment = read_moment(value, dates)
        return moment.date() if field in _DAYS else moment
    if field in _KEYWORDS and isinstance(value, str):
        return value.lower()
    if field == "prices" and isinstance(value, dict):
        return {currency.strip(): _respelled("amount", amount, dates) for currency, amount in value.items()}
    if field == "contacts" and isinstance(value, list):
        return [email.strip() if isinstance(email, str) else email for email in value]
    if field in _AMOUNTS and isinstance(value, str | float):
        if not str(value).removeprefix("-").isdecimal():
            raise ValueError(f"Input should be a valid integer in minor units, as 8000 for $80.00 (got {value!r:.60})")
        return int(value)
    return value
