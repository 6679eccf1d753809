"""Ledgerly and its baselines. They share the reasoner, graph, tools and starting runbooks, and differ in memory."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Literal, cast, get_args

from langgraph.runtime import Runtime

from ledgerly.agent.nodes.read_memory import read_memory
from ledgerly.agent.nodes.route import route
from ledgerly.agent.state import State, TurnState
from ledgerly.app import Ledgerly
from ledgerly.billing.policy import RefundPolicy
from ledgerly.help_centre.search import HelpCentre
from ledgerly.language.embedder import Embedder
from ledgerly.language.sentences import tokens
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import Memory, Recalled, new_id
from ledgerly.memory.observe import Claim, Job, Observation
from ledgerly.memory.write import gate
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.learning.cases import Case, Cases
from ledgerly.support.recall import Recall, Recollection
from ledgerly.support.tickets import Message
from ledgerly.values import Usage

Name = Literal["nothing", "no-memory", "full-history", "top-k", "ledgerly"]
NAMES: tuple[Name, ...] = get_args(Name)

TOP_K = 5
_RECALLS = {"no-memory": 0, "top-k": TOP_K, "full-history": None}


class Contender:
    """Puts an app under the world's refund policy and articles, with its own memory or with a baseline's."""

    def __init__(self, name: Name, app: Ledgerly, policy: RefundPolicy, shipped_articles: HelpCentre) -> None:
        self.app = app
        self._own_articles, self._shipped_articles = app._context.help_centre, shipped_articles
        self._transcript = None
        context, recall = app._context, app._context.recall
        learner = replace(context.learner, refund_policy=policy)
        if name in _RECALLS:
            self._transcript = Transcript(app.memory, app._memory_store.embedder, _RECALLS[name])
            memory = cast(LongTermMemory, self._transcript)
            recall = TranscriptRecall(memory, app._wiring.extractor())
            context, learner = replace(context, memory=memory), replace(learner, cases=NoCases())
        app._use(replace(context, recall=recall, learner=learner, refund_policy=policy, help_centre=shipped_articles))

    def use_articles(self, *, own: bool) -> None:
        """The shipped scenarios expect what the shipped articles say and leave unsaid. A user's are about their own."""
        wanted = self._own_articles if own else self._shipped_articles
        if self.app._context.help_centre is not wanted:
            self.app._use(replace(self.app._context, help_centre=wanted))

    def read(self, message: Message) -> Recollection:
        """What the agent would have in view for a message. Nothing is stored."""
        runtime = Runtime(context=self.app._context)
        state = State(turn=TurnState(message=message))
        state = state.model_copy(update=read_memory(state, runtime))
        return _own(route(state, runtime)["memory"])

    def read_for(self, ticket_id: str) -> Recollection:
        """What it had in view for a ticket's latest message."""
        return _own(Recollection.model_validate(self.app._stores.checkpoints.latest_values(ticket_id)["memory"]))

    def erase(self, customer_id: str) -> None:
        if self._transcript:
            self._transcript.drop(customer_id)
        self.app.erase(customer_id)

    @property
    def memory_usage(self) -> Usage:
        return getattr(self.app._context.reasoner, "memory_usage", Usage()).model_copy()


def _own(read: Recollection) -> Recollection:
    """Without the runbooks and lessons, which every contender has."""
    return read.replace(recalled=[entry for entry in read.recalled if entry.memory.customer_id])


def lines_of(read: Recollection) -> list[str]:
    return [*(f"{key}: {value}" for key, value in read.profile.items()), *(r.memory.text for r in read.recalled)]


def tokens_in(read: Recollection) -> int:
    return sum(map(tokens, lines_of(read)))


class TranscriptRecall(Recall):
    """A baseline recalls by similarity alone. Its profile is what the built-in extractor reads in what it recalled."""

    def __init__(self, memory: LongTermMemory, extract: Callable[[str], list[Claim]]) -> None:
        super().__init__(memory)
        self._extract = extract
        self._stated: dict[str, dict[str, str | None]] = {}

    def for_message(self, message: Message) -> Recollection:
        recalled = self._memory.recall(message.customer_id, message.text)
        profile: dict[str, str | None] = dict(self._memory.profile(message.customer_id))
        for memory in sorted((entry.memory for entry in recalled), key=lambda memory: memory.valid_from):
            if memory.source != "agent" and memory.id not in self._stated:
                claims = [c for c in self._extract(memory.text) if c.key and not gate.refuse_claim(c, memory.text)]
                claims.sort(key=lambda claim: not claim.denies)
                self._stated[memory.id] = {str(c.key): None if c.denies else c.value for c in claims}
            profile |= self._stated.get(memory.id, {})  # the latest statement wins
        return Recollection(profile={key: value for key, value in profile.items() if value}, recalled=recalled)

    def for_requests(self, message: Message, interpretation: Interpretation, first: Recollection) -> Recollection:
        return first


class Transcript:
    """A baseline's memory: each customer's turns and outcomes as they came, recalled by similarity alone.

    It stands in front of a real memory, which goes on serving the shared runbooks and lessons.
    """

    def __init__(self, shared: LongTermMemory, embedder: Embedder, k: int | None) -> None:
        self._shared = shared
        self._embedder = embedder
        self._k = k
        self._kept: dict[str, list[Memory]] = defaultdict(list)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._shared, name)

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
        data={"topic": observation.topic} if observation.topic else {},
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
