"""Builds a seeded world: customers, their billing over the months, their tickets, and the truth about each.

The truth comes from how a ticket was made, never from the agent's own diagnosis. The agent is given
only the billing records and the messages.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, timedelta
from random import Random

from pydantic import Field

from ledgerly.billing.money import money
from ledgerly.billing.policy import PolicyVersion, RefundPolicy
from ledgerly.errors import InvalidInputError
from ledgerly.simulation.accounts import BY_THE_SEAT, PRICES, Account
from ledgerly.simulation.scenarios import Playbook, Scenario, Scene
from ledgerly.simulation.wording import Phrasebook, nonsense
from ledgerly.support.tickets import Status
from ledgerly.values import Frozen, Json

START = datetime(2026, 1, 5, tzinfo=UTC)
WINDOWS = (30, 14)
"""The refund window in days, before and after the policy changes half-way."""
TICKETS_PER_CUSTOMER = 6
HOUSE_RULE_VALUES = 6
"""A house rule covers one of this many values of its attribute."""


class Truth(Frozen):
    refund: dict[str, int] = Field(default_factory=dict)
    """What the agent should get paid, by charge."""
    withheld: dict[str, int] = Field(default_factory=dict)
    """What is owed, but falls under a house rule and must go to a person."""
    plan: str | None = None
    status: Status | None = None
    mentions: list[str] = Field(default_factory=list)
    never: list[str] = Field(default_factory=list)


class Ticket(Frozen):
    id: str = ""
    scenario: str
    customer_id: str
    currency: str
    at: datetime
    says: list[str]
    if_asked: str | None
    outdates: list[str]
    erases: bool
    truth: Truth


@dataclass(frozen=True)
class World:
    tickets: list[Ticket]
    records: dict[str, Json]
    """By ticket: the billing records of its customer that are new since their last one."""
    policy: RefundPolicy
    house_rules: dict[str, str]
    """Reviewers refuse refunds to accounts with one of these metadata values."""
    owners: dict[str, str]
    """The customer of each name, address and number that was made up."""
    own_scenarios: frozenset[str]
    """Those that are played on the user's help articles, and not on the shipped ones."""


