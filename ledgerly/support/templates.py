"""The Jinja filters of `policies/replies.yaml`. A reply names records in plain words, and a note keeps their ids."""

from collections import Counter
from collections.abc import Mapping, Sequence
from datetime import datetime
from functools import lru_cache
from typing import Any

from jinja2 import StrictUndefined, Template, pass_context
from jinja2.runtime import Context
from jinja2.sandbox import SandboxedEnvironment

from ledgerly.billing.money import money
from ledgerly.support.naming import day_name

Record = Mapping[str, Any]


def _day(moment: str) -> str:
    return day_name(datetime.fromisoformat(moment))


def _money(value: Any, currency: str | None = None) -> str:
    """Takes a record, or a number and its currency."""
    return money(value, currency) if currency else money(value["amount"], value["currency"])


def _series(items: Sequence[str]) -> str:
    *most, last = list(items) or [""]
    return f"{', '.join(most)} and {last}" if most else last


def _invoice(invoice: Record) -> str:
    return f"{invoice.get('number') or invoice['id']} ({_money(invoice)}, {_day(invoice['created_at'])})"


def _charge_with_id(charge: Record) -> str:
    return f"{charge['id']} ({_money(charge)}, {_day(charge['created_at'])})"


@pass_context
def _named(context: Context, value: object) -> object:
    """Every value passes through this, so an id becomes its name in an operator's own templates too."""
    return context.get("record_names", {}).get(value, value) if isinstance(value, str) else value


@pass_context
def _charge(context: Context, charge: Record) -> str:
    name = context["record_names"].get(charge["id"], f"the charge of {_money(charge)} on {_day(charge['created_at'])}")
    return f"{name}{_for_invoice(context, charge)}"


@pass_context
def _payments(context: Context, charges: Sequence[Record]) -> str:
    """Such as "$80.00 twice on 8 March 2026 (invoice 1042)"."""
    alike = Counter((_money(each), f"on {_day(each['created_at'])}{_for_invoice(context, each)}") for each in charges)
    often = {1: "", 2: " twice"}
    return _series([f"{amount}{often.get(n, f' {n} times')} {when}" for (amount, when), n in alike.items()])


def _for_invoice(context: Context, charge: Record) -> str:
    return f" (invoice {number})" if (number := context["invoice_numbers"].get(charge["id"])) else ""


def _environment(**options: Any) -> SandboxedEnvironment:
    environment = SandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True, **options)
    environment.filters.update(day=_day, money=_money, invoice=_invoice, series=_series, payments=_payments)
    return environment


_said, _noted = _environment(finalize=_named), _environment()
_said.filters.update(charge=_charge)
_noted.filters.update(charge=_charge_with_id)


@lru_cache(maxsize=512)
def template(source: str) -> Template:
    return _said.from_string(source)


@lru_cache(maxsize=512)
def note_template(source: str) -> Template:
    return _noted.from_string(source)
