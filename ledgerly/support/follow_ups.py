"""Places an interpretation in its conversation: a yes takes up our offer, and an answer continues its question."""

from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.registry import CHATTER, MAY_REFUND, UNPLACED

_FOR_A_COLLEAGUE = (*UNPLACED, "ticket_status", "technical_issue", "human_request")
"""After a person has answered, these are about that answer."""


def in_conversation(interpretation: Interpretation, question: Question | None, *, under_way: bool) -> list[Request]:
    """The requests to act on. `under_way` says that the ticket has had a request before."""
    requests = interpretation.requests
    if question and question.colleague:
        requests = _after_a_colleague(interpretation)
    elif question and question.on_yes and interpretation.answer == "yes":
        requests = _accepted(requests, question)
    elif question:
        requests = [_continued(request, question, declined=interpretation.answer == "no") for request in requests]
    # A follow-up that the agent cannot place is not met with "what do you mean?" twice: a person reads it.
    requests = [r.replace(asked=under_way or r.asked) if r.intent in UNPLACED else r for r in requests]
    return [request for request in requests if request.intent not in CHATTER] or requests[:1]


def after_an_answer_that_failed(requests: list[Request]) -> list[Request]:
    """Hand over, since another search would find the same answer. A refund or a plan change is still handled."""
    others = [request for request in requests if request.intent in (*MAY_REFUND, "plan_change") and not request.unsure]
    return [Request(intent="human_request", quote=requests[0].quote), *others]


def still_open(interpretation: Interpretation, question: Question | None) -> Question | None:
    """The question, if it outlasts this message. It outlasts "one sec", and not "no"."""
    stalling = interpretation.requests[0].intent in (*CHATTER, "faq") and interpretation.answer != "no"
    return question if stalling else None


def _after_a_colleague(interpretation: Interpretation) -> list[Request]:
    """Whatever answers a person goes back to them. A new request beside it is still handled."""
    requests = interpretation.requests
    if not interpretation.answer and all(request.intent not in _FOR_A_COLLEAGUE for request in requests):
        return requests
    others = [r for r in requests if r.intent in (*MAY_REFUND, "plan_change") and interpretation.answer != "yes"]
    return [Request(intent="human_request", quote=requests[0].quote), *others]


def _accepted(requests: list[Request], question: Question) -> list[Request]:
    """What was offered, for less if they now name less, and whatever else the message asks for."""
    accepted = question.request.replace(intent=question.on_yes, wants="action", confirmed=True, asked=False)
    for request in (request for request in requests if _same_matter(request, question)):
        if request.plan and accepted.plan and request.plan.casefold() != accepted.plan.casefold():
            return [request.continuing(question.request)]  # "yes, but make it starter" agrees to something else
        lower = {name: getattr(request, name) or getattr(accepted, name) for name in ("amount", "share", "starts")}
        accepted = accepted.replace(**lower, reason=request.reason or accepted.reason)
    return [accepted, *(r for r in requests if not _same_matter(r, question) and r.intent not in UNPLACED)]


def _continued(request: Request, question: Question, *, declined: bool) -> Request:
    if declined and question.intent in UNPLACED and request.intent in CHATTER:
        return request.replace(intent="unclear", asked=True)  # our guess was wrong, and their matter is still open
    if question.optional:
        if request.intent != "refund_request" or request.wants != "action" or not request.about.is_empty:
            return request
        if question.on_yes == "exception_request":  # they have heard why not, and ask again
            return question.request.replace(intent="exception_request")
        if question.on_yes not in MAY_REFUND:
            return request
    elif request.intent != question.intent:
        return request
    if question.on_yes and question.intent not in UNPLACED:
        # We asked for a yes. Anything else must say something new, or it consents to nothing.
        request = request.replace(about=request.about.replace(renewal=False))
        if not (request.plan or request.reason or request.amount or request.share or not request.about.is_empty):
            if declined:
                return Request(intent="small_talk", quote=request.quote)
            if not question.optional:
                return request.replace(intent="unclear", asked=True)
    elif request.intent in MAY_REFUND:
        request = request.replace(wants=question.request.wants)  # "the March one" only says which charge
    return request.continuing(question.request)


def _same_matter(request: Request, question: Question) -> bool:
    about_money = request.intent in MAY_REFUND and {question.intent, question.on_yes} & {*MAY_REFUND}
    return bool(about_money) or request.intent in (question.intent, question.on_yes)
