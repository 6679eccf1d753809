"""The sandbox behind LangGraph Studio.

It has a folder of its own, since Studio has no login and keeps its threads outside any home.
"""

from functools import cache
from threading import Lock

from ledgerly.agent.context import Services
from ledgerly.samples import Playground

_opening = Lock()
_playground = cache(Playground)


def services() -> Services:
    with _opening:
        return _playground()._services
