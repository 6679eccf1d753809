"""An operator corrects, changes, accepts and forgets."""

from datetime import UTC, datetime, timedelta

import pytest

from ledgerly.errors import InvalidInputError


def month(number):
    return datetime(2026, number, 1, tzinfo=UTC)


def fact(memory, holding, customer="c"):
    return next(m for m in reversed(memory.list(customer, history=True)) if m.mentions and holding in m.text)


def everything_said(memory, query, customer="c"):
    recalled = [entry.memory for entry in memory.recall(customer, query, k=20)]
    return " ".join(m.text for m in (*recalled, *memory.list(customer)))


@pytest.mark.parametrize("right", ["The customer has 60 seats.", "Sixty, says their admin: 60."])
@pytest.mark.parametrize("at", [(None, None), (month(1), month(2))])
def test_a_correction_stays_on_its_timeline_however_it_is_worded(memory, right, at):
    memory.remember("c", "We have 40 seats.", at=at[0])
    memory.remember("c", "We now have 55 seats.", at=at[1])
    wrong = fact(memory, "55")

    corrected = memory.correct(wrong.id, right, by="ines")

    assert [m.text for m in memory.list("c")] == [right]
    assert (corrected.key, corrected.valid_from) == (wrong.key, wrong.valid_from)
    assert [m.status for m in memory.why(corrected.id).history] == ["superseded", "retracted", "current"]
    assert "corrected by ines on 2026-03-10" in memory.why(corrected.id).reason


def test_a_correction_mends_the_past_and_a_change_leaves_it(memory, clock):
    for customer in ("corrected", "changed"):
        memory.remember(customer, "Dana is our billing owner", at=month(1))
    memory.correct(fact(memory, "Dana", "corrected").id, "Priya")

    new = memory.change(fact(memory, "Dana", "changed").id, "Priya", by="ines")

    assert memory.profile("corrected") == memory.profile("changed") == {"billing_owner": "Priya"}
    assert memory.profile("corrected", as_of=month(2)) == {"billing_owner": "Priya"}
    assert memory.profile("changed", as_of=month(2)) == {"billing_owner": "Dana"}
    assert new.valid_from == clock.now and "changed by ines on 2026-03-10" in memory.why(new.id).reason


@pytest.mark.parametrize(("at", "today"), [(month(2), "Priya"), (month(5), "Dana")])
def test_a_change_can_be_dated_back_or_ahead(memory, clock, at, today):
    memory.remember("c", "Dana is our billing owner", at=month(1))

    memory.change(fact(memory, "Dana").id, "Priya", at=at)

    assert memory.profile("c") == {"billing_owner": today}
    assert [memory.profile("c", as_of=at - timedelta(days=n))["billing_owner"] for n in (1, 0)] == ["Dana", "Priya"]
    clock.now = month(6)
    assert [m.value for m in memory.list("c", kind="semantic")] == ["Priya"]


@pytest.mark.parametrize("step", [1, -1])
def test_a_change_that_only_adds_or_drops_words_is_still_a_change(memory, step):
    old, new = ["Unit 4, 12 Mill Lane, Leeds", "12 Mill Lane, Leeds"][::step]
    memory.remember("c", f"Our billing address is {old}.", at=month(1))

    memory.change(fact(memory, "Mill").id, new)

    assert [memory.profile("c", as_of=then)["billing_address"] for then in (month(2), None)] == [old, new]


@pytest.mark.parametrize("text", ["Bob Ray", "It is Bob Ray.", "The owner is Bob Ray", "Should be Bob Ray"])
def test_the_value_is_read_from_an_operators_sentence(memory, text):
    memory.remember("c", "Dana is our billing owner")

    assert memory.correct(fact(memory, "Dana").id, text).value == "Bob Ray"


def test_what_cannot_be_changed_or_accepted_says_why(memory):
    episode = memory.remember("c", "We host on AWS. The export is broken.", at=month(2))
    hosting, before = fact(memory, "AWS"), memory.list("c", history=True)

    for attempt, why in [
        (lambda: memory.change(hosting.id, "We host on GCP", at=month(1)), "cannot change before"),
        (lambda: memory.change(hosting.id, "Do we host on GCP?"), "Word it as a statement"),
        (lambda: memory.change(hosting.id, "We host on GCP", at="soon"), "at: "),
        (lambda: memory.change(hosting.id, "We host on GCP", by=" "), "by: "),
        (lambda: memory.change(episode.id, "It works"), "not a customer's current fact"),
        (lambda: memory.accept(hosting.id), "only an outranked claim"),
    ]:
        with pytest.raises(InvalidInputError, match=why):
            attempt()

    assert memory.list("c", history=True) == before


