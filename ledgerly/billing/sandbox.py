"""A billing system in one table: in a SQLite file of its own, or beside the records on PostgreSQL.

It pays whatever it is asked to, twice if asked twice. Safety has to come from the ledger,
and this is what lets a test see the ledger fail.
"""

import logging
from collections.abc import Mapping
from functools import lru_cache, partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar
from uuid import uuid4

from sqlalchemy import (
    JSON,
    Column,
    ColumnElement,
    Connection,
    Index,
    MetaData,
    String,
    Table,
    Text,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
)

from ledgerly.billing.exports.reading import is_export, read_exports
from ledgerly.billing.files import BillingFile, read_billing_file
from ledgerly.billing.records import Charge, Customer, Invoice, Migration, Plan, Record, Refund, Subscription
from ledgerly.billing.timestamps import DateOrder
from ledgerly.errors import InvalidInputError, NotFoundError
from ledgerly.storage.database import Database
from ledgerly.values import Clock, checked, storable

log = logging.getLogger(__name__)

R = TypeVar("R", bound=Record)

RECORDS = Table(
    "records",
    MetaData(),
    Column("kind", String, primary_key=True),
    Column("id", String, primary_key=True),
    Column("customer_id", String),
    Column("body", JSON, nullable=False),
    Index("records_of_a_customer", "customer_id", "kind"),
)
_ONE = select(RECORDS.c.body).filter_by(kind=bindparam("kind"), id=bindparam("id"))
_OWNED = (
    select(cast(RECORDS.c.body, Text))
    .select_from(RECORDS)
    .filter_by(kind=bindparam("kind"), customer_id=bindparam("id"))
)


def prepare(database: Database) -> None:
    with database.alone(), database.transaction() as connection:
        RECORDS.create(connection, checkfirst=True)


