"""Checks a data folder and its settings as they are, and mends what can be mended without a person's judgement."""

import os
import stat
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError, LedgerlyError, StorageError
from ledgerly.settings import read_settings
from ledgerly.storage import sqlite
from ledgerly.storage.stores import RECORDS, SANDBOX, THREADS
from ledgerly.upkeep.backup import ON_POSTGRES, adopt_payments, put_back
from ledgerly.values import Frozen


class Check(Frozen):
    name: str
    ok: bool
    detail: str
    repaired: bool = False


def examine(home: Path | None, *, repair: bool) -> Iterator[Check]:
    try:
        new = not (folder := read_settings().folder(home)).exists()
        patient = _Patient(home)
    except LedgerlyError as error:
        yield Check(name="start", ok=False, detail=str(error))
        return
    with patient:
        yield Check(name="folder", ok=True, detail=f"{folder}{' did not exist, and has been made empty' * new}.")
        for name, look, mend in patient.checks():
            check = _run(name, look)
            if not check.ok and repair and mend:
                mended = _run(name, partial(_then, mend, look))
                check = mended.replace(repaired=mended.ok)
            yield check if check.ok or repair or not mend or "--repair" in check.detail else _with_way_out(check)


def restore(backup: Path, home: Path | None, erasures: Path | None = None) -> None:
    """Put a backup in place, erase again whoever has been erased since, and catch up with billing."""
    if read_settings().database_url:
        raise InvalidInputError(ON_POSTGRES)
    put_back(backup, read_settings().folder(home), erasures)
    with _Patient(home) as patient:
        patient.come_round()


def _run(name: str, look: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=look())
    except LedgerlyError as error:
        return Check(name=name, ok=False, detail=str(error))


def _then(mend: Callable[[], object], look: Callable[[], str]) -> str:
    mend()
    return look()


def _with_way_out(check: Check) -> Check:
    return check.replace(detail=f"{check.detail} Run `ledgerly doctor --repair`.")


class _Patient(Ledgerly):
    """Opened without the usual recovery. Each look returns what it saw, or raises what is wrong."""

    def _start(self) -> None:
        pass

    def come_round(self) -> None:
        self._memory_store.vectors.start_over()
        self._eraser.recover()
        adopt_payments(self._services)
        super()._start()
        self.memory.flush()

    def checks(self) -> list[tuple[str, Callable[[], str], Callable[[], object] | None]]:
        return [
            ("policies", self._policies_apply, None),
            ("model", self._services.reasoner.probe, None),
            ("billing", self._billing_answers, None),
            ("records", self._records_are_whole, None),
            ("privacy", self._folder_is_private, None),
            ("embedder", self._embedder_is_the_same, self._memory_store.index_again),
            ("index", self._index_matches, self._memory_store.index_again),
            ("erasures", self._erasures_are_finished, self._eraser.recover),
            ("tickets", self._turns_are_finished, self._runner.recover),
            ("payments", self._payments_are_settled, self._services.ledger.settle),
            ("writes", self._writes_are_done, self.memory.flush),
        ]

    def _policies_apply(self) -> str:
        return f"All files load. Refund policy {self._services.refund_policy.in_force(self.now()).version} is in force."

    def _billing_answers(self) -> str:
        return f"It answers, and lists {len(self.billing.plans())} plans."

    def _records_are_whole(self) -> str:
        for path in (self.home / name for name in (RECORDS, THREADS, SANDBOX)):
            if path.exists() and (fault := sqlite.damage(path)):
                raise StorageError(f"{path} is damaged: {fault}. Restore a backup.")
        if differences := self._stores.database.differences():
            raise StorageError(f"The schema is not the one expected: {'; '.join(differences)}. Restore a backup.")
        return "The databases are whole, and have this release's schema."

    def _folder_is_private(self) -> str:
        if os.name == "posix" and self.home.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise StorageError(f"Other users can look into {self.home}. Give Ledgerly a folder of its own.")
        return "Only its owner can open the data folder."

    def _embedder_is_the_same(self) -> str:
        self._memory_store.vectors.check_embedder()
        embedder = self._memory_store.embedder
        return f"{embedder.name} gives {len(embedder.embed('hello'))} dimensions, and made the index."

    def _index_matches(self) -> str:
        missing, stray = self._memory_store.vectors.mismatch()
        if missing or stray:
            raise StorageError(f"{missing} memories lack their vector, and {stray} vectors have no memory.")
        return "Every vector has its memory, and every indexed memory its vector."

    def _erasures_are_finished(self) -> str:
        return _none("Unfinished", [receipt.customer_id for receipt in self._eraser.unfinished()])

    def _turns_are_finished(self) -> str:
        return _none("Cut short", [ticket for _, ticket in self._runner.interrupted()])

    def _payments_are_settled(self) -> str:
        return _none("Result unknown", [entry.id for entry in self._services.ledger.unsettled()])

    def _writes_are_done(self) -> str:
        return _none("Queued", self._memory_store.waiting())


def _none(state: str, ids: list[str]) -> str:
    if ids:
        raise StorageError(f"{state}: {', '.join(id or 'shared' for id in ids[:5])}{', …' * (len(ids) > 5)}.")
    return f"{state}: none."
