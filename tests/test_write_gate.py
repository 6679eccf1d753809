"""What gets into memory, and on what terms."""

from datetime import UTC, date, datetime, timedelta

import pytest

from benchmarks.support import NOW, account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.language.dates import period_in


@pytest.mark.parametrize("text", ["thanks", "ok", "one sec", "Thanks so much, have a great weekend!", "👍"])
def test_a_pleasantry_leaves_nothing_but_the_reason(app, customer, text):
    app.handle(customer, text)

    assert app.memory.list(customer, history=True) == []
    assert [refusal.reason for refusal in app.memory.refusals(customer)] == ["pleasantry"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Is Dana our billing owner?", "question"),
        ("If Dana were our billing owner, this would be easier.", "hypothetical"),
        ("Oh sure, Santa is our billing owner now.", "sarcasm"),
    ],
)
def test_what_is_not_asserted_is_an_episode_and_no_fact(memory, text, reason):
    assert memory.remember("c", text, kind="semantic") is None
    assert memory.remember("c", text).kind == "episodic"

    assert (memory.profile("c"), memory.list("c", kind="semantic")) == ({}, [])
    assert memory.refusals("c")[0].reason == reason


@pytest.mark.parametrize(
    ("text", "profile"),
    [
        ("Dana is not our billing owner.", {}),
        ("Please don't call us.", {}),
        ("Don't email us, use chat from now on.", {"contact_channel": "chat"}),
        ("Change the billing contact from Ann Lee to Bo Chen.", {"billing_owner": "Bo Chen"}),
        ("Send invoices to new@acme.example, not old@acme.example.", {"billing_email": "new@acme.example"}),
        (
            "Please reply in German. Our time zone is Europe/Vienna.",
            {"language": "German", "time_zone": "Europe/Vienna"},
        ),
        ("Zoë Müller-Ødegård is our billing owner.", {"billing_owner": "Zoë Müller-Ødegård"}),
    ],
)
def test_stated_facts_reach_the_profile_and_negation_is_respected(memory, text, profile):
    memory.remember("c", text)

    assert memory.profile("c") == profile


@pytest.mark.parametrize("kind", ["episodic", "semantic"])
def test_a_temporary_fact_expires_and_never_becomes_a_standing_one(memory, clock, kind):
    memory.remember("c", "Contact us by email")
    memory.remember("c", "Send it to my hotel this week", kind=kind)
    memory.remember("c", "Only contact me by phone until Friday", kind=kind)

    ends = [fact.expires_at.date() for fact in memory.list("c", kind="semantic") if fact.expires_at]
    assert ends == [date(2026, 3, 16), date(2026, 3, 14)]
    assert memory.profile("c") == {"contact_channel": "email"}
    assert memory.recall("c", "hotel")

    clock.now += timedelta(days=7)
    assert memory.recall("c", "hotel") == []
    assert memory.maintain().expired == 2


def test_a_guess_is_stored_as_a_guess_until_it_is_confirmed(memory):
    memory.remember("c", "I think Dana is our billing owner")
    [guess] = memory.list("c", kind="semantic")
    assert (guess.confidence, memory.profile("c")) == (0.5, {})

    memory.remember("c", "Dana is our billing owner")

    assert [(fact.id, fact.confidence) for fact in memory.list("c", kind="semantic")] == [(guess.id, 1)]


def test_a_decision_is_stored_only_with_its_reason_and_policy_version(app, double_charged):
    assert app.memory.remember("c", "Refund approved", source="agent") is None
    assert app.memory.remember("c", "Refund approved under policy v1, because it was a duplicate", source="agent")

    app.reject(app.handle(double_charged, "You billed us twice").approvals[0].id, by="Mo", reason="open audit")

    assert app.memory.list(double_charged)[-1].data["decision"] == {
        "reason": "open audit",
        "policy_version": "v1",
    }


def test_importance_comes_from_the_policy(memory):
    plain, grave = (memory.remember("c", text) for text in ("The logo looks blurry", "We had a data breach"))

    assert (plain.importance, grave.importance, grave.tags) == (0.4, 0.9, ["security"])


def test_asking_what_we_know_twenty_times_changes_nothing(app, customer):
    app.handle(customer, "Dana is our billing owner. I think we are tax exempt.")
    before = app.memory.list(customer, history=True)

    replies = {app.handle(customer, "What do you know about us?").reply for _ in range(20)}

    assert app.memory.list(customer, history=True) == before
    assert all("Dana" in reply and "unconfirmed" in reply for reply in replies)


def test_the_agents_own_words_are_never_extracted(memory):
    memory.remember("c", "Dana is our billing owner", source="agent")

    assert memory.list("c", kind="semantic") == []


def test_relative_dates_resolve_against_the_messages_time(memory, clock):
    clock.now += timedelta(days=200)

    episode = memory.remember("c", "We were charged twice yesterday", at=datetime(2026, 3, 10, 15, tzinfo=UTC))

    assert (episode.event_at.date(), episode.recorded_at) == (date(2026, 3, 9), clock.now)


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("last Friday", "2026-03-06"),
        ("two weeks ago", "2026-02-23"),
        ("in December", "2025-12-01"),
        ("on 3rd May, 2023", "2023-05-03"),
        ("last month", "2026-02-01"),
        ("you may refund 2025 of them", None),
    ],
)
def test_dates_are_read_as_people_write_them(text, start):
    period = period_in(text, NOW)

    assert (period and str(period.start.date())) == start


def test_a_batch_answers_in_order_and_a_bad_item_writes_nothing(memory):
    first, refused, repeat = memory.remember_many(
        "c", [{"text": "The app crashed"}, {"text": "ok"}, {"text": "the app crashed!"}]
    )
    assert (refused, repeat.id) == (None, first.id)

    with pytest.raises(LedgerlyError, match="item 1: kind"):
        memory.remember_many("c", [{"text": "The export failed"}, {"text": "x", "kind": "dream"}])
    assert memory.list("c") == [repeat]


@pytest.mark.parametrize(("setting", "queued"), [("background", ["c"]), ("hot", [])])
def test_a_write_that_never_ran_survives_a_restart_and_the_next_ticket_sees_it(
    home, clock, monkeypatch, setting, queued
):
    monkeypatch.setenv("LEDGERLY_MEMORY_WRITES", setting)
    with Ledgerly(home, clock=clock) as app:
        monkeypatch.setattr(app.memory._writes._worker, "submit", lambda work: None)
        app.billing.add(account("c", "renewal"))
        app.handle("c", "Dana is our billing owner")
        assert app._memory_store.waiting() == queued

    with Ledgerly(home, clock=clock) as app:
        assert "Dana" in app.handle("c", "Who is our billing owner?").reply


def test_were_at_the_start_of_a_sentence_is_we_are_and_not_the_past(memory):
    memory.remember("c", "were at 15 Langridge Street till the end of the week, send letters there for now")

    [fact] = [each for each in memory.list("c") if each.mentions]
    assert fact.expires_at and "no longer" not in fact.text
