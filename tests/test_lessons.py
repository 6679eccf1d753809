"""Lessons are derived from cases, bind either reasoner, and give way to later evidence."""

from itertools import count
from random import Random

import pytest

from benchmarks.support import account
from ledgerly import Ledgerly, LedgerlyError
from ledgerly.memory.consolidate.induction import Example, find_rules
from tests.model_server import calls

TWICE = "You billed us twice"
_ids = count()


def ticket(app, kind="paid_twice", amount=8000, plan="pro", **metadata):
    id = f"cus{next(_ids)}x"
    records = account(id, kind)
    records["customers"][0] |= {"plan": plan, "metadata": metadata}
    for record in (*records["invoices"], *records["charges"]):
        record["amount"] = amount
    app.billing.add(records)
    return app.handle(id, TWICE)


def approved(app, **account):
    app.approve(ticket(app, **account).approvals[0].id, by="finance")


def rejected(app, **account):
    app.reject(ticket(app, **account).approvals[0].id, by="finance", reason="Fernhill knows why")


def learned(app):
    return [lesson for lesson in app.lessons.list() if lesson.source == "inferred"]


@pytest.fixture
def novice(home, clock):
    with Ledgerly(home, clock=clock, novice=True) as app:
        yield app


@pytest.mark.parametrize("verdict", ["feedback", "rejection", "lowering"])
def test_a_novice_mistakes_a_proration_once_and_never_again_for_anyone(novice, verdict):
    mistake = ticket(novice, "proration")
    [approval] = mistake.approvals
    if verdict == "rejection":
        novice.reject(approval.id, by="finance", reason="no")
    else:
        novice.approve(approval.id, by="finance", amount=100 if verdict == "lowering" else None)
    if verdict == "feedback":
        assert learned(novice) == []
        assert novice.feedback(mistake.ticket_id, correct=False, by="finance") == learned(novice)

    [lesson] = learned(novice)
    later = ticket(novice, "proration")

    assert lesson.data["lesson"]["read"] == "read_migration_log"
    assert mistake.customer_id not in lesson.model_dump_json()
    assert (later.approvals, learned(novice)[0].times_helped) == ([], 1)
    assert ticket(novice, "second_invoice").approvals


def test_a_lesson_amends_the_runbooks_for_as_long_as_it_is_in_force(novice, home, clock):
    def runbook(app):
        [found] = [m for m in app.memory.list(None) if m.key == "runbook:investigate-duplicate"]
        return found.data["version"], "read_migration_log" in str(found.data["runbook"])

    rejected(novice, kind="proration")
    with Ledgerly(home, clock=clock) as reopened:
        assert runbook(reopened) == (2, True)

    novice.memory.disable(learned(novice)[0].id)

    assert runbook(novice) == (3, False)
    assert ticket(novice, "proration").approvals


def test_a_lesson_that_would_upset_a_confirmed_case_does_not_take_effect(novice):
    novice.feedback(ticket(novice, "proration").ticket_id, correct=True, by="finance")

    rejected(novice, kind="proration")
    assert learned(novice) == []

    rejected(novice, kind="proration")
    assert learned(novice)[0].data["contradicting"] == 1


def test_feedback_that_is_taken_back_retires_its_lesson(novice):
    mistake = ticket(novice, "proration")
    novice.feedback(mistake.ticket_id, correct=False, by="finance")

    [retired] = novice.feedback(mistake.ticket_id, correct=True, by="finance")

    assert (retired.status, learned(novice)) == ("superseded", [])


@pytest.mark.parametrize(
    ("ordinary", "special", "condition"),
    [
        ({"zq7": "direct"}, {"zq7": "reseller"}, "metadata.zq7 is reseller"),
        ({}, {"flags": {"audit": True}}, "metadata.flags.audit is true"),
        ({"plan": "pro"}, {"plan": "legacy"}, "plan is legacy"),
        ({"amount": 8000}, {"amount": 90000}, "amount.usd is at least 900"),
    ],
)
def test_three_rejections_that_share_an_attribute_make_a_house_rule(app, ordinary, special, condition):
    for region in ("eu", "us", "eu"):
        approved(app, region=region, **ordinary)
    for region in ("eu", "us", "eu"):
        assert learned(app) == []
        rejected(app, region=region, **special)

    [lesson] = learned(app)
    escalated = ticket(app, region="apac", **special)

    assert f"where {condition}:" in lesson.text
    assert "Fernhill" not in lesson.model_dump_json()
    assert (escalated.status, escalated.approvals) == ("escalated", [])
    assert lesson.id in escalated.escalation and "where" not in escalated.reply
    assert ticket(app, region="eu", **ordinary).approvals


def test_one_customer_rejected_three_times_makes_no_rule(app):
    approved(app, tier="a")
    customer_id = ticket(app, tier="b").customer_id
    for _ in range(3):
        app.reject(app.handle(customer_id, TWICE).approvals[0].id, by="finance", reason="no")

    assert learned(app) == []


@pytest.fixture
def house_rule(app):
    for region in ("eu", "us", "eu", "us", "eu", "us"):
        approved(app, channel="direct", region=region)
    for _ in range(3):
        rejected(app, channel="reseller", region="eu")
    return learned(app)[0]


