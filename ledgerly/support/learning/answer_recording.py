"""Notes the questions that go to a person, what that person answers, and how each published answer fares."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ledgerly.guards.screening import Screening
from ledgerly.guards.sharing import is_a_favour, is_about_one_account, is_an_answer, without_greetings
from ledgerly.language.letters import body_of
from ledgerly.language.mood import mood
from ledgerly.language.sentences import clip
from ledgerly.language.terms import terms
from ledgerly.memory.long_term import LongTermMemory
from ledgerly.support.findings import Finding
from ledgerly.support.interpretation import Request
from ledgerly.support.learning.answer_search import published_in
from ledgerly.support.learning.questions import Asked, Questions
from ledgerly.support.registry import CHATTER, UNPLACED
from ledgerly.support.requests import request_outcomes
from ledgerly.support.tickets import Message
from ledgerly.values import Clock, digest

ABOUT_THE_PRODUCT = ("faq", "technical_issue")
GENERAL = (*ABOUT_THE_PRODUCT, *UNPLACED, "other_request")
"""The intents whose answer may serve another customer. All others are about the account."""
QUESTION_TOKENS = 250
SAME_ANSWER = 0.9
"""A reply is a published answer, given again, if this share of all their words is common to both."""


@dataclass(frozen=True)
class AnswerRecorder:
    questions: Questions
    memory: LongTermMemory
    screening: Screening
    clock: Clock

    def turn(self, message: Message, requests: Sequence[Request], findings: Sequence[Finding]) -> None:
        """Note what a published answer has answered, and what has gone to a person."""
        published = published_in(self.memory) if any(each.answer_id for each in findings) else []
        versions = {each.id: each.data["answer"]["version"] for each in published}
        for number, request in enumerate(requests):
            for id in (each.answer_id for each in findings if number in each.requests and each.answer_id in versions):
                asked = self._asked(message, request).replace(
                    is_open=False, awaits_a_reply=False, served=id, served_version=versions[id or ""]
                )
                self.questions.add(asked, self.clock())
        # A hand-over that names no request is for all of them.
        failed = any(each.kind == "handed_over" and not each.requests for each in findings)
        ends = zip(requests, request_outcomes(requests, findings, failed=failed), strict=True)
        self.handed_over(message, [request for request, end in ends if end.status == "escalated"])

    def handed_over(self, message: Message, requests: Sequence[Request]) -> None:
        """Note the requests that went to a person. None is noted if one is about the account: one reply answers all."""
        if not _any_about_the_account(each.intent for each in requests):
            for asked in (self._asked(message, each) for each in requests if each.intent in GENERAL):
                if terms(asked.query) and not is_about_one_account(asked.text):
                    self.questions.add(asked, self.clock())

    def reply(self, customer_id: str, ticket_id: str, text: str, by: str | None, intents: Iterable[str]) -> None:
        """A colleague's reply answers the ticket's open questions, unless it only asks for more or for patience.

        `intents` are those of all that the ticket has left to a person, in any of its messages.
        """
        noted = self.questions.of_ticket(customer_id, ticket_id)
        waiting = [each for each in noted if each.awaits_a_reply]
        drafted = [each for each in noted if each.is_open and each.reply]
        if not (waiting or drafted):
            return
        text = without_greetings(self.screening.clean(text))
        if _any_about_the_account(intents):
            self.questions.change(waiting, awaits_a_reply=False)
        elif answer_id := self._given_again(text):
            # Beside another question it may be the answer to either, so it teaches no wording.
            link = answer_id if len(waiting) == 1 else None
            self.questions.change(waiting, is_open=False, awaits_a_reply=False, wording_of=link, by=by)
        elif is_about_one_account(text) or is_a_favour(text):
            self.questions.change(waiting, is_open=False, awaits_a_reply=False)
        elif is_an_answer(text):
            if drafted and not any(mood(each.text) == "question" for each in waiting):
                # Nothing new was asked, so it adds to the earlier reply or corrects it. Whoever publishes reads both.
                self.questions.change(waiting, is_open=False, awaits_a_reply=False)
                for each in (each for each in drafted if text not in (each.reply or "")):
                    self.questions.change([each], reply=f"{each.reply}\n\n{text}")
            else:
                self.questions.change(waiting, is_open=True, awaits_a_reply=False, reply=text, by=by)

    def judge(self, customer_id: str, ticket_id: str, *, helped: bool, only: Sequence[str] | None = None) -> None:
        """Count for or against the answers that a ticket was given. One that keeps failing goes back for review."""
        served = [each for each in self.questions.of_ticket(customer_id, ticket_id) if each.served]
        served = [each for each in served if only is None or each.served in only]
        for asked in served:
            # Where it has failed the question is open again, unless a person has answered that since.
            reopened = {"is_open": not helped, "awaits_a_reply": not helped}
            self.questions.change([asked], helped=helped, **{} if asked.reply or asked.wording_of else reopened)
        rules = self.memory.policy.learning
        for answer in (each for each in published_in(self.memory) if any(a.served == each.id for a in served)):
            uses = [a for a in self.questions.served(answer.id) if a.served_version == answer.data["answer"]["version"]]
            failed = {each.ticket_id for each in uses[-rules.answer_window :] if each.helped is False}
            if len(failed) >= rules.answer_failures:
                self.memory.disable(answer.id)

    def _given_again(self, text: str) -> str | None:
        said = set(terms(text))
        for answer in published_in(self.memory):
            if (its := set(terms(answer.value or ""))) and len(its & said) >= SAME_ANSWER * len(its | said):
                return answer.id
        return None

    def _asked(self, message: Message, request: Request) -> Asked:
        text, query = (
            clip(body_of(self.screening.sift(self.screening.clean(words)).kept), QUESTION_TOKENS)
            for words in (request.quote, request.search_text)
        )
        return Asked(
            id=f"q_{digest(message.customer_id, message.id, request.quote)}",
            **message.model_dump(include={"customer_id", "ticket_id", "at"}),
            text=text,
            query=query,
            shows_a_gap=request.intent in ABOUT_THE_PRODUCT,
        )


def _any_about_the_account(intents: Iterable[str]) -> bool:
    return any(intent not in (*GENERAL, *CHATTER, "human_request") for intent in intents)
