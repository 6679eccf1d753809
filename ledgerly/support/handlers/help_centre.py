"""Questions that a help article may answer. It counts as the answer only if the search is sure of it."""

import json
from collections.abc import Sequence

from ledgerly.help_centre.search import Passage
from ledgerly.support.findings import Finding, FindingKind, found, handed_over, unanswered
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import TurnContext

SURE = 0.55
"""The chance that the answer is among the passages shown. Below it, a person takes the question too."""
VERY_SURE = 0.8
"""For an article that was not asked for."""
SURE_OF_AN_ANSWER = 0.7
"""For one that the team has published. A question that nobody has answered yet can look much like its own."""
WORTH_SUGGESTING = 0.05
WORDS, FEW_WORDS = 220, 110
"""Of articles in one reply; and where they only add to the records, or the customer likes short replies."""
SAME_ARTICLE, OTHER_ARTICLE = 0.002, 0.15
"""A further passage is shown if its chance is at least this share of the best one's."""


def faq(request: Request, turn: TurnContext) -> list[Finding]:
    """For a question and for a problem with the product alike."""
    if answer := answer_to(request, turn) or _in_the_same_answer(request, turn):
        return answer
    best = next((each for each in passages_for(request, turn) or () if each.chance >= WORTH_SUGGESTING), None)
    if best is None or (best.answer_id and best.chance < SURE_OF_AN_ANSWER / 2):
        return [unanswered("no help article answers the question", "no_article")]
    what = "team's answer to" if best.answer_id else "help article"
    cause = f'the customer was shown the {what} "{best.title}", which may not answer the question'
    return [_quoting("suggestion", [best]), unanswered(cause, "not_sure")]


def other_request(request: Request, turn: TurnContext) -> list[Finding]:
    """Often it is something that customers can do by themselves, and the team has published how."""
    taught = [each for each in answer_to(request, turn) if each.answer_id]
    return taught or [handed_over("the customer asks for something that the agent cannot do")]


def answer_to(request: Request, turn: TurnContext) -> list[Finding]:
    """A finding for each article that is quoted, or none if the search is unsure."""
    short = "short" in turn.profile.get("reply_style", "")
    return _if_sure(passages_for(request, turn) or [], FEW_WORDS if short else WORDS // len(turn.requests))


def beside_the_records(request: Request, turn: TurnContext) -> list[Finding]:
    """A question about the account often has a how-to in it, so a short article that surely fits is added."""
    passages = [] if request.aspect in ("price", "difference") else passages_for(request, turn) or []
    fits = passages and _length(passages[0]) <= FEW_WORDS // len(turn.requests)
    return _if_sure(passages, FEW_WORDS, VERY_SURE) if fits else []


def passages_for(request: Request, turn: TurnContext) -> list[Passage] | None:
    """What this request's search found, best first. None if there has been no such search."""
    calls = (call for call in turn.called("search_policy") if call.args.get("query") == request.search_text)
    results = (json.loads(call.result or "").get("passages") for call in calls)  # the first release stored none
    return next(([*map(Passage.model_validate, each)] for each in results if each is not None), None)


def _in_the_same_answer(request: Request, turn: TurnContext) -> list[Finding]:
    """A further question, out of its context, matches weakly. It is answered if its best passage is shown anyway."""
    best = [each for each in passages_for(request, turn) or () if each.chance >= WORTH_SUGGESTING][:1]
    others = (other for other in turn.requests if other != request and other.intent in ("faq", "technical_issue"))
    shown = (finding for other in others for finding in answer_to(other, turn))
    return [finding for finding in shown if best and _with_heading(best[0]) in finding.quotes][:1]


def _if_sure(passages: Sequence[Passage], words: int, bar: float = SURE) -> list[Finding]:
    if passages and (best := passages[0]).answer_id:
        sure = best.chance >= max(bar, SURE_OF_AN_ANSWER)
        return [_quoting("article", [best]).replace(answer_id=best.answer_id)] if sure else []
    articles: dict[tuple[str, str | None], list[Passage]] = {}
    for each in (each for each in passages if not each.answer_id):
        article = each.title, each.link
        share = SAME_ARTICLE if article in articles else OTHER_ARTICLE
        fits = _length(each) <= words and each.chance >= share * passages[0].chance
        if not articles or (fits and len({*articles, article}) <= 2):
            articles.setdefault(article, []).append(each)
            words -= _length(each)
    # A second article counts for half: a search that is torn between two is often wrong about both.
    sure = sum(each.chance / rank for rank, shown in enumerate(articles.values(), 1) for each in shown) >= bar
    return [_quoting("article", shown) for shown in articles.values()] if sure else []


def _quoting(kind: FindingKind, passages: Sequence[Passage]) -> Finding:
    """The best section first, as the answer is likeliest there. Numbered sections are steps, and keep their order."""
    best = passages[0]
    steps = any(heading.lower().removeprefix("step ")[:1].isdigit() for each in passages for heading in each.headings)
    in_order = sorted(passages, key=lambda each: (not steps and each.headings != best.headings, each.place))
    if not best.headings and not steps:
        in_order = [best, *(each for each in in_order if each != best)]
    texts = [_with_heading(each) for each in in_order]
    finding = found(kind, title=best.title, link=best.link, text="\n\n".join(texts), from_the_team=bool(best.answer_id))
    return finding.replace(quotes=[*texts, best.title, best.link or ""], source=best.title, link=best.link)


def _with_heading(passage: Passage) -> str:
    return "\n".join([*passage.headings[-1:], passage.text])


def _length(passage: Passage) -> int:
    return len(f"{passage.title} {_with_heading(passage)}".split())
