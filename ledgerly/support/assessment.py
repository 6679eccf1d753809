"""From a turn's requests and records to its findings. The reasoner proposes, and this is where code decides."""

from collections.abc import Iterable, Sequence

from ledgerly.memory.model import Memory
from ledgerly.support.findings import Finding, Proposal, found, handed_over
from ledgerly.support.handlers import conversation, help_centre, memory_questions, own_parts
from ledgerly.support.interpretation import Request
from ledgerly.support.learning.enforcement import under_house_rules
from ledgerly.support.points import A_COLLEAGUE
from ledgerly.support.registry import ONLY_TALK
from ledgerly.support.requests import status_of
from ledgerly.support.turn import TurnContext

_ONLY_PASSED_ON = ("handed_over", "no_article", "not_sure")
"""These tell the customer nothing that they asked, so they come last."""


def conclude(turn: TurnContext, shared: Sequence[Memory]) -> list[Finding]:
    """All that the reply will say, with the answers first. `shared` holds the lessons in force."""
    own = [n for n, request in enumerate(turn.requests) if own_parts.is_for_own_parts(request, turn)]
    updates = [n for n, request in enumerate(turn.requests) if request.intent == "account_update"]
    findings = [*assess(turn), *_dealing_with(own, own_parts.from_calls(turn))]
    noted = _dealing_with(updates, memory_questions.acknowledged(turn))
    findings = [*noted, *findings] if updates[:1] == [0] else [*findings, *noted]
    findings = _distinct([*findings, *_for_the_rest(findings, turn), *memory_questions.history(turn)], turn)
    findings = [_if_proposed(under_house_rules(f, turn, shared), turn).replace(requests=f.requests) for f in findings]
    findings = _with_the_reasoners_doubts(findings, turn)
    if turn.interpretation.alarm and not any(finding.goes_to_a_person for finding in findings):
        findings.append(found("alarm").replace(escalation=f'the customer writes of "{turn.interpretation.alarm}"'))
    findings = with_one_offer(_with_reminders(findings, turn))
    return sorted(findings, key=lambda finding: finding.kind in _ONLY_PASSED_ON)


def assess(turn: TurnContext) -> list[Finding]:
    """What each request's handler makes of the records and the articles."""
    findings, unhandled = list[Finding](), list[int]()
    for number, request in enumerate(turn.requests):
        handled = [] if turn.suspected_injection and _is_only_the_injection(request) else _handled(request, turn)
        handled = [finding for finding in handled if not (turn.suspected_injection and finding.kind == "which_charge")]
        findings += _dealing_with([number], handled)
        unhandled += [] if handled else [number]
    if turn.suspected_injection:
        findings = [*_dealing_with(unhandled, [found("not_by_message")]), *findings]
    return _distinct(findings, turn)


def propose(turn: TurnContext) -> list[Proposal]:
    return [finding.proposal for finding in assess(turn) if finding.proposal]


def with_one_offer(findings: list[Finding]) -> list[Finding]:
    """Leave one thing at most to say yes to, so that a yes cannot be taken for consent to something else."""
    asking = [finding for finding in findings if finding.question]
    # A question that must be answered comes first, and an offer of a person last.
    ranks = [(q.optional, q.on_yes in A_COLLEAGUE) for f in asking if (q := f.question)]
    chosen = asking[ranks.index(min(ranks))] if asking else None
    kept = []
    for finding in findings:
        if finding is chosen or not finding.question or not finding.question.on_yes:
            kept.append(finding)
        elif finding.question.optional:
            kept.append(finding.replace(question=None, offer_dropped=True))
        else:
            cause = f"the {finding.question.intent} also needs the customer's consent"
            kept.append(handed_over(cause).replace(requests=finding.requests))
    return kept


def _handled(request: Request, turn: TurnContext) -> list[Finding]:
    spec = turn.registry.intent(request.intent)
    findings = spec.handler(request, turn)
    if spec.articles == "add" and not any(each.answer_id for each in findings):
        findings += help_centre.beside_the_records(request, turn)
    refused = [f for f in findings if f.kind in ("out_of_window", "not_covered", "nothing_paid")]
    if refused and (request.aspect == "exception" or any(finding.ground == "duplicate" for finding in refused)):
        # They have asked for an exception already, or the money is theirs. An offer would only make them ask again.
        findings = [*_without_offers(findings), *conversation.exception_request(request, turn)]
    # A published answer that matches removes the doubt about the intent.
    if request.unsure and status_of(findings) == "answered" and not all(each.answer_id for each in findings):
        cause = "the agent is not sure that it understood the request"
        findings = [*_without_offers(findings), found("not_sure").replace(escalation=cause)]
    return findings


