"""The checks that a refund must pass whatever a reasoner, a memory or a reviewer says."""

from ledgerly.billing.diagnosis import diagnose
from ledgerly.billing.money import money
from ledgerly.billing.owed import on_renewal
from ledgerly.billing.policy import Ground
from ledgerly.billing.records import Evidence
from ledgerly.errors import LedgerlyError
from ledgerly.values import Frozen


class GuardError(LedgerlyError):
    """A refund may not be paid. The message tells the reviewer why."""


class Claim(Frozen):
    """What may be refunded on a charge, and the charges whose refunds would lessen it."""

    charge_id: str
    currency: str
    owed: int
    shared_with: list[str]


def check_refund(evidence: Evidence, charge_id: str, amount: int, ground: Ground) -> Claim:
    """Raise `GuardError` unless `amount` is owed on the charge. `evidence` must hold one customer's records."""
    charge = next((charge for charge in evidence.charges if charge.id == charge_id), None)
    if charge is None:
        raise GuardError(f"{charge_id} is not a charge of this customer")
    if charge.status != "succeeded":
        raise GuardError(f"{charge_id} has not succeeded: it is {charge.status}")
    if charge.disputed:
        raise GuardError(f"{charge_id} is disputed, so the bank decides who keeps it")

    verdicts = [verdict for verdict in diagnose(evidence) if verdict.touches({charge_id})]
    duplicates = [verdict for verdict in verdicts if verdict.kind == "duplicate"]
    for verdict in (verdict for verdict in verdicts if verdict.conflict):
        if not (ground == "duplicate" and duplicates) or any(map(verdict.puts_in_doubt, duplicates)):
            raise GuardError(f"the records conflict: {verdict.conflict}")
    if ground == "duplicate":
        owed = min(evidence.kept(charge), sum(verdict.owed for verdict in duplicates))
        shared_with = [c.id for verdict in duplicates for c in verdict.charges]
        credited = any(verdict.account.credited for verdict in verdicts)
    else:
        renewal = on_renewal(charge, evidence)
        if renewal.doubt:
            raise GuardError(f"the records do not settle what is owed: {renewal.doubt}")
        owed, credited, shared_with = renewal.amount, bool(renewal.credited), []
    if not 0 < amount <= owed:
        causes = {verdict.kind.replace("_", " ") for verdict in verdicts if verdict.kind != "renewal"}
        causes = {"already refunded"} if evidence.refunds_of(charge) else causes - {"duplicate", "already credited"}
        causes |= {"some has gone back as credit"} if credited else set()
        raise GuardError(
            f"{money(amount, charge.currency)} was to be paid on {charge_id},"
            f" but {money(owed, charge.currency)} is owed now" + (f" ({', '.join(sorted(causes))})" if causes else "")
        )
    return Claim(charge_id=charge_id, currency=charge.currency, owed=owed, shared_with=shared_with)
