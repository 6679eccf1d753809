"""Ledgerly with a tool, an intent, a profile field and an action of our own. It needs no key.

python examples/trial_desk.py
LEDGERLY_APP=examples.trial_desk:app ledgerly approvals --home trial-desk
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any, ClassVar

from langchain_core.tools import InjectedToolArg, tool
from pydantic import Field

from ledgerly import Action, Ledgerly
from ledgerly.billing import Evidence
from ledgerly.policy_files import shipped

# In a project of your own, these are lines in the policy folder that `ledgerly init` makes.
POLICIES = {
    "intents.yaml": """
seat_usage:
  description: The customer asks how many of their seats are in use.
  examples: ["How many seats are we using?", "Do we have any seats left?", "How many licences are taken?"]
""",
    "runbooks/seat-usage.yaml": """
title: Report seat usage
when: The customer asks how many seats are in use.
intents: [seat_usage]
steps: [{tool: seats_in_use, why: It has the answer.}]
""",
    "memory.yaml": """
profile:
  po_number: {label: Purchase order number, examples: ["Our PO number is PO-4410."]}
""",
}
SEATS = {"cus_pier": 7}


@tool
def seats_in_use(customer_id: Annotated[str, InjectedToolArg]) -> str:
    """How many seats the customer's workspace uses."""
    return f"Your workspace uses {SEATS.get(customer_id, 0)} seats."


class ExtendTrial(Action):
    """Extend the customer's trial."""

    name: ClassVar[str] = "extend_trial"
    examples: ClassVar[list[str]] = ["Could we have more time on the trial?", "Please extend our trial."]
    days: int = Field(default=14, ge=1, le=14)

    def check(self, account: Evidence) -> str | None:
        return None if any(s.status == "trialing" for s in account.subscriptions) else "the customer is not on a trial"

    def run(self, customer_id: str, key: str) -> str:
        # A retry after a crash has the same key, so the trial is extended once.
        with closing(sqlite3.connect("trials.sqlite")) as product, product:
            product.execute("CREATE TABLE IF NOT EXISTS extensions (key PRIMARY KEY, customer_id, days)")
            product.execute("INSERT OR IGNORE INTO extensions VALUES (?, ?, ?)", (key, customer_id, self.days))
        return f"Your trial now runs {self.days} days longer."


def app(home: str | Path | None = None, **options: Any) -> Ledgerly:
    """It takes `Ledgerly`'s arguments, so `LEDGERLY_APP` can name it."""
    folder = Path(home or "trial-desk")
    if not (folder / "policies").exists():
        # A runbooks/ folder replaces the shipped one whole, so start from a copy of that, as `ledgerly init` does.
        shutil.copytree(shipped("policies") / "runbooks", folder / "policies" / "runbooks")
        for name, text in POLICIES.items():
            (folder / "policies" / name).write_text(text)
    return Ledgerly(folder, tools=[seats_in_use], actions=[ExtendTrial], **options)


if __name__ == "__main__":
    with app() as desk:
        trial = {"id": "sub_pier", "customer_id": "cus_pier", "plan": "pro", "status": "trialing"}
        desk.billing.add({"customers": [{"id": "cus_pier", "plan": "pro"}], "subscriptions": [trial]})
        for message in ("How many of our seats are in use?", "Our PO number is PO-7781.", "Can you extend the trial?"):
            print(f"> {message}\n{desk.handle('cus_pier', message).reply}\n")
        print(*(f"{approval.id} waits: {approval.summary}" for approval in desk.approvals()))
