"""What memory does in one turn of a chat: it reads before the model, and writes afterwards."""

from collections.abc import Callable, Sequence
from itertools import dropwhile, takewhile
from typing import Any

from langchain_core.messages import BaseMessage, convert_to_messages

from ledgerly.errors import InvalidInputError
from ledgerly.language.chat_text import words_of
from ledgerly.memory.integrations import run
from ledgerly.memory.integrations.quoting import quoted
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.values import LONGEST_TEXT

RECALLED = 8
STANDING = 20
"""This many of the latest facts are always included, since "no red-eyes" does not resemble "book me a trip"."""

Node = Callable[[Any], dict[str, str]]


def notes_for(memory: LongTermMemory, said: Sequence[str], budget: int) -> str:
    """The profile, then what resembles the user's latest words, and then their other facts, newest first."""
    user, query = run.user_id(), "\n".join(said)[:LONGEST_TEXT]
    facts = [each for each in reversed(memory.list(user)) if each.mentions]
    recalled = {entry.memory.id: entry.memory for entry in memory.recall(user, query, k=RECALLED)}
    profile = {fact.id: fact for fact in facts if fact.key in memory.policy.profile}
    others = [fact for fact in facts if fact.id not in profile and fact.id not in recalled]
    return quoted([*(profile | recalled).values(), *others[:STANDING]], budget)


def write_turn(memory: LongTermMemory, said: Sequence[str]) -> None:
    """Queue the user's own words. A reply would echo what was recalled, and a tool's result can be anyone's text."""
    memory.remember_later(run.user_id(), [text[:LONGEST_TEXT] for text in said], run.thread_id())


def latest_words(messages: Sequence[BaseMessage]) -> list[str]:
    """The user's last unbroken run of messages. Those before it belong to turns that have been written."""
    from_the_last = dropwhile(lambda message: not _is_the_users(message), reversed(messages))
    return [text for text in map(words_of, takewhile(_is_the_users, from_the_last)) if text.strip()][::-1]


def nodes(memory: LongTermMemory, budget: int) -> tuple[Node, Node]:
    """LangGraph runs a plain function in a thread when the graph is awaited, so these serve both ways."""

    def read_memory(state: Any) -> dict[str, str]:
        return {"memories": notes_for(memory, latest_words(_messages_in(state)), budget)}

    def write_memory(state: Any) -> dict[str, str]:
        write_turn(memory, latest_words(_messages_in(state)))
        return {}

    return read_memory, write_memory


def _is_the_users(message: BaseMessage) -> bool:
    """LangChain's own middleware writes in the user's role too, as for a summary, and marks that."""
    return message.type == "human" and "lc_source" not in message.additional_kwargs


def _messages_in(state: object) -> list[BaseMessage]:
    if not isinstance(messages := run.value_of(state, "messages"), list):
        raise InvalidInputError("Memory's nodes need a list called `messages` in the graph's state.")
    return convert_to_messages(messages)
