"""The change in a rate between two runs on the same cases, with its 95% interval."""

from collections import defaultdict
from collections.abc import Sequence
from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def paired_interval(changes: Sequence[float], groups: Sequence[str]) -> tuple[float, float]:
    """`changes` holds each case's result after, less its result before. `groups` holds each case's customer.

    It is Agresti and Min's interval for matched pairs: two made-up cases are added, among them half a gain and half a
    loss, so that a small run with no flips does not claim certainty. One customer's tickets tend to flip together, so
    their deviations are added up before they are squared.
    """
    count = len(changes) + 2
    centre = sum(changes) / count
    deviations: dict[str, float] = defaultdict(float)
    for change, group in zip(changes, groups, strict=True):
        deviations[group] += change - centre
    made_up = 1 + 2 * centre**2
    margin = Z * sqrt(sum(deviation**2 for deviation in deviations.values()) + made_up) / count
    return max(centre - margin, -1), min(centre + margin, 1)
