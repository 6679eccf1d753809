"""Memory on its own, for an agent of any kind. It opens no billing, no tickets and no runbooks.

`memory/` imports no `Reader` or `Screen`, so this module supplies them. It is public as `ledgerly.memory.open_memory`.
"""

import logging
from asyncio import to_thread
from collections.abc import Mapping
from contextlib import ExitStack, closing
from functools import partial
from os import PathLike
from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Field, NonNegativeInt
from sqlalchemy import select

from ledgerly.errors import InvalidInputError, LedgerlyError
from ledgerly.guards.screening import MemoryFile
from ledgerly.language.classifier import FOR_SENTENCES, Classifier
from ledgerly.language.embedder import shared_embedder
from ledgerly.language.own_embedder import embedder_for
from ledgerly.memory.integrations import turns
from ledgerly.memory.integrations.run import as_id
from ledgerly.memory.integrations.store import Store
from ledgerly.memory.integrations.tools import tools
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.memory.model import KINDS, Memory, Recalled
from ledgerly.memory.observe import Reader
from ledgerly.memory.profile import FieldKey, ProfileField
from ledgerly.memory.store.sql import MemoryStore
from ledgerly.memory.write.queue import WriteQueue
from ledgerly.own_models import check_models
from ledgerly.policy_files import PolicyFiles, policy_files_for
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.fact_rules import FactRules, PersonalRules
from ledgerly.reasoning.builtin.personal import PersonalReader
from ledgerly.settings import Settings, read_settings
from ledgerly.storage.stores import open_stores
from ledgerly.storage.tables import tickets
from ledgerly.upkeep.erasure import Eraser, Receipt
from ledgerly.values import Clock, checked, checked_clock

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel
    from langchain_core.tools import BaseTool
    from langgraph.store.base import BaseStore

    from ledgerly.memory.integrations.middleware import MemoryMiddleware

log = logging.getLogger(__name__)

TOKEN_BUDGET = 1000
Budget = Annotated[int, Field(ge=150)]


def open_memory(
    home: str | PathLike[str] | None = None,
    model: "BaseChatModel | None" = None,
    embeddings: "Embeddings | None" = None,
    profile: Mapping[str, Mapping[str, Any]] | None = None,
    clock: Clock | None = None,
) -> "StandaloneMemory":
    """Open the memory in the folder `home`. Close it when you have done, or use it in a `with`.

    `model` reads the facts in what users say, in place of the built-in rules. `profile` adds fields, in the shape that
    `memory.yaml` gives them. docs/your-agent.md has the rest.
    """
    return StandaloneMemory(home, model, embeddings, profile or {}, checked_clock(clock))


