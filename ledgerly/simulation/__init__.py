"""A seeded world of customers, in which Ledgerly and its baselines are graded on the same tickets."""

from ledgerly.simulation.comparison import Comparison
from ledgerly.simulation.report import Report
from ledgerly.simulation.runner import simulate

__all__ = ["Comparison", "Report", "simulate"]
