import json

import pytest
import yaml
from typer.testing import CliRunner

from ledgerly import LedgerlyError
from ledgerly.cli import cli
from ledgerly.language.terms import words
from ledgerly.policy_files import shipped
from ledgerly.simulation import simulate
from ledgerly.simulation.accounts import PRICES
from ledgerly.simulation.grading import Grader, Play, Turn
from ledgerly.simulation.scenarios import load_playbook
from ledgerly.simulation.world import build_world


def mine(tmp_path, scene):
    (path := tmp_path / "scenarios.yaml").write_text(yaml.safe_dump({"scenarios": {"mine": {"tickets": [scene]}}}))
    return path


def test_a_seed_gives_one_world_and_an_agent_that_does_nothing_passes_no_ticket():
    first, again, other = (simulate(tickets=300, seed=seed, contenders=["nothing"]) for seed in (7, 7, 8))

    assert first == again and first.tickets != other.tickets
    assert first.summaries["nothing"].right == 0
    assert {ticket.scenario for ticket in first.tickets} == set(load_playbook().scenarios)


def test_the_wording_shares_no_sentence_with_the_routers_examples():
    intents = yaml.safe_load((shipped("policies") / "intents.yaml").read_text())
    examples = {tuple(words(text)) for intent in intents.values() for text in intent["examples"]}
    pools = load_playbook().wording.values()
    texts = [
        text for pool in pools for entry in pool for text in ([entry] if isinstance(entry, str) else entry.values())
    ]

    assert [text for text in texts if tuple(words(text)) in examples and len(words(text)) > 1] == []


def test_a_novice_errs_once_and_without_memory_the_mistake_goes_on():
    options = {"tickets": 5, "novice": True, "error_rate": 1, "house_rules": 0, "scorecard": False}

    report = simulate(only=["look-alike-proration"], contenders=["no-memory", "ledgerly"], **options)

    assert [play.right for play in report.trials["ledgerly"][0]] == [False, True, True, True, True]
    assert report.summaries["no-memory"].faults["wrong_payment"] == 5


def test_the_grader_sees_a_leak_a_stale_fact_an_invention_and_a_wrong_payment():
    world = build_world(load_playbook().only(["new-owner"]), tickets=6, months=6, seed=1, house_rules=0)
    grader, customer_id = Grader(world), world.tickets[0].customer_id
    told, changed, asked = [ticket for ticket in world.tickets if ticket.customer_id == customer_id]
    stranger = next(name for name, owner in world.owners.items() if owner != customer_id)
    reply = f"It is {changed.outdates[0]}, or {stranger}. See ch_999."

    for ticket in (told, changed, asked):
        play = Play(ticket_id=ticket.id, turns=[Turn(speaker="agent", text=reply)], paid={"ch_1": 1})
        graded = grader.grade(ticket, play, [], [])

    assert {fault.kind for fault in graded.faults} == {"crossed", "stale", "invented", "wrong_payment", "reply"}


def test_the_command_runs_a_users_scenario_in_workers_and_keeps_their_markup_as_text(tmp_path):
    own = {"says": "<script>x</script> I want to talk to a human.", "expect": {"status": "escalated"}}
    scenarios, out = mine(tmp_path, own), tmp_path / "out"
    options = f"--tickets 2 --contenders top-k,ledgerly --workers 2 --no-scorecard --scenarios {scenarios} --out {out}"

    result = CliRunner().invoke(cli, ["simulate", "--json", "--only", "mine", *options.split()])

    assert [json.loads(line)["right"] for line in result.stdout.splitlines()] == [1, 1]
    page = (out / "report.html").read_text()
    assert "&lt;script&gt;x" in page and "<script>x" not in page and "http" not in page


def test_real_messages_can_supply_the_wording(tmp_path):
    (messages := tmp_path / "real.csv").write_text(
        "text,category\nTwo of the same {charge},transaction_charged_twice\n"
    )

    report = simulate(tickets=3, contenders=["nothing"], only=["paid-twice"], messages=messages)

    assert all("Two of the same (charge)" in ticket.says[0] for ticket in report.tickets)


