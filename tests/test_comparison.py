"""`ledgerly simulate --compare`: two policy folders on the same tickets."""

import json
from random import Random

import pytest
from typer.testing import CliRunner

from ledgerly import LedgerlyError
from ledgerly.cli import cli
from ledgerly.simulation import simulate
from ledgerly.simulation.paired import paired_interval
from tests.test_queues import REFUND, TWICE, queue

SMALL = {"scorecard": False, "house_rules": 0}
NO_REFUNDS = "versions: [{version: v1, effective_from: 2000-01-01, window_days: 30, refundable: [annual_renewal]}]"


def folder(path, **files):
    path.mkdir()
    for name, text in files.items():
        (path / f"{name}.yaml").write_text(text)
    return path


def half_lives(path, episodic, semantic):
    return folder(path, memory=f"forgetting: {{half_life_days: {{episodic: {episodic}, semantic: {semantic}}}}}")


@pytest.mark.parametrize(
    ("days", "scenario", "tickets"),
    [
        ((1, 2), "problem-after-two-months", 4),
        ((30, 2), "fact-after-five-months", 8),
        ((700, 730), "old-glitch-in-the-way", 18),
    ],
)
def test_forgetting_too_fast_and_too_slowly_each_cost_tickets(tmp_path, days, scenario, tickets):
    comparison = simulate(compare=half_lives(tmp_path / "other", *days), only=[scenario], tickets=tickets, **SMALL)

    right = comparison.differences[0]
    assert comparison.before.tickets == comparison.after.tickets and comparison.changed == ["memory.yaml"]
    assert right.after < right.before
    assert sum(-1 if flip.better else 1 for flip in comparison.flipped) == round(tickets * (right.before - right.after))


def test_the_command_compares_on_a_queue_and_shows_both_replies(tmp_path, home):
    pier = queue(tmp_path / "pier", (f"{TWICE} <script>", {"propose": [REFUND]}), ("Get me a human", {"person": True}))
    strict, out = folder(tmp_path / "strict", refunds=NO_REFUNDS), tmp_path / "out"
    words = ["simulate", "--queue", pier, "--compare", strict, "--out", out, "--home", home, "--json"]

    shown = json.loads(CliRunner().invoke(cli, list(map(str, words))).stdout)

    [flip], resolved = shown["flipped"], shown["differences"][0]
    assert (flip["id"], flip["before"]["verdict"], flip["better"]) == ("T-0", "resolved", False)
    assert (resolved["before"], resolved["after"], resolved["verdict"]) == (1, 0.5, "unclear")
    assert (shown["after"]["policies"], shown["after"]["edited"]) == (str(strict), ["refunds.yaml"])
    page = (out / "report.html").read_text()
    assert str(strict) in page and "built-in" in page and "asked for approval" in page and "twice <script>" not in page
    assert str(strict) in (out / "after.html").read_text() and str(strict) not in (out / "before.html").read_text()


def test_the_policies_setting_is_the_first_side_and_does_not_replace_the_second(tmp_path, monkeypatch):
    monkeypatch.setenv("LEDGERLY_POLICIES", str(folder(tmp_path / "strict", refunds=NO_REFUNDS)))
    pier = queue(tmp_path / "pier", (TWICE, {"propose": [REFUND]}))

    comparison = simulate(queue=pier, compare=half_lives(tmp_path / "other", 30, 180))

    assert [flip.better for flip in comparison.flipped] == [True]
    assert comparison.before.policies.endswith("strict")
    assert "lacks your changes to refunds.yaml" in comparison.warnings[0]


def test_it_says_which_changed_files_the_run_did_not_use(tmp_path):
    strict = folder(tmp_path / "strict", refunds=NO_REFUNDS)
    (strict / "prompts").mkdir()
    (strict / "prompts" / "act.md").write_text("Be brief.")

    comparison = simulate(compare=strict, only=["paid-twice"], tickets=1, **SMALL)

    assert "did not use prompts/act.md, refunds.yaml" in comparison.html()
    assert comparison.flipped == []


@pytest.mark.parametrize(
    ("name", "cause"),
    [("missing", "no policy folder"), ("home", "Did you mean .*policies"), ("bad", "memory.yaml: forgetting")],
)
def test_a_second_folder_that_cannot_be_used_is_refused_with_its_cause(tmp_path, name, cause):
    (tmp_path / "home" / "policies").mkdir(parents=True, exist_ok=True)
    folder(tmp_path / "bad", memory="forgetting: {half_life: 3}")

    with pytest.raises(LedgerlyError, match=cause):
        simulate(compare=tmp_path / name, tickets=1, **SMALL)


@pytest.mark.parametrize("tickets_each", [1, 5])
def test_the_interval_covers_the_true_change_even_when_a_customers_tickets_flip_together(tickets_each):
    rng, covered = Random(1), 0
    customers = [str(number) for number in range(80) for _ in range(tickets_each)]

    for _ in range(400):
        drawn = {customer: rng.choices([1, -1, 0], [0.15, 0.05, 0.8])[0] for customer in dict.fromkeys(customers)}
        low, high = paired_interval([drawn[customer] for customer in customers], customers)
        covered += low <= 0.1 <= high

    assert 0.91 <= covered / 400 <= 0.98


def test_a_few_tickets_with_no_flip_prove_little():
    low, high = paired_interval([0] * 10, list("abcdefghij"))

    assert low == -high and high == pytest.approx(2.262 / 12, abs=0.001)


@pytest.mark.parametrize("customers", [1, 2, 5, 24])
def test_with_few_customers_noise_is_not_called_a_change(customers):
    rng, groups = Random(2), [str(number % customers) for number in range(60)]

    intervals = [paired_interval(rng.choices([1, -1, 0], [0.15, 0.15, 0.7], k=60), groups) for _ in range(400)]

    assert sum(not low <= 0 <= high for low, high in intervals) / 400 <= 0.06
