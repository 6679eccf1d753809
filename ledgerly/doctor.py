"""Checks a data folder and its settings as they are, and mends what can be mended without a person's judgement."""

import os
import shutil
import stat
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from ledgerly.app import RECOVER_ON_OPENING, Ledgerly
from ledgerly.errors import InvalidInputError, LedgerlyError, ModelError, StorageError
from ledgerly.opening import open_app
from ledgerly.policy_files import PolicyFiles
from ledgerly.settings import read_settings
from ledgerly.storage import sqlite
from ledgerly.storage.stores import RECORDS, SANDBOX, THREADS
from ledgerly.upkeep import old_policies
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
        opened = _Home(home)
    except LedgerlyError as error:
        yield Check(name="start", ok=False, detail=str(error))
        return
    with opened.app:
        yield Check(name="folder", ok=True, detail=f"{folder}{' did not exist, and has been made empty' * new}.")
        yield _old_copies(opened.app._wiring.policies.files, repair=repair)
        for name, inspect, mend in opened.checks():
            check = _run(name, inspect)
            if not check.ok and repair and mend:
                mended = _run(name, partial(_then, mend, inspect))
                check = mended.replace(repaired=mended.ok)
            yield check if check.ok or repair or not mend or "--repair" in check.detail else _with_repair_hint(check)


def restore(backup: Path, home: Path | None, erasures: Path | None = None) -> None:
    """Put a backup in place, erase again whoever has been erased since, and catch up with billing."""
    if read_settings().database_url:
        raise InvalidInputError(ON_POSTGRES)
    put_back(backup, read_settings().folder(home), erasures)
    opened = _Home(home)
    with opened.app:
        opened.recover_after_restore()


def _old_copies(files: PolicyFiles, *, repair: bool) -> Check:
    """Lists unedited policy files from an earlier release. They still work, but they hide newer defaults."""
    if not (names := old_policies.unedited(files)):
        return Check(name="copies", ok=True, detail="No policy file is an unedited copy from an earlier release.")
    listed = f"Unedited copies from an earlier release: {', '.join(names)}."
    if not repair:
        return Check(name="copies", ok=True, detail=f"{listed} `ledgerly doctor --repair` refreshes them.")
    check = _run("copies", partial(_then, partial(old_policies.refresh, files, names), lambda: f"{listed} Refreshed."))
    return check.replace(repaired=check.ok)


def _run(name: str, inspect: Callable[[], str]) -> Check:
    try:
        return Check(name=name, ok=True, detail=inspect())
    except LedgerlyError as error:
        return Check(name=name, ok=False, detail=str(error))


def _then(mend: Callable[[], object], inspect: Callable[[], str]) -> str:
    mend()
    return inspect()


def _with_repair_hint(check: Check) -> Check:
    return check.replace(detail=f"{check.detail} Run `ledgerly doctor --repair`.")


