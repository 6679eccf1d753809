"""`ledgerly demo`: a short story, told through the real graph."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Terminal, plain, terminal

if TYPE_CHECKING:
    from ledgerly import Ledgerly, Outcome
    from ledgerly.samples import SampleClock


def demo(as_json: AsJson = False) -> None:
    """See the agent at work, in a temporary folder. It needs no key."""
    with terminal(as_json) as output:
        output.say("Starting. The first run downloads a 23 MB embedding model.", "dim")
        from ledgerly.samples import SampleClock, sample_app

        for story, novice in ((_a_customers_story, False), (_a_novices_lesson, True)):
            with sample_app(clock := SampleClock(), novice=novice) as app:
                story(Stage(app, clock, output))
        output.say("\nNext, `ledgerly init` sets up a folder for your own tickets.", "bold")


def _a_customers_story(stage: Stage) -> None:
    stage.scene("1. A double charge")
    facts = "Dana Whitfield is our billing owner. Contact us by email."
    first = stage.customer("cus_fernhill", f"We were billed twice after moving to annual. {facts}")

    stage.scene("2. A person approves")
    stage.clock.wait(days=1)
    for approval in first.approvals:
        stage.output.console.print(views.approval(approval))
        stage.show(stage.app.approve(approval.id, by="finance"), brief=True)

    stage.scene("3. Three weeks later, they are back")
    stage.clock.wait(days=21)
    stage.customer("cus_fernhill", "Our statement still shows two charges. Why did that happen?")

    stage.scene("4. A look-alike gets an explanation instead of money")
    stage.customer("cus_okapi", "You charged us $29 twice in one week. Please refund one.")

    stage.scene("5. A fact changes")
    stage.customer("cus_fernhill", "Dana has left, and Priya Nair is our billing owner now. Stop emailing, phone us.")
    stage.customer("cus_fernhill", "Who is our billing owner?")


def _a_novices_lesson(stage: Stage) -> None:
    stage.scene("6. A novice, who has never heard of the migration log, gets that look-alike")
    mistake = stage.customer("cus_okapi", "You charged us $29 twice in one week. Please refund one.")
    for approval in mistake.approvals:
        stage.output.say('\nfinance rejects it: "That one is not owed." The agent replays the ticket.', "bold")
        stage.app.reject(approval.id, by="finance", reason="That one is not owed.")
        stage.output.console.print(views.fields(learned=map(views.memory_line, stage.app.lessons.list())))
        stage.scene("7. The lesson holds for the next customer")
        stage.customer("cus_moss", "We were billed twice this month.")


@dataclass
class Stage:
    """Shows each step with what memory gained from it."""

    app: Ledgerly
    clock: SampleClock
    output: Terminal
    seen: dict[str, str] = field(default_factory=dict)

    def scene(self, title: str) -> None:
        self.output.console.print()
        self.output.console.rule(plain(title, "bold"), align="left")

    def customer(self, customer_id: str, text: str) -> Outcome:
        self.output.console.print(plain(f"\n{customer_id}: ", "bold") + plain(text, "italic"))
        return self.show(self.app.handle(customer_id, text))

    def show(self, outcome: Outcome, *, brief: bool = False) -> Outcome:
        self.output.show(outcome, views.reply(outcome) if brief else views.outcome(outcome))
        memories = self.app.memory.list(outcome.customer_id, history=True)
        changed = [memory for memory in memories if self.seen.get(memory.id) != memory.status]
        self.seen |= {memory.id: memory.status for memory in memories}
        self.output.console.print(
            views.fields(written=[views.memory_line(memory) for memory in changed] or ["nothing"])
        )
        return outcome
