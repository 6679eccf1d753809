"""A snapshot's in-memory indexes, so that writing one more memory does not mean reading all the others."""

from collections import defaultdict
from collections.abc import Iterable

from ledgerly.language.terms import spelling
from ledgerly.memory.model import Memory


class Lookups:
    """Memory ids by key, ticket and spelling. The snapshot rebuilds them when a text changes or a memory goes."""

    def __init__(self, memories: Iterable[Memory]) -> None:
        self.facts: list[str] = []
        self.by_key: dict[str, list[str]] = defaultdict(list)
        self.by_ticket: dict[str | None, list[str]] = defaultdict(list)
        self._by_spelling: dict[str | None, dict[str, list[str]]] = {}
        for memory in memories:
            self.add(memory)

    def add(self, memory: Memory) -> None:
        if memory.mentions:
            self.facts.append(memory.id)
        if memory.key:
            self.by_key[memory.key].append(memory.id)
        self.by_ticket[memory.ticket_id].append(memory.id)
        if memory.ticket_id in self._by_spelling:
            self._spell(memory)

    def spelled_like(self, text: str, ticket_id: str | None, memories: dict[str, Memory]) -> list[str]:
        if ticket_id not in self._by_spelling:
            self._by_spelling[ticket_id] = defaultdict(list)
            for id in self.by_ticket[ticket_id]:
                self._spell(memories[id])
        return self._by_spelling[ticket_id].get(" ".join(spelling(text)), [])

    def _spell(self, memory: Memory) -> None:
        self._by_spelling[memory.ticket_id][" ".join(spelling(memory.text))].append(memory.id)
