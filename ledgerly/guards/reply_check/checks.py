"""The gate that every draft passes: a reply says only what the evidence shows, and tells what has been decided.

Code checks the figures first. A model then reviews the meaning, and code turns that review into objections.
An objection is worded so that the writer can mend the draft.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property

from ledgerly.billing.money import major, money
from ledgerly.guards.reply_check import backstop
from ledgerly.guards.reply_check.figures import FigureCheck
from ledgerly.support.findings import Finding
from ledgerly.support.points import held_offer, points
from ledgerly.support.replies import Replies
from ledgerly.support.review import Review
from ledgerly.support.sources import sources_for
from ledgerly.support.turn import TurnContext


class DraftCheck:
    def __init__(
        self, draft: str, turn: TurnContext, findings: Sequence[Finding], replies: Replies, instructions: str = ""
    ) -> None:
        """`instructions` are the operator's own, from their prompts."""
        self._draft = draft
        self._turn = turn
        self._findings = findings
        self._replies = replies
        self._instructions = instructions
        self._lines = [line for finding in findings for line in replies.lines(finding)]

    def by_code(self) -> list[str]:
        if not self._draft.strip():
            return ["The reply is empty."]
        # What it repeats from articles, memories and tools is no claim of ours.
        quotes = [quote for finding in self._findings for quote in finding.quotes]
        own_words, told = _without(self._draft, quotes), _without("\n".join(self._lines), quotes)
        # The history of earlier refunds may be told beside one that still waits, in the words that code gave it.
        history = [line for f in self._findings if f.kind == "chain" for line in self._replies.lines(f)]
        faults = [
            *(self._figures.faults() if self._is_reworded else ()),
            *self._untold_amounts(),
            *backstop.false_claims(
                _without(own_words, [line.lstrip("- ") for line in history]), self._turn, self._findings
            ),
            *backstop.bad_manners(own_words, told, self._replies.tone),
        ]
        return list(dict.fromkeys(faults))

    @property
    def customers_amounts(self) -> list[str]:
        """The draft's amounts that only the customer has named. It may give them only as their words."""
        return self._figures.customers_amounts if self._is_reworded else []

    def by_meaning(self, review: Review) -> list[str]:
        faults = [f"The evidence does not support this: {statement}" for statement in review.unsupported]
        for point, told in zip(points(self._findings), review.told, strict=True):
            faults += [] if told else [f"The reply must tell this: {' '.join(self._replies.lines(point, short=True))}"]
        faults += [*self._endings(review), *self._offers(review)]
        for amount, attributed in zip(self.customers_amounts, review.attributed, strict=True):
            faults += (
                [] if attributed else [f"Only the customer has named {amount}. Give it as their words, or not at all."]
            )
        others = {
            "The reply asks for a secret.": review.asks_for_secrets,
            "The reply is not in the customer's language.": review.wrong_language,
        }
        return faults + [fault for fault, found in others.items() if found]

    def _endings(self, review: Review) -> Iterator[str]:
        for number, (request, ending) in enumerate(zip(self._turn.requests, review.endings, strict=False)):
            own = (each for each in self._findings if number in each.requests)
            must_ask = any(each.question and not each.question.optional for each in own)
            is_an_order = request.wants == "action" and self._turn.registry.intent(request.intent).action
            if ending == "ignored":
                yield f"The reply neither answers nor passes on this: {request.search_text}"
            elif ending == "asked_back" and request.asked and not must_ask:
                yield f"They have been asked once already. Answer this or pass it on: {request.search_text}"
            elif ending == "answered" and must_ask and is_an_order and not held_offer(self._findings):
                yield f"Nothing has been done about this. Ask what the note asks, or pass it on: {request.search_text}"

    def _offers(self, review: Review) -> Iterator[str]:
        """Objections to the draft's offers. A later yes must mean to the code what it means to the customer."""
        held, offers_more = held_offer(self._findings), review.offer in ("a_colleague", "something_else")
        if held and held.question and not held.question.optional and review.offer != "the_held_offer":
            yield f"The reply must ask this, and invite no other yes: {' '.join(self._replies.lines(held))}"
        elif review.offer == "several_things" or (offers_more and "asked_back" in review.endings):
            yield "The reply invites a yes beside another question or offer. Keep one."

    @cached_property
    def _is_reworded(self) -> bool:
        """Whether the draft has words beyond the templates'. If it has none, all of its figures came from code."""
        rest = _without(self._draft, [*self._lines, self._replies.sign_off, *self._replies.greetings])
        return any(map(str.isalnum, rest))

    @cached_property
    def _figures(self) -> FigureCheck:
        sources = sources_for(self._turn, self._findings, self._replies)
        told = ["\n".join(self._lines), self._replies.sign_off, self._instructions]
        return FigureCheck(self._draft, self._turn, sources, told)

    def _untold_amounts(self) -> Iterator[str]:
        """A refund that is newly asked for or paid must be told with its amount, if its template tells that."""
        for finding in self._findings:
            if finding.sum is None or (written := money(*finding.sum)) in self._draft:
                continue
            lines = self._replies.lines(finding, short=True)
            if any(written in line for line in lines) and not self._figures.gives(major(*finding.sum)):
                yield f"The reply must tell this, with its amount: {' '.join(lines)}"


def _without(text: str, parts: Sequence[str]) -> str:
    for part in sorted(filter(None, parts), key=len, reverse=True):
        text = text.replace(part, "…")
    return text
