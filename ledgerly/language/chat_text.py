"""The words of a chat message."""

from langchain_core.messages import BaseMessage


def words_of(message: BaseMessage) -> str:
    """Each block of text on a line of its own, where `message.text` would run them together."""
    return "\n".join(block["text"] for block in message.content_blocks if block["type"] == "text")
