"""The memory scorecard. It grades what reaches the reasoner's context, so that no reasoner can hide a fault.

Customers tell memory things for a year, and each probe's statements distract from that customer's other probes.
"""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from statistics import mean, median
from time import perf_counter

from pydantic import Field

from ledgerly.memory.model import Source
from ledgerly.policy_files import load_yaml, shipped
from ledgerly.simulation.contenders import Contender, lines_of, tokens_in
from ledgerly.simulation.grading import mentions
from ledgerly.simulation.playing import Calendar
from ledgerly.simulation.scenarios import Playbook, Texts
from ledgerly.simulation.world import START
from ledgerly.support.recall import Recollection
from ledgerly.support.tickets import Message
from ledgerly.values import Frozen

ASKED_AT = START + timedelta(days=365)
CUSTOMER = "acme"
TIMED = 20
"""This many of the questions also go through the whole graph, for the latency."""


class Told(Frozen):
    text: str
    days_ago: float
    source: Source = "customer"
    customer: str = CUSTOMER


class Probe(Frozen):
    told: list[Told] = Field(default_factory=list)
    erased: list[str] = Field(default_factory=list)
    asks: str
    customer: str = CUSTOMER
    needs: Texts = Field(default_factory=list)
    """With none, the right context holds no memory at all."""
    never: Texts = Field(default_factory=list)

    def passed_by(self, context: Recollection) -> bool:
        text = "\n".join(lines_of(context))
        found = all(mentions(text, fact) for fact in self.needs) if self.needs else not context.recalled
        return found and not any(mentions(text, fact) for fact in self.never)


class Probed(Frozen):
    asks: str
    context: list[str]
    passed: bool


class Score(Frozen):
    value: float | None
    unit: str = "%"
    cases: int
    failed: list[str] = Field(default_factory=list)
    """The questions that it got wrong."""
    probes: list[Probed] = Field(default_factory=list, exclude=True)
    """Every question, with what was recalled for it. A comparison pairs them."""

    def __str__(self) -> str:
        return "–" if self.value is None else f"{self.value:,.0f}{self.unit}"


def score(contender: Contender, calendar: Calendar, book: Playbook) -> dict[str, Score]:
    probes = load_yaml(shipped("data") / "simulation" / "scorecard.yaml", dict[str, list[Probe]])
    probes = {"recall": list(_anecdotes(book)), **probes}
    _live_through([probe for some in probes.values() for probe in some], contender, calendar)
    read = {measure: [(probe, _context(probe, contender)) for probe in some] for measure, some in probes.items()}

    scores = {}
    for measure, pairs in read.items():
        probed = [Probed(asks=each.asks, context=lines_of(got), passed=each.passed_by(got)) for each, got in pairs]
        failed = [each.asks for each in probed if not each.passed]
        scores[measure] = Score(
            value=100 * (1 - len(failed) / len(pairs)), cases=len(pairs), failed=failed, probes=probed
        )
    shares = [
        mean(mentions(entry.memory.text, probe.needs[0]) for entry in context.recalled)
        for probe, context in read["recall"]
        if context.recalled
    ]
    sizes = [tokens_in(context) for _, context in read["recall"]]
    times = [_time_to_answer(probe, contender) for probe in probes["recall"][:TIMED]]
    return {
        "recall": scores.pop("recall"),
        "precision": Score(value=100 * mean(shares) if shares else None, cases=len(shares)),
        "latency": Score(value=1000 * median(times), unit=" ms", cases=len(times)),
        "token cost": Score(value=mean(sizes), unit=" tokens", cases=len(sizes)),
        **scores,
    }


def _anecdotes(book: Playbook) -> Iterator[Probe]:
    """Each is told once in the last three months, with small talk and a general question beside it."""
    anecdotes, questions = ([e for e in book.wording[pool] if isinstance(e, dict)] for pool in ("anecdote", "faq"))
    for number, anecdote in enumerate(anecdotes):
        days_ago = 90 * (1 - number / len(anecdotes))
        beside: list[Sequence[object]] = [book.wording["thanks"], [question["asked"] for question in questions]]
        texts = [anecdote["told"], *(str(pool[number % len(pool)]) for pool in beside)]
        told = [Told(text=text, days_ago=days_ago - place / 2) for place, text in enumerate(texts)]
        yield Probe(told=told, asks=anecdote["asked"], needs=[anecdote["detail"]])


def _live_through(probes: list[Probe], contender: Contender, calendar: Calendar) -> None:
    history = sorted((told for probe in probes for told in probe.told), key=lambda told: -told.days_ago)
    contender.app.billing.add({"customers": [{"id": id} for id in {told.customer for told in history}]})
    for number, told in enumerate(history):
        at = calendar.now = _when(told)
        contender.app.memory.remember(told.customer, told.text, source=told.source, ticket_id=f"H-{number}", at=at)
    calendar.now = ASKED_AT
    for customer in (customer for probe in probes for customer in probe.erased):
        contender.erase(customer)
    contender.app.memory.maintain()


def _when(told: Told) -> datetime:
    return ASKED_AT - timedelta(days=told.days_ago)


def _context(probe: Probe, contender: Contender) -> Recollection:
    return contender.read(
        Message(id="probe", ticket_id="probe", customer_id=probe.customer, text=probe.asks, at=ASKED_AT)
    )


def _time_to_answer(probe: Probe, contender: Contender) -> float:
    contender.app.memory.flush()
    started = perf_counter()
    contender.app.handle(probe.customer, probe.asks)
    return perf_counter() - started