class StandaloneMemory(LongTermMemory):
    def __init__(
        self,
        home: str | PathLike[str] | None,
        model: "BaseChatModel | None",
        embeddings: "Embeddings | None",
        profile: Mapping[str, Mapping[str, Any]],
        clock: Clock,
    ) -> None:
        check_models(model, embeddings)
        settings = read_settings()
        self.home = settings.folder(home)
        files = policy_files_for(self.home, settings.policies)
        rules, policy = files.load_merged("personal.yaml", PersonalRules), files.load_merged("memory.yaml", MemoryFile)
        fields = {key: field for key, field in policy.profile.items() if key not in rules.left_out_of_the_profile}
        policy = policy.replace(profile=fields | checked(dict[FieldKey, ProfileField], profile, "profile"))
        reader = _reader(model, settings, files, rules, policy)
        # The store's scores are plain cosines, as those of LangGraph's own stores are.
        self._store_embedder = embedder_for(embeddings, settings.embedder, centred=False)

        with ExitStack() as opened:
            stores = opened.enter_context(open_stores(self.home, KINDS, settings))
            store = MemoryStore(stores, embedder_for(embeddings, settings.embedder), policy)
            writes = opened.enter_context(closing(WriteQueue(store, reader, policy.screening, clock)))
            super().__init__(writes, background=settings.memory_writes == "background", with_shared=False)
            self._eraser = Eraser(stores, store, clock)
            store.vectors.check_embedder_on_opening()
            if not self._has_tickets():
                try:
                    self._eraser.recover()
                except LedgerlyError as error:
                    log.warning("%s", error)
            self._opened = opened.pop_all()

    async def aremember(self, customer_id: str, text: str, **options: Any) -> Memory | None:
        """`remember`, without blocking the event loop."""
        return await to_thread(self.remember, customer_id, text, **options)

    async def arecall(self, customer_id: str, query: str, **options: Any) -> list[Recalled]:
        """`recall`, without blocking the event loop."""
        return await to_thread(self.recall, customer_id, query, **options)

    def erase(self, customer_id: str) -> Receipt:
        """Remove a user's memories and their namespaces in the store, and verify that no file holds their words."""
        if self._has_tickets():
            raise InvalidInputError(
                f"{self.home} also holds a support agent's tickets, and its lessons would have to be learned again."
                " Use `ledgerly erase` or Ledgerly.erase, which remove this memory too. Nothing was erased."
            )
        receipt = self._eraser.erase(user := as_id(customer_id))
        if left := [labels for labels in self.as_store().list_namespaces(limit=2**31) if user in labels]:
            log.warning(
                "The store keeps %s, since the erased id is not in the user's place there. If that label is the user,"
                " delete those values, and give as_store user_at=%d from now on.",
                left[0],
                left[0].index(user),
            )
        return receipt

    def middleware(self, *, token_budget: int = TOKEN_BUDGET) -> "MemoryMiddleware":
        """For `create_agent`. It adds the user's memories to the system message, and writes after the turn."""
        from ledgerly.memory.integrations.middleware import MemoryMiddleware  # slow to import

        return MemoryMiddleware(self, checked(Budget, token_budget, "token_budget"), self._times_erased)

    def nodes(self, *, token_budget: int = TOKEN_BUDGET) -> tuple[turns.Node, turns.Node]:
        """`read` and `write`, for a graph with `messages`. `read` sets `memories` to text for a prompt."""
        return turns.nodes(self, checked(Budget, token_budget, "token_budget"))

    def tools(self, *, token_budget: int = TOKEN_BUDGET) -> "list[BaseTool]":
        """`search_memory` and `save_memory`, each bound to the run's user."""
        return tools(self, checked(Budget, token_budget, "token_budget"))

    def as_store(self, *, user_at: int = 0) -> "BaseStore":
        """A LangGraph store. `user_at` says which label of a namespace is the user."""
        user_at = checked(NonNegativeInt, user_at, "user_at")
        return Store(self._store.database, self._store_embedder, self._clock, user_at)

    def close(self) -> None:
        """Finish the background writes and release the folder."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _times_erased(self, user: str) -> int:
        return len(self._eraser.receipts(user))

    def _has_tickets(self) -> bool:
        return bool(self._store.database.rows(select(tickets.c.seq).limit(1)))


def _reader(
    model: "BaseChatModel | None", settings: Settings, files: PolicyFiles, rules: PersonalRules, policy: MemoryFile
) -> Reader:
    facts = files.load_merged("facts.yaml", FactRules)
    embedder, examples = shared_embedder(settings.embedder), dict[str, list[str]]
    extractor = BuiltInExtractor(facts, files.load_merged("statements.yaml", examples), policy, embedder)
    classifier = Classifier(files.load_merged("personal_statements.yaml", examples), [], embedder, FOR_SENTENCES)
    own_fields = {key: field for key, field in policy.profile.items() if key not in facts.profile}
    built_in = PersonalReader(rules, own_fields, extractor, classifier, embedder)
    if model is None:
        if settings.model is None:
            return built_in
        from ledgerly.reasoning.llm.providers import chat_model

        model = chat_model(settings.model, settings)

    from ledgerly.reasoning.llm.chat import Chat
    from ledgerly.reasoning.llm.facts import ModelReader
    from ledgerly.reasoning.llm.prompt_files import PromptFiles

    prompt = partial(PromptFiles(files, ["personal"]).render, "personal")
    return ModelReader(Chat(model, settings.model_timeout, settings.model_retries), prompt, policy.profile, built_in)
