"""Walks over links, in either direction."""

from collections import defaultdict
from collections.abc import Iterable

from ledgerly.memory.model import Link


class Neighbours:
    def __init__(self, links: Iterable[Link], hubs: Iterable[str] = ()) -> None:
        """`hubs` are the types of node that a walk does not cross, since it would then reach everything."""
        self._hubs = tuple(f"{hub}:" for hub in hubs)
        self._around: dict[str, set[str]] = defaultdict(set)
        for source, _, target in links:
            self._around[source].add(target)
            self._around[target].add(source)

    def of(self, name: str) -> set[str]:
        return self._around.get(name, set())

    def within(self, steps: int, start: Iterable[str]) -> set[str]:
        reached = frontier = set(start)
        for _ in range(steps):
            passable = (name for name in frontier if not name.startswith(self._hubs))
            frontier = {other for name in passable for other in self.of(name)} - reached
            reached = reached | frontier
        return reached
