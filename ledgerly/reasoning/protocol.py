"""What a reasoner is asked. It proposes; code decides."""

from collections.abc import Callable, Sequence
from typing import Protocol

from ledgerly.billing.records import Plan
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Reader
from ledgerly.memory.working import Line
from ledgerly.support.findings import Finding
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.turn import ToolCall, TurnContext
from ledgerly.values import Json

__all__ = ["Catalogue", "Interpretation", "Reasoner"]

Catalogue = Callable[[], list[Plan]]
"""Gives the plans on offer, or none if billing cannot be reached."""


class Reasoner(Reader, Protocol):
    """`interpret`, `act` and `draft` may raise `ModelError`. The other methods fall back on rules instead.

    It is also memory's `Reader`, for text that reaches memory without a ticket.
    """

    name: str

    def probe(self) -> str:
        """What it is and can do, found by trying. It raises `ModelError` if it cannot do what Ledgerly needs."""

    def interpret(self, turn: TurnContext, known: Sequence[Memory]) -> Interpretation:
        """Read the message, once. It has at least one request. `known` holds the customer's current facts."""

    def interpret_by_rule(self, turn: TurnContext) -> Interpretation:
        """The same without a model, for when `interpret` has failed."""

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> list[ToolCall]:
        """The next tool calls, or none when it is done. `tools` holds their schemas."""

    def draft(self, turn: TurnContext, findings: Sequence[Finding], objections: Sequence[str]) -> str:
        """The reply. `objections` are the reply check's, against the last draft."""

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str: ...
