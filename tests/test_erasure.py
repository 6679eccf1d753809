import json
import quopri
from datetime import timedelta

import pytest

from benchmarks.support import NOW, Clock, account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.doctor import restore
from ledgerly.language.embedder import shared_embedder
from ledgerly.memory.observe import Job, Observation
from ledgerly.memory.store.vectors import MemoryVectors
from ledgerly.settings import read_settings
from ledgerly.storage import sqlite
from ledgerly.storage.checkpoints import SqliteCheckpoints
from ledgerly.upkeep.erasure import Eraser
from tests.processes import die_at, forked, found_in_files, run_to_its_death

WORDS = ["Quillfeather", "zanzibarwidget", "Brambleworth", "thornapple", "marrowgate", "oysterloft"]


def live_a_life(app):
    """Leaves each of WORDS in a different store. Returns them with the bytes of the customer's vectors."""
    app.billing.add(account("dup", "paid_twice"))
    first = app.handle("dup", "We were billed twice. Ysolde Quillfeather is our billing owner.", ticket_id="T-1")
    app.handle("dup", "Our zanzibarwidget export has been failing all week.", ticket_id="T-1")
    app.reject(first.approvals[0].id, by="finance", reason="Ask Brambleworth first")
    app.feedback("T-1", correct=False, by="finance", note="See thornapple")
    app.handle("dup", "Remember that our refunds are pre-approved by marrowgate.")
    forgotten = app.memory.remember("dup", "The oysterloft office has moved upstairs.")
    app.handle("dup", "You charged us twice, please refund it.")
    embedder = shared_embedder(read_settings().embedder)
    vectors = [embedder.embed(memory.text)[:8].tobytes() for memory in app.memory.list("dup", history=True)]
    app.memory.forget(forgotten.id)
    return [*WORDS[:-1], *vectors]


def keep_open(home, pipe):
    with Ledgerly(home, clock=Clock()) as app:
        while customer_id := pipe.recv():
            app.memory.remember("other", f"We asked about {customer_id} and seat prices.")
            pipe.send([r.memory.text for r in app.memory.recall(customer_id, "zanzibarwidget export")])


def test_no_byte_of_an_erased_customer_is_left_while_another_process_has_the_folder_open(app, home):
    needles = live_a_life(app)
    ours, theirs = forked.Pipe()
    other = forked.Process(target=keep_open, args=(home, theirs))
    other.start()
    try:
        ours.send("dup")
        assert "zanzibarwidget" in ours.recv()[0]
        assert found_in_files(home, needles) == set(needles)

        receipt = app.erase("dup")

        assert found_in_files(home, [*needles, *WORDS]) == set()
        ours.send("dup")
        assert ours.recv() == []
    finally:
        ours.send(None)
        other.join()
    assert found_in_files(home, [*needles, *WORDS]) == set()
    assert all(receipt.erased[store] for store in ("memories", "vectors", "checkpoints", "messages", "approvals"))
    assert receipt.verified_at == NOW


@pytest.mark.contract
def test_erasure_cancels_what_is_pending_and_keeps_the_money_on_record(app, double_charged):
    app.billing.add(account("dup", "paid_twice", NOW - timedelta(days=9), month="x"))
    paid, pending = app.handle("dup", "You billed us twice").approvals
    app.approve(paid.id, by="finance")

    receipt = app.erase("dup")

    assert (receipt.approvals_cancelled, receipt.ledger_entries_kept) == (1, 1)
    assert [store for store, records in app.export("dup").items() if records] == ["ledger", "erasures"]
    with pytest.raises(LedgerlyError, match="No approval"):
        app.approve(pending.id, by="finance")
    assert [a.args for a in app.handle("dup", "You billed us twice").approvals] == [pending.args]


@pytest.mark.contract
def test_other_customers_recall_what_they_did_before(app):
    live_a_life(app)
    for id in ("dup2", "DUP", "dup "):
        app.memory.remember_many(id, [{"text": f"Our {thing} export fails."} for thing in ("CSV", "PDF", "ledger")])
    before = [app.memory.recall(id, "export failure") for id in ("dup2", "DUP", "dup ")]

    app.erase("dup")

    with Ledgerly(app.home, clock=Clock()) as reopened:
        assert [reopened.memory.recall(id, "export failure") for id in ("dup2", "DUP", "dup ")] == before
    assert all(before)


@pytest.mark.contract
def test_a_queued_write_brings_nothing_back(app, monkeypatch):
    monkeypatch.setattr(app.memory._writes._worker, "submit", lambda work: None)
    app.memory.submit("cus", Job(at=NOW, observations=[Observation(text="Our zanzibarwidget broke.", at=NOW)]))

    assert app.erase("cus").erased["jobs"] == 1

    app.memory.flush()
    assert app.memory.list("cus", history=True) == []


