"""The sandbox behind LangGraph Studio.

It has a folder of its own, since Studio has no login and keeps its threads outside any home.
"""

import atexit
from contextlib import ExitStack
from functools import cache
from threading import Lock
from typing import Any, cast

from langgraph.config import get_config
from pydantic import BaseModel, Field

from ledgerly.agent.context import Context
from ledgerly.app import Ledgerly
from ledgerly.billing.sandbox import Sandbox
from ledgerly.errors import NotFoundError
from ledgerly.samples import SampleClock, sample_app
from ledgerly.support.tickets import Message

_opening = Lock()


class RunSettings(BaseModel):
    """Studio can pass only JSON, so this stands in for the graph's `Context`, and opens the sandbox on first use."""

    customer_id: str = Field(
        default="cus_fernhill",
        title="Customer",
        description="Who is writing: cus_fernhill, cus_okapi, cus_tern, cus_juniper or cus_moss.",
    )

    def customer_for(self, so_far: str) -> str:
        """A customer who was chosen comes before the thread's, and the thread's before the default."""
        chosen = self.customer_id if "customer_id" in self.model_fields_set else None
        return chosen or get_config()["configurable"].get("customer_id") or so_far or RunSettings().customer_id

    def admit(self, message: Message) -> None:
        try:
            sandbox()._context.admit(message)
        except NotFoundError:
            known = ", ".join(customer.id for customer in cast(Sandbox, sandbox().billing).customers(10))
            raise NotFoundError(f"No customer has the id {message.customer_id}. Choose one of {known}.") from None

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(sandbox()._context, name)


CONTEXT = cast(Context, RunSettings())


def sandbox() -> Ledgerly:
    with _opening:
        return _opened()


@cache
def _opened() -> Ledgerly:
    atexit.register((opened := ExitStack()).close)
    return opened.enter_context(sample_app(SampleClock()))
