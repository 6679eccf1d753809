"""Recall, import, upkeep, memory and disk, beside the peers. Each system runs in a process of its own, in turn."""

import json
import resource
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from random import Random
from statistics import mean, quantiles
from tempfile import TemporaryDirectory
from time import perf_counter

import typer

from benchmarks.conversations import turns_of
from benchmarks.peers import SYSTEMS, Meter, Ours, System
from benchmarks.support import megabytes
from ledgerly.values import Json

WARM, EACH, ASKED, LONG_HISTORY = 600, 50, 100, 5000


def main(locomo: Path, large: int = 100_000, systems: str = ",".join(SYSTEMS)) -> None:
    figures = {}
    for name in systems.split(","):
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            figures[name] = process.submit(measure, name, locomo, large).result()
        print(name, json.dumps(figures[name]), file=sys.stderr, flush=True)
    print(f"{'':52}", *(f"{name:>10}" for name in figures), "  ledgerly / mem0")
    for label in dict.fromkeys(label for row in figures.values() for label in row):
        cells = {name: row[label] for name, row in figures.items() if label in row}
        ratio = f"{cells['ledgerly'] / cells['mem0']:12.3f}" if "ledgerly" in cells and cells.get("mem0") else ""
        print(f"{label:52}", *(f"{cells[name]:10.3f}" if name in cells else " " * 10 for name in figures), ratio)


def measure(name: str, locomo: Path, large: int) -> dict[str, float]:
    samples = json.loads(locomo.read_text("utf-8"))
    histories = [dict(turns_of(sample["conversation"])) for sample in samples]
    longest = max(range(len(samples)), key=lambda number: len(histories[number]))
    questions = [qa["question"] for qa in samples[longest]["qa"]][:ASKED]
    pool, meter = [turn for history in histories for turn in history.values()], Meter()
    figures: dict[str, float] = {}

    with TemporaryDirectory() as folder:
        system = SYSTEMS[name](Path(folder), meter)
        system.add("first", pool[:EACH])
        meter.forget()
        seconds = timed(meter, [partial(system.add, f"talk{n}", list(h.values())) for n, h in enumerate(histories)])
        figures["import, embedding aside: memories a second"] = len(pool) / sum(seconds)
        figures["import, embedding included: memories a second"] = len(pool) / (sum(seconds) + meter.seconds)
        figures["import: embedding, ms a memory"] = 1000 * meter.seconds / len(pool)
        figures["evidence recall@10"] = mean(evidence_recall(system, samples, histories))
        system.close()

    with TemporaryDirectory() as folder:
        system = SYSTEMS[name](Path(folder), meter)
        system.add("warm", list(histories[longest].values())[:WARM])
        system.search("warm", "hello")
        meter.forget()
        asking = [partial(system.search, "warm", question) for question in questions]
        figures |= spread(f"warm recall, {WARM} memories", timed(meter, asking))
        figures["warm recall: embedding the query, ms"] = 1000 * meter.seconds / len(questions)
        system.close()

    for size in (LONG_HISTORY // 10, LONG_HISTORY) if name == "ledgerly" else ():
        figures |= one_customer(pool, meter, size)

    with TemporaryDirectory() as folder:
        system, filled = SYSTEMS[name](Path(folder), meter), 0
        for size in (large // 10, large):
            for number in range(filled, size // EACH):
                start = Random(number).randrange(len(pool) - EACH)
                system.fill(f"c{number}", pool[start : start + EACH])
            filled = size // EACH
            if isinstance(system, Ours):
                system.close()
                system.open()  # so that no customer is in its cache
            system.search("c0", "hello")
            cold = Random(size).sample(range(1, filled), min(ASKED, filled - 1))
            asking = [partial(system.search, f"c{n}", question) for n, question in zip(cold, questions, strict=False)]
            figures |= spread(f"cold recall at {size:,}", timed(meter, asking))
            figures |= upkeep(system, meter, size) if isinstance(system, Ours) else {}
        figures["disk, MB"] = megabytes(Path(folder).rglob("*"))
    return figures | {"peak memory, MB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024}


def one_customer(pool: list[Json], meter: Meter, size: int) -> dict[str, float]:
    """The pool is used again, on other tickets, until there are enough turns."""
    turns = [turn | {"ticket_id": f"t{n // 20}"} for n, turn in zip(range(size), cycle(pool))]
    with TemporaryDirectory() as folder:
        system = Ours(Path(folder), meter)
        system.add("first", pool[:EACH])
        steps: dict[str, Callable[[], object]] = {
            "write": partial(system.add, "c", turns),
            "maintain": system.app.memory.maintain,
            "erase": partial(system.app.erase, "c"),
        }
        figures = {f"{name} one customer's {size:,}, s": timed(meter, [step])[0] for name, step in steps.items()}
        system.close()
    return figures


def upkeep(system: Ours, meter: Meter, size: int) -> dict[str, float]:
    memory = system.app.memory
    steps: dict[str, Callable[[], object]] = {
        "write for 20 customers": lambda: [memory.remember(f"c{n}", f"Job J-{size} hangs.") for n in range(20)],
        "maintain, everyone new": memory.maintain,
        "maintain, again": memory.maintain,
        "maintain, one customer changed": lambda: (
            memory.remember("c1", f"Report R-{size} is late."),
            memory.maintain(),
        ),
        "erase": partial(system.app.erase, f"c{size // EACH - 1}"),
    }
    return {f"{name} at {size:,}, s": timed(meter, [step])[0] for name, step in steps.items()}


def evidence_recall(system: System, samples: list[Json], histories: list[dict[str, Json]]) -> Iterable[float]:
    """By the turns' text, which is all that the peers return. `benchmarks.recall` goes by id."""
    for number, (sample, turns) in enumerate(zip(samples, histories, strict=True)):
        for qa in (qa for qa in sample["qa"] if qa["category"] < 5):
            if evidence := [turns[id]["text"] for id in qa["evidence"] if id in turns]:
                found = system.search(f"talk{number}", qa["question"])
                yield mean(any(hit.endswith(text) for hit in found) for text in evidence)


def timed(meter: Meter, calls: Iterable[Callable[[], object]]) -> list[float]:
    """Seconds for each call, less those spent embedding."""
    seconds = []
    for call in calls:
        started = perf_counter() - meter.seconds
        call()
        seconds.append(perf_counter() - meter.seconds - started)
    return seconds


def spread(label: str, seconds: list[float]) -> dict[str, float]:
    cuts = quantiles(seconds, n=20)
    return {f"{label}: p50, ms": 1000 * cuts[9], f"{label}: p95, ms": 1000 * cuts[18]}


if __name__ == "__main__":
    typer.run(main)
