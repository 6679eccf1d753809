"""Reinforcing, decaying, consolidating and forgetting."""

from datetime import timedelta

import pytest

from benchmarks.support import NOW, account
from ledgerly import LedgerlyError
from ledgerly.memory.observe import Job, Observation

pytestmark = pytest.mark.contract

SYNC = [
    "The nightly sync to Xero failed",
    "Xero sync failed again last night",
    "Our nightly Xero sync has failed, code Zebra",
]


def texts(memory, customer_id="c", **options):
    return [entry.text for entry in memory.list(customer_id, **options)]


def test_only_maintenance_fades_a_memory_and_it_deletes_it_at_the_retention_limit(memory, clock):
    memory.remember_many(
        "c", [{"text": t} for t in ("The logo looks blurry", "We had a data breach", "Contact us by email")]
    )
    clock.now += timedelta(days=120)
    assert memory.recall("c", "blurry logo")

    memory.maintain()

    assert memory.recall("c", "blurry logo") == []
    assert "The logo looks blurry" in texts(memory, history=True)

    clock.now += timedelta(days=3650)
    memory.maintain()
    assert texts(memory, history=True) == ["We had a data breach", "Preferred contact channel: email"]


def test_a_memory_that_helped_fades_more_slowly(app, customer, clock):
    helpful, unused = (app.memory.remember(customer, t) for t in ("The logo looks blurry", "The sync to Xero failed"))
    assert "blurry" in app.handle(customer, "Do you remember what we said about the logo?").reply
    clock.now += timedelta(days=120)

    app.memory.maintain()

    [kept] = app.memory.list(customer)
    assert (kept.id, kept.confidence) == (helpful.id, helpful.confidence)
    assert (kept.retention(clock.now), unused.retention(clock.now)) == (0.25, 0.0625)


def test_an_unconfirmed_guess_loses_confidence_and_then_fades(memory, clock):
    memory.remember("c", "They run on Kubernetes", kind="semantic", source="inferred")

    clock.now += timedelta(days=60)
    memory.maintain()
    memory.maintain()
    assert [guess.confidence for guess in memory.list("c")] == [0.25]

    clock.now += timedelta(days=60)
    memory.maintain()
    assert memory.list("c") == []


def test_duplicates_merge(memory):
    first = memory.remember("c", "Every invoice must show the purchase order number", kind="semantic")
    second = memory.remember("c", "Every invoice must display the purchase order number", kind="semantic")

    assert memory.maintain().merged == 1
    assert [(fact.id, second.id in fact.derived_from) for fact in memory.list("c")] == [(first.id, True)]


@pytest.fixture
def repeated(memory):
    episodes = [
        memory.remember("c", text, ticket_id=f"t{n}") for n, text in enumerate([*SYNC, "The logo looks blurry"])
    ]
    memory.maintain()
    return episodes[:3]


def test_repeated_episodes_become_a_fact_and_a_second_run_changes_nothing(memory, repeated):
    [fact] = memory.list("c", kind="semantic")
    before = memory.list("c", history=True), memory.links("c")

    assert "3 tickets" in fact.text
    assert fact.derived_from == [episode.id for episode in repeated]
    assert set(dict(memory.maintain()).values()) == {0}
    assert (memory.list("c", history=True), memory.links("c")) == before


def test_forgetting_an_episode_rebuilds_summaries_and_links_without_it(memory, repeated):
    memory.remember("c", "The Xero sync failed overnight once more", ticket_id="t9", at=NOW - timedelta(days=1))
    memory.maintain()

    memory.forget(repeated[2].id)

    [fact] = memory.list("c", kind="semantic", history=True)
    assert "3 tickets" in fact.text
    held = str([*memory.list("c", history=True), *memory.links("c")])
    assert repeated[2].id not in held and "Zebra" not in held

    memory.forget(repeated[1].id)
    assert memory.list("c", kind="semantic", history=True) == []


def test_a_forgotten_summary_does_not_come_back(memory, repeated):
    memory.forget(memory.list("c", kind="semantic")[0].id)
    memory.maintain()

    assert memory.list("c", kind="semantic") == []


def test_a_fact_goes_with_its_only_source_and_stays_while_it_has_another(memory):
    first, second = (memory.remember("c", "Dana is our billing owner", ticket_id=ticket) for ticket in "ab")

    memory.forget(first.id)
    assert [fact.derived_from for fact in memory.list("c", kind="semantic")] == [[second.id]]

    memory.forget(second.id)
    assert memory.list("c", history=True) == []


