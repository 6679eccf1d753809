"""A personal assistant with a memory. It needs no key: its model is a fake that repeats the notes it was given."""

from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory
from typing import Any

from langchain.agents import create_agent
from langchain_core.language_models import SimpleChatModel
from langchain_core.messages import BaseMessage

from ledgerly.memory import open_memory


class Parrot(SimpleChatModel):
    _llm_type = "parrot"

    def _call(self, messages: list[BaseMessage], *_: Any, **__: Any) -> str:
        return "\n".join(["My notes:", *(line for line in messages[0].text.splitlines() if line.startswith("{"))])


now = datetime.now(UTC)
with TemporaryDirectory() as home, open_memory(home, clock=lambda: now) as memory:
    agent = create_agent(Parrot(), system_prompt="You book trips.", middleware=[memory.middleware()])

    def ask(text: str) -> None:  # each call is a new conversation
        answer = agent.invoke({"messages": [{"role": "user", "content": text}]}, context={"user_id": "ana"})
        print(f"{now:%d %B}, Ana: {text}\n{answer['messages'][-1].text}\n")

    ask("I like window seats, and no red-eyes.")
    now += timedelta(weeks=3)
    ask("Find me a flight to Lisbon.")
    ask("I've changed my mind: I prefer aisle seats now.")
    now += timedelta(weeks=4)
    ask("Get me to Oslo on Friday.")
    print(f"Erased, and checked in every file: {memory.erase('ana').bytes_gone}\n")
    ask("Which seat do I like?")
