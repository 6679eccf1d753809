"""`simulate`: grades Ledgerly in a made-up world or on a queue, under one policy folder or under two."""

from os import PathLike
from pathlib import Path
from typing import Any, overload

from ledgerly.errors import InvalidInputError
from ledgerly.settings import read_settings
from ledgerly.simulation.comparison import Comparison
from ledgerly.simulation.queue_run import play_queue
from ledgerly.simulation.queues import QueueReport
from ledgerly.simulation.report import Options, Report
from ledgerly.simulation.sandboxes import check_holds_policies
from ledgerly.simulation.world_run import Progress, play_world
from ledgerly.values import checked

Folder = str | PathLike[str]


@overload
def simulate(*, compare: Folder, policies: Folder | None = ..., **options: Any) -> Comparison: ...
@overload
def simulate(*, queue: Folder, policies: Folder | None = ..., on_progress: Progress = ...) -> QueueReport: ...
@overload
def simulate(
    *, workers: int = ..., policies: Folder | None = ..., on_progress: Progress = ..., **options: Any
) -> Report: ...
def simulate(
    *,
    queue: Folder | None = None,
    policies: Folder | None = None,
    compare: Folder | None = None,
    workers: int = 1,
    on_progress: Progress = lambda done, total: None,
    **options: Any,
) -> Report | QueueReport | Comparison:
    """`options` are those of `ledgerly simulate`. The same ones give the same grades, with any number of workers.

    `compare` is a second policy folder. It plays the same tickets, and the result is a `Comparison` with `policies`.
    """
    folders = [Path(policies).expanduser() if policies else read_settings().policies]
    if compare is not None:
        check_holds_policies(second := Path(compare).expanduser())
        folders.append(second)
    reports: list[Report] | list[QueueReport]
    if queue is not None:
        if options:
            raise InvalidInputError(f"A queue brings its own tickets, so {next(iter(options))} does not apply to it.")
        reports = play_queue(Path(queue), folders, on_progress)
    else:
        chosen = checked(Options, ({"contenders": ["ledgerly"]} if compare else {}) | options, "The simulation")
        if compare and "ledgerly" not in chosen.contenders:
            raise InvalidInputError("A comparison runs ledgerly under both policy folders. Add it to the contenders.")
        reports = play_world(chosen, folders, workers, on_progress)
    return reports[0] if compare is None else Comparison.of(reports[0], reports[1])