@pytest.mark.parametrize("days", [0, 90])
def test_a_customers_word_against_an_operators_waits_until_a_person_accepts_it(app, customer, clock, days):
    memory = app.memory
    app.handle(customer, "Dana is our billing owner")
    memory.correct(fact(memory, "Dana", customer).id, "Priya")
    clock.now += timedelta(days=days)

    outcome = app.handle(customer, "Omar is our billing owner now.")
    assert outcome.status == "escalated" and "colleague" in outcome.reply and "noted" not in outcome.reply
    assert memory.profile(customer)["billing_owner"] == "Priya"

    accepted = memory.accept(fact(memory, "Omar", customer).id, by="ines")
    assert [(m.value, m.in_conflict) for m in memory.list(customer, kind="semantic")] == [("Omar", False)]
    assert "accepted by ines" in memory.why(accepted.id).reason

    for owner in ("Omar Haddad", "Lena"):
        app.handle(customer, f"{owner} is our billing owner now.")
        assert memory.profile(customer)["billing_owner"] == owner


@pytest.mark.parametrize("days", [0, 3])
def test_a_claim_that_is_accepted_late_does_not_rewrite_what_held_meanwhile(memory, clock, days):
    memory.remember("c", "Dana is our billing owner", source="operator", at=month(1))
    memory.remember("c", "Omar is our billing owner")
    clock.now += timedelta(days=days)
    between = memory.change(fact(memory, "Dana").id, "Priya").valid_from
    clock.now += timedelta(days=days)

    memory.accept(fact(memory, "Omar").id)

    assert memory.profile("c") == {"billing_owner": "Omar"}
    assert memory.profile("c", as_of=between) == {"billing_owner": "Priya"}


@pytest.mark.parametrize(
    ("stated", "elsewhere", "secret"),
    [
        ("Our billing address is 12 Mill Lane, Leeds LS1 4AB.", "The courier could not find 12 mill lane.", "mill"),
        ("Our VAT number is DE123456789.", "Why does the portal reject DE 123 456 789 on upload?", "456"),
        ("Dana Whitfield is our billing owner.", "The export that Dana started is stuck.", "dana"),
        ("Our VAT number is GB123456789.", "The upload page rejects 123456789.", "456"),
        ("Our billing address is 12 Mill Lane, Leeds LS1 4AB.", "The form rejects LS1 4AB as a postcode.", "ls1"),
        ("Our purchase order is PO-4410.", "The portal rejected the upload for PO-4410.", "4410"),
    ],
)
def test_a_forgotten_value_is_never_said_again(app, customer, stated, elsewhere, secret):
    memory = app.memory
    memory.remember_many(customer, [{"text": stated}, {"text": elsewhere}])
    memory.remember(customer, f"They wrote: {elsewhere}", source="agent")

    memory.forget(next(m.id for m in memory.list(customer) if m.mentions))

    assert (
        secret not in " ".join(m.model_dump_json(exclude={"id"}) for m in memory.list(customer, history=True)).lower()
    )
    assert secret not in everything_said(memory, elsewhere, customer).lower()
    assert secret not in app.handle(customer, "What do you know about us?").reply.lower()
    assert len(memory.list(customer)) == 2


def test_forgetting_one_fact_spares_the_others_that_share_a_word(memory):
    said = "Dana Whitfield is our billing owner. Send invoices to dana@acme.example. We have an office in Leeds."
    memory.remember("c", f"{said} Our billing address is 12 Mill Lane, Leeds.")

    for holding in ("Dana Whitfield", "an office"):
        memory.forget(fact(memory, holding).id)

    assert memory.profile("c") == {"billing_email": "dana@acme.example", "billing_address": "12 Mill Lane, Leeds"}
    assert "12 Mill Lane, Leeds" in memory.list("c", kind="episodic")[0].text


def test_forgetting_a_name_spares_the_ordinary_words_in_it(memory):
    memory.remember("c", "Our billing owner is Bill Price.")
    other = memory.remember("c", "Why did the price on our bill go up?")

    memory.forget(fact(memory, "Bill Price").id)

    assert [m.text for m in memory.list("c")] == [other.text]


def test_forgetting_a_wrong_value_spares_the_right_one(memory):
    memory.remember("c", "Our billing owner is Ann Marie Lee.")
    wrong = fact(memory, "Marie")
    memory.correct(wrong.id, "Ann Lee")

    memory.forget(wrong.id)

    assert memory.profile("c") == {"billing_owner": "Ann Lee"}
