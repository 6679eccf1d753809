"""`ledgerly simulate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.progress import Progress, TimeElapsedColumn

from ledgerly.cli import views
from ledgerly.cli.terminal import AsJson, Home, Terminal, terminal
from ledgerly.errors import InvalidInputError

if TYPE_CHECKING:
    from ledgerly.simulation.comparison import Comparison
    from ledgerly.simulation.queues import QueueReport
    from ledgerly.simulation.report import Report

CONTENDERS = ("nothing", "no-memory", "full-history", "top-k", "ledgerly")
MOST_FLIPS = 15


def simulate(
    context: typer.Context,
    queue: Annotated[
        Path | None,
        typer.Option(help="Grade this folder's inbox instead: tickets.jsonl, billing records and articles/."),
    ] = None,
    compare: Annotated[
        Path | None,
        typer.Option(
            metavar="POLICIES", help="Play the same tickets under this policy folder too, and show what changes."
        ),
    ] = None,
    tickets: Annotated[int, typer.Option(min=1, max=20_000, help="How many tickets to make up.")] = 100,
    months: Annotated[int, typer.Option(min=1, max=120, help="The time that they are spread over.")] = 6,
    seed: Annotated[int, typer.Option(help="The same seed gives the same world and grades.")] = 1,
    contenders: Annotated[
        str, typer.Option(help="Whom to run, with commas between. With --compare, the default is ledgerly.")
    ] = ",".join(CONTENDERS),
    novice: Annotated[bool, typer.Option("--novice", help="Start with bare runbooks and no lessons.")] = False,
    error_rate: Annotated[
        float, typer.Option(min=0, max=1, help="How often the reviewer approves unseen. 1 approves everything.")
    ] = 0.05,
    stray_rejections: Annotated[float, typer.Option(min=0, max=1, help="How often they reject what is right.")] = 0,
    house_rules: Annotated[int, typer.Option(min=0, max=10, help="How many hidden rules they follow.")] = 1,
    trials: Annotated[int | None, typer.Option(min=1, help="Runs of each, for pass^k. 2 with an LLM.")] = None,
    scenarios: Annotated[list[Path] | None, typer.Option(help="A YAML file of your own scenarios.")] = None,
    only: Annotated[list[str] | None, typer.Option(help="Play just this scenario. Repeat for more.")] = None,
    messages: Annotated[Path | None, typer.Option(help="Real messages: a CSV with text and category.")] = None,
    questions: Annotated[
        int | None,
        typer.Option(min=0, help="Product questions for a colleague to answer. Default: as many as tickets."),
    ] = None,
    topics: Annotated[Path | None, typer.Option(help="A YAML file of your own product questions.")] = None,
    scorecard: Annotated[bool, typer.Option(help="Add the memory scorecard.")] = True,
    out: Annotated[Path, typer.Option(help="The folder for report.html and report.json.")] = Path("simulation"),
    workers: Annotated[int | None, typer.Option(min=1, help="Processes. Default: one a core, up to 4.")] = None,
    home: Home = None,
    as_json: AsJson = False,
) -> None:
    """Grade Ledgerly and its baselines on made-up tickets, or on a queue. Only the data folder's policies are read."""
    names = [name.strip().lower() for name in contenders.split(",")]
    if unknown := [name for name in names if name not in CONTENDERS]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(CONTENDERS)}.", param_hint="--contenders")
    options = {
        "tickets": tickets,
        "months": months,
        "seed": seed,
        "contenders": names,
        "novice": novice,
        "error_rate": error_rate,
        "stray_rejections": stray_rejections,
        "house_rules": house_rules,
        "trials": trials,
        "scenarios": scenarios or [],
        "only": only or [],
        "messages": messages,
        "questions": questions,
        "topics": topics,
        "scorecard": scorecard,
    }
    given = [
        name for name in options if (source := context.get_parameter_source(name)) and source.name == "COMMANDLINE"
    ]
    if queue and given:
        raise typer.BadParameter("It does not apply to a queue.", param_hint=f"--{given[0].replace('_', '-')}")
    if compare and "contenders" not in given:
        del options["contenders"]
    with terminal(as_json) as output:
        from ledgerly import simulation
        from ledgerly.settings import read_settings

        settings = read_settings()
        if settings.model:
            output.say(f"{settings.model} will be called several times for each ticket, contender and trial.", "yellow")
        _check_writable(out)
        own_policies = settings.folder(home) / "policies"
        with Progress(*Progress.get_default_columns(), TimeElapsedColumn(), console=output.console) as progress:
            bar = progress.add_task("Simulating", total=None)
            chosen: dict[str, Any] = {"compare": compare} | ({"queue": queue} if queue else options)
            report: Any = simulation.simulate(
                **chosen,
                policies=settings.policies or (own_policies if own_policies.is_dir() else None),
                workers=workers or min(os.cpu_count() or 1, 4),
                on_progress=lambda done, total: progress.update(bar, completed=done, total=total),
            )
        out.mkdir(parents=True, exist_ok=True)
        (out / "report.json").write_text(report.model_dump_json(), "utf-8")
        (out / "report.html").write_text(report.html(), "utf-8")
        if isinstance(report, simulation.Comparison):
            (out / "before.html").write_text(report.before.html(), "utf-8")
            (out / "after.html").write_text(report.after.html(), "utf-8")
            _show_comparison(report, output)
        else:
            (_show_world if isinstance(report, simulation.Report) else _show_queue)(report, output)
            output.say(f"\nPolicies: {report.policies}. Model: {report.reasoner}.")
        output.say(f"The report, with the replies, is {out / 'report.html'}", "bold")


