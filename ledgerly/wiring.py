"""What the settings choose between: the reasoner, and where the billing tools run. Slow imports wait until wanted."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from ledgerly.agent.tools import read_afresh
from ledgerly.billing.backend import Backend
from ledgerly.billing.records import Evidence
from ledgerly.language.embedder import shared_embedder
from ledgerly.policy_files import PolicyFiles
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.reasoner import BuiltInReasoner
from ledgerly.reasoning.builtin.router import Router
from ledgerly.reasoning.protocol import Reasoner
from ledgerly.settings import Settings, require_extra
from ledgerly.support.policies import Policies


def choose_reasoner(settings: Settings, files: PolicyFiles, policies: Policies, facts: BuiltInExtractor) -> Reasoner:
    if settings.model is None:
        return BuiltInReasoner(Router(policies.intents, shared_embedder(settings.embedder)), facts, policies.replies)

    from ledgerly.reasoning.llm.chat import Chat
    from ledgerly.reasoning.llm.prompts import Prompts
    from ledgerly.reasoning.llm.reasoner import LlmReasoner

    chat = Chat(settings.model, settings.model_timeout, settings.model_retries)
    prompts = Prompts(files, policies.memory.working.tool_tokens)
    return LlmReasoner(chat, prompts, policies.intents, facts, policies.replies)


@contextmanager
def billing_tools(mcp_command: str | None, backend: Backend, home: Path) -> Iterator[Callable[[str, str], Evidence]]:
    if mcp_command is None:
        yield lambda tool, customer_id: read_afresh([tool], backend, customer_id)
        return
    require_extra("mcp", "LEDGERLY_TOOLS_MCP")
    from ledgerly.agent.mcp_tools import RemoteTools

    with closing(RemoteTools(mcp_command, home)) as remote:
        yield remote.look_up
