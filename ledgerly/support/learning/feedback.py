"""A person says, later, how a ticket really turned out."""

from ledgerly.agent.context import Services
from ledgerly.support.learning.reflection import judge, reflect
from ledgerly.support.tickets import Feedback


def take_feedback(ticket_id: str, feedback: Feedback, services: Services) -> None:
    """It judges the ticket's proposals, or with none its last investigation. Later feedback replaces earlier."""
    cases = services.cases.of_ticket(ticket_id)
    # A ticket that only followed another's request shares that request's case.
    outcomes = [turn.outcome for turn in services.tickets.turns(ticket_id) if turn.outcome]
    followed = {approval.id: approval.ticket_id for outcome in outcomes for approval in outcome.approvals}
    others = set(followed.values()) - {ticket_id}
    cases += [case for other in others for case in services.cases.of_ticket(other) if case.approval_id in followed]
    judged = [case for case in cases if case.action] or cases[-1:]
    services.tickets.change(ticket_id, feedback=feedback)
    for case in judged:
        judge(case, services, correct=feedback.correct)
    reflect(services)
    confirmed = {case.escalated_by for case in judged if case.escalated_by and feedback.correct and not case.correct}
    with services.memory.library() as library:
        library.helped(confirmed, feedback.at)