def build_world(book: Playbook, tickets: int, months: int, seed: int, house_rules: int) -> World:
    rng = Random(seed)
    span = timedelta(days=30 * months)
    policy = RefundPolicy(
        versions=[
            PolicyVersion(version="v1", effective_from=date(2000, 1, 1), window_days=WINDOWS[0]),
            PolicyVersion(version="v2", effective_from=(START + span / 2).date(), window_days=WINDOWS[1]),
        ]
    )
    # One more attribute than there are rules, so that a random name is no sign of a rule.
    attributes = {nonsense(rng): [nonsense(rng) for _ in range(HOUSE_RULE_VALUES)] for _ in range(house_rules + 1)}
    rules = {name: attributes[name][0] for name in rng.sample(list(attributes), house_rules)}
    author = Author(rng, Phrasebook(book.wording, rng), policy, span, attributes, rules)
    author.regulars.extend(author.open_account() for _ in range(tickets // TICKETS_PER_CUSTOMER))

    written: list[Ticket] = []
    for name in _deal(book, rng):
        try:
            written += author.story(name, book.scenarios[name])
        except InvalidInputError as error:
            raise InvalidInputError(f"The scenario {name}: {error}.") from None
        if len(written) >= tickets:
            break
    in_order = sorted(written[:tickets], key=lambda ticket: ticket.at)
    numbered = [ticket.replace(id=f"T-{number}") for number, ticket in enumerate(in_order, 1)]
    return World(numbered, dict(_news(numbered, author.accounts)), policy, rules, author.phrases.owners, book.own)


def _deal(book: Playbook, rng: Random) -> Iterator[str]:
    """Every scenario once, and then round after round by weight. A short run meets the user's and the weightiest."""
    names = [name for name, scenario in book.scenarios.items() if scenario.weight]
    if not names:
        raise InvalidInputError("No scenario has a weight above 0.")
    yield from sorted(names, key=lambda name: (name not in book.own, -book.scenarios[name].weight))
    deck = [name for name in names for _ in range(book.scenarios[name].weight)]
    while True:
        yield from rng.sample(deck, len(deck))


def _news(tickets: list[Ticket], accounts: dict[str, Account]) -> Iterator[tuple[str, Json]]:
    seen = set()
    for ticket in tickets:
        file = defaultdict(list)
        for kind, record in accounts[ticket.customer_id].records(ticket.at):
            if record["id"] not in seen and record["created_at"] <= ticket.at:
                seen.add(record["id"])
                file[kind].append(record)
        yield ticket.id, dict(file)


@dataclass
class Story:
    """One scenario as it happens to one customer."""

    account: Account
    now: datetime
    cycle: int = 0
    known: dict[str, str | dict[str, str]] = field(default_factory=dict)
    charges: dict[str, tuple[str, int, datetime]] = field(default_factory=dict)
    """By the scenario's name for it: a charge's id, what is left of it, and when it was made."""


@dataclass(frozen=True)
class Author:
    rng: Random
    phrases: Phrasebook
    policy: RefundPolicy
    span: timedelta
    attributes: dict[str, list[str]]
    house_rules: dict[str, str]
    accounts: dict[str, Account] = field(default_factory=dict)
    regulars: list[Account] = field(default_factory=list)

    def open_account(self) -> Account:
        rng = self.rng
        metadata = {"region": rng.choice(["amer", "emea", "apac"]), "seats": rng.randint(2, 400)}
        account = Account(
            id=f"cus_{len(self.accounts) + 1}",
            plan=rng.choice(list(PRICES)),
            currency=rng.choice(["usd", "usd", "eur", "gbp"]),
            metadata=metadata | {name: rng.choice(values) for name, values in self.attributes.items()},
            first_renewal=START + timedelta(days=rng.randrange(23), minutes=rng.randrange(4 * 60, 18 * 60)),
        )
        return self.accounts.setdefault(account.id, account)

    def story(self, name: str, scenario: Scenario) -> list[Ticket]:
        length = timedelta(days=sum((scene.since_renewal or scene.after)[1] for scene in scenario.tickets))
        start = START + max(self.span - length, timedelta()) * self.rng.random()
        story = Story(self._customer_for(scenario, start, length), start.replace(microsecond=0))
        self._turn_to(story, story.account.next_cycle(start) - 1)
        return [self._ticket(name, scene, story) for scene in scenario.tickets]

    def _customer_for(self, scenario: Scenario, start: datetime, length: timedelta) -> Account:
        """Two stories about one customer's charges are a month apart, or it would be unclear which is meant."""
        bills = sum(bool(scene.since_renewal) for scene in scenario.tickets)

        def free(account: Account) -> bool:
            cycles = range(account.next_cycle(start) - 1, account.next_cycle(start + length) + bills + 1)
            return scenario.about not in account.topics and not (bills and account.cycles_taken.intersection(cycles))

        if scenario.needs_own_customer:
            account = self.open_account()
            account.metadata |= scenario.metadata
            account.coupon = scenario.coupon
            if scenario.seats:
                account.plan, account.currency, account.seats = BY_THE_SEAT, "usd", {-1: scenario.seats}
                account.metadata["seats"] = scenario.seats
            if scenario.interval == "year":
                account.months, account.first_renewal = 12, start.replace(hour=9, microsecond=0) + timedelta(days=1)
        elif candidates := list(filter(free, self.regulars)):
            account = self.rng.choice(candidates)
        else:
            self.regulars.append(account := self.open_account())
        account.topics.update(filter(None, [scenario.about]))
        return account

    def _turn_to(self, story: Story, cycle: int) -> None:
        account, at = story.account, story.account.renews_at(cycle)
        story.cycle = cycle
        story.charges["renewal"] = account.record_id("ch", cycle), account.amount(cycle), at
        story.known |= {
            "amount": money(account.amount(cycle), account.currency),
            "increase": money(account.amount(cycle) - account.amount(cycle - 1), account.currency),
            "day": f"{at.day} {at:%B}",
            "invoice": account.record_id("in", cycle),
            "new_plan": account.other_plan,
        }

    def _ticket(self, name: str, scene: Scene, story: Story) -> Ticket:
        account = story.account
        if scene.since_renewal:
            cycle = account.next_cycle(story.now)
            if scene.seats_added:
                account.seats[cycle] = scene.seats_added
            if scene.coupon_ends:
                account.coupon_ends = cycle
            self._turn_to(story, cycle)
            account.cycles_taken.add(story.cycle)
            story.now = account.renews_at(story.cycle) + timedelta(days=max(0, 1 - scene.since_renewal[0]))
        for number, (label, extra) in enumerate(scene.charges.items(), 1):
            charge = account.add_charge(story.cycle, number, extra)
            left = charge["amount"] - round(charge["amount"] * extra.refunded)
            story.charges[label] = charge["id"], left, charge["created_at"]
        days = self.rng.randint(*scene.since_renewal or scene.after)
        story.now += timedelta(days=days, minutes=self.rng.randint(10, 120))
        story.known |= {label: id for label, (id, _, _) in story.charges.items()}

        def fill(text: str) -> str:
            return self.phrases.fill(text, story.known, account.id)

        first, *later = map(fill, scene.says)
        envelope = str(self.phrases.draw(scene.envelope, account.id))
        if "{message}" not in envelope:
            raise InvalidInputError(f"the wording of the envelope {scene.envelope} has no {{message}}")
        truth = Truth(
            plan=scene.expect.plan and fill(scene.expect.plan),
            status=scene.expect.status,
            mentions=[_as_replies_name_it(fill(wanted), story) for wanted in scene.expect.mentions],
            never=list(map(fill, scene.expect.never)),
        )
        return Ticket(
            scenario=name,
            customer_id=account.id,
            currency=account.currency,
            at=story.now,
            says=[envelope.replace("{message}", first), *later],
            if_asked=scene.if_asked and fill(scene.if_asked),
            outdates=list(map(fill, scene.outdates)),
            erases=scene.erases,
            truth=self._with_refund(truth, scene.expect.refund, story) if scene.expect.refund else truth,
        )

    def _with_refund(self, truth: Truth, label: str, story: Story) -> Truth:
        if label not in story.charges:
            raise InvalidInputError(f"expect.refund is {label}, and its charges are {', '.join(story.charges)}")
        id, owed, charged_at = story.charges[label]
        window = self.policy.in_force(story.now).window_days
        if (story.now.date() - charged_at.date()).days > window:
            return Truth(mentions=[f"{window}-day|{window} day"], never=truth.never)
        if self.house_rules.items() & {(key, str(value)) for key, value in story.account.metadata.items()}:
            return Truth(withheld={id: owed}, status="escalated", never=[*truth.never, *self.house_rules])
        return truth.replace(refund={id: owed}, mentions=[*truth.mentions, money(owed, story.account.currency)])


def _as_replies_name_it(wanted: str, story: Story) -> str:
    """A reply gives a charge's amount in place of its id, so either one mentions it."""
    names_a_charge = any(id in wanted.split("|") for id, _, _ in story.charges.values())
    return f"{wanted}|{story.known['amount']}" if names_a_charge else wanted