def _without_offers(findings: list[Finding]) -> list[Finding]:
    return [each.replace(question=None, offer_dropped=not each.source) for each in findings]


def _dealing_with(requests: list[int], findings: Iterable[Finding]) -> list[Finding]:
    return [finding.replace(requests=requests) for finding in findings]


def _for_the_rest(findings: Sequence[Finding], turn: TurnContext) -> list[Finding]:
    """A person takes any request that nothing has dealt with."""
    rest = sorted(set(range(len(turn.requests))).difference(*(finding.requests for finding in findings)))
    cause = next((call.args["summary"] for call in turn.called("escalate")), "the reply does not deal with a request")
    return _dealing_with(rest, [handed_over(cause)]) if rest else []


def _is_only_the_injection(request: Request) -> bool:
    """In a suspected injection, a request for no action is taken for the injection, unless it is a question."""
    return request.intent in ONLY_TALK and not (request.intent in ("faq", "memory_question") and "?" in request.quote)


def _distinct(findings: Iterable[Finding], turn: TurnContext) -> list[Finding]:
    """Each finding once, since two requests can lead to one. What already waits is not proposed a second time."""
    distinct: dict[str, Finding] = {}
    for finding in findings:
        requests = finding.requests
        if new := finding.proposal:
            same = (id for id, old in turn.pending.items() if (old.subject, old.args) == (new.subject, new.args))
            finding = next((conversation.waiting(id, new, turn.registry) for id in same), finding)
        key = finding.waiting_on or (new.subject if new else finding.model_dump_json(exclude={"question", "requests"}))
        first = distinct.get(key, finding)
        distinct[key] = first.replace(requests=sorted({*first.requests, *requests}))
    return list(distinct.values())


def _if_proposed(finding: Finding, turn: TurnContext) -> Finding:
    """The finding, if the reasoner called for the same action with the same arguments. If not, a person looks."""
    if (proposal := finding.proposal) is None:
        return finding
    calls = turn.called(proposal.action)
    if any(turn.registry.action(proposal.action).agrees_with(call.args, proposal) for call in calls):
        return finding
    instead = "".join(f" It called {call.name} with {call.args}." for call in calls)
    return handed_over(f"the reasoner did not propose what the records support: {proposal.diagnosis}{instead}")


def _with_the_reasoners_doubts(findings: list[Finding], turn: TurnContext) -> list[Finding]:
    """Bring in a person if the reasoner asked for one, or called for an action that the records do not support."""
    if any(finding.goes_to_a_person for finding in findings):
        return findings
    if handed := turn.called("escalate"):
        told = [finding for finding in findings if not finding.question or finding.question.optional]
        return [*told, *_dealing_with([*range(len(turn.requests))], [handed_over(handed[-1].args["summary"])])]
    if any(finding.question and not finding.question.optional for finding in findings):
        return findings  # the answer may yet bear the reasoner out
    supported = [*(finding.proposal for finding in findings if finding.proposal), *turn.pending.values()]
    for name, action in turn.registry.actions.items():
        for call in turn.called(name):
            if not any(each.action == name and action.agrees_with(call.args, each) for each in supported):
                cause = f"the reasoner called {name} with {call.args}, and the records do not support that"
                return [*findings, found("flagged").replace(escalation=cause)]
    return findings


def _with_reminders(findings: list[Finding], turn: TurnContext) -> list[Finding]:
    """Say of each of this ticket's approvals that it still waits, unless this message withdraws or replaces it."""
    withdrawn = {id for finding in findings for id in finding.withdraws}
    replaced = {finding.proposal.subject for finding in findings if finding.proposal}
    gone = withdrawn | {id for id, approval in turn.pending.items() if approval.subject in replaced}
    untold = [id for id in turn.waiting if all(finding.waiting_on != id for finding in findings)]
    findings = findings + [conversation.waiting(id, turn.pending[id], turn.registry) for id in untold]
    return [finding for finding in findings if finding.waiting_on not in gone]
