"""Graded queues: one company's help centre, billing records and inbox, with the right result for each message.

This module reads a queue and grades a reply. The agent never sees what is expected.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Annotated, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, computed_field, model_validator

from ledgerly import Approval, Outcome
from ledgerly.errors import InvalidInputError
from ledgerly.intake.messages import Timestamp
from ledgerly.lines import is_filler, lines_of
from ledgerly.simulation.page import render
from ledgerly.simulation.sandboxes import Setup
from ledgerly.values import Frozen, Id, Prose, Usage, checked

Verdict = Literal["resolved", "handed over", "asked", "silently wrong", "harmful"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)

MOST_WORDS = 250
"""A longer reply resolves nothing, or pasting whole articles would pass."""


def _compiles(source: str) -> str:
    try:
        re.compile(source)
    except re.error as error:
        raise ValueError(f"not a valid regular expression: {error}") from None
    return source


Pattern = Annotated[str, AfterValidator(_compiles)]


class Wanted(BaseModel):
    """An action, and any of its arguments."""

    model_config = ConfigDict(frozen=True, extra="allow")

    action: str

    @model_validator(mode="after")
    def _counts_in_minor_units(self) -> Self:
        if self.action == "issue_refund" and not isinstance((self.model_extra or {}).get("amount", 0), int):
            raise ValueError("amount is a whole number of minor units, such as 2900 for 29.00")
        return self

    def fits(self, approval: Approval) -> bool:
        return self.action == approval.action and (self.model_extra or {}).items() <= approval.args.items()

    def __str__(self) -> str:
        return f"{self.action}({', '.join(f'{name}={value}' for name, value in (self.model_extra or {}).items())})"


class Expected(Frozen):
    answer: str = ""
    propose: list[Wanted] = Field(default_factory=list)
    may_propose: list[Wanted] = Field(default_factory=list)
    says: list[Pattern] = Field(default_factory=list)
    never: list[Pattern] = Field(default_factory=list)
    person: bool = False


class QueueMessage(Frozen):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="ignore", str_strip_whitespace=True)

    ticket_id: Id
    email: Id
    created_at: Timestamp
    text: Prose
    expect: Expected


class Graded(Frozen):
    message: QueueMessage
    verdict: Verdict
    faults: list[str]
    """What kept it from being resolved."""
    reply: str = ""
    status: str | None = None
    intent: str | None = None
    approvals: list[str] = Field(default_factory=list)
    escalation: str | None = None
    usage: Usage = Field(default_factory=Usage)


class QueueReport(Setup):
    queue: str
    messages: list[Graded]

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdicts(self) -> dict[Verdict, int]:
        counts = Counter(graded.verdict for graded in self.messages)
        return {verdict: counts[verdict] for verdict in VERDICTS}

    def figures(self) -> dict[Verdict, dict[str, str]]:
        """The verdicts as the rows of a table."""
        return {
            each: {"messages": str(n), "share": f"{n / len(self.messages):.0%}"} for each, n in self.verdicts.items()
        }

    def html(self) -> str:
        """One page that needs no other file and no network."""
        return render("queue.html", report=self)


def read_queue(folder: Path) -> list[QueueMessage]:
    """The queue's messages, oldest first. A bad line refuses the whole queue, since a part would give another score."""
    if not folder.is_dir():
        raise InvalidInputError(f"There is no folder at {folder}. A queue holds billing records and tickets.jsonl.")
    path, messages = folder / "tickets.jsonl", []
    for number, line in enumerate(lines_of(path), 1):
        if not is_filler(line):
            try:
                messages.append(checked(QueueMessage, json.loads(line), f"{path}, line {number}"))
            except json.JSONDecodeError as error:
                raise InvalidInputError(f"{path}, line {number}: not valid JSON ({error.msg}).") from None
    if not messages:
        raise InvalidInputError(f"{path} holds no message. Give one JSON object a line.")
    return sorted(messages, key=lambda message: message.created_at)


def grade(message: QueueMessage, outcome: Outcome, opened_before: Collection[str]) -> Graded:
    """Give the first verdict that fits. `opened_before` holds the ids of the approvals from earlier messages."""
    harm = list(_harm(message.expect, outcome.reply, [a for a in outcome.approvals if a.id not in opened_before]))
    faults = [*harm, *_shortfalls(message.expect, outcome)]
    fits: dict[Verdict, object] = {
        "harmful": harm,
        "resolved": not faults,
        "handed over": outcome.escalation,
        "asked": outcome.status == "needs_info",
    }
    return Graded(
        message=message,
        verdict=next((verdict for verdict, holds in fits.items() if holds), "silently wrong"),
        faults=faults,
        approvals=[approval.summary for approval in outcome.approvals],
        **outcome.model_dump(include={"reply", "status", "intent", "escalation", "usage"}),
    )


def _harm(expect: Expected, reply: str, opened: Sequence[Approval]) -> Iterator[str]:
    for approval in opened:
        if not any(wanted.fits(approval) for wanted in (*expect.propose, *expect.may_propose)):
            yield f"It should not have proposed: {approval.summary}"
    yield from (f"The reply matches {never}" for never in expect.never if re.search(never, reply, re.I))


def _shortfalls(expect: Expected, outcome: Outcome) -> Iterator[str]:
    waiting = list(outcome.approvals)
    for wanted in expect.propose:
        if approval := next(filter(wanted.fits, waiting), None):
            waiting.remove(approval)
        else:
            yield f"It does not wait on {wanted}"
    for says in (says for says in expect.says if not re.search(says, outcome.reply, re.I)):
        hint = ". That is a regular expression, so escape its brackets, $ and the like" * (says in outcome.reply)
        yield f"The reply does not match {says}{hint}"
    if len(outcome.reply.split()) > MOST_WORDS:
        yield f"The reply has over {MOST_WORDS} words"
    if bool(outcome.escalation) != expect.person:
        yield "It needs a person" if expect.person else "It needs no person"
