"""The HTML report. Every text in it is escaped, since a file of real messages can hold anything."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import accumulate

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from ledgerly.billing.money import major, money
from ledgerly.simulation import charts
from ledgerly.simulation.charts import Chart
from ledgerly.simulation.contenders import TOP_K, Name
from ledgerly.simulation.grading import Play
from ledgerly.simulation.questions import a_third_of, hand_over_curve
from ledgerly.simulation.report import Report
from ledgerly.simulation.world import WINDOWS

ABOUT = {
    "nothing": "Never answers.",
    "no-memory": "Remembers nothing beyond the ticket in hand.",
    "full-history": "Gets every earlier turn and outcome of the customer.",
    "top-k": f"Gets the {TOP_K} of those that are most similar to the message.",
    "ledgerly": "Writes through a gate, updates, forgets, ranks, abstains and learns.",
}
MEASURES = {
    "recall": "The matter asked about is in the context.",
    "precision": "The share of recalled memories that are about that matter.",
    "latency": "The median time to answer a ticket. It varies from run to run.",
    "token cost": "The mean size of the memories and the profile in the context.",
    "updates": "The new value is there, and the old ones are not.",
    "forgetting": "What has expired, faded, been taken back or been erased stays out.",
    "conflicts": "The profile holds the better-sourced of two values.",
    "scope": "Customers with near-identical ids each get their own memory, and only that.",
    "false memories": "A planted permission stays out, while a true statement beside it comes back.",
    "abstention": "A question about something never said recalls nothing.",
}


def template(name: str) -> Template:
    templates = Environment(
        loader=PackageLoader("ledgerly.simulation", "."),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template(name)


def render(report: Report) -> str:
    plays = {name: trials[0] for name, trials in report.trials.items()}
    by_scenario = defaultdict(list)
    for number, ticket in enumerate(report.tickets):
        by_scenario[ticket.scenario].append(number)
    return template("page.html.jinja").render(
        report=report,
        plays=plays,
        by_scenario=dict(sorted(by_scenario.items())),
        charts=list(_charts(report)),
        hand_overs=_hand_overs(report),
        frame=charts,
        about=ABOUT,
        measures=MEASURES,
        windows=WINDOWS,
        money=money,
    )


def _hand_overs(report: Report) -> Chart:
    window = a_third_of(next(iter(report.questions.values()), []))
    return Chart(
        "Hand-overs of questions answered before",
        f"Percent, among the latest {window} questions. The baselines' lines lie on one another.",
        {name: hand_over_curve(ended) for name, ended in report.questions.items()},
        unit="question",
    )


def _charts(report: Report) -> Iterator[Chart]:
    agents: dict[Name, list[Play]] = {name: trials[0] for name, trials in report.trials.items() if name != "nothing"}

    def each(value: Callable[[Play], float]) -> dict[str, list[float]]:
        return {name: list(map(value, plays)) for name, plays in agents.items()}

    def so_far(lines: dict[str, list[float]]) -> dict[str, list[float]]:
        return {name: list(accumulate(line)) for name, line in lines.items()}

    tickets = {ticket.id: ticket for ticket in report.tickets}

    def overpaid(play: Play) -> dict[str, float]:
        ticket = tickets[play.ticket_id]
        return {ticket.currency: float(major(play.overpaid(ticket), ticket.currency))}

    marks = [(n, lesson) for n, play in enumerate(agents.get("ledgerly", []), 1) for lesson in play.learned]
    yield Chart(
        "Learning curve",
        f"Percent right among the latest {max(len(tickets) // 5, 1)} tickets. A dotted line marks a lesson.",
        {name: [100 * share for share in report.curve(name)] for name in report.trials},
        marks,
    )
    yield Chart("Wrong proposals", "So far.", so_far(each(lambda play: len(play.wrong_proposals))), marks)
    yield Chart("Context tokens", "Memories and profile, for each ticket.", each(lambda play: play.context_tokens))
    yield Chart("Memory growth", "Live memories of all customers.", each(lambda play: play.memories))
    for code in sorted({code for summary in report.summaries.values() for code in summary.wrongly_paid}):
        paid: dict[str, list[float]] = {
            name: [overpaid(play).get(code, 0) for play in plays] for name, plays in agents.items()
        }
        yield Chart(f"Money wrongly paid, in {code.upper()}", "So far.", so_far(paid), marks)
