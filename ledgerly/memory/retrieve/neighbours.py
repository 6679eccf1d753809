"""Walks over links, in either direction."""

from collections import defaultdict
from collections.abc import Iterable

from ledgerly.memory.model import Link

HUBS = ("customer:", "policy:", "subscription:")
"""Nearly everything touches these, so a walk that crossed one would reach everything."""


class Neighbours:
    def __init__(self, links: Iterable[Link]) -> None:
        self._around: dict[str, set[str]] = defaultdict(set)
        for source, _, target in links:
            self._around[source].add(target)
            self._around[target].add(source)

    def of(self, name: str) -> set[str]:
        return self._around.get(name, set())

    def within(self, steps: int, start: Iterable[str]) -> set[str]:
        reached = frontier = set(start)
        for _ in range(steps):
            frontier = {other for name in frontier if not name.startswith(HUBS) for other in self.of(name)} - reached
            reached = reached | frontier
        return reached