def test_forgetting_a_fact_neither_revives_the_one_before_nor_leaves_it_in_its_episode(memory):
    memory.remember("c", "Dana is our billing owner")
    memory.remember("c", "Priya is our billing owner now. The logo looks blurry.")

    memory.forget(memory.list("c", kind="semantic")[0].id)

    assert (memory.profile("c"), memory.recall("c", "billing owner")) == ({}, [])
    assert "Priya" not in str(memory.list("c", history=True))


def test_forget_names_an_id_that_it_cannot_remove(memory):
    with pytest.raises(LedgerlyError, match="No memory has the id nope"):
        memory.forget("nope")
    with pytest.raises(LedgerlyError, match="policy file"):
        memory.forget(memory.list(None)[0].id)


def test_a_new_memory_links_to_related_ones_and_shares_its_tags_until_it_is_forgotten(memory):
    memory.remember("c", "The card payment for March was taken back by our bank", ticket_id="a")
    new = memory.remember("c", "Our bank disputed the March card payment", ticket_id="b")
    assert memory.list("c")[0].tags == ["dispute"]

    memory.forget(new.id)

    assert memory.list("c")[0].tags == []


def cases(memory, name, count, topic, circumstances):
    for number in range(count):
        said = Observation(text="Our Lisbon team has a query", at=NOW, topic=topic, circumstances=circumstances)
        memory.submit(f"{name}{number}", Job(at=NOW, observations=[said]))


def insights(memory):
    memory.maintain()
    return [shared for shared in memory.list(None) if shared.source == "inferred"]


def test_duplicates_that_cluster_after_migrations_become_an_anonymous_insight(app):
    for number in range(16):
        app.billing.add(account(f"c{number}", "second_invoice" if number < 6 else "renewal"))
        app.handle(f"c{number}", "Fernhill was billed twice" if number < 6 else "Please send our latest invoice")

    [insight] = insights(app.memory)

    assert insight.text == (
        "Across customers, a duplicate charge is more common after a plan migration:"
        " 6 of 6 customers then, against 0 of 10 at other times."
    )
    assert insights(app.memory) == [insight]

    app.memory.forget(insight.derived_from[0])
    assert not any(insight.derived_from[0] in shared.derived_from for shared in app.memory.list(None, history=True))


def test_a_topic_that_is_just_as_common_anyway_is_no_insight(memory):
    for circumstances in ([], ["after a plan migration"]):
        cases(memory, f"dup{circumstances}", 6, "a duplicate charge", circumstances)
        cases(memory, f"other{circumstances}", 2, "an invoice question", circumstances)

    assert insights(memory) == []


@pytest.mark.parametrize("text", ["What do you know about us?", "Our VAT number is DE123456789"])
def test_neither_asking_what_we_know_nor_repeating_a_fact_is_a_recurring_matter(memory, text):
    memory.remember_many("c", [{"text": text, "ticket_id": f"t{number}"} for number in range(4)])

    assert memory.maintain().consolidated == 0


def test_opposite_statements_and_separate_events_are_not_merged(memory):
    move = "We moved the main billing account of the design team from the {} plan to the {} plan."
    memory.remember_many(
        "c", [{"text": move.format(*plans)} for plans in (("monthly", "annual"), ("annual", "monthly"))]
    )
    memory.remember_many("c", [{"text": f"We were charged {sum} for it"} for sum in ("$10.50", "€10.50")])
    memory.remember_many("c", [{"text": "It was down yesterday", "at": NOW - timedelta(days=n)} for n in (0, 9)])
    memory.maintain()

    assert len(memory.list("c", kind="episodic")) == 6


def test_maintenance_stays_idempotent_once_sources_are_deleted(memory, clock):
    for number in range(4):
        memory.remember("c", "The PDF export is broken again.", ticket_id=f"t{number}", at=NOW + timedelta(10 * number))
    for day in (105, 115, 125, 135, 840):
        clock.now = NOW + timedelta(day)
        memory.maintain()

        assert set(dict(memory.maintain()).values()) == {0}


def test_maintenance_visits_only_those_with_something_new_or_due(app, memory, clock, monkeypatch):
    for id in ("idle", "busy"):
        memory.remember(id, "The dashboard loaded slowly.")
    clock.now += timedelta(days=200)
    assert memory.maintain().faded == 2
    memory.remember("busy", "The export failed.")
    visited, write = set(), memory._writes.write
    monkeypatch.setattr(memory._writes, "write", lambda id, *more: visited.add(id) or write(id, *more))

    memory.maintain()

    assert visited == {"busy", None}
