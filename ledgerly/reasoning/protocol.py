"""The interface between the graph and a reasoner. A reasoner only proposes, and code decides."""

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from ledgerly.billing.records import Plan
from ledgerly.memory.model import Memory
from ledgerly.memory.observe import Reader
from ledgerly.memory.working import Line
from ledgerly.support.findings import Finding
from ledgerly.support.interpretation import Interpretation
from ledgerly.support.review import Review
from ledgerly.support.turn import Step, TurnContext
from ledgerly.values import Json

Catalogue = Callable[[], list[Plan]]
"""Gives the plans on offer, or none if billing cannot be reached."""


class Refused(NamedTuple):
    """The last draft and the reply check's objections to it. There are none before the first draft."""

    draft: str
    objections: Sequence[str]


class Reasoner(Reader, Protocol):
    """`interpret`, `act`, `draft` and `review` may raise `ModelError`. The other methods fall back on rules instead.

    It is also memory's `Reader`, for text that reaches memory without a ticket.
    """

    name: str
    is_a_model: bool
    own_instructions: str
    """What the operator has added to the prompts. A reply may repeat a figure or a link from it."""

    def probe(self) -> str:
        """Try the reasoner, and describe how it will work. It raises `ModelError` if it cannot be used."""

    def interpret(self, turn: TurnContext, known: Sequence[Memory]) -> Interpretation:
        """Read the message, once. It has at least one request. `known` holds the customer's current facts."""

    def interpret_by_rule(self, turn: TurnContext) -> Interpretation:
        """The same without a model, for when `interpret` has failed."""

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> Step:
        """The next tool calls, or none when it is done. `tools` holds their schemas."""

    def draft(self, turn: TurnContext, findings: Sequence[Finding], refused: Refused, tools: Sequence[Json]) -> Step:
        """The reply as the step's text, or else the tool calls that it needs before it can write."""

    def review(
        self, turn: TurnContext, findings: Sequence[Finding], draft: str, theirs: Sequence[str]
    ) -> Review | None:
        """A model's review of the draft. The built-in reasoner returns None, since it writes only templates.

        `theirs` are the draft's amounts that only the customer has named.
        """

    def summarise(self, summary: str, turns: Sequence[Line], budget: int) -> str: ...