def test_a_house_rule_keeps_its_record_narrows_and_retires(app, house_rule):
    for region in ("eu", "eu", "eu"):
        app.feedback(ticket(app, channel="reseller", region=region).ticket_id, correct=True, by="finance")
    assert learned(app)[0].times_helped == 3

    app.feedback(ticket(app, channel="reseller", region="us").ticket_id, correct=False, by="finance")
    [narrowed] = learned(app)
    assert (narrowed.key, narrowed.data["version"]) == (house_rule.key, 2)
    assert ticket(app, channel="reseller", region="us").approvals

    for escalated in [ticket(app, channel="reseller", region="eu") for _ in range(3)]:
        app.feedback(escalated.ticket_id, correct=False, by="finance")
    assert learned(app) == []
    assert app.lessons.list(history=True)[-1].data["retired"] == "later cases contradict it"


def test_a_deleted_lesson_is_not_learned_again_from_the_same_cases(app, house_rule):
    app.lessons.delete(house_rule.id)
    approved(app, channel="direct")

    assert learned(app) == []


def test_an_operators_lesson_binds_an_llm_that_never_sees_it(llm_app, server):
    lesson = llm_app.lessons.write(
        "Legal decides large ones.", escalate_if=[{"attribute": "amount.usd", "at_least": 50}]
    )
    server.script["act"] = [
        calls(("search_memory", {"query": lesson.text})),
        calls(("issue_refund", {"charge_id": "ch_dup_b"})),
    ]

    assert lesson.text in llm_app.handle("dup", TWICE).escalation
    assert "Legal" not in str([m for m in server.requests["act"][1]["messages"] if m["role"] != "assistant"])

    llm_app.memory.disable(lesson.id)
    assert llm_app.handle("dup", TWICE).approvals


def test_bad_lessons_and_feedback_are_refused_by_name(app, double_charged):
    ticket_id = app.handle(double_charged, TWICE).ticket_id
    for call, cause in [
        (lambda: app.lessons.write("Do nothing"), "either read or escalate_if"),
        (lambda: app.lessons.write("Pay at once", read="issue_refund"), "is not one of"),
        (lambda: app.lessons.write("x", escalate_if=[{"attribute": "region", "equals": "eu"}]), "metadata.KEY"),
        (lambda: app.lessons.delete(app.lessons.list()[0].id), "lessons.yaml"),
        (lambda: app.memory.disable("nope"), "has the id nope"),
        (lambda: app.feedback("nope", correct=False, by="Mo"), "No ticket has the id nope"),
        (lambda: app.feedback(ticket_id, correct="no", by="Mo"), "correct: "),
    ]:
        with pytest.raises(LedgerlyError, match=cause):
            call()


def noisy_examples(seed, count):
    random = Random(seed)
    for number in range(count):
        attributes = {name: random.choice("abcd") for name in ("region", "plan", "tier")}
        yield Example(
            str(number),
            str(number),
            attributes | {"amount.usd": random.choice([29, 80, 190, 800])},
            random.random() < 0.05,
        )


def test_stray_rejections_almost_never_make_a_rule(app):
    made = [
        find_rules(list(noisy_examples(seed, size)), app.memory.policy.learning)
        for seed in range(30)
        for size in (30, 200)
    ]

    assert sum(map(bool, made)) <= 1


def test_two_house_rules_are_found_among_stray_rejections(app):
    examples = [
        example._replace(attributes=example.attributes | {"flag": flag}, refused=True)
        if (flag := {3: "x", 7: "y"}.get(n % 25))
        else example
        for n, example in enumerate(noisy_examples(0, 100))
    ]

    rules = find_rules(examples, app.memory.policy.learning)

    assert sorted(str(*rule.conditions) for rule in rules) == ["flag is x", "flag is y"]


def test_ranges_are_not_found_in_noise(app):
    def examples(random):
        attributes = [{"amount.usd": random.randrange(2000), "seats": random.randrange(500)} for _ in range(110)]
        return [Example(str(n), str(n), each, n < 10) for n, each in enumerate(attributes)]

    assert sum(bool(find_rules(examples(Random(seed)), app.memory.policy.learning)) for seed in range(20)) <= 1


def test_two_explanations_that_fit_equally_are_both_required(app):
    cases = [("starter", 20), ("starter", 50), ("starter", 90), ("pro", 600), ("pro", 900), ("pro", 1200)]
    examples = [Example(str(sum), str(sum), {"plan": plan, "amount.usd": sum}, sum > 100) for plan, sum in cases]

    [rule] = find_rules(examples, app.memory.policy.learning)

    assert sorted(map(str, rule.conditions)) == ["amount.usd is at least 600", "plan is pro"]


def test_stray_rejections_neither_retire_a_rule_nor_switch_a_disabled_one_on(app, house_rule):
    for number in range(4):
        rejected(app, channel="direct", region=f"r{number}")
    assert [lesson.id for lesson in learned(app)] == [house_rule.id]

    app.memory.disable(house_rule.id)
    rejected(app, channel="reseller", region="us")
    assert [lesson.status for lesson in learned(app)] == ["disabled"]


def test_feedback_on_a_ticket_that_followed_anothers_request_teaches_too(novice):
    follow_up = novice.handle(ticket(novice, "proration").customer_id, TWICE)

    assert novice.feedback(follow_up.ticket_id, correct=False, by="finance") == learned(novice) != []
