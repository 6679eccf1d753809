"""Arithmetic on amounts and days, for a model. Models slip at it, and the reply check wants to see the working."""

import ast
import operator
from collections.abc import Callable
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta
from simpleeval import InvalidExpression, SimpleEval, safe_mult

from ledgerly.errors import InvalidInputError

_OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: safe_mult,
    ast.Div: operator.truediv,
    ast.USub: operator.neg,
}


def _round(number: float, places: int = 0) -> float:
    return round(number, min(max(places, 0), 6))


_FUNCTIONS: dict[str, Callable[..., object]] = {
    "round": _round,
    "date": date.fromisoformat,
    "days": lambda count: timedelta(days=count),
    "months": lambda count: relativedelta(months=count),
}


def calculate(expression: str) -> str:
    """A number, a day such as 2026-03-08, or a number of days."""
    evaluator = SimpleEval(operators=_OPERATORS, functions=_FUNCTIONS, names={}, allowed_attrs={})
    try:
        match result := evaluator.eval(expression):
            case timedelta():
                return f"{result.days} days"
            case date():
                return result.isoformat()
            case int() | float() if abs(result) < 10**18:
                return f"{result:.6f}".rstrip("0").removesuffix(".")
    except (InvalidExpression, SyntaxError, ArithmeticError, TypeError, ValueError) as error:
        raise InvalidInputError(f"that cannot be worked out ({error}). Use plain numbers and + - * /") from None
    raise InvalidInputError("the result is no number and no day. Use plain numbers and + - * /")