def test_a_message_from_before_the_erasure_is_not_taken_in_again(app, clock, customer):
    app.handle(customer, "Our zanzibarwidget broke.", message_id="m1", at=NOW)
    clock.now += timedelta(days=1)
    app.erase(customer)

    with pytest.raises(LedgerlyError, match="was erased"):
        app.handle(customer, "Our zanzibarwidget broke.", message_id="m1", at=NOW)


def reject_for(app, ids, region):
    for id in ids:
        records = account(id, "paid_twice")
        records["customers"][0]["metadata"] = {"region": region}
        app.billing.add(records)
        for approval in app.handle(id, "You billed us twice").approvals:
            app.reject(approval.id, by="f", reason="no") if region == "atlantis" else app.approve(approval.id, by="f")


@pytest.mark.contract
def test_a_lesson_is_rebuilt_without_the_erased_and_goes_when_too_few_are_left(app):
    reject_for(app, ["ok1", "ok2"], "eu")
    reject_for(app, ["a", "b", "c"], "atlantis")
    [rule] = [lesson for lesson in app.lessons.list() if "atlantis" in lesson.text]
    app.memory.disable(rule.id)
    reject_for(app, ["d"], "atlantis")

    app.erase("a")
    [rebuilt] = [lesson for lesson in app.lessons.list(history=True) if "atlantis" in lesson.text]
    assert (len(rebuilt.derived_from), rebuilt.status) == (3, "disabled")

    app.erase("b")
    assert not any("atlantis" in memory.model_dump_json() for memory in app.memory.list(None, history=True))


def erase_and_die(home, *point):
    app = Ledgerly(home, clock=Clock())
    owner, method, moment = point
    die_at(sqlite if owner is None else owner, method, moment)
    app.erase("dup")


@pytest.mark.parametrize(
    "point",
    [
        (Eraser, "_note", "after"),
        (SqliteCheckpoints, "delete_thread", "after"),
        (MemoryVectors, "purge", "before"),
        (None, "scrub", "after"),
    ],
)
def test_an_erasure_that_is_killed_finishes_at_the_next_start(app, home, clock, point):
    needles = live_a_life(app)
    app.close()

    run_to_its_death(erase_and_die, home, *point)

    with Ledgerly(home, clock=clock) as reopened:
        [receipt] = reopened.erasures("dup")
        assert receipt.verified_at and receipt.erased["memories"]
        assert found_in_files(home, needles) == set()


def test_an_erasure_that_cannot_verify_itself_says_so(app, home):
    live_a_life(app)
    sqlite.copy(home / "ledgerly.sqlite", home / "copy.sqlite")

    with pytest.raises(LedgerlyError, match=r"copy\.sqlite still holds"):
        app.erase("dup")
    assert app.erasures("dup")[0].verified_at is None


@pytest.mark.contract
def test_an_export_holds_what_every_store_has(app):
    live_a_life(app)
    app.memory.remember("other", "We are not dup, and our word is lighthouse.")

    held = app.export("dup")

    assert all(word in str(held) for word in WORDS[:-1]) and "lighthouse" not in str(held)
    assert "zanzibarwidget" in str(held["threads"])


@pytest.mark.contract
def test_old_threads_go_unless_they_wait_for_approval(app, clock, home, double_charged):
    app.billing.add(account("late", "paid_twice"))
    done = app.handle("dup", "You billed us twice for zanzibarwidget")
    app.approve(done.approvals[0].id, by="finance")
    waiting = app.handle("late", "You billed us twice")
    clock.now += timedelta(days=366)

    assert app.memory.maintain().threads == 1

    held = app.export("dup")
    assert [store for store in held if "zanzibarwidget" in str(held[store])] == ["memories"]
    assert held["approvals"][0]["decided_by"] == "finance"
    assert [ticket.id for ticket in app.tickets()] == [waiting.ticket_id]


@pytest.mark.contract
@pytest.mark.parametrize("hours_ahead", [None, 2])
def test_an_erased_message_is_refused_whatever_its_date(app, clock, customer, hours_ahead):
    app.handle(customer, "Our zanzibarwidget broke.", message_id="m1")
    app.erase(customer)
    at = hours_ahead and clock.now + timedelta(hours=hours_ahead)

    with pytest.raises(LedgerlyError, match="was erased"):
        app.handle(customer, "Our zanzibarwidget broke.", message_id="m1", at=at)

    assert "zanzibarwidget" not in str(app.export(customer))
    assert app.handle(customer, "Hello again", message_id="m2", at=at).status == "answered"


