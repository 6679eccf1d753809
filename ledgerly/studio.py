"""The sandbox behind LangGraph Studio.

It has a folder of its own, since Studio has no login and keeps its threads outside any home.
"""

import atexit
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from threading import Lock
from typing import Any, cast

from ledgerly.agent.context import Context
from ledgerly.app import Ledgerly
from ledgerly.samples import SampleClock, sample_app

_opening = Lock()


@dataclass(frozen=True)
class StudioContext:
    """Stands in for the graph's `Context`. Studio can pass only JSON, so this opens the sandbox on first use."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(sandbox()._context, name)


CONTEXT = cast(Context, StudioContext())


def sandbox() -> Ledgerly:
    with _opening:
        return _opened()


@cache
def _opened() -> Ledgerly:
    atexit.register((opened := ExitStack()).close)
    return opened.enter_context(sample_app(SampleClock()))
