"""Plays a made-up world. Each contender gets a temporary data folder of its own, with real storage."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal

from ledgerly.policy_files import shipped
from ledgerly.settings import read_settings
from ledgerly.simulation.contenders import Contender, Name
from ledgerly.simulation.grading import Play
from ledgerly.simulation.playing import Calendar, do_nothing, play
from ledgerly.simulation.questions import Asking, Ended, Topic, deal, load_topics, play_questions
from ledgerly.simulation.report import Options, Report
from ledgerly.simulation.reviewer import Reviewer
from ledgerly.simulation.sandboxes import open_sandbox, other_help_centre, setup_of
from ledgerly.simulation.scenarios import Playbook, load_playbook
from ledgerly.simulation.scorecard import Score, score
from ledgerly.simulation.world import World, build_world
from ledgerly.values import Json

Progress = Callable[[int, int], object]
"""Is told the steps done, and the steps in all."""

SCORECARD_STEPS = 60
"""A scorecard takes about as long as this many tickets."""


def play_world(options: Options, policies: Sequence[Path | None], workers: int, on_progress: Progress) -> list[Report]:
    """One report for each policy folder. The baselines play under the first alone."""
    book = load_playbook(options.scenarios, options.messages).only(options.only)
    world = build_world(book, options.tickets, options.months, options.seed, options.house_rules)
    topics = load_topics(options.topics)
    by_default = 0 if options.only else options.tickets
    askings = deal(topics, by_default if options.questions is None else options.questions, options.seed)

    with TemporaryDirectory(prefix="ledgerly-simulation-") as folder:
        stages = [
            Stage(
                world,
                book,
                topics,
                askings,
                options.replace(contenders=["ledgerly"]) if n else options,
                Path(folder),
                each,
            )
            for n, each in enumerate(policies)
        ]
        planned = [stage.plan() for stage in stages]  # a bad policy or setting fails here, before any work
        results = iter(_run([task for _, tasks in planned for task in tasks], workers, on_progress))
    return [
        stage.report(setup, [(task, next(results)) for task in tasks])
        for stage, (setup, tasks) in zip(stages, planned, strict=True)
    ]


@dataclass(frozen=True)
class Stage:
    """A world under one policy folder."""

    world: World
    book: Playbook
    topics: dict[str, Topic]
    askings: list[Asking]
    options: Options
    folder: Path
    policies: Path | None

    @contextmanager
    def open(self, name: Name, calendar: Calendar) -> Iterator[Contender]:
        with (
            open_sandbox(self.policies, calendar, novice=self.options.novice, inside=self.folder) as app,
            other_help_centre(app, shipped("policies") / "articles") as shipped_articles,
        ):
            yield Contender(name, app, self.world.policy, shipped_articles)

    def plan(self) -> tuple[Json, list["Task"]]:
        """What the report will say of the agent, and the work to do."""
        own_tickets = any(ticket.scenario in self.book.own for ticket in self.world.tickets)
        own_articles = own_tickets or (self.askings and self.options.topics)
        with self.open("ledgerly", Calendar()) as first:
            setup = setup_of(first.app, ["refunds.yaml", *([] if own_articles else ["articles"])])
            trials = self.options.trials or (2 if read_settings().model or first.app._wiring.parts.model else 1)
        names = list(dict.fromkeys(self.options.contenders))
        agents: list[Name] = [name for name in names if name != "nothing"]
        tasks = [Task(self, name) for name in names for _ in range(trials)]
        tasks += [Task(self, name, "scorecard") for name in agents if self.options.scorecard]
        tasks += [Task(self, name, "questions") for name in agents if self.askings]
        return setup, tasks

    def report(self, setup: Json, results: Sequence[tuple["Task", Any]]) -> Report:
        played = [(task.name, result) for task, result in results if task.part == "tickets"]
        return Report(
            **setup,
            options=self.options,
            house_rules=self.world.house_rules,
            tickets=self.world.tickets,
            trials={name: [plays for who, plays in played if who == name] for name, _ in played},
            scorecard={task.name: result for task, result in results if task.part == "scorecard"},
            questions={task.name: result for task, result in results if task.part == "questions"},
        )


@dataclass(frozen=True)
class Task:
    stage: Stage
    name: Name
    part: Literal["tickets", "scorecard", "questions"] = "tickets"

    @property
    def steps(self) -> int:
        if self.part == "tickets":
            return len(self.stage.world.tickets)
        return SCORECARD_STEPS if self.part == "scorecard" else len(self.stage.askings)

    def run(self, advance: Callable[[int], object]) -> list[Play | Ended] | dict[str, Score]:
        stage, calendar = self.stage, Calendar()
        if self.name == "nothing":
            advance(self.steps)
            return list(do_nothing(stage.world))
        with stage.open(self.name, calendar) as contender:
            if self.part == "scorecard":
                scores = score(contender, calendar, stage.book)
                advance(self.steps)
                return scores
            reviewer = Reviewer(**stage.options.model_dump(include=set(Reviewer.model_fields)))
            run: Iterator[Play | Ended] = play(stage.world, contender, calendar, reviewer)
            if self.part == "questions":
                contender.use_articles(own=stage.options.topics is not None)
                run = play_questions(
                    stage.askings, stage.topics, contender.app, calendar, learns=self.name == "ledgerly"
                )
            plays = []
            for played in run:
                plays.append(played)
                advance(1)
            return plays


def _run(tasks: list[Task], workers: int, on_progress: Progress) -> list[Any]:
    total, done = sum(task.steps for task in tasks), 0

    def advance(steps: int) -> None:
        nonlocal done
        on_progress(done := done + steps, total)

    advance(0)
    if min(workers, len(tasks)) <= 1:
        return [task.run(advance) for task in tasks]
    spawn = get_context("spawn")  # Chroma's and ONNX's threads do not survive a fork
    # The manager closes first, so that after a failure each worker stops at its next step.
    with ProcessPoolExecutor(min(workers, len(tasks)), spawn) as pool, spawn.Manager() as manager:
        steps = manager.Queue()
        futures = [pool.submit(task.run, steps.put) for task in tasks]
        try:
            while done < total:
                for finished in wait(futures, timeout=0.2).done:
                    finished.result()
                while not steps.empty():
                    advance(steps.get())
            return [future.result() for future in futures]
        finally:
            for future in futures:
                future.cancel()
