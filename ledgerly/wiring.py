"""Puts the parts together into the graph's context. This is the one place that chooses a reasoner.

Slow imports wait until the settings or the user's parts call for them.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ledgerly.agent.context import Context
from ledgerly.agent.toolbox import LookUpRunner, Toolbox
from ledgerly.billing.backend import Backend
from ledgerly.billing.choice import open_billing
from ledgerly.billing.ledger import Ledger
from ledgerly.billing.records import Plan
from ledgerly.errors import BillingError
from ledgerly.help_centre.search import HelpCentre
from ledgerly.language.embedder import Embedder, shared_embedder
from ledgerly.language.own_embedder import embedder_for
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.store.sql import MemoryStore
from ledgerly.memory.write.queue import WriteQueue
from ledgerly.parts import Parts
from ledgerly.policy_folder import Policies
from ledgerly.reasoning.builtin.details import Details
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.interpreter import Interpreter
from ledgerly.reasoning.builtin.reasoner import BuiltInReasoner
from ledgerly.reasoning.builtin.router import Router
from ledgerly.reasoning.protocol import Catalogue, Reasoner
from ledgerly.settings import Settings, require_extra
from ledgerly.storage.index import VectorIndex
from ledgerly.storage.stores import Stores
from ledgerly.support.approvals import Approvals
from ledgerly.support.erased import ErasedMessages
from ledgerly.support.learning.answer_recording import AnswerRecorder
from ledgerly.support.learning.answer_search import AnswerSearch
from ledgerly.support.learning.cases import Cases
from ledgerly.support.learning.learner import Learner
from ledgerly.support.learning.questions import Questions
from ledgerly.support.look_ups import read_afresh
from ledgerly.support.profile import on_record
from ledgerly.support.recall import Recall
from ledgerly.support.tickets import Tickets
from ledgerly.values import Clock


@dataclass(frozen=True)
class Wiring:
    settings: Settings
    policies: Policies
    parts: Parts
    clock: Clock
    sandbox: bool

    def embedder(self) -> Embedder:
        """The embedder for memory and the help articles."""
        return embedder_for(self.parts.embeddings, self.settings.embedder)

    def context(
        self, stores: Stores, store: MemoryStore, tend_threads: Callable[[], int], opened: ExitStack
    ) -> Context:
        """Whatever has to be closed goes on `opened`. A backend that the user gave is theirs to close."""
        settings, policies, database = self.settings, self.policies, stores.database
        backend: Backend
        if self.parts.billing is None or self.sandbox:
            backend = opened.enter_context(closing(open_billing(settings, stores, self.clock, sandbox=self.sandbox)))
        else:
            backend = self.parts.billing
        catalogue = partial(_catalogue, backend)
        details = Details(catalogue, policies.memory.profile)
        reasoner = self._reasoner(details, catalogue)
        memory = LongTermMemory(
            opened.enter_context(closing(WriteQueue(store, reasoner, policies.memory.screening, self.clock))),
            background=settings.memory_writes == "background",
            on_record=partial(on_record, backend),
            tend_threads=tend_threads,
        )
        look_up = opened.enter_context(_look_ups(None if self.sandbox else settings.tools_mcp, backend, stores.home))
        questions = Questions(database, store.embedder)
        return Context(
            clock=self.clock,
            sandbox=self.sandbox,
            tickets=Tickets(database),
            approvals=Approvals(database),
            erased=ErasedMessages(database),
            memory=memory,
            backend=backend,
            ledger=Ledger(database, stores.locks, backend, self.clock),
            reasoner=reasoner,
            toolbox=Toolbox(look_up, self.parts.tools, policies.registry.actions),
            recall=Recall(memory),
            learner=Learner(Cases(database), memory, backend, policies.refunds, policies.registry, details.read),
            answer_recorder=AnswerRecorder(questions, memory, policies.memory.screening, self.clock),
            answer_search=AnswerSearch(memory, questions),
            registry=policies.registry,
            refund_policy=policies.refunds,
            screening=policies.memory.screening,
            replies=policies.replies,
            help_centre=self.help_centre(policies.files.path("articles"), stores.help_index, store.embedder),
        )

    def help_centre(self, folder: Path, index: VectorIndex, embedder: Embedder) -> HelpCentre:
        latest = max(self.policies.refunds.versions, key=lambda version: version.effective_from)
        return HelpCentre(folder, self.settings.help_url, index, embedder, latest.filled_in)

    def extractor(self) -> BuiltInExtractor:
        policies = self.policies
        return BuiltInExtractor(policies.facts, policies.statements, policies.memory, self._classifier_embedder)

    @property
    def _classifier_embedder(self) -> Embedder:
        """The built-in classifiers' model. `embeddings=` does not replace it, since their thresholds are set on it."""
        return shared_embedder(self.settings.embedder)

    def _reasoner(self, details: Details, catalogue: Catalogue) -> Reasoner:
        settings, policies, extractor = self.settings, self.policies, self.extractor()
        router = Router(policies.intents, self._classifier_embedder)
        interpreter = Interpreter(router, details, extractor, policies.memory.screening)
        built_in = BuiltInReasoner(interpreter, extractor, policies.replies)
        if (model := self.parts.model) is None:
            if settings.model is None:
                return built_in
            from ledgerly.reasoning.llm.providers import chat_model

            model = chat_model(settings.model, settings)

        from ledgerly.reasoning.llm.chat import Chat
        from ledgerly.reasoning.llm.prompts import Prompts
        from ledgerly.reasoning.llm.reasoner import LlmReasoner

        chat = Chat(model, settings.model_timeout, settings.model_retries)
        prompts = Prompts(policies.files, policies.replies, policies.memory.working.tool_tokens)
        return LlmReasoner(chat, prompts, policies.registry, catalogue, built_in)


def _catalogue(backend: Backend) -> list[Plan]:
    with suppress(BillingError):  # the ticket's own look-ups will report it
        return backend.plans()
    return []


@contextmanager
def _look_ups(mcp_command: str | None, backend: Backend, home: Path) -> Iterator[LookUpRunner]:
    if mcp_command is None:
        yield lambda tool, customer_id: read_afresh([tool], backend, customer_id)
        return
    require_extra("mcp", "LEDGERLY_TOOLS_MCP")
    from ledgerly.agent.mcp_tools import RemoteTools

    with closing(RemoteTools(mcp_command, home)) as remote:
        yield remote.look_up
