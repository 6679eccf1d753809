"""Runs a turn in a thread of its own, for `stream` and `ahandle`.

A turn then ends and gives up its locks whatever its caller does: stop reading, cancel, or call the app again meanwhile.
"""

from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from queue import SimpleQueue

from ledgerly.agent.progress import Progress
from ledgerly.errors import InvalidInputError
from ledgerly.support.tickets import Outcome

Listener = Callable[[Progress], object]

MOST_AT_ONCE = 256
"""A ticket that waits for its customer's lock holds a thread. With few threads, one customer could hold up the rest."""


class TurnThreads:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(MOST_AT_ONCE, thread_name_prefix="ledgerly-turn")

    def start(self, turn: Callable[[], Outcome]) -> Future[Outcome]:
        try:
            return self._threads.submit(copy_context().run, turn)
        except RuntimeError as error:
            raise InvalidInputError(f"No turn can start, as when Ledgerly has been closed: {error}.") from None

    def stream(self, turn: Callable[[Listener], Outcome]) -> Iterator[Progress | Outcome]:
        events: SimpleQueue[Progress | None] = SimpleQueue()
        running = self.start(lambda: turn(events.put))
        running.add_done_callback(lambda _: events.put(None))
        try:
            while event := events.get():
                yield event
        except GeneratorExit:
            wait([running])
            raise
        yield running.result()

    def close(self) -> None:
        """Wait for the turns that have been started."""
        self._threads.shutdown()
