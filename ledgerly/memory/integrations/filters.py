"""LangGraph's filters on a stored value: equality, nested fields, and operators such as `$gt`."""

import operator
from collections.abc import Callable, Mapping
from typing import Any

from ledgerly.errors import InvalidInputError

Comparison = Callable[[Any, Any], bool]

_EQUALITY: dict[str, Comparison] = {"$eq": operator.eq, "$ne": operator.ne}
_ORDER: dict[str, Comparison] = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def matches(value: Mapping[str, Any], filter: Mapping[str, Any]) -> bool:
    return all(_fits(value.get(name), wanted) for name, wanted in filter.items())


def _fits(held: Any, wanted: Any) -> bool:
    if isinstance(wanted, list | tuple):
        return isinstance(held, list) and len(held) == len(wanted) and all(map(_fits, held, wanted))
    if not isinstance(wanted, Mapping):
        return bool(held == wanted)
    if any(name.startswith("$") for name in wanted):
        return all(_compares(held, name, bound) for name, bound in wanted.items())
    return isinstance(held, dict) and matches(held, wanted)


def _compares(held: Any, name: str, bound: Any) -> bool:
    """Text that is no number, such as a date, is ordered as text. A value that has no order matches no bound."""
    if name in _EQUALITY:
        return _EQUALITY[name](held, bound)
    if name not in _ORDER:
        raise InvalidInputError(f"The filter has no operator {name}. Use one of {', '.join(_EQUALITY | _ORDER)}.")
    try:
        return _ORDER[name](float(held), float(bound))
    except (TypeError, ValueError, OverflowError):
        return isinstance(held, str) and isinstance(bound, str) and _ORDER[name](held, bound)
