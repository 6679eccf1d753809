"""What comes back, what is held back, and what the agent does with it."""

from datetime import timedelta

import pytest

from benchmarks.support import NOW, account
from ledgerly import LedgerlyError
from ledgerly.language.sentences import tokens

pytestmark = pytest.mark.contract


def texts(memory, query, customer_id="c", **options):
    return [entry.memory.text for entry in memory.recall(customer_id, query, **options)]


def remember(memory, *said, **fields):
    return memory.remember_many("c", [{"text": text, **fields} for text in said])


def test_a_paraphrase_beats_a_chance_word_in_common(memory):
    remember(memory, "Our warehouse flooded after the storm", "The damage waiver is missing from the quote")

    assert texts(memory, "the rain water that got into our depot building")[0].startswith("Our warehouse")


def test_with_nothing_relevant_nothing_is_returned_and_the_agent_says_so(app, customer):
    app.handle(customer, "The export button gives an error")

    assert app.memory.recall(customer, "favourite pizza topping") == []
    assert "no record" in app.handle(customer, "Do you remember what we said about Kubernetes?").reply


def test_nothing_crosses_between_customers_with_similar_ids(memory):
    ids = ["john-doe", "john_doe", "acme", "acme-corp", "ACME", "acme ", "a%", "../x", "'; --"]
    for number, id in enumerate(ids):
        memory.remember(id, f"Our secret project is called Falcon{number}")

    for number, id in enumerate(ids):
        explained = memory.explain(id, "secret project", k=20)
        assert {e.memory.customer_id for e in (*explained.recalled, *explained.held_back)} == {id}
        assert f"Falcon{number}" in explained.recalled[0].memory.text
    with pytest.raises(LedgerlyError, match="customer_id: it is empty"):
        memory.remember("", "This must not become shared")


@pytest.mark.parametrize(
    ("wanted", "other", "query"),
    [
        ("我们被重复扣款了", "请更新我们的地址", "重复扣款"),
        ("С нас списали деньги дважды", "Обновите наш адрес", "списали дважды"),
    ],
)
def test_keywords_work_in_any_script(memory, wanted, other, query):
    remember(memory, wanted, other)

    assert texts(memory, query) == [wanted]


def test_an_invoice_id_matches_exactly(memory):
    remember(memory, *(f"Invoice INV-{number} has the wrong total" for number in (2041, 2042, 20411)))

    assert texts(memory, "invoice inv-2041") == ["Invoice INV-2041 has the wrong total"]
    assert texts(memory, "INV-2043") == []
    assert "INV-2042" in texts(memory, "what was wrong with the total of INV-2042?")[0]


def test_the_answer_to_a_matching_question_comes_with_it(memory):
    remember(memory, "Which accounting software do you use?", "Fortnox, since the merger.", ticket_id="t1")
    remember(memory, "The parcel was late.", ticket_id="t2")

    assert texts(memory, "accounting software")[1:] == ["Fortnox, since the merger."]


def test_a_named_speaker_or_date_picks_among_like_memories(memory):
    memory.remember("c", "The dashboard is very slow", speaker="Ann", at=NOW - timedelta(days=60))
    memory.remember("c", "The dashboard shows wrong totals", speaker="Bob", at=NOW)

    assert "slow" in texts(memory, "What did Ann say about the dashboard?")[0]
    assert "totals" in texts(memory, "What did Bob say about the dashboard?")[0]
    assert "slow" in texts(memory, "dashboard complaint in January")[0]


@pytest.mark.parametrize("better", [{"source": "record"}, {"at": NOW}])
def test_trust_and_recency_break_a_tie_and_the_loser_is_held_back_as_a_duplicate(memory, better):
    like = {"text": "The nightly sync times out", "at": NOW - timedelta(days=300)}
    wanted, _ = memory.remember_many("c", [like | better | {"ticket_id": "a"}, like | {"ticket_id": "b"}])

    explained = memory.explain("c", "sync time-out")

    assert [entry.memory.id for entry in explained.recalled] == [wanted.id]
    assert [held.reason for held in explained.held_back] == ["near-duplicate of a better match"]
    eight = {"relevance", "recency", "importance", "trust", "scope", "validity", "conflict", "helped"}
    assert eight <= explained.recalled[0].signals.keys()


