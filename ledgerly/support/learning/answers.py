"""Answers learned from the team. A colleague's reply becomes a draft, and only a person can publish it to others."""

from __future__ import annotations

import builtins
from collections.abc import Iterator, Sequence
from contextlib import suppress

from ledgerly.billing.backend import Backend
from ledgerly.display import Listing, Shown
from ledgerly.errors import BillingError, InvalidInputError, NotFoundError
from ledgerly.guards.sharing import Flag, details_in, flags_in, sets_refund_terms
from ledgerly.language.terms import spelling
from ledgerly.memory.model import GAP, Memory, PublishedAnswer
from ledgerly.memory.observe import Observation
from ledgerly.support.learning.answer_recording import AnswerRecorder
from ledgerly.support.learning.answer_search import published_in
from ledgerly.support.learning.grouping import grouped, times_asked
from ledgerly.support.learning.questions import Asked
from ledgerly.values import Id, Moment, Prose, checked, digest

List = builtins.list  # `list` is a method here
LONGEST_QUESTION, LONGEST_ANSWER = 200, 2000
"""Characters. Anything longer is an article."""
MUCH_THE_SAME = 0.7
"""The cosine from which a draft's text resembles a published answer's."""


class Gap(Shown):
    """A question that no article covers, and that nobody has answered yet."""

    id: str
    question: str
    """In a customer's own words."""
    asked: int
    tickets: List[str]


class Draft(Gap):
    text: str
    by: str | None
    """Who wrote the text. An import does not say."""
    flags: List[Flag]
    resembles: str | None = None
    """The id of a published answer that says much the same. Publish under its question, and it learns this wording."""
    review: str | None = None
    """Why it is back, if it has been published before."""


class Answer(Shown):
    id: str
    question: str
    text: str
    by: str
    """Who published it."""
    published_at: Moment
    tickets: List[str]
    """Where it comes from: the tickets on which a person gave it."""
    used: int
    failed: int


