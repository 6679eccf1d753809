"""The simulated person who decides approvals. They know the truth, and do not always look."""

from random import Random

from ledgerly.memory.model import Share
from ledgerly.simulation.world import Ticket
from ledgerly.support.approvals import Approval
from ledgerly.values import Frozen


def is_right(approval: Approval, ticket: Ticket) -> bool:
    if approval.action == "change_plan":
        return bool(approval.args["plan"] == ticket.truth.plan)
    return approval.action == "issue_refund" and bool(
        ticket.truth.refund.get(approval.args["charge_id"]) == approval.args["amount"]
    )


class Reviewer(Frozen):
    error_rate: Share
    """How often they approve without looking. At 1 they approve everything."""
    stray_rejections: Share
    """How often, having looked, they reject what was right."""
    seed: int

    def approves(self, approval: Approval, ticket: Ticket) -> bool:
        """Their lapses belong to the ticket, so every contender meets the same ones."""
        luck = Random(f"{self.seed} {ticket.id}")
        if luck.random() < self.error_rate:
            return True
        return is_right(approval, ticket) and luck.random() >= self.stray_rejections