def test_memories_that_differ_in_a_number_or_a_name_are_not_duplicates(memory):
    remember(
        memory,
        *(
            f"The March invoice for the {city} office was {sum} euros short"
            for city, sum in [("Lyon", 20), ("Lyon", 30), ("Nice", 30)]
        ),
    )

    assert len(texts(memory, "invoice short")) == 3


def test_results_fit_the_token_budget(memory):
    remember(
        memory,
        *(f"Outage report {number}: " + f"server {number} was down again. " * 150 for number in range(6)),
    )

    assert 0 < sum(map(tokens, texts(memory, "outage report", k=6))) <= memory.policy.recall.token_budget


def test_a_look_up_reinforces_nothing_and_bad_arguments_are_named(memory):
    before = remember(memory, "The nightly sync times out")

    assert texts(memory, "sync") and texts(memory, "sync", kinds=["semantic"]) == []
    assert memory.list("c") == before
    with pytest.raises(LedgerlyError, match="k: "):
        memory.recall("c", "sync", k=0)


def test_a_ticket_leaves_the_customers_turn_and_the_outcome(app, double_charged):
    outcome = app.handle(double_charged, "You billed us twice")

    turn, note = app.memory.list(double_charged)
    assert (turn.text, turn.speaker, turn.ticket_id) == ("You billed us twice", "customer", outcome.ticket_id)
    assert (note.source, note.ticket_id) == ("agent", outcome.ticket_id)
    assert "ch_dup_b" in note.text


@pytest.fixture
def back_again(app, clock):
    """A customer refunded after a migration, who has been double charged anew forty days on."""
    app.billing.add(account("c", "second_invoice"))
    app.approve(app.handle("c", "We were billed twice after our upgrade").approvals[0].id, by="finance")
    clock.now += timedelta(days=40)
    app.billing.add(account("c", "paid_twice", clock.now, month="2"))
    return "c"


@pytest.mark.parametrize("text", ["It happened again.", "Same problem as last time, I'm afraid"])
def test_a_returning_customer_is_not_made_to_explain_again(app, back_again, text):
    outcome = app.handle(back_again, text)

    assert [approval.args["charge_id"] for approval in outcome.approvals] == ["ch_c2_b"]
    assert "earlier ticket about a duplicate charge, from 10 March 2026" in outcome.reply
    assert app.memory.list(back_again)[0].times_helped == 1


def test_why_it_keeps_happening_is_answered_with_the_chain_of_records(app, back_again):
    reply = app.handle(back_again, "Why do we keep getting double charged?").reply

    assert "migration was followed by a duplicate (the charge of $80.00 on 8 March 2026), which we refunded" in reply
    nodes = {name.partition(":")[0] for link in app.memory.links(back_again) for name in (link.source, link.target)}
    assert nodes == {"customer", "ticket", "policy", "invoice", "charge", "migration", "refund", "memory"}


def test_recall_follows_the_graph_to_a_memory_that_shares_no_words(app, customer):
    app.handle(customer, "What is the $80 charge of 8 March? Our auditor Ingeborg flagged it.")
    app.handle(customer, "I want a refund of ch_cus_b")

    assert "I want a refund of ch_cus_b" in texts(app.memory, "auditor Ingeborg", customer)


def test_a_ticket_is_not_given_what_merely_shared_a_ticket_with_a_match(app, double_charged):
    for text in ("We were charged twice in January.", "We now have 55 seats.", "Our fiscal year ends in June."):
        app.memory.remember(double_charged, text, ticket_id="earlier")

    recalled = app.handle(double_charged, "You billed us twice").recalled

    assert [e.memory.text for e in recalled if e.memory.customer_id] == ["We were charged twice in January."]


def test_long_letters_are_cut_to_what_was_asked_about_rather_than_left_out(memory):
    filler = " ".join(f"Line {n} of the attached log looks normal to me." for n in range(30))
    for number in range(10):
        memory.remember("c", f"{filler} The webhook for shop S-{number} times out.", ticket_id=f"t{number}")

    found = texts(memory, "webhook times out", k=10)

    assert len(found) == 10 and all("The webhook for shop" in text for text in found)
    assert sum(len(text.encode()) for text in found) <= 4 * memory.policy.recall.token_budget
