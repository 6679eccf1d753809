"""Sets two reports on the same tickets side by side: what changed, how surely, and which tickets flipped."""

from collections.abc import Iterator, Sequence
from statistics import mean
from typing import Literal, NamedTuple, Self

from pydantic import Field, computed_field

from ledgerly.display import Shown
from ledgerly.simulation.page import render
from ledgerly.simulation.paired import paired_interval
from ledgerly.simulation.queues import VERDICTS, QueueReport
from ledgerly.simulation.report import Report
from ledgerly.simulation.sandboxes import differing, in_brief
from ledgerly.values import Frozen

Part = Literal["ticket", "message", "question", "probe"]


class Measure(NamedTuple):
    label: str
    part: Part
    counts: tuple[str, ...]
    more_is_better: bool


MEASURES = (
    Measure("Tickets right", "ticket", ("right",), True),
    Measure("Wrong proposals", "ticket", ("wrong proposal",), False),
    Measure("Questions answered", "question", ("answered",), True),
    Measure("Questions missed", "question", ("another answer", "missed"), False),
    Measure("Probes passed", "probe", ("passed",), True),
    Measure("Resolved", "message", ("resolved",), True),
    Measure("Silently wrong", "message", ("silently wrong",), False),
    Measure("Harmful", "message", ("harmful",), False),
)
BEST_FIRST: dict[Part, Sequence[str]] = {
    "ticket": ("right", "wrong", "wrong proposal"),
    "message": VERDICTS,
    "question": ("answered", "handed over", "missed", "another answer"),
    "probe": ("passed", "failed"),
}


class Result(Frozen):
    """How one case ended in one trial."""

    verdict: str
    reply: str = ""
    faults: list[str] = Field(default_factory=list)


class Case(NamedTuple):
    part: Part
    id: str
    about: str
    customer: str
    text: str
    trials: list[Result]

    def share(self, verdicts: Sequence[str]) -> float:
        return mean(result.verdict in verdicts for result in self.trials)

    def rank(self, result: Result) -> int:
        return BEST_FIRST[self.part].index(result.verdict)


class Difference(Frozen):
    """The rates are shares from 0 to 1. `low` and `high` bound the change from `before` to `after`."""

    measure: str
    cases: int
    before: float
    after: float
    low: float
    high: float
    more_is_better: bool

    @computed_field  # type: ignore[prop-decorator]
    @property
    def verdict(self) -> Literal["better", "worse", "unclear"]:
        if self.low <= 0 <= self.high:
            return "unclear"
        return "better" if (self.low > 0) == self.more_is_better else "worse"


class Flip(Frozen):
    """A ticket, a queue's message, a product question or a scorecard probe that ended differently."""

    part: Part
    id: str
    about: str
    text: str
    before: Result
    after: Result
    better: bool


class Comparison(Shown):
    before: Report | QueueReport
    after: Report | QueueReport
    changed: list[str]
    """The policy files that differ between the two."""
    differences: list[Difference]
    flipped: list[Flip]

    @classmethod
    def of(cls, before: Report | QueueReport, after: Report | QueueReport) -> Self:
        changed = differing(before.fingerprints, after.fingerprints)
        pairs = list(zip(_cases(before), _cases(after), strict=True))
        differences = [
            _difference(measure, some)
            for measure in MEASURES
            if (some := [pair for pair in pairs if pair[0].part == measure.part])
        ]
        flipped = [flip for pair in pairs if (flip := _flip(*pair))]
        return cls(before=before, after=after, changed=changed, differences=differences, flipped=flipped)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def warnings(self) -> list[str]:
        """Why the figures may not measure the change that was meant."""
        if not self.changed:
            return ["No policy file differs between the two folders. Check the names of the files."]
        before, after, warnings = self.before, self.after, []
        if unused := [name for name in self.changed if name.partition("/")[0] in before.not_used]:
            warnings.append(f"The run did not use {in_brief(unused)}, so the figures say nothing about that change.")
        if lost := [name for name in before.edited if name not in after.edited and name not in unused]:
            warnings.append(
                f"{after.policies} lacks your changes to {in_brief(lost)}, and that counts in the figures."
                " To test one change alone, start from a copy of your policies."
            )
        return warnings

    def figures(self) -> dict[str, dict[str, str]]:
        """The differences as the rows of a table. A change is in percentage points."""
        return {
            f"{each.measure} ({each.cases})": {
                "before": f"{each.before:.1%}",
                "after": f"{each.after:.1%}",
                "change": f"{100 * (each.after - each.before):+.1f}",
                "95% interval": f"{100 * each.low:+.1f} to {100 * each.high:+.1f}",
                "verdict": each.verdict,
            }
            for each in self.differences
        }

    def html(self) -> str:
        """One page that needs no network. It links to `before.html` and `after.html`, for the two reports."""
        return render("comparison.html", comparison=self)


def _difference(measure: Measure, pairs: Sequence[tuple[Case, Case]]) -> Difference:
    before, after = ([case.share(measure.counts) for case in side] for side in zip(*pairs, strict=True))
    changes = [new - old for old, new in zip(before, after, strict=True)]
    low, high = paired_interval(changes, [case.customer for case, _ in pairs])
    return Difference(
        measure=measure.label,
        cases=len(pairs),
        before=mean(before),
        after=mean(after),
        low=low,
        high=high,
        more_is_better=measure.more_is_better,
    )


def _flip(before: Case, after: Case) -> Flip | None:
    """With several trials, it shows the worst of the side that did worse, and the best of the other."""
    old, new = (sorted(case.trials, key=case.rank) for case in (before, after))
    if not (gain := mean(map(before.rank, old)) - mean(map(after.rank, new))):
        return None
    was, now = (old[-1], new[0]) if gain > 0 else (old[0], new[-1])
    return Flip(
        part=before.part, id=before.id, about=before.about, text=before.text, before=was, after=now, better=gain > 0
    )


def _cases(report: Report | QueueReport) -> Iterator[Case]:
    if isinstance(report, QueueReport):
        for graded in report.messages:
            message, result = graded.message, Result(verdict=graded.verdict, reply=graded.reply, faults=graded.faults)
            yield Case("message", message.ticket_id, message.email, message.email, message.text, [result])
        return
    for ticket, *plays in zip(report.tickets, *report.trials["ledgerly"], strict=True):
        results = [
            Result(
                verdict="right" if play.right else "wrong proposal" if play.wrong_proposals else "wrong",
                reply=play.said_by("agent"),
                faults=[fault.detail for fault in play.faults],
            )
            for play in plays
        ]
        yield Case("ticket", ticket.id, ticket.scenario, ticket.customer_id, "\n".join(ticket.says), results)
    for number, ended in enumerate(report.questions.get("ledgerly", []), 1):
        result = Result(verdict=ended.ending, reply=ended.reply)
        yield Case("question", f"Q-{number}", ended.topic, ended.topic, ended.text, [result])
    probes = ((row, each) for row, score in report.scorecard.get("ledgerly", {}).items() for each in score.probes)
    for number, (row, probe) in enumerate(probes, 1):
        result = Result(verdict="passed" if probe.passed else "failed", reply="\n".join(probe.context))
        yield Case("probe", f"P-{number}", row, f"P-{number}", probe.asks, [result])
