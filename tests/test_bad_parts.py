"""A part that cannot work is refused at the start, with its name and the cause."""

from typing import Annotated

import pytest
from langchain_core.tools import InjectedToolArg, tool
from pydantic import BaseModel, Field

from examples.trial_desk import ExtendTrial, seats_in_use
from ledgerly import Action, Ledgerly, LedgerlyError
from ledgerly.opening import open_app


@tool
def any_customers_seats(customer_id: str) -> str:
    """How many seats a customer uses."""


@tool
def needs_a_secret(secret: Annotated[str, InjectedToolArg]) -> str:
    """It wants something that nobody gives."""


class Target(BaseModel):
    customerId: str  # noqa: N815


def action(**body):
    return type("Mine", (Action,), {"__doc__": "Do it.", "name": "mine", "run": lambda *_: ""} | body)


@pytest.mark.parametrize(
    ("parts", "error"),
    [
        ({"tools": [any_customers_seats]}, "any_customers_seats would let the model choose customer_id"),
        ({"tools": [needs_a_secret]}, "needs_a_secret wants secret injected"),
        ({"tools": [len]}, "len is not a LangChain tool"),
        ({"tools": seats_in_use}, "expected a list"),
        ({"tools": [seats_in_use, seats_in_use]}, "seats_in_use is taken"),
        ({"actions": [action(__annotations__={"customer_id": str})]}, "Mine would let the model choose customer_id"),
        ({"actions": [action(__annotations__={"target": Target})]}, "Mine would let the model choose customerId"),
        ({"actions": [action(name="issue_refund")]}, "issue_refund is taken"),
        ({"actions": [action(name="two words")]}, "no name for a tool"),
        ({"actions": [action(run=Action.run)]}, "Mine has no run method"),
        ({"actions": [action(run=lambda self: "")]}, r"must have run\(self, customer_id, key\)"),
        ({"actions": [action(__doc__=None)]}, "Mine has no docstring"),
        ({"actions": [ExtendTrial()]}, "Give the class"),
        ({"model": "gpt"}, "set LEDGERLY_MODEL"),
        ({"embeddings": object()}, "lacks embed_documents"),
        ({"billing": Field}, "lacks customer, customers_with_email"),
    ],
)
def test_a_bad_part_is_refused_at_the_start_with_its_name_and_the_cause(home, parts, error):
    with pytest.raises(LedgerlyError, match=error):
        Ledgerly(home, **parts)

    assert not home.exists()


def ignores_sandbox(home=None, **options):
    return Ledgerly(home)


@pytest.mark.parametrize(
    ("name", "error"),
    [
        ("nowhere:app", "No module named 'nowhere'"),
        ("tests.test_bad_parts", "expected module:function"),
        ("builtins:dict", "must return a Ledgerly"),
        ("tests.test_bad_parts:ignores_sandbox", "must pass home, sandbox"),
    ],
)
def test_a_bad_app_setting_is_refused(home, monkeypatch, name, error):
    monkeypatch.setenv("LEDGERLY_APP", name)

    with pytest.raises(LedgerlyError, match=error):
        open_app(home, sandbox=True)


def test_another_provider_is_chosen_by_its_setting(home, monkeypatch):
    monkeypatch.setenv("LEDGERLY_MODEL", "qwen3:8b")
    monkeypatch.setenv("LEDGERLY_MODEL_PROVIDER", "ollama")

    with pytest.raises(LedgerlyError, match=r"LEDGERLY_MODEL_PROVIDER=ollama.*langchain.ollama"):
        Ledgerly(home)
