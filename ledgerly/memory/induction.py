"""Finds the conditions that separate the cases people refused from those they accepted."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from ledgerly.memory.insights import chance
from ledgerly.memory.knowledge import Attributes, Condition, spelt
from ledgerly.memory.policy import Learning


class Example(NamedTuple):
    id: str
    customer_id: str
    attributes: Attributes
    refused: bool


class Rule(NamedTuple):
    conditions: list[Condition]
    supporting: list[str]
    contradicting: list[str]
    """The ids of the refused and of the accepted cases that it covers."""


Covers = dict[tuple[Condition, ...], frozenset[str]]
"""For conditions that must all hold, the ids of the cases where they do."""


def find_rules(examples: Sequence[Example], policy: Learning) -> list[Rule]:
    """The best rule, then the best for the refusals that it leaves unexplained, and so on."""
    rules = []
    while rule := _best_rule(examples, policy):
        rules.append(rule)
        examples = [example for example in examples if example.id not in (*rule.supporting, *rule.contradicting)]
    return rules


def _best_rule(examples: Sequence[Example], policy: Learning) -> Rule | None:
    refused = frozenset(example.id for example in examples if example.refused)
    accepted = frozenset(example.id for example in examples) - refused
    customer_of = {example.id: example.customer_id for example in examples}

    def supported(covered: frozenset[str]) -> bool:
        """Customers are counted, so that one account refused again and again makes no general rule."""
        return len({customer_of[id] for id in covered & refused}) >= policy.pattern_customers

    if not supported(refused):
        return None
    covers = {c: frozenset(e.id for e in examples if c.holds(e.attributes)) for c in _conditions(examples)}
    singles: Covers = {(condition,): covered for condition, covered in covers.items() if supported(covered)}
    pairs: Covers = {
        one + other: singles[one] & singles[other]
        for one, other in combinations(singles, 2)
        if one[0].attribute != other[0].attribute and supported(singles[one] & singles[other])
    }
    attributes = len({condition.attribute for condition in covers})

    def sound(conditions: tuple[Condition, ...], covered: frozenset[str]) -> bool:
        hits, outside = len(covered & refused), len(examples) - len(covered)
        if hits < policy.pattern_precision * len(covered) or not accepted - covered:
            return False
        # A value that every refusal has and no acceptance has is believed at once. Anything less tidy, and any
        # range, could be found in noise, so it must beat chance by as much as there were things to try.
        if covered == refused and len(conditions) == 1 and (conditions[0].equals or len(accepted) >= hits):
            return True
        tried: int = attributes ** len(conditions)
        return chance(hits, len(covered), len(refused) - hits, outside) * tried <= policy.pattern_significance

    sound_rules = {
        conditions: covered for conditions, covered in (singles | pairs).items() if sound(conditions, covered)
    }
    if not sound_rules:
        return None

    def merit(conditions: tuple[Condition, ...]) -> tuple[int, int, int]:
        """Fewest mistakes, where covering an accepted case counts double; then values over ranges; then brevity."""
        covered = sound_rules[conditions]
        ranges = sum(condition.equals is None for condition in conditions)
        return len(covered & refused) - 2 * len(covered & accepted), -ranges, -len(conditions)

    best = max(sound_rules, key=merit)
    covered = sound_rules[best]
    # Where the cases cannot tell two explanations apart, both are required, so the rule errs on the narrow side.
    twins: list[tuple[Condition, ...]] = [
        c for c in sound_rules if len(c) == 1 and sound_rules[c] == covered and merit(c) == merit(best)
    ]
    conditions = [condition for twin in twins or [best] for condition in twin]
    return Rule(conditions, sorted(covered & refused), sorted(covered & accepted))


def _conditions(examples: Sequence[Example]) -> Iterator[Condition]:
    """Each value that a refused case has, and each range between two of their numbers."""
    refused = [example.attributes for example in examples if example.refused]
    for attribute in sorted({name for attributes in refused for name in attributes}):
        values = [attributes[attribute] for attributes in refused if attribute in attributes]
        yield from (
            Condition(attribute=attribute, equals=value) for value in sorted({v for v in values if isinstance(v, str)})
        )
        numbers = sorted({value for value in values if not isinstance(value, str)})
        seen = [value for e in examples if isinstance(value := e.attributes.get(attribute), float | int)]
        for low, high in combinations_with_replacement(numbers, 2):
            # A range stays open on a side where nothing has been seen beyond it.
            at_least, at_most = low if low > min(seen) else None, high if high < max(seen) else None
            if at_least is not None and at_least == at_most:
                yield Condition(attribute=attribute, equals=spelt(low))
            elif (at_least, at_most) != (None, None):
                yield Condition(attribute=attribute, at_least=at_least, at_most=at_most)
