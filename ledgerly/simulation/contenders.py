"""Ledgerly and its baselines. They share the reasoner, graph, tools and starting runbooks, and differ in memory."""

from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any, Literal, cast, get_args

from ledgerly.agent.context import Context, Services
from ledgerly.app import Ledgerly
from ledgerly.billing.policy import RefundPolicy
from ledgerly.language.embedder import Embedder, shared_embedder
from ledgerly.language.sentences import tokens
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import Job, Memory, Observation, Recalled, new_id
from ledgerly.memory.write import gate
from ledgerly.reasoning.protocol import Usage
from ledgerly.settings import read_settings
from ledgerly.support.learning.cases import Case, Cases
from ledgerly.support.tickets import Message
from ledgerly.upkeep.erasure import Receipt
from ledgerly.values import Clock

Name = Literal["nothing", "no-memory", "full-history", "top-k", "ledgerly"]
NAMES: tuple[Name, ...] = get_args(Name)

TOP_K = 5
_RECALLS = {"no-memory": 0, "top-k": TOP_K, "full-history": None}


class Contender(Ledgerly):
    """Ledgerly under the world's refund policy, with its own memory or with a baseline's."""

    def __init__(self, name: Name, home: Path, clock: Clock, policy: RefundPolicy, novice: bool = False) -> None:
        self.context = Context(profile={}, recalled=[])
        """What was read for the latest message."""
        self._name = name
        self._policy = policy
        super().__init__(home, clock=clock, novice=novice, sandbox=True)

    def read(self, message: Message) -> Context:
        return self._services.recollect(message, self._services)

    def erase(self, customer_id: str) -> Receipt:
        if isinstance(memory := cast(object, self.memory), Transcript):
            memory.drop(customer_id)
        return super().erase(customer_id)

    @property
    def reasoner(self) -> str:
        return self._services.reasoner.name

    @property
    def memory_usage(self) -> Usage:
        return getattr(self._services.reasoner, "memory_usage", Usage()).model_copy()

    def _rewire(self, services: Services) -> Services:
        recollect = services.recollect
        if self._name in _RECALLS:
            transcript = Transcript(self.memory, shared_embedder(read_settings().embedder), _RECALLS[self._name])
            self.memory, recollect = cast(LongTermMemory, transcript), transcript.recollect
            services = replace(services, memory=self.memory, cases=NoCases())

        def watched(message: Message, services: Services) -> Context:
            self.context = recollect(message, services)
            return self.context

        return replace(services, recollect=watched, refund_policy=self._policy)


def lines_of(context: Context) -> list[str]:
    return [*(f"{key}: {value}" for key, value in context.profile.items()), *(r.memory.text for r in context.recalled)]


def tokens_in(context: Context) -> int:
    return sum(map(tokens, lines_of(context)))


class Transcript:
    """A baseline's memory: each customer's turns and outcomes as they came, recalled by similarity alone.

    It stands in front of a real memory, which goes on serving the shared runbooks and lessons.
    """

    def __init__(self, shared: LongTermMemory, embedder: Embedder, k: int | None) -> None:
        self._shared = shared
        self._embedder = embedder
        self._k = k
        self._kept: dict[str, list[Memory]] = defaultdict(list)
        self._stated: dict[str, dict[str, str | None]] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared, name)

    def recollect(self, message: Message, services: Services) -> Context:
        """The profile is what the same extractor reads in what was recalled, where the latest statement wins."""
        recalled = self.recall(message.customer_id, message.text)
        profile: dict[str, str | None] = dict(self._shared.profile(message.customer_id))
        for memory in sorted((entry.memory for entry in recalled), key=lambda memory: memory.valid_from):
            if memory.source != "agent" and memory.id not in self._stated:
                claims = [c for c in services.facts(memory.text) if c.key and not gate.refuse_claim(c, memory.text)]
                claims.sort(key=lambda claim: not claim.denies)
                self._stated[memory.id] = {str(c.key): None if c.denies else c.value for c in claims}
            profile |= self._stated.get(memory.id, {})
        return Context(profile={key: value for key, value in profile.items() if value}, recalled=recalled)

    def recall(self, customer_id: str | None, query: str, **options: Any) -> list[Recalled]:
        if customer_id is None:
            return self._shared.recall(None, query, **options)
        embed = self._embedder.embed
        scored = [(float(embed(query) @ embed(memory.text)), memory) for memory in self._kept[customer_id]]
        scored.sort(key=lambda pair: -pair[0])
        return [Recalled(memory=memory, score=score, signals={}) for score, memory in scored[: self._k]]

    def submit(self, customer_id: str, job: Job) -> None:
        for observation in job.observations if self._k != 0 else ():
            self._kept[customer_id].append(_as_it_came(customer_id, observation))

    def remember(self, customer_id: str, text: str, **fields: Any) -> Memory | None:
        self.submit(customer_id, Job(at=fields["at"], observations=[Observation(text=text, **fields)]))
        return next(reversed(self._kept[customer_id]), None)

    def drop(self, customer_id: str) -> None:
        self._kept.pop(customer_id, None)

    def list(self, customer_id: str | None, **options: Any) -> list[Memory]:
        return self._kept[customer_id] if customer_id else self._shared.list(None, **options)


def _as_it_came(customer_id: str, observation: Observation) -> Memory:
    return Memory(
        **observation.model_dump(include={"text", "kind", "source", "speaker", "ticket_id"}),
        **dict.fromkeys(("recorded_at", "valid_from", "last_used_at"), observation.at),
        id=new_id(),
        customer_id=customer_id,
        data=observation.model_dump(include={"topic"}, exclude_none=True),
        half_life_days=1,
    )


class NoCases(Cases):
    """With no cases there is nothing to reflect on, so a baseline keeps the lessons that it started with."""

    def __init__(self) -> None:
        pass

    def add(self, case: Case) -> bool:
        return False

    def of_ticket(self, ticket_id: str) -> list[Case]:
        return []

    def judged(self, most: int) -> list[Case]:
        return []
