"""Whether things stay bounded: one thread's context over 200 turns, and one customer's memory over a year."""

import json
from collections import Counter
from datetime import timedelta
from random import Random

from benchmarks.support import Clock, account, fresh_app, lines_of
from ledgerly.language.sentences import tokens

RULE = "Never charge the card ending 4242 without asking Dana first."


def main() -> None:
    messages = [case["ticket"] for name in ("natural", "oblique") for case in lines_of(f"referback-{name}.jsonl")]
    long_thread(messages)
    a_year(messages)


def long_thread(messages: list[str]) -> None:
    with fresh_app() as app:
        app.billing.add(account("c", "renewal"))
        sizes = []
        for turn, text in enumerate(["Hello", RULE, *messages[:198]], 1):
            app.handle("c", text, ticket_id="long")
            working = app.thread("long").working.to_json()
            sizes.append(tokens(json.dumps(working)))
            if turn % 50 == 0:
                print(
                    f"turns {turn - 49}-{turn}: at most {max(sizes[-50:])} tokens; pinned: {RULE in working['pinned']}"
                )


def a_year(messages: list[str]) -> None:
    """A ticket every other day, none of them repeated, and maintenance once a month."""
    clock, live = Clock(), []
    with fresh_app(clock) as app:
        app.billing.add(account("c", "renewal"))
        for number, text in enumerate(Random(0).sample(messages, 180), 1):
            clock.now += timedelta(days=2)
            app.handle("c", text)
            if number % 15 == 0:
                app.memory.maintain()
                live.append(Counter(memory.kind == "episodic" for memory in app.memory.list("c")))
        print(f"live episodes by month: {[month[True] for month in live]}")
        print(f"live facts by month: {[month[False] for month in live]}")
        print(f"ever written: {len(app.memory.list('c', history=True))}")


if __name__ == "__main__":
    main()
