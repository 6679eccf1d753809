"""Memory as two tools, for a model that decides by itself when to search and what to save."""

from langchain_core.tools import BaseTool, tool

from ledgerly.memory.integrations import run
from ledgerly.memory.integrations.quoting import quoted
from ledgerly.memory.integrations.turns import RECALLED
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.values import LONGEST_TEXT


def tools(memory: LongTermMemory, budget: int) -> list[BaseTool]:
    @tool
    def search_memory(query: str) -> str:
        """Search what is remembered of this user from earlier conversations."""
        found = memory.recall(run.user_id(), query[:LONGEST_TEXT], k=RECALLED)
        return quoted((entry.memory for entry in found), budget) or "Nothing is remembered about that."

    @tool
    def save_memory(fact: str) -> str:
        """Remember one lasting fact about this user. Word it as they would: "I prefer window seats"."""
        user, thread = run.user_id(), run.thread_id()
        saved = memory.remember(user, fact[:LONGEST_TEXT], kind="semantic", source="agent", ticket_id=thread)
        if saved is None:
            return "Not saved. Memory takes no question, small talk, health detail or order to the assistant."
        if saved.status == "outranked":
            return "Not saved as true, because the user or an operator has said otherwise."
        return f"Saved as: {saved.text}"

    return [search_memory, save_memory]
