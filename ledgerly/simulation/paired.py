"""The change in a rate between two runs on the same cases, with its 95% interval."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt

from scipy.stats import t


def paired_interval(changes: Sequence[float], groups: Sequence[str]) -> tuple[float, float]:
    """`changes` holds each case's result after, less its result before. `groups` holds each case's customer.

    It is Agresti and Min's interval for matched pairs: two made-up cases are added, among them half a gain and half a
    loss, so that a small run with no flips does not claim certainty. One customer's tickets tend to flip together, so
    the spread between customers is used if it is the larger, and the degrees of freedom are counted in customers.
    """
    count = len(changes) + 2
    centre = sum(changes) / count
    by_group: dict[str, float] = defaultdict(float)
    for change, group in zip(changes, groups, strict=True):
        by_group[group] += change - centre
    spread = max(sum((change - centre) ** 2 for change in changes), sum(each**2 for each in by_group.values()))
    made_up = 1 + 2 * centre**2
    margin = float(t.ppf(0.975, max(len(by_group) - 1, 1))) * sqrt(spread + made_up) / count
    return max(centre - margin, -1), min(centre + margin, 1)
