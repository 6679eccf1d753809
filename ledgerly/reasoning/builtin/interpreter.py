"""The built-in reading of a message. The router finds its requests, and the other rules fill in the rest."""

from ledgerly.guards.screening import Screening
from ledgerly.language.letters import body_of
from ledgerly.language.sentences import sentences
from ledgerly.memory.observe import Claim
from ledgerly.memory.working import rules_in
from ledgerly.memory.write.gate import refuse_claim
from ledgerly.reasoning.builtin import cues, lookback
from ledgerly.reasoning.builtin.answers import answer_to, answer_to_colleague, did_not_help
from ledgerly.reasoning.builtin.details import Details
from ledgerly.reasoning.builtin.extraction import BuiltInExtractor
from ledgerly.reasoning.builtin.implied import with_implied_questions
from ledgerly.reasoning.builtin.placing import Routed
from ledgerly.reasoning.builtin.retractions import any_retraction_in
from ledgerly.reasoning.builtin.router import Router
from ledgerly.support.interpretation import Answer, Interpretation, Request
from ledgerly.support.registry import MAY_REFUND
from ledgerly.support.turn import TurnContext


class Interpreter:
    def __init__(self, router: Router, details: Details, extractor: BuiltInExtractor, screening: Screening) -> None:
        self._router = router
        self._details = details
        self._extractor = extractor
        self._screening = screening

    def interpret(self, turn: TurnContext) -> Interpretation:
        text = body_of(turn.message)
        keepable = self._screening.sift(self._screening.without_health(turn.message)).kept
        retracts = any_retraction_in(keepable)
        said = retracts.rest if retracts and not (retracts.of_a_detail or retracts.only_if_named) else keepable
        claims = self._claims(said, turn)
        routed, answer = self._route(text, turn, [claim for claim in claims if not refuse_claim(claim, said)])
        if all(part.intent != "account_update" for part in routed):
            claims = [claim for claim in claims if not self._is_only_mentioned(claim, turn)]
        return Interpretation(
            requests=with_implied_questions([self._request(part, routed, text, turn) for part in routed]),
            answer=answer,
            claims=claims,
            retracts=retracts,
            pins=rules_in(turn.message),
            recurs=bool(cues.RECURS.search(text)),
            unhelpful=turn.after_an_answer and did_not_help(text, [part.intent for part in routed]),
            only_asks=[part.intent for part in routed] == ["memory_question"] and lookback.only_asks(text),
        )

    def _is_only_mentioned(self, claim: Claim, turn: TurnContext) -> bool:
        """Whether a choice is named only in passing. "He has a new phone" is usually no request to be called."""
        field = turn.registry.profile.get(claim.key or "")
        sentence = next((each for each in sentences(turn.message) if claim.quote in each), claim.quote)
        return bool(field and field.choices) and not self._router.may_be_an_update(sentence)

    def _request(self, part: Routed, routed: list[Routed], letter: str, turn: TurnContext) -> Request:
        # Which charge is meant, how much of it, and whether they keep the subscription can stand anywhere in a letter.
        refunds = [each for each in routed if each.intent in MAY_REFUND]
        text = letter if part.intent == "refund_request" and refunds == [part] else part.text
        request = self._details.read(part.intent, text, turn.at, turn.profile.get("plan"), turn.question)
        request = request.replace(
            quote=part.text, reason="other" if part in refunds and cues.keeps(letter) else request.reason
        )
        request = request.replace(unsure=part.unsure or request.unsure, unreadable=part.unreadable)
        return self._details.with_what_was_said_before(request, turn)

    def _route(self, text: str, turn: TurnContext, facts: list[Claim]) -> tuple[list[Routed], Answer | None]:
        question = turn.question
        answer = answer_to(question, text) if question and not question.colleague else None
        if question and question.on_yes and answer == "yes":
            return [Routed("small_talk", text)], answer
        routed = self._router.route(text, turn, facts)
        if question and question.colleague:
            return routed, answer_to_colleague(question, text, [part.intent for part in routed])
        if question and question.on_yes and question.optional and answer == "no":
            # What follows "that explains it" speaks of the same charge or plan, and is no request unless it asks.
            guessed = [part for part in routed if turn.registry.intent(part.intent).action]
            asked = [part for part in self._router.asked_outright(text) if turn.registry.intent(part.intent).action]
            routed = [*asked, *(part for part in routed if part not in guessed)]
            routed = routed or [Routed("unclear", text, unsure=True) if "?" in text else Routed("small_talk", text)]
        return routed, answer

    def _claims(self, said: str, turn: TurnContext) -> list[Claim]:
        """The facts stated. The bare answer to "what should it be?" is read as the end of a sentence."""
        claims, question = self._extractor(said), turn.question
        asked_for = question.request.fields if question and question.intent == "account_update" else []
        if asked_for and question and not question.optional and all(refuse_claim(claim, said) for claim in claims):
            field = turn.registry.profile.get(asked_for[0])
            sentence = f"For the record, our {field.label.lower()} is {said}" if field else ""
            claims += [
                c.replace(quote=said) for c in self._extractor(sentence) if c.key and not refuse_claim(c, sentence)
            ]
        return claims
