"""The only way that money leaves: reserve, pay, record.

An entry's id is the id of the approval behind it, so a step that runs again finds its own entry
instead of making a second one. The ledger holds ids and amounts, and no ticket text.
"""

import logging
from collections.abc import Callable
from datetime import timedelta
from typing import Literal

from sqlalchemy import delete, insert, select, update

from ledgerly.billing.backend import Backend, RefusedError
from ledgerly.billing.guards import GuardError, check_refund
from ledgerly.billing.policy import Ground
from ledgerly.billing.records import Evidence, Refund
from ledgerly.storage.database import Database
from ledgerly.storage.locks import Locks
from ledgerly.storage.tables import ledger
from ledgerly.values import Clock, Frozen, Moment

log = logging.getLogger(__name__)

Status = Literal["reserved", "succeeded", "pending", "failed", "unknown"]

IN_FLIGHT = timedelta(hours=1)
"""How long a request that timed out is given to show up at the backend before it counts as failed."""


class Entry(Frozen):
    id: str
    customer_id: str
    charge_id: str
    amount: int
    currency: str
    status: Status
    refund_id: str | None = None
    reserved_at: Moment


class Ledger:
    def __init__(self, database: Database, locks: Locks, backend: Backend, clock: Clock) -> None:
        self._database = database
        self._locks = locks
        self._backend = backend
        self._clock = clock

    def entries(self, customer_id: str) -> list[Entry]:
        query = select(ledger).where(ledger.c.customer_id == customer_id).order_by(ledger.c.reserved_at)
        return [Entry.model_validate(row._asdict()) for row in self._database.rows(query)]

    def pay(
        self,
        id: str,
        customer_id: str,
        charge_id: str,
        amount: int,
        ground: Ground,
        read: Callable[[], Evidence],
    ) -> Entry:
        """Pay once for `id`, or raise `GuardError` or `RefusedError`. `read` gives fresh records, under the lock."""
        with self._locks.hold("ledger", customer_id):
            entry = next((entry for entry in self._reconcile(customer_id) if entry.id == id), None)
            if entry and entry.status != "reserved":
                return entry
            # An entry that is still only reserved was cut off before the backend heard of it.
            try:
                evidence = read()
                if paid := next((refund for refund in evidence.refunds if refund.reference == id), None):
                    return self._adopt(id, customer_id, paid)
                entry = self._reserve(id, customer_id, charge_id, amount, ground, evidence)
            except GuardError:
                if entry:
                    self._mark(entry, "failed")
                raise
            try:
                refund = self._backend.create_refund(charge_id, amount, reference=id)
            except RefusedError:
                self._mark(entry, "failed")
                raise
            except Exception:
                log.warning("The result of refund %s is unknown", id, exc_info=True)
                return self._mark(entry, "unknown")
            return self._mark(entry, refund.status, refund)

    def reconcile(self, customer_id: str) -> list[Entry]:
        """Settle open entries by looking for their ids among the backend's refunds. It never pays."""
        with self._locks.hold("ledger", customer_id):
            return self._reconcile(customer_id)

    def unsettled(self, *also: Status) -> list[Entry]:
        query = select(ledger).where(ledger.c.status.in_(["reserved", "unknown", *also]))
        return [Entry.model_validate(row._asdict()) for row in self._database.rows(query)]

    def settle(self, *also: Status) -> list[Entry]:
        """Reconcile what is unsettled, or has one of the statuses in `also`. Returns the entries that changed."""
        before = {entry.id: entry for entry in self.unsettled(*also)}
        after = (entry for id in {entry.customer_id for entry in before.values()} for entry in self.reconcile(id))
        return [entry for entry in after if before.get(entry.id, entry) != entry]

    def abandon(self, customer_id: str) -> None:
        """Mark an erased customer's reserved entries `unknown`, so that they are settled like a timed-out refund."""
        self._database.run(
            update(ledger).filter_by(customer_id=customer_id, status="reserved").values(status="unknown")
        )

    def _adopt(self, id: str, customer_id: str, refund: Refund) -> Entry:
        """Record a refund that billing has paid for this id but the ledger lacks, as after a restore."""
        paid = refund.model_dump(include={"charge_id", "amount", "currency", "status"})
        entry = Entry(id=id, customer_id=customer_id, refund_id=refund.id, reserved_at=refund.created_at, **paid)
        self._database.run(delete(ledger).filter_by(id=id), insert(ledger).values(entry.to_json()))
        return entry

    def _reconcile(self, customer_id: str) -> list[Entry]:
        entries = self.entries(customer_id)
        if all(entry.status == "failed" for entry in entries):  # even one that succeeded can fail later
            return entries
        refunds = {refund.reference: refund for refund in self._backend.refunds(customer_id)}
        for number, entry in enumerate(entries):
            if (refund := refunds.get(entry.id)) and refund.status != entry.status:
                entries[number] = self._mark(entry, refund.status, refund)
            elif entry.status == "unknown" and self._clock() - entry.reserved_at > IN_FLIGHT:
                entries[number] = self._mark(entry, "failed")
        return entries

    def _reserve(
        self, id: str, customer_id: str, charge_id: str, amount: int, ground: Ground, evidence: Evidence
    ) -> Entry:
        claim = check_refund(evidence, charge_id, amount, ground)
        entry = Entry(
            id=id,
            customer_id=customer_id,
            charge_id=charge_id,
            amount=amount,
            currency=claim.currency,
            status="reserved",
            reserved_at=self._clock(),
        )
        seen = {name for refund in evidence.refunds for name in (refund.reference, refund.id) if name}
        with self._database.transaction() as connection:
            rows = connection.execute(select(ledger).filter_by(customer_id=customer_id)).all()
            # Money that the ledger has sent or set aside, and that the backend does not show yet.
            unseen = [
                row
                for row in rows
                if row.charge_id in (charge_id, *claim.shared_with)
                and row.status != "failed"
                and seen.isdisjoint((row.id, row.refund_id))
                and row.id != id
            ]
            if amount > claim.owed - sum(row.amount for row in unseen):
                raise GuardError(f"refund {unseen[0].id} for the same money is already {unseen[0].status}")
            if all(row.id != id for row in rows):
                connection.execute(insert(ledger), entry.to_json())
        return entry

    def _mark(self, entry: Entry, status: Status, refund: Refund | None = None) -> Entry:
        change = {"status": status, "refund_id": refund and refund.id}
        with self._database.transaction() as connection:
            connection.execute(update(ledger).filter_by(id=entry.id).values(change))
        return entry.replace(**change)
