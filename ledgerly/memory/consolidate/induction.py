"""Finds the conditions that separate the cases people refused from those they accepted."""

from collections.abc import Iterator, Sequence
from itertools import combinations, combinations_with_replacement
from typing import NamedTuple

from ledgerly.memory.consolidate.insights import chance
from ledgerly.memory.kinds.reflective import Attributes, Condition, spelt
from ledgerly.memory.policy import Learning

MOST_BOUNDS = 12
"""The ends of a range are chosen among this many of an attribute's values."""


class Example(NamedTuple):
    id: str
    customer_id: str
    attributes: Attributes
    refused: bool


class Rule(NamedTuple):
    conditions: tuple[Condition, ...]
    supporting: tuple[Example, ...]
    contradicting: tuple[Example, ...]
    """The refused and the accepted cases that it covers."""

    @classmethod
    def over(cls, examples: Sequence[Example], *conditions: Condition) -> "Rule":
        covered = [e for e in examples if all(condition.holds(e.attributes) for condition in conditions)]
        return cls(conditions, tuple(e for e in covered if e.refused), tuple(e for e in covered if not e.refused))

    def supported(self, policy: Learning) -> bool:
        """Whether enough customers were refused. One account, refused again and again, makes no general rule."""
        return len({example.customer_id for example in self.supporting}) >= policy.pattern_customers

    def holds_up(self, policy: Learning) -> bool:
        covered = len(self.supporting) + len(self.contradicting)
        return self.supported(policy) and len(self.supporting) >= policy.pattern_precision * covered

    @property
    def merit(self) -> tuple[int, int, int]:
        """Fewest mistakes, where covering an accepted case counts double; then fewest bounds; then brevity."""
        bounds = sum(bound is not None for c in self.conditions for bound in (c.at_least, c.at_most))
        return len(self.supporting) - 2 * len(self.contradicting), -bounds, -len(self.conditions)


def find_rules(examples: Sequence[Example], policy: Learning) -> list[Rule]:
    """The best rule, then the best for the refusals that it leaves unexplained, and so on."""
    rules = []
    while rule := _best_rule(examples, policy):
        rules.append(rule)
        covered = {example.id for example in (*rule.supporting, *rule.contradicting)}
        examples = [example for example in examples if example.id not in covered]
    return rules


def _best_rule(examples: Sequence[Example], policy: Learning) -> Rule | None:
    conditions = list(_conditions(examples))
    singles = [rule for condition in conditions if (rule := Rule.over(examples, condition)).supported(policy)]
    pairs = [
        Rule.over([*one.supporting, *one.contradicting], *one.conditions, *other.conditions)
        for one, other in combinations(singles, 2)
        if one.conditions[0].attribute != other.conditions[0].attribute and one.merit[1] + other.merit[1] >= -1
    ]
    sound = [rule for rule in singles if _sound(rule, examples, len(conditions), policy)]
    sound += [rule for rule in pairs if _sound(rule, examples, len(conditions) + len(pairs), policy)]
    if (best := max(sound, key=lambda rule: rule.merit, default=None)) is None:
        return None
    # Where the cases cannot tell two explanations apart, both are required, so the rule errs on the narrow side.
    twins = [r.conditions[0] for r in sound if len(r.conditions) == 1 and r[1:] == best[1:] and r.merit[1] >= -1]
    required = {condition.attribute: condition for condition in (*twins, *best.conditions)}
    return best._replace(conditions=tuple(required.values()))


def _sound(rule: Rule, examples: Sequence[Example], tried: int, policy: Learning) -> bool:
    refused = sum(example.refused for example in examples)
    hits, covered = len(rule.supporting), len(rule.supporting) + len(rule.contradicting)
    accepted_outside = len(examples) - refused - len(rule.contradicting)
    if not rule.holds_up(policy) or not accepted_outside:
        return False
    # A clean split is believed at once: a value that half the refusals have and no acceptance has, or one
    # threshold with all the refusals beyond it. Anything less tidy must beat chance, for all that was tried.
    if len(rule.conditions) == 1 and not rule.contradicting:
        bounds = -rule.merit[1]
        if (bounds == 0 and 2 * hits >= refused) or (bounds == 1 and hits == refused <= accepted_outside):
            return True
    return chance(hits, covered, refused - hits, len(examples) - covered) * tried <= policy.pattern_significance


def _conditions(examples: Sequence[Example]) -> Iterator[Condition]:
    """Each value that a refused case has, and each range between two of their numbers."""
    refused = [example.attributes for example in examples if example.refused]
    for attribute in sorted({name for attributes in refused for name in attributes}):
        values = {attributes[attribute] for attributes in refused if attribute in attributes}
        yield from (Condition(attribute=attribute, equals=v) for v in sorted(v for v in values if isinstance(v, str)))
        numbers = sorted(value for value in values if not isinstance(value, str))
        seen = [value for e in examples if isinstance(value := e.attributes.get(attribute), float | int)]
        bounds = sorted({*numbers[:: len(numbers) // MOST_BOUNDS + 1], *numbers[-1:]})
        for low, high in combinations_with_replacement(bounds, 2):
            # A range stays open on a side where nothing has been seen beyond it.
            at_least, at_most = low if low > min(seen) else None, high if high < max(seen) else None
            if at_least is not None and at_least == at_most:
                yield Condition(attribute=attribute, equals=spelt(low))
            elif (at_least, at_most) != (None, None):
                yield Condition(attribute=attribute, at_least=at_least, at_most=at_most)
