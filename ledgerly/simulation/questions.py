"""Customers ask product questions that no article covers, and a colleague answers and publishes.

No wording is asked twice. The agent sees only the messages, and what the colleague writes.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from random import Random
from statistics import mean
from typing import Annotated, Literal

from pydantic import Field

from ledgerly.app import Ledgerly
from ledgerly.errors import InvalidInputError
from ledgerly.policy_files import load_yaml, shipped
from ledgerly.simulation.accounts import PLANS
from ledgerly.simulation.grading import mentions
from ledgerly.simulation.playing import Calendar
from ledgerly.simulation.world import START
from ledgerly.support.tickets import Outcome
from ledgerly.values import Frozen, Text

WRITES_BACK = 0.5
"""How often a customer who got the wrong answer says so."""
COMPLAINT = "That is not what I asked."
Ending = Literal["answered", "handed over", "another answer", "missed"]
"""`another answer` is another question's. `missed` is any other reply that leaves no answer and no person."""


class Topic(Frozen):
    question: Text
    answers: Annotated[list[Text], Field(min_length=1)]
    """As different colleagues would word it. The first is the one that they publish."""
    asked: Annotated[list[Text], Field(min_length=1)]


class Asking(Frozen):
    topic: str
    text: str
    writes_back: bool


class Ended(Frozen):
    topic: str
    text: str
    answered_before: bool
    """A colleague had answered this question for somebody else."""
    ending: Ending
    reply: str


class QuestionSummary(Frozen):
    """Of the last third of the questions."""

    questions: int
    answered_before: int
    handed_over: int
    """Of those that had been answered before."""
    another_answer: int
    missed: int

    def figures(self) -> Iterator[tuple[str, str]]:
        yield "Answered before, and handed over", f"{self.handed_over} of {self.answered_before}"
        yield "Closed with another question's answer", f"{self.another_answer} of {self.questions}"
        yield "Otherwise left unanswered", f"{self.missed} of {self.questions}"


def load_topics(path: Path | None) -> dict[str, Topic]:
    return load_yaml(path or shipped("data") / "simulation" / "questions.yaml", dict[str, Topic])


def deal(topics: Mapping[str, Topic], most: int, seed: int) -> list[Asking]:
    rng = Random(f"questions {seed}")
    every = [(name, text) for name, topic in topics.items() for text in topic.asked]
    chosen = rng.sample(every, min(most, len(every)))
    return [Asking(topic=name, text=text, writes_back=rng.random() < WRITES_BACK) for name, text in chosen]


def play_questions(
    askings: Sequence[Asking], topics: Mapping[str, Topic], app: Ledgerly, calendar: Calendar, *, learns: bool
) -> Iterator[Ended]:
    """Each comes from a new customer. A baseline has no shared answers, so there the colleague only answers."""
    times_answered = Counter[str]()
    customers = [{"id": f"asker_{number}"} for number in range(len(askings))]
    app.billing.add({"plans": PLANS, "customers": customers})
    for number, asking in enumerate(askings):
        calendar.now, topic = START + timedelta(hours=6 * number), topics[asking.topic]
        outcome = last = app.handle(f"asker_{number}", asking.text)
        ending = _ending(outcome, asking, topics)
        yield Ended(
            topic=asking.topic,
            text=asking.text,
            answered_before=asking.topic in times_answered,
            ending=ending,
            reply=outcome.reply,
        )
        if ending == "another answer" and asking.writes_back:
            last = app.handle(outcome.customer_id, COMPLAINT, ticket_id=outcome.ticket_id)
        if last.status == "escalated":
            reply = topic.answers[times_answered[asking.topic] % len(topic.answers)]
            app.answer(last.ticket_id, reply, by="colleague")
            times_answered[asking.topic] += 1
            if learns:
                _publish(app, topics)


def a_third_of(ended: Sequence[Ended]) -> int:
    return max(len(ended) // 3, 1)


def summarise(ended: Sequence[Ended]) -> QuestionSummary:
    last = ended[-a_third_of(ended) :]
    known = [each for each in last if each.answered_before]
    return QuestionSummary(
        questions=len(last),
        answered_before=len(known),
        handed_over=sum(each.ending == "handed over" for each in known),
        another_answer=sum(each.ending == "another answer" for each in last),
        missed=sum(each.ending == "missed" for each in last),
    )


def hand_over_curve(ended: Sequence[Ended]) -> list[float | None]:
    """After each question, the percentage handed over among those of the latest third that had been answered before."""
    window = a_third_of(ended)
    latest = (ended[max(end - window, 0) : end] for end in range(1, len(ended) + 1))
    known = ([each.ending == "handed over" for each in some if each.answered_before] for some in latest)
    return [100 * mean(some) if some else None for some in known]


def _ending(outcome: Outcome, asking: Asking, topics: Mapping[str, Topic]) -> Ending:
    """A reply gives an answer if it names that answer's question, as every reply from a published answer must."""
    if outcome.status == "escalated":
        return "handed over"
    given = {name for name, topic in topics.items() if mentions(outcome.reply, topic.question.replace("|", " "))}
    return "answered" if asking.topic in given else "another answer" if given else "missed"


def _publish(app: Ledgerly, topics: Mapping[str, Topic]) -> None:
    """The colleague knows the team's own replies when they see them, and takes away what cannot be published."""
    for draft in app.answers.suggested():
        if topic := next((each for each in topics.values() if any(draft.text in a for a in each.answers)), None):
            try:
                app.answers.publish(draft.id, by="colleague", question=topic.question, text=topic.answers[0])
            except InvalidInputError:
                app.answers.withdraw(draft.id)
