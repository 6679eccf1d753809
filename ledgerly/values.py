"""The value types that every layer shares, and the checks made where input enters."""

import hashlib
import json
from collections.abc import Callable
from datetime import UTC, datetime
from functools import cache
from typing import Annotated, Any, Self, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, TypeAdapter, ValidationError

from ledgerly.errors import InvalidInputError

T = TypeVar("T")
Clock = Callable[[], datetime]
Json = dict[str, Any]

LONGEST_TEXT = 100_000
LONGEST_ID = 255


class Frozen(BaseModel):
    """An immutable value that refuses fields it does not know."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    def replace(self, **changes: object) -> Self:
        """A copy with some fields changed. The values are not validated."""
        if not changes.keys() <= self.__pydantic_fields__.keys():
            raise TypeError(f"{type(self).__name__} has no field {min(changes.keys() - self.__pydantic_fields__)}")
        return self.model_copy(update=changes)

    def to_json(self) -> Json:
        return self.model_dump(mode="json")


class Usage(BaseModel):
    """Calls to the LLM, and their tokens as the server counted them."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(**{name: count + getattr(other, name) for name, count in self})


def _in_utc(moment: datetime) -> datetime:
    try:
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except OverflowError:
        raise ValueError("it is beyond the calendar") from None


def _plausible(moment: datetime) -> datetime:
    if not 1900 <= moment.year < 3000:
        raise ValueError("the year must be from 1900 to 2999")
    return moment


def storable(value: Any) -> Any:
    """JSON without what a database or a checkpoint would choke on: NULs, lone surrogates and huge numbers."""
    if isinstance(value, str):
        return value.encode(errors="replace").decode().replace("\0", "")
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [storable(item) for item in value]
    return str(value) if isinstance(value, int | float) and not abs(value) < 2**63 else value


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("it is empty")
    return text


def _at_most(characters: int) -> BeforeValidator:
    def check(text: object) -> object:
        if isinstance(text, str) and len(text) > characters:
            raise ValueError(f"it has {len(text):,} characters, and the limit is {characters:,}")
        return text

    return BeforeValidator(check)


def _exact(id: str) -> str:
    if storable(id) != id:
        raise ValueError("it holds a NUL or half of a surrogate pair")
    return id


Moment = Annotated[datetime, AfterValidator(_in_utc)]
"""A time in UTC. One written without a zone is taken to be in UTC."""

When = Annotated[Moment, AfterValidator(_plausible)]
"""A time that a caller gives, with room to count years on either side of it."""

Text = Annotated[str, AfterValidator(storable), AfterValidator(_not_blank)]
"""Text that is not blank and can be stored."""

Prose = Annotated[Text, _at_most(LONGEST_TEXT)]
"""Text as it comes in from outside."""

Id = Annotated[str, _at_most(LONGEST_ID), AfterValidator(_not_blank), AfterValidator(_exact)]
"""An id is refused rather than mended, since two ids must never become one."""


def checked(shape: type[T], value: object, where: str, error: type[Exception] = InvalidInputError) -> T:
    """Validate `value`, or raise an error that names `where` it came from, the field and the cause."""
    try:
        return _adapter(shape).validate_python(value)  # type: ignore[no-any-return, arg-type]
    except ValidationError as invalid:
        raise error(f"{where}: {explain(invalid)}") from None


_adapter = cache(TypeAdapter)


def checked_clock(clock: Clock | None) -> Clock:
    """A clock that gives UTC. A bad one fails here, before anything is opened."""

    def now() -> datetime:
        time = clock() if clock else datetime.now(UTC)
        if not isinstance(time, datetime) or time.tzinfo is None:
            raise InvalidInputError(f"The clock returned {time!r}. It must return a datetime with a time zone.")
        return time.astimezone(UTC)

    now()
    return now


def explain(invalid: ValidationError, most: int = 5) -> str:
    causes = []
    for fault in invalid.errors()[:most]:
        field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
        cause = fault["msg"].removeprefix("Value error, ").replace("Extra inputs are not permitted", "unknown field")
        # A long value is not repeated: it is likely a ticket's text, and errors end up in logs.
        if fault["type"] != "extra_forbidden" and isinstance(fault["input"], str | int | float):
            cause += f" (got {shown!r})" if len(shown := str(fault["input"])) <= 60 else ""
        causes.append(f"{field.lstrip('.')}: {cause}" if field else cause)
    more = invalid.error_count() - most
    return "; ".join(causes) + (f"; and {more} more" if more > 0 else "")


def digest(*parts: object) -> str:
    """A short, stable name for `parts`. Ids made with it let a repeated step find its own earlier write."""
    return hashlib.sha256(json.dumps(parts, default=str, sort_keys=True).encode()).hexdigest()[:16]