class Sandbox:
    def __init__(self, database: Database, clock: Clock) -> None:
        self._clock = clock
        self._database = database
        prepare(database)

    def load(self, path: str | PathLike[str], *, dates: DateOrder | None = None) -> list[str]:
        """Add a billing file, a CSV export from Stripe's Dashboard or a folder of exports, whole or not at all.

        A record replaces an earlier one with its id. An export's rows that have no customer are left out:
        each is logged as a warning, and returned.
        """
        if not is_export(Path(path)):
            self.add(read_billing_file(Path(path), dates), where=str(path))
            return []
        exported = read_exports(Path(path), dates)
        with self._database.transaction() as connection:
            for record in exported.over(partial(_held, connection), partial(_refunds_of, connection)):
                _save(connection, record)
        for sentence in exported.left_out:
            log.warning("%s", sentence)
        return exported.left_out

    def add(self, content: Mapping[str, Any], where: str = "billing records") -> None:
        """Like `load`, for content that is already in memory."""
        file = checked(BillingFile, content, where)
        with self._database.transaction() as connection:
            for name, records in file:
                seen: dict[str, Record] = {}
                for number, record in enumerate(records):
                    try:
                        if seen.setdefault(record.id, record) != record:
                            raise NotFoundError(f"two different records have the id {record.id}")
                        _save(connection, record)
                    except NotFoundError as fault:
                        raise InvalidInputError(f"{where}: {name}[{number}]: {fault}. Nothing was loaded.") from None

    def customer(self, customer_id: str) -> Customer | None:
        rows = (
            self._database.rows(_ONE, kind="Customer", id=customer_id) if storable(customer_id) == customer_id else []
        )
        return next((Customer.model_validate(row.body) for row in rows), None)

    def customers(self, most: int) -> list[Customer]:
        first = select(RECORDS.c.id).filter_by(kind="Customer").order_by(RECORDS.c.id).limit(most)
        return self._find(Customer, RECORDS.c.id.in_(first))

    def customers_with_id_in_any_case(self, customer_id: str) -> list[Customer]:
        return self._find(Customer, func.lower(RECORDS.c.id) == func.lower(customer_id))

    def customers_with_email(self, email: str) -> list[Customer]:
        """Those whose own email it is, or else those who list it among their contacts."""
        if owners := self._find(Customer, func.lower(RECORDS.c.body["email"].as_string()) == func.lower(email)):
            return owners
        with_contacts = self._find(Customer, RECORDS.c.body["contacts"].as_string() != "[]")
        return [customer for customer in with_contacts if email.lower() in map(str.lower, customer.contacts)]

    def plans(self) -> list[Plan]:
        return self._find(Plan)

    def subscriptions(self, customer_id: str) -> list[Subscription]:
        return self._owned(Subscription, customer_id)

    def invoices(self, customer_id: str) -> list[Invoice]:
        return self._owned(Invoice, customer_id)

    def charges(self, customer_id: str) -> list[Charge]:
        return self._owned(Charge, customer_id)

    def refunds(self, customer_id: str) -> list[Refund]:
        return self._owned(Refund, customer_id)

    def migrations(self, customer_id: str) -> list[Migration]:
        return self._owned(Migration, customer_id)

    def check_writable(self) -> None:
        """It always is."""

    def create_refund(self, charge_id: str, amount: int, reference: str) -> Refund:
        refund = Refund(
            id=f"re_{uuid4().hex[:12]}",
            charge_id=charge_id,
            amount=amount,
            status="succeeded",
            created_at=self._clock(),
            reference=reference,
        )
        with self._database.transaction() as connection:
            return _save(connection, refund)

    def change_plan(self, customer_id: str, plan: str, reference: str) -> Migration:
        if made := self._find(Migration, RECORDS.c.id == f"mig_{reference}"):
            return made[0]
        subscriptions = self.subscriptions(customer_id)
        with self._database.transaction() as connection:
            customer = _get(connection, Customer, customer_id)
            _save(connection, customer.replace(plan=plan))
            for subscription in subscriptions:
                if subscription.wanted and customer.plan in (None, subscription.plan):
                    _save(connection, subscription.replace(plan=plan))
            migration = Migration(
                id=f"mig_{reference}",
                customer_id=customer_id,
                from_plan=customer.plan,
                to_plan=plan,
                created_at=self._clock(),
            )
            return _save(connection, migration)

    def close(self) -> None:
        self._database.close()

    def _owned(self, kind: type[R], customer_id: str) -> list[R]:
        found = (_parsed(kind, body) for (body,) in self._database.rows(_OWNED, kind=kind.__name__, id=customer_id))
        return sorted(found, key=lambda record: (getattr(record, "created_at", 0), record.id))

    def _find(self, kind: type[R], *conditions: ColumnElement[bool]) -> list[R]:
        query = select(RECORDS.c.id, RECORDS.c.body).where(RECORDS.c.kind == kind.__name__, *conditions)
        return [kind.model_validate(row.body) for row in sorted(self._database.rows(query), key=lambda r: r.id)]


@lru_cache(maxsize=10_000)
def _parsed(kind: type[Record], body: str) -> Any:
    """A turn reads the same records several times. The key is the stored text, so a change is never missed."""
    return kind.model_validate_json(body)


def _held(connection: Connection, kind: type[R], id: str) -> R | None:
    body = connection.scalar(_ONE, {"kind": kind.__name__, "id": id})
    return None if body is None else kind.model_validate(body)


def _get(connection: Connection, kind: type[R], id: str) -> R:
    if (record := _held(connection, kind, id)) is None:
        raise NotFoundError(f"no {kind.__name__.lower()} has the id {id}")
    return record


def _refunds_of(connection: Connection, charge_id: str) -> list[Refund]:
    bodies = connection.scalars(_OWNED, {"kind": "Refund", "id": _get(connection, Charge, charge_id).customer_id})
    return [refund for body in bodies if (refund := _parsed(Refund, body)).charge_id == charge_id]


def _save(connection: Connection, record: R) -> R:
    owner = getattr(record, "customer_id", None)
    if isinstance(record, Refund):
        charge = _get(connection, Charge, record.charge_id)
        owner, record = charge.customer_id, record.replace(currency=charge.currency)
    elif owner:
        _get(connection, Customer, owner)
    row = {"kind": type(record).__name__, "id": record.id, "customer_id": owner, "body": record.to_json()}
    connection.execute(delete(RECORDS).filter_by(kind=row["kind"], id=record.id))
    connection.execute(insert(RECORDS), row)
    return record
