"""A person says, later, how a ticket really turned out."""

from ledgerly.support.learning.learner import Learner
from ledgerly.support.learning.reflection import judge, reflect
from ledgerly.support.tickets import Feedback, Tickets


def take_feedback(ticket_id: str, feedback: Feedback, tickets: Tickets, learner: Learner) -> None:
    """Judge the ticket's proposals, or with none its last investigation. Later feedback replaces earlier."""
    cases = learner.cases.of_ticket(ticket_id)
    # A ticket that only followed another's request shares that request's case.
    outcomes = [turn.outcome for turn in tickets.turns(ticket_id) if turn.outcome]
    followed = {approval.id: approval.ticket_id for outcome in outcomes for approval in outcome.approvals}
    others = set(followed.values()) - {ticket_id}
    cases += [case for other in others for case in learner.cases.of_ticket(other) if case.approval_id in followed]
    judged = [case for case in cases if case.action] or cases[-1:]
    tickets.change(ticket_id, feedback=feedback)
    for case in judged:
        judge(case, learner, correct=feedback.correct)
    reflect(learner)
    confirmed = {case.escalated_by for case in judged if case.escalated_by and feedback.correct and not case.correct}
    with learner.memory.edit_shared() as shared:
        shared.helped(confirmed, feedback.at)