class Answers:
    def __init__(self, recorder: AnswerRecorder, backend: Backend) -> None:
        self._questions = recorder.questions
        self._memory = recorder.memory
        self._screening = recorder.screening
        self._backend = backend
        self._last_grouping: tuple[str, List[List[str]]] = "", []

    def suggested(self) -> List[Draft]:
        """The answers that have gone back for review, and then the drafts, the most asked first."""
        withheld = [each for each in published_in(self._memory, history=True) if each.status == "disabled"]
        drafts = self._beside_the_published([self._draft(group) for group in self._groups() if group[0].reply])
        return Listing([*map(self._back_for_review, withheld), *drafts])

    def gaps(self) -> List[Gap]:
        """What the help centre lacks, the most asked first."""
        return Listing(_gap(group) for group in self._groups() if not group[0].reply)

    def list(self) -> List[Answer]:
        """The published answers, oldest first."""
        return Listing(map(self._answer, published_in(self._memory)))

    def publish(self, id: str, *, by: str, question: str, text: str | None = None) -> Answer:
        """Let a draft answer other customers. The id of a gap needs `text`, and that of a published answer edits it.

        If an answer to the same `question` is published already, this takes its place.
        """
        by, question = checked(Id, by, "by"), " ".join(checked(Prose, question, "The question").split())
        old, group = self._find(id)
        shown = old.value if old else next(each.reply for each in group if each.id == id)
        if text is None and shown is None:
            raise InvalidInputError(f"Nobody has answered {id} yet, so give the text of the answer.")
        text = checked(Prose, shown if text is None else text, "The answer's text").strip()
        self._check(question, text, [*self._questions.wordings(id), *self._questions.served(id)] if old else group)
        with self._memory.edit_shared() as shared:
            snapshot, now = shared.writer.snapshot, shared.writer.now
            answers = [each for each in snapshot if "answer" in each.data]
            same = (each for each in answers if spelling(each.data["answer"]["question"]) == spelling(question))
            if old and any(each.id != old.id for each in same):
                raise InvalidInputError("Another published answer has that question. Edit that one, or withdraw it.")
            old = old or next(same, None)
            # Failures count for one version, so saving the same text must not start another.
            is_fresh = not old or old.value != text or old.status == "disabled"
            version = (old.data["answer"]["version"] if old else 0) + is_fresh
            about = PublishedAnswer(question=question, by=by, version=version)
            said = Observation(text=f"{question}\n{text}", kind="semantic", source="operator", speaker=by, at=now)
            new = shared.writer.new(said, value=text, data={"answer": about}, tags=[], event_at=None)
            new = snapshot.put(new.replace(id=old.id) if old else new)
        # A question that nobody has answered may only resemble this one, so it teaches no wording.
        taught = [each for each in group if each.reply or each.id == id]
        self._questions.change(taught, is_open=False, awaits_a_reply=False, wording_of=new.id)
        self._questions.change([each for each in group if each not in taught], is_open=False)
        return self._answer(new)

    def withdraw(self, id: str) -> None:
        """Take away a draft, a gap or a published answer. Only new tickets can bring it back."""
        answer, group = self._find(id)
        self._questions.change(group, is_open=False)
        if answer:
            with self._memory.edit_shared() as shared:
                shared.writer.snapshot.remove(*shared.writer.snapshot.memories.keys() & {id})

    def _groups(self) -> List[List[Asked]]:
        """The open questions in groups. Grouping is slow, so its result is reused until the questions change.

        Only ids are cached, so that no customer's words stay here after an erasure.
        """
        by_id = {each.id: each for each in self._questions.open()}
        stamp = digest([(each.id, each.at, each.query, each.reply, each.shows_a_gap) for each in by_id.values()])
        made_from, groups = self._last_grouping
        if made_from != stamp:
            groups = [[each.id for each in group] for group in grouped([*by_id.values()], self._questions)]
            self._last_grouping = stamp, groups
        return [[by_id[id] for id in group] for group in groups]

    def _find(self, id: str) -> tuple[Memory | None, List[Asked]]:
        """Any member's id finds its group, so an id that was listed still works after more tickets have come."""
        checked(Id, id, "id")
        if answer := next((each for each in published_in(self._memory, history=True) if each.id == id), None):
            return answer, []
        if group := next((group for group in self._groups() if any(each.id == id for each in group)), None):
            return None, group
        raise NotFoundError(f"No draft, gap or published answer has the id {id}. A colleague may have dealt with it.")

    def _check(self, question: str, text: str, sources: Sequence[Asked]) -> None:
        both = f"{question}\n{text}"
        if len(question) > LONGEST_QUESTION or len(text) > LONGEST_ANSWER:
            fault = f"a question can have {LONGEST_QUESTION} characters, and an answer {LONGEST_ANSWER:,}. Shorten it"
        elif detail := next(details_in(both, self._details_of(sources)), None):
            fault = f'"{detail}" belongs to a customer who asked. Take it out'
        elif self._screening.clean(both) != both or GAP in both or "[redacted" in both:
            fault = "it holds a secret or a health detail, or the mark where one was. Take that out"
        elif sets_refund_terms(question, text) or self._screening.sift(text).suspect:
            fault = "it says what is refunded or gives the agent a rule, and only the policies may. Put that there"
        else:
            return
        raise InvalidInputError(f"Nothing was published, because {fault}.")

    def _details_of(self, group: Sequence[Asked]) -> Iterator[str]:
        """What billing and the profile hold that identifies the askers."""
        fields = self._memory.policy.profile
        for customer_id in dict.fromkeys(each.customer_id for each in group):
            facts = (each for each in self._memory.list(customer_id, history=True) if each.key in fields)
            yield from (fact.value or "" for fact in facts if (f := fields[fact.key or ""]).verbatim and not f.choices)
            yield from [customer_id] * (not customer_id.isalpha())
            with suppress(BillingError):
                if customer := self._backend.customer(customer_id):
                    yield from filter(None, (customer.name, customer.email, *customer.contacts))

    def _draft(self, group: Sequence[Asked]) -> Draft:
        first = group[0]
        flags = flags_in(first.reply or "", [first.text], self._details_of([first]))
        return Draft(**dict(_gap(group)), text=first.reply or "", by=first.by, flags=flags)

    def _beside_the_published(self, drafts: List[Draft]) -> List[Draft]:
        if not (drafts and (published := published_in(self._memory))):
            return drafts
        embed = self._questions.embedder.embed_all
        alike = embed([each.text for each in drafts]) @ embed([each.value or "" for each in published]).T
        closest = (published[row.argmax()].id if row.max() >= MUCH_THE_SAME else None for row in alike)
        return [draft.replace(resembles=id) for draft, id in zip(drafts, closest, strict=True)]

    def _back_for_review(self, memory: Memory) -> Draft:
        answer = self._answer(memory)
        failing = [each.ticket_id for each in self._questions.served(memory.id) if each.helped is False]
        why = f"It did not help on {answer.failed} of the {answer.used} tickets that it was given to."
        return Draft(
            **answer.model_dump(include={"id", "question", "text", "by"}),
            asked=len(answer.tickets) + answer.used,
            tickets=failing or answer.tickets,
            flags=[],
            review=why if answer.failed else "It has been switched off.",
        )

    def _answer(self, memory: Memory) -> Answer:
        about = memory.data["answer"]
        uses = self._questions.served(memory.id)
        return Answer(
            id=memory.id,
            question=about["question"],
            text=memory.value or "",
            by=about["by"],
            published_at=memory.valid_from,
            tickets=list(dict.fromkeys(each.ticket_id for each in self._questions.wordings(memory.id))),
            used=len(uses),
            failed=sum(each.helped is False for each in uses),
        )


def _gap(group: Sequence[Asked]) -> Gap:
    tickets = list(dict.fromkeys(each.ticket_id for each in group))
    return Gap(id=group[0].id, question=group[0].text, asked=times_asked(group), tickets=tickets)
