"""What a model makes of a draft, and the findings once that draft has passed.

A model's reply may answer what the rules could not, or hand over what they thought answered. The findings are brought
into line with it, so that the ticket does what the customer has been told.
"""

from collections.abc import Iterator, Sequence
from typing import Literal

from ledgerly.help_centre.search import Passage
from ledgerly.support.findings import Finding, Question, found, handed_over
from ledgerly.support.handlers.help_centre import passages_for
from ledgerly.support.interpretation import Request
from ledgerly.support.points import A_COLLEAGUE, is_fixed, is_guess
from ledgerly.support.sources import passages_shown
from ledgerly.support.turn import TurnContext
from ledgerly.values import Frozen

Ending = Literal["answered", "partly_answered", "asked_back", "passed_on", "ignored"]
Offer = Literal["nothing", "a_colleague", "the_held_offer", "something_else", "several_things"]


class Review(Frozen):
    unsupported: list[str]
    """What the draft says and the evidence does not show."""
    told: list[bool]
    """For each point."""
    endings: list[Ending]
    """For each request. A reply that tells of a decision has none."""
    attributed: list[bool]
    """For each amount that only the customer has named: whether the draft gives it as their words."""
    asks_for_secrets: bool
    wrong_language: bool
    passed_on: str
    """What the draft says that a colleague will take up."""
    offer: Offer
    """What a yes would ask for."""
    articles: list[str]


def as_told(findings: Sequence[Finding], review: Review, turn: TurnContext) -> list[Finding]:
    """The findings, matched to what the reply says. A review can add a hand-over, and drop only a tentative one."""
    kept = [_with_what_was_asked(each, review) for each in findings if is_fixed(each) or not is_guess(each)]
    for number, ending in enumerate(review.endings):
        own = [each for each in kept if number in each.requests]
        kept += [each.replace(requests=[number]) for each in _ended(turn.requests[number], ending, own, review)]
    if review.passed_on and not any(each.escalation for each in kept):
        kept.append(_passed_on(review))
    if review.offer == "a_colleague" and not any(each.question for each in kept):
        offers = (f.question for f in findings if f.question and f.question.on_yes in A_COLLEAGUE)
        question = next(offers, Question(request=turn.requests[0], on_yes="human_request", optional=True))
        kept.append(found("not_explained").replace(question=question))
    elif review.offer != "nothing" and not any(each.question for each in kept):
        # The reply made an offer that code cannot act on. An empty one is stored, so a yes cannot accept an older one.
        kept.append(found("answered").replace(question=Question(request=turn.requests[0], optional=True)))
    return [*kept, *_articles(review, turn)]


def _with_what_was_asked(finding: Finding, review: Review) -> Finding:
    """Without a question or an offer that the reply left out, so that a later yes is not taken for consent to it."""
    if (question := finding.question) is None or (question.on_yes and not question.optional):
        return finding
    if question.optional:
        put = review.offer == ("a_colleague" if question.on_yes in A_COLLEAGUE else "the_held_offer")
    else:
        put = any(ending == "asked_back" for n, ending in enumerate(review.endings) if n in finding.requests)
    return finding if put else finding.replace(question=None, offer_dropped=True)


def _ended(request: Request, ending: Ending, own: Sequence[Finding], review: Review) -> Iterator[Finding]:
    if any(each.escalation for each in own):
        return
    if ending == "partly_answered":
        yield handed_over(f"the reply answers only a part of this: {request.search_text}")
    elif any(each.proposal or each.waiting_on for each in own):
        return
    elif ending == "passed_on":
        yield _passed_on(review)
    elif ending == "asked_back" and not any(each.question for each in own):
        yield found("unclear").replace(question=Question(request=request))
    elif not own:
        yield found("answered")


def _passed_on(review: Review) -> Finding:
    return handed_over(f"the reply leaves this to a colleague: {review.passed_on or 'see the open request'}")


def _articles(review: Review, turn: TurnContext) -> list[Finding]:
    """The articles that answered a question, without those that only added to a reply about the account."""
    endings = zip(turn.requests, review.endings, strict=False)
    if not any(turn.registry.intent(r.intent).articles == "answer" and end == "answered" for r, end in endings):
        return []
    shown = {passage.title: passage for passage in passages_shown(turn)}
    return [_cited(shown[title], turn) for title in dict.fromkeys(review.articles) if title in shown]


def _cited(passage: Passage, turn: TurnContext) -> Finding:
    finding = found("article", title=passage.title, link=passage.link, text="")
    # A published answer's record of use names the question, so it goes to the request whose search rated it highest.
    chances = [
        max((each.chance for each in passages_for(request, turn) or () if each.title == passage.title), default=0)
        for request in turn.requests
    ]
    requests = [chances.index(max(chances))] if passage.answer_id else []
    return finding.replace(source=passage.title, link=passage.link, answer_id=passage.answer_id, requests=requests)
