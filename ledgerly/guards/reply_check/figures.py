"""Holds each figure of a draft against the evidence. A figure in the wrong role is for the model's review to catch."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, combinations, pairwise, product

from ledgerly.billing.money import major
from ledgerly.guards.reply_check.reading import Amount, Day, Duration, Figures, Reading, read
from ledgerly.guards.reply_check.vocabulary import MINUTES
from ledgerly.support.record_lines import NEWEST
from ledgerly.support.sources import Sources
from ledgerly.support.turn import TurnContext
from ledgerly.support.visibility import may_be_quoted

MOST_OPERANDS = 12
"""Of a draft's own figures, for redoing its arithmetic. With many more, some sum would fit any amount."""


class FigureCheck:
    def __init__(self, draft: str, turn: TurnContext, sources: Sources, told: Sequence[str]) -> None:
        """`told` is what else the reply may repeat: the templates' lines, and the operator's instructions."""
        self._turn, self._sources = turn, sources
        evidence = turn.evidence
        self._currencies = {record.currency for some in (evidence.charges, evidence.invoices) for record in some}
        self._currencies |= {currency for plan in evidence.plans for currency in (plan.currency, *plan.prices)}

        memories = [(memory.source, memory.text) for memory in turn.memories if may_be_quoted(memory)]
        memories += [(memory["source"], memory["text"]) for memory in sources.memories]
        said = [*memories, *((line.speaker, line.text) for line in turn.working.turns), ("customer", turn.message)]
        articles = [f"{p.title}\n{p.link or ''}\n{' '.join(p.headings)}\n{p.text}" for p in sources.passages]
        ours = ["\n".join([*sources.records, *sources.requests]), *told, *articles, *sources.results]
        ours.append(f"{turn.policy.window_days} days")
        earlier = [text for speaker, text in said if speaker != "customer"]
        theirs = [*(text for speaker, text in said if speaker == "customer"), *turn.profile.values()]
        theirs += [turn.working.summary, *turn.working.figures, *turn.working.pinned]

        self.draft = self.read([draft], turn.interpretation.language)
        self._ours, self._theirs = self.read(ours), self.read(theirs, turn.interpretation.language)
        self._ours.add(self.read(earlier), but_for=self._is_theirs)  # we may only have quoted the customer's amount
        self._all_text = "\n".join([*ours, *earlier, *theirs]).casefold()

    def read(self, texts: Sequence[str], language: str | None = None) -> Figures:
        return read(texts, self._currencies, language)

    def faults(self) -> Iterator[str]:
        for amount in self._unbacked_amounts:
            if not self._is_theirs(amount):
                yield f"The amount {amount.written} is not in the evidence. Leave it out, or calculate it."
        for day in self.draft.days:
            if not self._is_known_day(day):
                yield f"The date {day.written} is not in the evidence."
        for duration in self.draft.durations:
            if not self._is_known_duration(duration):
                yield f'The length of time "{duration.written}" is not in the evidence.'
        for id in self.draft.ids:
            if id.isdigit() and self._is_ours(Amount(id, Decimal(id), frozenset())):
                continue
            if not _holds_id(self._all_text, id.casefold().lstrip("#")):
                yield f"{id} is not in the evidence."

    @property
    def customers_amounts(self) -> list[str]:
        return list(dict.fromkeys(amount.written for amount in self._unbacked_amounts))

    def gives(self, value: Decimal) -> bool:
        """Whether the draft states this amount. A bare number counts, since we may not know its currency word."""
        return value in (*(amount.value for amount in self.draft.amounts), *self.draft.numbers)

    # Amounts

    @cached_property
    def _unbacked_amounts(self) -> list[Amount]:
        """Those that are not in our evidence or calculated from it, and do not follow from the draft's others."""
        backed = [amount for amount in self.draft.amounts if self._is_ours(amount)]
        rest = [amount for amount in self.draft.amounts if amount not in backed]
        counts = [*self.draft.counts, *(Decimal(each.quantity or 1) for each in self._turn.evidence.subscriptions)]
        for _ in range(2):  # a subtotal, and then a total
            following = [amount for amount in rest if _follows(amount, backed, counts)]
            backed, rest = backed + following, [amount for amount in rest if amount not in following]
        return rest

    def _is_ours(self, amount: Amount) -> bool:
        if any(_rounds_to(known.value, amount) and self._same_currency(amount, known) for known in self._ours.amounts):
            return True
        named = self._currencies or {currency for known in self._ours.amounts for currency in known.currencies}
        in_their_currency = not (amount.currencies and named) or not amount.currencies.isdisjoint(named)
        worked_out = (*self._worked_out, *self._totals)
        return in_their_currency and any(_rounds_to(abs(each), amount) for each in worked_out)

    def _is_theirs(self, amount: Amount) -> bool:
        same = (known for known in self._theirs.amounts if self._same_currency(amount, known))
        return amount.value in {*(known.value for known in same), *self._theirs.numbers}

    def _same_currency(self, amount: Amount, known: Amount) -> bool:
        meant = (known.currencies & self._currencies) or known.currencies
        return not (amount.currencies and meant) or not amount.currencies.isdisjoint(meant)

    @cached_property
    def _worked_out(self) -> list[Decimal]:
        """The numbers that the user's tools gave, and the results of calculations that start from a known figure."""
        numbers = self.read(self._sources.results).counts
        known = {amount.value for amount in self._ours.amounts}
        for expression, result in self._sources.calculations:
            used = self.read([expression])
            if not {*known, *numbers}.isdisjoint([*used.numbers, *(amount.value for amount in used.amounts)]):
                with suppress(ArithmeticError):  # a day, or a number of days
                    numbers.append(Decimal(result))
        return numbers

    @cached_property
    def _totals(self) -> set[Decimal]:
        """What is often asked of the records: sums of bills that follow each other, and each bill's rise or fall."""
        invoices, totals = self._turn.evidence.invoices[-NEWEST:], set[Decimal]()
        paid = [each for each in self._turn.evidence.charges if each.status == "succeeded"][-NEWEST:]
        billed = [major(each.amount, each.currency) for each in invoices]
        taxes = [major(each.tax, each.currency) for each in invoices]
        nets = [total - tax for total, tax in zip(billed, taxes, strict=True)]
        for series in (billed, taxes, nets, [major(each.amount, each.currency) for each in paid]):
            totals |= {later - earlier for earlier, later in combinations([Decimal(), *accumulate(series)], 2)}
        return totals | {later - earlier for earlier, later in pairwise(billed)}

    # Days and durations

    @cached_property
    def _calculated(self) -> Figures:
        return self.read([result for _, result in self._sources.calculations])

    @cached_property
    def _known_days(self) -> set[Reading]:
        turn = self._turn
        days = [turn.at.date(), turn.now.date(), *(memory.valid_from.date() for memory in turn.memories)]
        days += [date.fromisoformat(memory["valid_from"][:10]) for memory in self._sources.memories]
        days += [each.period_end + timedelta(days=1) for each in turn.evidence.invoices if each.period_end]
        days += [each.renews_at.date() - timedelta(days=1) for each in turn.evidence.subscriptions if each.renews_at]
        written = (*self._ours.days, *self._theirs.days, *self._calculated.days)
        return {*((day.year, day.month, day.day) for day in days), *(each for day in written for each in day.readings)}

    def _is_known_day(self, day: Day) -> bool:
        for year, month, number in day.readings:
            if any(
                known[1:] == (month, number) and (not year or known[0] in (None, year)) for known in self._known_days
            ):
                return True
            # The customer wrote "on the 30th", and the reply adds the month.
            near = (abs(each - self._turn.at.date()).days <= 62 for each in self._dates([(year, month, number)]))
            if number in self._theirs.numbers and any(near):
                return True
        # A deadline: a length of time that the draft gives, before or after a day that is known.
        spans = [
            timedelta(minutes=float(n) * d.unit) for d in self.draft.durations if not d.qualified for n in d.counts
        ]
        ends = {start + way * span for start, span, way in product(self._dates(self._known_days), spans, (1, -1))}
        return not ends.isdisjoint(self._dates(day.readings))

    def _is_known_duration(self, duration: Duration) -> bool:
        *lower, count = duration.counts
        known = (*self._ours.durations, *self._theirs.durations, *self._calculated.durations)
        if any(count * duration.unit == each * other.unit for other in known for each in other.counts):
            return all(each in (*self._ours.counts, *self._theirs.counts, *self._worked_out) for each in lower)
        if duration.qualified:
            return False
        # "25 mins" and "a cut-off of up to 72" give the number without a unit that we know. Small ones number steps.
        bare = [*self._theirs.numbers, *(each.value for each in self._theirs.amounts if not each.currencies)]
        if count in {*map(int, bare), *(number for number in self._ours.numbers if number >= 10)}:
            return True
        # "A month" is seldom a claim, and Japanese writes "22 days" for the 22nd.
        is_a_day = not duration.written.isascii() and any(count == day for _, _, day in self._known_days)
        gaps = (abs(gap / duration.unit - count) < 1 for gap in self._gaps)
        return count == 1 or is_a_day or count in self._worked_out or any(gaps)

    @cached_property
    def _gaps(self) -> set[Decimal]:
        """In minutes: between the draft's days, the latest charges and now; and the months that a year costs."""
        evidence, today = self._turn.evidence, self._turn.now
        days = {today.date(), *self._dates([each for day in self.draft.days for each in day.readings])}
        moments = [today, self._turn.at, *(charge.created_at for charge in evidence.charges[-3:])]
        gaps = [abs(one - other) for one, other in combinations(days, 2)]
        gaps += [abs(one - other) for one, other in combinations(moments, 2)]
        gaps += [i.period_end - i.period_start for i in evidence.invoices[-3:] if i.period_start and i.period_end]
        window = timedelta(days=self._turn.policy.window_days)
        gaps += [abs(today - each.created_at - window) for each in evidence.charges[-3:]]
        plans = combinations(sorted(plan.amount for plan in evidence.plans if plan.amount), 2)
        months = {year // month for month, year in plans if not year % month and 9 <= year // month < 12}
        return {
            *(Decimal(gap // timedelta(minutes=1)) for gap in gaps),
            *(Decimal(each * MINUTES["month"]) for each in (12, *months, *(12 - paid for paid in months))),
        }

    def _dates(self, readings: Iterable[Reading]) -> set[date]:
        """A day without its year is taken as the nearest one."""
        dates, today = set(), self._turn.at.date()
        for year, month, day in readings:
            with suppress(ValueError):  # 31 April
                years = [year] if year else range(today.year - 1, today.year + 2)
                dates.add(min((date(each, month, day) for each in years), key=lambda each: abs(each - today)))
        return dates


def _follows(amount: Amount, backed: Sequence[Amount], numbers: Sequence[Decimal]) -> bool:
    """Whether the draft shows the working: a sum or a difference of its amounts, or one times a count or a rate."""
    alike = (
        each for each in backed if not (each.currencies and amount.currencies) or each.currencies & amount.currencies
    )
    values = list(dict.fromkeys(each.value for each in alike))[:MOST_OPERANDS]
    results: set[Decimal] = {one + sign * other for one, other in product(values, values) for sign in (1, -1)}
    results |= {abs(a + s * b + t * c) for a, b, c in combinations(values, 3) for s, t in product((1, -1), repeat=2)}
    results |= {abs(12 * monthly - yearly) for monthly, yearly in product(values, [Decimal(), *values])}
    for value, number in product(values, [*numbers[:MOST_OPERANDS], Decimal(12)]):
        results |= {value * number, value * number / 100, value * (1 + number / 100), value / (number or 1)}
    return any(_rounds_to(result, amount) for result in results)


def _rounds_to(exact: Decimal, amount: Amount) -> bool:
    """To the cent, or to the whole unit where none are written: "about $54" for $54.17."""
    in_whole_units = amount.value >= 10 and amount.value.as_tuple().exponent == 0
    return abs(amount.value - exact) <= Decimal("0.5" if in_whole_units else "0.005")


def _holds_id(text: str, id: str) -> bool:
    """INV-204 is not INV-2041. An invoice may be called by its digits alone."""
    return bool(re.search(rf"(?<!{'[0-9]' if id.isdigit() else '[a-z0-9]'}){re.escape(id)}(?![a-z0-9])", text))