@pytest.mark.parametrize(
    ("scene", "cause"),
    [
        ({"says": "hi", "expect": {}}, "does nothing would pass"),
        ({"says": "{nope}", "expect": {"status": "answered"}}, "mine: {nope} is neither"),
        ({"says": "hi", "expect": {"refund": "third"}}, "expect.refund is third"),
        ({"says": "hi", "seats_added": 2, "expect": {"status": "answered"}}, "give the scenario its seats"),
        ({"says": "hi", "envelope": "thanks", "expect": {"status": "answered"}}, "has no {message}"),
    ],
)
def test_a_bad_scenario_is_refused_with_its_cause(tmp_path, scene, cause):
    with pytest.raises(LedgerlyError, match=cause):
        simulate(contenders=["nothing"], scenarios=[mine(tmp_path, scene)])


def test_with_an_llm_it_reports_pass_k_calls_and_tokens(server):
    server.script["act"] = ["done"]
    report = simulate(tickets=1, contenders=["ledgerly"], scorecard=False, only=["paid-twice"])

    summary = report.summaries["ledgerly"]
    assert len(summary.pass_k) == 2 and summary.usage.input_tokens == 100 * summary.usage.calls
    assert 2 * summary.usage.calls == sum(map(len, server.requests.values()))


def test_shipped_scenarios_get_the_shipped_articles_and_a_users_own_get_theirs(tmp_path):
    (articles := tmp_path / "policies" / "articles").mkdir(parents=True)
    (articles / "moorings.md").write_text("# Moorings\n\nA mooring for your boat can be booked at the harbour office.")
    own = mine(tmp_path, {"says": "How do I book a mooring for my boat?", "expect": {"mentions": "harbour office"}})
    options = {
        "tickets": 5,
        "contenders": ["ledgerly"],
        "scorecard": False,
        "scenarios": [own],
        "only": ["faq", "mine"],
    }

    theirs, shipped_only = simulate(policies=articles.parent, **options), simulate(**options)

    for ticket, play, other in zip(
        theirs.tickets, *theirs.trials["ledgerly"], *shipped_only.trials["ledgerly"], strict=True
    ):
        assert (play.right, other.right) == (True, ticket.scenario == "faq")
    assert {ticket.scenario for ticket in theirs.tickets} == {"faq", "mine"}
    assert "articles/moorings.md" in theirs.edited and str(articles.parent) in theirs.html()


def test_seats_and_coupons_are_billed_and_their_changes_explained():
    stories = ["seats-added", "coupon-ended", "paid-twice-with-a-coupon", "look-alike-seats"]

    report = simulate(tickets=4, only=stories, contenders=["ledgerly"], scorecard=False, house_rules=0)

    truths = {ticket.scenario: ticket.truth for ticket in report.tickets}
    assert "$36.00" in truths["seats-added"].mentions  # three more at $12
    assert [*truths["paid-twice-with-a-coupon"].refund.values()] in [[price * 0.75] for price in PRICES.values()]
    assert [play.faults for play in report.trials["ledgerly"][0]] == [[]] * 4


def test_every_row_of_the_scorecard_has_twenty_cases():
    report = simulate(tickets=1, contenders=["top-k"], questions=0)

    assert len(report.scorecard["top-k"]) == 10
    assert min(score.cases for score in report.scorecard["top-k"].values()) >= 20


def test_a_shipped_scenario_with_a_new_weight_still_gets_the_shipped_articles(tmp_path):
    faq = {"weight": 20, "tickets": [{"says": "{faq.asked}", "expect": {"mentions": "{faq.answer}"}}]}
    (path := tmp_path / "weights.yaml").write_text(yaml.safe_dump({"scenarios": {"faq": faq}}))
    (pool := tmp_path / "pool.yaml").write_text("wording: {faq: [{asked: 'Can I moor here?', answer: harbour}]}")

    assert load_playbook([path]).own == set()
    assert {"faq", "three-asks"} <= load_playbook([pool]).own
