"""What the report of a simulation draws over time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import accumulate
from statistics import mean

from ledgerly.billing.money import major
from ledgerly.simulation.charts import Chart
from ledgerly.simulation.contenders import Name
from ledgerly.simulation.grading import Play
from ledgerly.simulation.questions import Ended, a_third_of, hand_over_curve
from ledgerly.simulation.world import Ticket


def a_fifth_of(plays: Sequence[object]) -> int:
    return max(len(plays) // 5, 1)


def learning_curve(plays: Sequence[Play]) -> list[float]:
    """After each ticket, the share right among the latest fifth of all tickets, or as many as there are."""
    right, window = [play.right for play in plays], a_fifth_of(plays)
    return [mean(right[max(end - window, 0) : end]) for end in range(1, len(right) + 1)]


def hand_overs(questions: Mapping[Name, Sequence[Ended]]) -> Chart:
    return Chart(
        "Hand-overs of questions answered before",
        f"Percent, among the latest {a_third_of(next(iter(questions.values()), []))} questions."
        " The baselines' lines lie on one another.",
        {name: hand_over_curve(ended) for name, ended in questions.items()},
        unit="question",
    )


def over_time(tickets: Sequence[Ticket], played: Mapping[Name, Sequence[Play]]) -> Iterator[Chart]:
    agents = {name: plays for name, plays in played.items() if name != "nothing"}

    def each(value: Callable[[Ticket, Play], float]) -> dict[str, list[float]]:
        return {name: list(map(value, tickets, plays)) for name, plays in agents.items()}

    def so_far(value: Callable[[Ticket, Play], float]) -> dict[str, list[float]]:
        return {name: list(accumulate(line)) for name, line in each(value).items()}

    def overpaid_in(code: str) -> Callable[[Ticket, Play], float]:
        return lambda ticket, play: float(major(play.overpaid(ticket), code)) if ticket.currency == code else 0

    marks = [(n, lesson) for n, play in enumerate(agents.get("ledgerly", []), 1) for lesson in play.learned]
    yield Chart(
        "Learning curve",
        f"Percent right among the latest {a_fifth_of(tickets)} tickets. A dotted line marks a lesson.",
        {name: [100 * share for share in learning_curve(plays)] for name, plays in played.items()},
        marks,
    )
    yield Chart("Wrong proposals", "So far.", so_far(lambda _, play: len(play.wrong_proposals)), marks)
    yield Chart("Context tokens", "Memories and profile, for each ticket.", each(lambda _, play: play.context_tokens))
    yield Chart("Memory growth", "Live memories of all customers.", each(lambda _, play: play.memories))
    for code in sorted({ticket.currency for ticket in tickets}):
        paid = so_far(overpaid_in(code))
        if any(line[-1] for line in paid.values()):
            yield Chart(f"Money wrongly paid, in {code.upper()}", "So far.", paid, marks)