class _Home:
    """A data folder opened without the usual recovery. Each check returns what it saw, or raises what is wrong."""

    def __init__(self, home: Path | None) -> None:
        token = RECOVER_ON_OPENING.set(False)
        try:
            app = self.app = open_app(home)
        finally:
            RECOVER_ON_OPENING.reset(token)
        self._context, self._stores, self._memory_store = app._context, app._stores, app._memory_store
        self._eraser, self._runner = app._eraser, app._runner

    def recover_after_restore(self) -> None:
        self._memory_store.vectors.start_over()
        self._eraser.recover()
        adopt_payments(self._context)
        self.app._start()
        self.app.memory.flush()

    def checks(self) -> list[tuple[str, Callable[[], str], Callable[[], object] | None]]:
        """Each check's name, the function that makes it, and the function that repairs it, if there is one."""
        return [
            ("policies", self._policies_apply, None),
            ("model", self._model_works, None),
            ("billing", self._billing_answers, None),
            ("records", self._records_are_whole, None),
            ("privacy", self._folder_is_private, None),
            ("embedder", self._embedder_is_the_same, self._index_again),
            ("index", self._index_matches, self._memory_store.index_again),
            ("articles", self._articles_are_indexed, self._context.help_centre.forget_vectors),
            ("erasures", self._erasures_are_finished, self._eraser.recover),
            ("tickets", self._turns_are_finished, self._runner.recover),
            ("threads", self._approvals_have_threads, self._runner.rebuild_threads),
            ("payments", self._payments_are_settled, self._context.ledger.settle),
            ("writes", self._writes_are_done, self.app.memory.flush),
        ]

    def _policies_apply(self) -> str:
        return (
            f"All files load. Refund policy {self._context.refund_policy.in_force(self.app.now()).version} is in force."
        )

    def _model_works(self) -> str:
        mode = self._context.reasoner.probe()
        if not self._context.reasoner.is_a_model:
            return mode
        try:
            return f"{mode} {_trial_ticket(self.app)}"
        except ModelError as error:
            raise ModelError(f"{mode} {error}") from None

    def _billing_answers(self) -> str:
        return f"It answers, and lists {len(self.app.billing.plans())} plans."

    def _records_are_whole(self) -> str:
        for path in (self.app.home / name for name in (RECORDS, THREADS, SANDBOX)):
            if path.exists() and (fault := sqlite.damage(path)):
                raise StorageError(f"{path} is damaged: {fault}. Restore a backup.")
        if differences := self._stores.database.differences():
            raise StorageError(f"The schema is not the one expected: {'; '.join(differences)}. Restore a backup.")
        return "The databases are whole, and have this release's schema."

    def _folder_is_private(self) -> str:
        if os.name == "posix" and self.app.home.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
            raise StorageError(f"Other users can look into {self.app.home}. Give Ledgerly a folder of its own.")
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

    def _index_again(self) -> None:
        self._memory_store.index_again()
        self._context.help_centre.forget_vectors()

    def _articles_are_indexed(self) -> str:
        articles = self._context.help_centre.check()
        told = f"{len(articles)} help articles are indexed."
        if empty := [article.title for article in articles if not article.sections]:
            told += f" No text was found in: {', '.join(empty[:5])}{', …' * (len(empty) > 5)}."
        if unlinked := sum(not article.link for article in articles):
            told += f" {unlinked} have no link. Set LEDGERLY_HELP_URL, or give each a url in its front matter."
        return told

    def _erasures_are_finished(self) -> str:
        return _require_none("Unfinished", [receipt.customer_id for receipt in self._eraser.unfinished()])

    def _turns_are_finished(self) -> str:
        return _require_none("Cut short", [ticket for _, ticket in self._runner.interrupted()])

    def _approvals_have_threads(self) -> str:
        return _require_none(
            "Waiting without checkpoints", [each.ticket_id for each in self._runner.without_a_thread()]
        )

    def _payments_are_settled(self) -> str:
        return _require_none("Result unknown", [entry.id for entry in self._context.ledger.unsettled()])

    def _writes_are_done(self) -> str:
        return _require_none("Queued", self._memory_store.waiting())


def _trial_ticket(app: Ledgerly) -> str:
    """Runs a made-up duplicate charge from its message to its checked reply, in a sandbox that is thrown away."""
    charge = {"customer_id": "trial", "amount": 8000, "currency": "usd", "created_at": app.now().isoformat()}
    charges = [charge | {"id": id, "invoice_id": "in_1", "status": "succeeded"} for id in ("ch_1", "ch_2")]
    with TemporaryDirectory(prefix="ledgerly-doctor-") as home:
        if (policies := app.home / "policies").is_dir():
            shutil.copytree(policies, Path(home, "policies"))
        with open_app(home, sandbox=True) as trial:
            records = {"customers": [{"id": "trial"}], "invoices": [charge | {"id": "in_1"}], "charges": charges}
            trial.billing.add(records)
            outcome = trial.handle("trial", "We were charged $80 twice today. Please refund one of them.")
            state = trial.graph.get_state({"configurable": {"thread_id": outcome.ticket_id}}).values
    if failure := state["failure"]:
        raise ModelError(f"A trial ticket went to a person, because {failure.rstrip('.')}.")
    return f"A trial ticket about a duplicate charge took {outcome.usage.calls} calls, and ended as {outcome.status}."


def _require_none(state: str, ids: list[str]) -> str:
    if ids:
        raise StorageError(f"{state}: {', '.join(id or 'shared' for id in ids[:5])}{', …' * (len(ids) > 5)}.")
    return f"{state}: none."