def _show_comparison(comparison: "Comparison", output: Terminal) -> None:
    from ledgerly.simulation.sandboxes import in_brief

    before, after, flipped = comparison.before, comparison.after, comparison.flipped
    setup = {"policies", "edited", "reasoner", "embedder"}
    sides = {"before": before.model_dump(include=setup), "after": after.model_dump(include=setup)}
    output.show(sides | comparison.model_dump(exclude={*sides}))
    output.console.print(views.comparison("Measure (cases)", comparison.figures()))
    gains = sum(flip.better for flip in flipped)
    output.say(f"\n{len(flipped) - gains} got worse, and {gains} got better.")
    for flip in flipped[:MOST_FLIPS]:
        output.say(
            f"  {flip.id} ({flip.about}): {flip.before.verdict} -> {flip.after.verdict}",
            "green" if flip.better else "red",
        )
    if len(flipped) > MOST_FLIPS:
        output.say(f"  and {len(flipped) - MOST_FLIPS} more")
    output.say(f"\nBefore: {before.policies}. After: {after.policies}. Model: {before.reasoner}.")
    output.say(f"Files that differ: {in_brief(comparison.changed) or 'none'}.")
    for warning in comparison.warnings:
        output.say(warning, "yellow")


def _show_world(report: "Report", output: Terminal) -> None:
    setup = report.model_dump(include={"policies", "reasoner"})
    for summary in report.summaries.values():
        scores = {name: score.to_json() for name, score in report.scorecard.get(summary.contender, {}).items()}
        asked = report.question_summaries.get(summary.contender)
        output.show(summary.to_json() | setup | {"scorecard": scores, "questions": asked and asked.to_json()})
    output.console.print(views.comparison(f"{len(report.tickets)} tickets", report.figures()))
    if report.scorecard:
        output.console.print("", views.comparison("Memory scorecard", report.scores()))
    if report.questions:
        output.console.print("", views.comparison("Product questions, last third", report.question_figures()))
    for play in report.trials.get("ledgerly", [[]])[0]:
        for lesson in play.learned:
            output.say(f"\nLearned after {play.ticket_id}: {lesson}")


def _show_queue(report: "QueueReport", output: Terminal) -> None:
    total = len(report.messages)
    output.show(report.model_dump(exclude={"messages"}) | {"messages": total})
    output.console.print(views.comparison(f"{report.queue}, {total} messages", report.figures()))


def _check_writable(folder: Path) -> None:
    """Now, and not after the minutes that a run takes."""
    existing = next(path for path in (folder, *folder.parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InvalidInputError(f"Cannot write the report: {existing} is not a writable folder. Give another --out.")
