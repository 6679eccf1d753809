"""What a turn costs: its time beside a bare graph, its prompt, its checkpoints, and the command line's start."""

import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from datetime import timedelta
from functools import partial
from random import Random
from statistics import mean, median
from timeit import repeat

from langgraph.graph import START, StateGraph
from typing_extensions import TypedDict

from benchmarks.support import Clock, account, fresh_app, lines_of, megabytes
from ledgerly.language.sentences import tokens
from ledgerly.storage.checkpoints import SqliteCheckpoints

TICKETS = {
    "duplicate charge": "We were billed twice, number {}.",
    "help question": "Which cards do you take? We have {}.",
}


class Count(TypedDict):
    steps: int


def ticket_beside_a_bare_graph(text: str) -> str:
    """The background write is waited for and counted, though a customer does not wait for it."""
    with fresh_app() as app, closing(SqliteCheckpoints(app.home / "bare.sqlite")) as checkpoints:
        ids = [f"c{number}" for number in range(41)]
        for id in ids:
            app.billing.add(account(id, "paid_twice"))
        first = app.thread(app.handle(ids.pop(), text.format(0)).ticket_id).turns[0]
        steps = len(first.trace.path) if first.trace else 0
        graph = StateGraph(Count).add_sequence(
            [(f"n{n}", lambda state: {"steps": state["steps"] + 1}) for n in range(steps)]
        )
        bare = graph.add_edge(START, "n0").compile(checkpointer=checkpoints)
        replied, written, floor = [], [], []
        for number, id in enumerate(ids):
            replied += repeat(partial(app.handle, id, text.format(number)), number=1, repeat=1)
            written += repeat(app.memory.flush, number=1, repeat=1)
            run = partial(bare.invoke, Count(steps=0), {"configurable": {"thread_id": id}}, durability="sync")
            floor += repeat(run, number=1, repeat=1)
    reply, whole, least = (1000 * median(s) for s in (replied, map(sum, zip(replied, written, strict=True)), floor))
    return (
        f"{steps} steps; bare {least:.0f} ms; reply {reply:.0f} ms ({reply / least:.1f}x);"
        f" with its memory write {whole:.0f} ms ({whole / least:.1f}x)"
    )


def prompt_after_200_tickets() -> str:
    pairs = [*lines_of("referback-natural.jsonl"), *lines_of("referback-oblique.jsonl")]
    clock, history = Clock(), 0
    with fresh_app(clock) as app:
        app.billing.add({"customers": [{"id": "c"}]})
        for pair in pairs[:200]:
            clock.now += timedelta(hours=8)
            history += tokens(pair["ticket"]) + tokens(app.handle("c", pair["ticket"]).reply)
        recalled = [app.handle("c", pair["later"]).recalled for pair in pairs[:200:5]]
        sizes = [sum(tokens(r.memory.text) for r in some) + tokens(str(app.memory.profile("c"))) for some in recalled]
    return (
        f"mean {mean(sizes):.0f} tokens ({mean(sizes) / history:.1%} of {history:,}), most {max(sizes) / history:.1%}"
    )


def checkpoints_of_200_turns() -> str:
    with fresh_app() as app:
        app.billing.add(account("c", "paid_twice"))
        for pair in lines_of("referback-natural.jsonl")[:100]:
            for text in (pair["ticket"], pair["later"]):
                app.handle("c", text, ticket_id="T-1")
        return f"{megabytes(app.home.glob('checkpoints.sqlite*')):.1f} MB, with the write-ahead log"


def longest_messages() -> str:
    random = Random(1)
    words = " ".join(pair["ticket"] for pair in lines_of("referback-natural.jsonl")).split()
    pieces: dict[str, Callable[[], str]] = {
        "prose": lambda: random.choice(words),
        "spaced digits": lambda: str(random.randrange(10)),
        "charge ids": lambda: f"ch_{random.getrandbits(40):x}",
    }
    with fresh_app() as app:
        seconds = {}
        for name, piece in pieces.items():
            app.billing.add(account(name, "paid_twice"))
            app.handle(name, "You billed us twice")
            text = " ".join(piece() for _ in range(50_000))[:99_000]
            seconds[name] = sum(repeat(partial(app.handle, name, text), number=1, repeat=1))
            app.memory.flush()
    return "; ".join(f"{name} {taken:.1f} s" for name, taken in seconds.items())


def help_beside_langgraph() -> str:
    def seconds(*arguments: str) -> float:
        run = partial(subprocess.run, [sys.executable, *arguments], capture_output=True, check=True)
        return median(repeat(run, number=1, repeat=9))

    ours, theirs = seconds("-m", "ledgerly", "--help"), seconds("-c", "import langgraph.graph")
    return f"{ours:.2f} s against {theirs:.2f} s ({ours / theirs:.2f})"


if __name__ == "__main__":
    for name, text in TICKETS.items():
        print(f"A {name}:", ticket_beside_a_bare_graph(text), flush=True)
    print("Memory in the prompt:", prompt_after_200_tickets(), flush=True)
    print("A thread of 200 turns:", checkpoints_of_200_turns(), flush=True)
    print("A message of 99,000 characters:", longest_messages(), flush=True)
    print("ledgerly --help:", help_beside_langgraph())