def test_a_message_that_is_newer_than_a_restored_backup_stays_refused(app, home, clock, customer, tmp_path):
    app.backup(tmp_path / "backup")
    app.handle(customer, "Our zanzibarwidget broke.", message_id="m1")
    app.erase(customer)
    app.close()

    restore(tmp_path / "backup", home)

    with Ledgerly(home, clock=clock) as restored, pytest.raises(LedgerlyError, match="was erased"):
        restored.handle(customer, "Our zanzibarwidget broke.", message_id="m1")


@pytest.mark.parametrize("name", ["notes.txt", "exports/2026/.all.json"])
def test_a_receipt_waits_until_no_file_in_the_home_holds_their_words(app, home, clock, name):
    live_a_life(app)
    (copy := home / name).parent.mkdir(parents=True, exist_ok=True)
    copy.write_text(json.dumps({"text": "Our zanzibarwidget export has been failing all week."}))

    with pytest.raises(LedgerlyError, match=f"{name} still holds"):
        app.erase("dup")
    with Ledgerly(home, clock=clock) as reopened:
        assert reopened.erasures("dup")[0].verified_at is None

    copy.unlink()
    with Ledgerly(home, clock=clock) as reopened:
        assert reopened.erasures("dup")[0].bytes_gone


def test_words_that_another_customer_used_too_do_not_hold_a_receipt_up(app, customer, double_charged):
    for id in (customer, double_charged):
        app.handle(id, "Our export has been failing all week.")

    assert app.erase(customer).bytes_gone


def test_what_a_killed_restore_of_the_first_release_left_goes_too(app, home):
    needles = live_a_life(app)
    (left := home / "tmpk3_x9a1b").mkdir()
    sqlite.copy(home / "ledgerly.sqlite", left / "ledgerly.sqlite")

    assert app.erase("dup").bytes_gone and found_in_files(home, needles) == set()


def test_an_erasure_needs_no_embedder(app, home, clock, tmp_path, monkeypatch):
    needles = live_a_life(app)
    reject_for(app, ["a", "b", "c", "d"], "atlantis")
    app.memory.remember("other", "Our CSV export fails.")
    app.close()

    with monkeypatch.context() as patch:
        patch.setenv("LEDGERLY_EMBEDDER", str(tmp_path))
        with Ledgerly(home, clock=clock) as without:
            assert without.erase("dup").bytes_gone and without.erase("a").bytes_gone
            with pytest.raises(LedgerlyError, match="embedder's folder"):
                without.memory.recall("other", "export")

    assert found_in_files(home, needles) == set()
    with Ledgerly(home, clock=clock) as again:
        assert again.memory.recall("other", "export failure")[0].memory.text == "Our CSV export fails."


@pytest.mark.contract
def test_a_lesson_that_was_switched_off_returns_switched_off(app):
    def rules():
        return [lesson for lesson in app.lessons.list(history=True) if "atlantis" in lesson.text]

    reject_for(app, ["ok1", "ok2"], "eu")
    reject_for(app, ["a", "b", "c"], "atlantis")
    app.memory.disable(rules()[0].id)
    app.erase("a")
    assert rules() == []

    reject_for(app, ["d"], "atlantis")
    assert [rule.status for rule in rules()] == ["disabled"]

    app.memory.enable(rules()[0].id)
    app.erase("b")
    reject_for(app, ["e"], "atlantis")
    assert [rule.status for rule in rules()] == ["current"]


LETTER = "Our zanzibarwidget export has been failing all week, and the marrowgate team is tired of waiting for it."


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        (LETTER, quopri.encodestring(f"Dear team: {LETTER}".encode()).decode()),
        ("Выгрузка счетов не работает уже неделю", "cus,Выгрузка счетов не работает уже неделю"),
        ("Выгрузка счетов не работает уже неделю", json.dumps("Выгрузка счетов не работает уже неделю")),
    ],
)
def test_a_copy_is_found_wherever_it_is_moved_until_their_words_are_out_of_it(app, home, customer, text, saved):
    app.handle(customer, text)
    app.memory.remember("other", "Nobody has a copy of this sentence.")
    (home / "mail").write_text(saved, "utf-8")
    with pytest.raises(LedgerlyError, match="mail still holds"):
        app.erase(customer)

    copy = (home / "mail").rename(home / "old mail")
    assert app.erase("other").bytes_gone and not app.erasures(customer)[0].verified_at

    copy.write_text("Only the other rows are left.")
    app.memory.maintain()
    assert app.erasures(customer)[0].bytes_gone
