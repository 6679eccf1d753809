"""The shape of a scenario file. The shipped scenarios and a user's own are written alike."""

import csv
import io
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeInt, PositiveInt, model_validator

from ledgerly.errors import InvalidInputError
from ledgerly.memory.model import Share
from ledgerly.policy_files import load_yaml, read_text, shipped
from ledgerly.support.tickets import Status
from ledgerly.values import Frozen, Text

ENVELOPES = ("envelope", "long_envelope")
"""The shipped pools that go around a message."""


def _in_order(span: tuple[int, int]) -> tuple[int, int]:
    if not span[0] <= span[1] <= 3650:
        raise ValueError("give a number of days up to 3650, or [fewest, most]")
    return span


Days = Annotated[
    tuple[NonNegativeInt, NonNegativeInt],
    BeforeValidator(lambda days: (days, days) if isinstance(days, int) else days),
    AfterValidator(_in_order),
]
Texts = Annotated[list[Text], BeforeValidator(lambda text: [text] if isinstance(text, str) else text)]


class ExtraCharge(Frozen):
    """A charge beside the renewal, for the same amount and period."""

    invoice: Literal["same", "new"] = "same"
    status: Literal["succeeded", "pending", "failed"] = "succeeded"
    hours_later: float = Field(default=2, gt=-24, lt=24)
    disputed: bool = False
    refunded: Share = 0
    migration: Literal["proration", "unrelated"] | None = None
    """A plan change at the same time, whose log names this charge as its proration or does not."""
    item: Text | None = None
    """What it bought, if that is not the subscription. It then has an invoice of its own, with this line."""


class Expected(Frozen):
    refund: Text | None = None
    """The name of the charge that is owed. The refund window and the house rules can still forbid it."""
    plan: Text | None = None
    status: Status | None = None
    mentions: Texts = Field(default_factory=list)
    never: Texts = Field(default_factory=list)

    @model_validator(mode="after")
    def _asks_for_something(self) -> Self:
        if not (self.refund or self.plan or self.status or self.mentions):
            raise ValueError("give refund, plan, status or mentions, or an agent that does nothing would pass")
        return self


class Scene(Frozen):
    """One ticket of a scenario."""

    says: Annotated[Texts, Field(min_length=1)]
    if_asked: Text | None = None
    """The customer's answer if the agent asks what they mean. They give it once."""
    after: Days = (3, 30)
    """Since the scenario's previous ticket."""
    after_renewal: Days | None = None
    """Instead: since a renewal that no other ticket is about."""
    envelope: Text = "envelope"
    """The pool of wording that is put around the first message."""
    seats_added: NonNegativeInt = 0
    coupon_ends: bool = False
    """These two change the bill, from the renewal that the ticket is about."""
    charges: dict[str, ExtraCharge] = Field(default_factory=dict)
    outdates: Texts = Field(default_factory=list)
    """Values that no later reply may repeat."""
    erases: bool = False
    """If the ticket reaches a person, they erase the customer."""
    expect: Expected

    @property
    def since_renewal(self) -> tuple[int, int] | None:
        return self.after_renewal or ((1, 9) if self.charges or self.seats_added or self.coupon_ends else None)


class Scenario(Frozen):
    weight: int = Field(default=1, ge=0, le=1000)
    about: Text | None = None
    """A customer gets only one scenario about the same thing, so that their truths cannot clash."""
    alone: bool = False
    """Its customer has no other tickets."""
    interval: Literal["month", "year"] = "month"
    metadata: dict[str, Any] = Field(default_factory=dict)
    seats: PositiveInt | None = None
    """Its customer pays by the seat, and starts with this many."""
    coupon: float = Field(default=0, ge=0, lt=1)
    """The share that a coupon takes off its customer's bills."""
    tickets: Annotated[list[Scene], Field(min_length=1)]

    @model_validator(mode="after")
    def _has_what_its_tickets_change(self) -> Self:
        if not self.seats and any(scene.seats_added for scene in self.tickets):
            raise ValueError("a ticket has seats_added, so give the scenario its seats")
        if not self.coupon and any(scene.coupon_ends for scene in self.tickets):
            raise ValueError("a ticket has coupon_ends, so give the scenario its coupon")
        return self

    @property
    def needs_own_customer(self) -> bool:
        unusual = self.interval == "year" or self.metadata or self.seats or self.coupon
        return bool(self.alone or unusual or any(scene.erases for scene in self.tickets))


class ScenarioFile(Frozen):
    scenarios: dict[str, Scenario] = Field(default_factory=dict)
    wording: dict[str, Annotated[list[str | dict[str, str]], Field(min_length=1)]] = Field(default_factory=dict)
    labels: dict[str, str] = Field(default_factory=dict)
    """For a file of real messages: which pool of wording each of its categories supplies."""


class Playbook(ScenarioFile):
    """All the scenario files, merged."""

    own: frozenset[str] = frozenset()
    """The user's scenarios, which are played on the user's help articles."""

    def only(self, names: Sequence[str]) -> Self:
        """With just these scenarios, or with all if none is named."""
        if unknown := [name for name in names if name not in self.scenarios]:
            raise InvalidInputError(f"No scenario is named {unknown[0]}. There are: {', '.join(self.scenarios)}.")
        return self.replace(scenarios={name: self.scenarios[name] for name in names}) if names else self


def load_playbook(own: Sequence[Path] = (), messages: Path | None = None) -> Playbook:
    """The shipped files and then the user's, where a later entry replaces an earlier one of its name."""
    folder = shipped("data") / "simulation"
    ours = _merged(Playbook(), [load_yaml(folder / name, ScenarioFile) for name in ("wording.yaml", "scenarios.yaml")])
    book = _merged(ours, [load_yaml(path, ScenarioFile) for path in own])
    book = book.replace(own=frozenset(name for name in book.scenarios if _is_the_users(name, book, ours)))
    return book.replace(wording=book.wording | _real_wording(messages, book)) if messages else book


def _merged(book: Playbook, files: Sequence[ScenarioFile]) -> Playbook:
    for file in files:
        book = book.replace(**{part: getattr(book, part) | more for part, more in file})
    return book


def _is_the_users(name: str, book: Playbook, ours: Playbook) -> bool:
    """A scenario that asks from the `faq` pool belongs to whoever wrote that pool. A new weight changes no owner."""
    scenario = book.scenarios[name]
    if "{faq." in scenario.model_dump_json():
        return book.wording["faq"] != ours.wording["faq"]
    return name not in ours.scenarios or scenario.tickets != ours.scenarios[name].tickets


def _real_wording(path: Path, book: Playbook) -> dict[str, list[str]]:
    content = read_text(path).lstrip()
    rows = csv.reader(io.StringIO(content, newline=""), delimiter=max(",;\t", key=content.partition("\n")[0].count))
    usable = [name for name, pool in book.wording.items() if isinstance(pool[0], str) and name not in ENVELOPES]
    pools: dict[str, list[str]] = defaultdict(list)
    try:
        header = [name.strip().lower() for name in next(rows, [])]
        for row in (dict(zip(header, map(str.strip, cells), strict=False)) for cells in rows):
            pool = book.labels.get(category := row.get("category", ""), category)
            if pool in usable and row.get("text"):
                pools[pool].append(row["text"].replace("{", "(").replace("}", ")"))
    except csv.Error as error:
        raise InvalidInputError(f"{path}, line {rows.line_num}: {error}.") from None
    if not pools:
        raise InvalidInputError(
            f"{path} has no usable message. It needs the columns text and category,"
            f" with categories among {', '.join([*usable, *book.labels])}."
        )
    return pools
