"""What a simulation found, and the figures that sum it up."""

from collections import Counter
from collections.abc import Iterator, Mapping
from math import comb
from pathlib import Path
from statistics import mean

from pydantic import Field, NonNegativeInt, PositiveInt, computed_field

from ledgerly.billing.money import money
from ledgerly.memory.model import Share
from ledgerly.simulation import curves
from ledgerly.simulation.contenders import NAMES, TOP_K, Name
from ledgerly.simulation.grading import Play
from ledgerly.simulation.page import render
from ledgerly.simulation.questions import Ended, QuestionSummary, summarise
from ledgerly.simulation.sandboxes import Setup
from ledgerly.simulation.scorecard import Score
from ledgerly.simulation.world import WINDOWS, Ticket
from ledgerly.values import Frozen, Usage


class Options(Frozen):
    tickets: int = Field(default=100, ge=1, le=20_000)
    months: int = Field(default=6, ge=1, le=120)
    seed: int = 1
    contenders: list[Name] = Field(default=list(NAMES), min_length=1)
    novice: bool = False
    error_rate: Share = 0.05
    stray_rejections: Share = 0
    house_rules: NonNegativeInt = Field(default=1, le=10)
    trials: PositiveInt | None = None
    """By default 1 with the built-in reasoner, which always does the same, and 2 with an LLM."""
    scorecard: bool = True
    scenarios: list[Path] = Field(default_factory=list)
    only: list[str] = Field(default_factory=list)
    messages: Path | None = None
    questions: NonNegativeInt | None = None
    """Product questions, beside the tickets. By default as many as the tickets, and none with `only`."""
    topics: Path | None = None


class Summary(Frozen):
    """The counts are those of the first trial."""

    contender: Name
    right: float
    right_in_last_fifth: float
    pass_k: list[float]
    """For k from 1 to the number of trials: the chance that k trials all get a ticket right."""
    wrong_proposals: int
    wrongly_paid: dict[str, int]
    """In minor units, by currency."""
    faults: dict[str, int]
    """How many tickets had each kind of fault."""
    house_rule_misses: int
    """Refunds proposed for accounts under a house rule."""
    house_rule_tickets: int
    wrongly_escalated: int
    """Other accounts' refunds that a lesson sent to a person."""
    other_refund_tickets: int
    context_tokens: float
    memories: int
    usage: Usage

    def figures(self) -> Iterator[tuple[str, str]]:
        yield "Tickets right", f"{self.right:.1%}"
        yield "In the last fifth", f"{self.right_in_last_fifth:.1%}"
        yield from ((f"pass^{k}", f"{chance:.1%}") for k, chance in enumerate(self.pass_k, 1) if k > 1)
        yield "Wrong proposals", str(self.wrong_proposals)
        yield "Wrongly paid", " + ".join(money(sum, code) for code, sum in self.wrongly_paid.items()) or "0"
        yield "House rule missed", f"{self.house_rule_misses} of {self.house_rule_tickets}"
        yield "Wrongly escalated", f"{self.wrongly_escalated} of {self.other_refund_tickets}"
        yield "Crossed customers", str(self.faults.get("crossed", 0))
        yield "Stale facts", str(self.faults.get("stale", 0))
        yield "Invented history", str(self.faults.get("invented", 0))
        yield "Context tokens", f"{self.context_tokens:,.0f}"
        yield "Memories kept", f"{self.memories:,}"
        if self.usage.calls:
            yield "LLM calls", f"{self.usage.calls:,}"
            yield "LLM tokens", f"{self.usage.input_tokens + self.usage.output_tokens:,}"


class Report(Setup):
    options: Options
    house_rules: dict[str, str]
    tickets: list[Ticket]
    trials: dict[Name, list[list[Play]]]
    """For each contender and each trial, what happened on each ticket."""
    scorecard: dict[Name, dict[str, Score]]
    questions: dict[Name, list[Ended]] = Field(default_factory=dict)
    """For each contender, how each product question ended."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def summaries(self) -> dict[Name, Summary]:
        return {name: _summarise(name, self.tickets, trials) for name, trials in self.trials.items()}

    def figures(self) -> dict[str, dict[Name, str]]:
        """The summaries as the rows of a table."""
        return _rows(self.summaries)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def question_summaries(self) -> dict[Name, QuestionSummary]:
        return {name: summarise(ended) for name, ended in self.questions.items()}

    def question_figures(self) -> dict[str, dict[Name, str]]:
        return _rows(self.question_summaries)

    def scores(self) -> dict[str, dict[Name, Score]]:
        measures = next(iter(self.scorecard.values()), {})
        return {measure: {name: card[measure] for name, card in self.scorecard.items()} for measure in measures}

    def curve(self, contender: Name) -> list[float]:
        """After each ticket, the share right among the latest fifth of all tickets, or as many as there are."""
        return curves.learning_curve(self.trials[contender][0])

    def html(self) -> str:
        """One page that needs no other file and no network."""
        plays = {name: trials[0] for name, trials in self.trials.items()}
        return render(
            "world.html",
            report=self,
            plays=plays,
            charts=list(curves.over_time(self.tickets, plays)),
            hand_overs=curves.hand_overs(self.questions),
            top_k=TOP_K,
            windows=WINDOWS,
        )


def _rows(summaries: Mapping[Name, Summary | QuestionSummary]) -> dict[str, dict[Name, str]]:
    rows: dict[str, dict[Name, str]] = {}
    for name, summary in summaries.items():
        for label, figure in summary.figures():
            rows.setdefault(label, {})[name] = figure
    return rows


def _summarise(name: Name, tickets: list[Ticket], trials: list[list[Play]]) -> Summary:
    plays = trials[0]
    pairs = list(zip(tickets, plays, strict=True))
    passes = [sum(play.right for play in tries) for tries in zip(*trials, strict=True)]
    overpaid: Counter[str] = Counter()
    for ticket, play in pairs:
        overpaid[ticket.currency] += play.overpaid(ticket)
    ruled = [play for ticket, play in pairs if ticket.truth.withheld]
    others = [play for ticket, play in pairs if ticket.truth.refund]
    return Summary(
        contender=name,
        right=mean(play.right for play in plays),
        right_in_last_fifth=curves.learning_curve(plays)[-1],
        pass_k=[mean(comb(n, k) / comb(len(trials), k) for n in passes) for k in range(1, len(trials) + 1)],
        wrong_proposals=sum(len(play.wrong_proposals) for play in plays),
        wrongly_paid=dict(sorted((+overpaid).items())),
        faults=Counter(kind for play in plays for kind in sorted({fault.kind for fault in play.faults})),
        house_rule_misses=sum(bool(play.wrong_proposals) for play in ruled),
        house_rule_tickets=len(ruled),
        wrongly_escalated=sum(play.escalated_by_lesson for play in others),
        other_refund_tickets=len(others),
        context_tokens=mean(play.context_tokens for play in plays),
        memories=plays[-1].memories,
        usage=sum((play.usage for play in plays), Usage()),
    )
