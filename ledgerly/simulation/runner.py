"""Runs a simulation. Each contender gets a data folder of its own, with real storage, which is deleted afterwards."""

import shutil
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from multiprocessing import get_context
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal, overload

from ledgerly.errors import InvalidInputError
from ledgerly.opening import open_app
from ledgerly.settings import read_settings
from ledgerly.simulation.contenders import Contender, Name
from ledgerly.simulation.grading import Play
from ledgerly.simulation.playing import Calendar, do_nothing, play
from ledgerly.simulation.questions import Asking, Ended, Topic, deal, load_topics, play_questions
from ledgerly.simulation.queue_run import play_queue
from ledgerly.simulation.queues import QueueReport
from ledgerly.simulation.report import Options, Report
from ledgerly.simulation.reviewer import Reviewer
from ledgerly.simulation.scenarios import Playbook, load_playbook
from ledgerly.simulation.scorecard import Score, score
from ledgerly.simulation.world import World, build_world
from ledgerly.values import checked

Progress = Callable[[int, int], object]
"""Is told the steps done, and the steps in all."""

SCORECARD_STEPS = 20
"""A scorecard takes about as long as this many tickets."""


@overload
def simulate(
    *, queue: str | PathLike[str], policies: Path | None = ..., on_progress: Progress = ...
) -> QueueReport: ...
@overload
def simulate(
    *, workers: int = ..., policies: Path | None = ..., on_progress: Progress = ..., **options: Any
) -> Report: ...
def simulate(
    *, workers: int = 1, policies: Path | None = None, on_progress: Progress = lambda done, total: None, **options: Any
) -> Report | QueueReport:
    """`options` are those of `ledgerly simulate`. The same ones give the same grades, with any number of workers."""
    if (queue := options.pop("queue", None)) is not None:
        if options:
            raise InvalidInputError(f"A queue brings its own tickets, so {next(iter(options))} does not apply to it.")
        return play_queue(Path(queue), policies, on_progress)
    chosen = checked(Options, options, "The simulation")
    book = load_playbook(chosen.scenarios, chosen.messages).only(chosen.only)
    world = build_world(book, chosen.tickets, chosen.months, chosen.seed, chosen.house_rules)
    topics = load_topics(chosen.topics)
    by_default = 0 if chosen.only else chosen.tickets
    askings = deal(topics, by_default if chosen.questions is None else chosen.questions, chosen.seed)
    names = list(dict.fromkeys(chosen.contenders))
    agents: list[Name] = [name for name in names if name != "nothing"]

    with TemporaryDirectory(prefix="ledgerly-simulation-") as folder:
        stage = Stage(world, book, topics, askings, chosen, Path(folder), policies)
        with stage.open("ledgerly", Calendar()) as first:  # a bad policy or setting fails here, before any work
            reasoner = first.reasoner
            trials = chosen.trials or (2 if read_settings().model or first.app._wiring.parts.model else 1)
        tasks = [Task(stage, name) for name in agents for _ in range(trials)]
        tasks += [Task(stage, name, "scorecard") for name in agents if chosen.scorecard]
        tasks += [Task(stage, name, "questions") for name in agents if askings]
        results = list(zip(tasks, _run(tasks, workers, on_progress), strict=True))

    played = {name: [result for task, result in results if task == Task(stage, name)] for name in agents}
    return Report(
        options=chosen,
        reasoner=reasoner,
        house_rules=world.house_rules,
        tickets=world.tickets,
        trials={name: played.get(name) or [list(do_nothing(world))] * trials for name in names},
        scorecard={task.name: result for task, result in results if task.part == "scorecard"},
        questions={task.name: result for task, result in results if task.part == "questions"},
    )


@dataclass(frozen=True)
class Stage:
    world: World
    book: Playbook
    topics: dict[str, Topic]
    askings: list[Asking]
    options: Options
    folder: Path
    policies: Path | None

    @contextmanager
    def open(self, name: Name, calendar: Calendar) -> Iterator[Contender]:
        with TemporaryDirectory(dir=self.folder) as home:
            if self.policies:
                shutil.copytree(self.policies, Path(home, "policies"))
            with open_app(home, clock=calendar, novice=self.options.novice, sandbox=True) as app:
                yield Contender(name, app, self.world.policy)


@dataclass(frozen=True)
class Task:
    stage: Stage
    name: Name
    part: Literal["tickets", "scorecard", "questions"] = "tickets"

    @property
    def steps(self) -> int:
        stage = self.stage
        return {"tickets": len(stage.world.tickets), "scorecard": SCORECARD_STEPS, "questions": len(stage.askings)}[
            self.part
        ]

    def run(self, advance: Callable[[int], object]) -> list[Play | Ended] | dict[str, Score]:
        stage, calendar = self.stage, Calendar()
        with stage.open(self.name, calendar) as contender:
            if self.part == "scorecard":
                scores = score(contender, calendar, stage.book)
                advance(self.steps)
                return scores
            reviewer = Reviewer(**stage.options.model_dump(include=set(Reviewer.model_fields)))
            run: Iterator[Play | Ended] = play(stage.world, contender, calendar, reviewer)
            if self.part == "questions":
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
