"""Fills in a request whose intent is known: which records, how much, which plan, and whether anything is to be done."""

import re
from datetime import datetime

from ledgerly.billing.money import AMOUNT, amounts_in, currency_in
from ledgerly.language.dates import period_in
from ledgerly.language.mood import mood
from ledgerly.language.sentences import clauses, pattern, sentences
from ledgerly.memory.profile import ProfileFields
from ledgerly.reasoning.builtin import cues, lookback
from ledgerly.reasoning.builtin.matters import asks
from ledgerly.reasoning.builtin.plans import names, plan_priced, plan_wanted
from ledgerly.reasoning.builtin.seats import SEAT, seats_in
from ledgerly.reasoning.builtin.sums import asked_back
from ledgerly.reasoning.protocol import Catalogue
from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Reason, RecordRef, Request
from ledgerly.support.registry import MAY_REFUND
from ledgerly.support.turn import TurnContext

MOST_IDS = 200
LONG_LETTER = 4
"""Sentences."""

_ID = re.compile(r"\b(?:ch|in|inv)[_-](?=\w*\d)\w[\w-]*|\b(?:ch|in)_\w+", re.I)
_LATEST = pattern(r"latest|most recent|newest|(?:last|this|recent) (?:\w+ )?(?:one|charge|payment|invoice|bill|month)")
_RENEWAL = pattern(r"\w*renew\w*|annual\w*|yearly|(?:another|whole|full|next|second) year|(?:12|twelve) months")

_ASKS_FOR_MONEY = pattern(
    r"refund\w*|reimburs\w+|repa[yi]\w*|back(?! (?:in|then|when) (?!my|our|the))",
    r"revers\w+|return\w*|credit\w*|undo|void|cancel\w*|compensat\w+",
    r"rest|remain\w+|balance|difference|missing|owe[ds]?|short|full amount",
)
_NOT_AFTER = pattern(
    r"(?:not|\w+n'?t|no)(?: \w+)? (?:look|ask|want|need|after|try|seek|expect|request|plan|intend|wish|chas)\w*",
    r"(?:do not|don'?t)(?= $)|not an?|nobody is",
)
_UNWANTED = pattern(
    r"unwanted|(?:did|do|does)(?:n'?t| not) (?:want|mean|need|intend|use|plan|ask)(?! (?:two|both|a second|another))",
    r"no longer|any ?more|cancel\w*|never (?:wanted|meant|use\w*)|not using|stopped using",
)
_A_SLIP = pattern(r"forgot|mistake|accident\w*")
_TWICE = pattern(r"twice|double\w*|duplicat\w+|two")
_A_GRIEVANCE = pattern(r"outage|downtime|bugs?|broken|slow|unhappy|disappoint\w+|goodwill|compensat\w+|discount")
_COMPARED_WITH = pattern(
    r"(?:than|compared (?:to|with)|versus|vs|(?:same|much) as|match\w*|(?:different|up|down) from|over|since|between)"
    r"\b[^.,?!]*",
    r"(?:last|previous) (?:month|year)'?s?",
)
_WONDERS = pattern(
    r"curious|wondering|what (?:would|if|happens|are)|thinking (?:about|of)|considering|options|quot(?:e|ation)",
    r"(?:the|a|what) (?:price|cost|figure)s? (?:of|for|on)",
)
_ORDERS = pattern(
    r"(?:please|pls|kindly|go ahead and|let's|(?:can|could|would) you(?: please)?|^"
    r"|(?:we|i)(?:'d| would)? (?:want|like) to)"
    r" ?(?:move|switch|change|put|(?:up|down)grade|drop|bump|add|remove|reduce|increase)"
)
_MAY_WE = pattern(
    r"(?:(?:can|could|may|how (?:do|can)) (?:i|we)(?: please| just)?|possible to)"
    r" (?:(?:be|get) )?(?:mov|switch|chang|go|(?:up|down)grad|drop|put|pay|add|have)\w*"
)
_QUOTED = re.compile(r'["“][^"“”]* [^"“”]* [^"“”]*["”]')
_PLEADS = pattern(r"exceptions?|goodwill|authority|manager|anyway|policy|too late|i (?:know|realise|appreciate)")
_LATER = pattern(
    r"(?:from|starting|as of|effective|beginning)(?: on| in)? (?:the )?(?:\d\w*|next|\w+ \d\w*|\w+(?:ber|ary))"
)
_AS_PRICED = pattern(r"(?:the|that) (?:one|plan|\w+grade|change)\b.{0,40}\b(?:price\w*|quot\w+|asked|discussed)")
_GOES_AHEAD = pattern(r"yes|go ahead|agreed|decided")
_COULD_SET_A_SUM = pattern(SEAT, r"half|part\w*|rest|unused|difference|fair|enough|do|fine|months?|%")
_IN_THE_SUMMARY = pattern(
    r"renew\w*|next|plan|tier|seats?|licen[cs]es?|users?|ow(?:e|ing)|paid up|outstanding|balance|due|trial|active",
    r"ends?|expir\w+|runs? (?:out|until|to)|finish\w*|stops?|last day|left|subscri\w+|bill\w*|pay\w*|tak(?:e|ing)",
    r"monthly|normal|regular|invoice|(?:comes?|go(?:es)?) out|amount|all in",
)
"""What the summary of a subscription tells. A question that names none of it is about something else."""
_BY_WHEN = pattern(r"(?:what|which|the)(?: \w+)? (?:date|day)|by when|how long|deadline|when (?:do|does|will)")
_ON_INVOICES = "How do I change the address, tax id or billing email on future invoices?"
_NEW_CARD = "How do I update my card or payment method?"
_WHY_AGAIN = pattern(r"why|keeps?|again|every time|always")
_WANTS_CHANGE = pattern(r"chang\w+|updat\w+|correct|edit|set|add|new|wrong|fix")
_DETAILS = pattern(r"details|info(?:rmation)?")
_WITHDRAWN = {
    "issue_refund": pattern(r"refund\w*"),
    "change_plan": pattern(r"plan|(?:up|down)grade|switch"),
    "none of ours": pattern(r"cancel(?! (?:that|this|the|my|our)(?: \w+){0,2} request| that)|delete|erase"),
}


class Details:
    def __init__(self, catalogue: Catalogue, profile: ProfileFields) -> None:
        self._catalogue = catalogue
        self._profile = profile

    def read(
        self, intent: str, text: str, at: datetime, current_plan: str | None = None, question: Question | None = None
    ) -> Request:
        """The request that `text` makes, given its intent."""
        request = Request(intent=intent, quote=text, aspect="cause" if _WHY_AGAIN.search(text) else None)
        if intent in MAY_REFUND:
            request = _about_money(_about_a_bill(request, at), question)
            # Someone who explains their circumstances is making the case for an exception, should one be needed.
            pleads = _PLEADS.search(text) or len(sentences(text)) > 2
            return (
                request.replace(aspect=request.aspect or "exception")
                if pleads and request.wants == "action"
                else request
            )
        match intent:
            case "plan_change":
                return self._about_a_plan(request, at, current_plan)
            case "subscription_question":
                return self._about_the_subscription(request, at, current_plan)
            case "invoice_question":
                return _about_a_bill(request, at)
            case "memory_question":
                return lookback.about_the_past(request, at, self._profile)
            case "account_update":
                fields = lookback.fields_named(text, self._profile)
                asked = question and question.intent == intent and not question.optional
                changes = asked or (_WANTS_CHANGE.search(text) and (fields or _DETAILS.search(text)))
                request = request.replace(fields=fields, query=_ON_INVOICES)
                return request.replace(wants="action" if changes or asks(text) else "information")
            case "withdrawal":
                return request.replace(
                    action=next((name for name, cue in _WITHDRAWN.items() if cue.search(text)), None)
                )
            case "small_talk":
                return request.replace(aspect=None if "thank" in text.lower() else "greeting")
            case "ticket_status":
                return request.replace(aspect="cause" if cues.WHY.search(text) else None)
            case "failed_payment":
                # The records say what failed and why. They do not say by when it must be paid.
                return request.replace(about=_records(text, at), query=_NEW_CARD, unsure=bool(_BY_WHEN.search(text)))
            case "refund_status" | "unclear":
                return request.replace(about=_records(text, at))
        # "When does the trial end?" resembles a request to extend it, and is none.
        only_wonders = all(cues.ASKS_FOR_A_FACT.match(sentence) for sentence in sentences(text))
        return request.replace(wants="information") if only_wonders else request

    def with_what_was_said_before(self, request: Request, turn: TurnContext) -> Request:
        """The request, completed from earlier messages.

        "The plan that I asked about" is the last one priced. Any other figure from the past is left to a person.
        """
        current = turn.profile.get("plan")
        unnamed = request.plan is None or (
            request.plan == current and not names(request.quote, current, self._catalogue())
        )
        if request.intent == "plan_change" and unnamed and self._catalogue():
            offered = turn.question.request.plan if turn.question and turn.question.on_yes == "plan_change" else None
            if offered and _GOES_AHEAD.search(request.quote):
                return request.replace(plan=offered)
            said = sorted(turn.memories if _AS_PRICED.search(request.quote) else [], key=lambda m: m.valid_from)
            priced = (plan_priced(m.text, self._catalogue(), current) for m in said[::-1] if cues.PRICE.search(m.text))
            return request.replace(plan=next((plan for plan in priced if plan and plan != current), None))
        depends = request.intent == "subscription_question" and lookback.TOLD_BEFORE.search(request.quote)
        return request.replace(unsure=True) if depends and not (request.names_seats or request.plan) else request

    def _about_a_plan(self, request: Request, at: datetime, current: str | None) -> Request:
        text = _QUOTED.sub("", request.quote)  # someone else's words order nothing
        said = sentences(text)
        orders = any(_ORDERS.search(sentence) and mood(sentence) != "hypothetical" for sentence in said)
        wonders = any((cues.PRICE.search(s) and mood(s) != "statement") or _WONDERS.search(s) for s in said)
        asking = [sentence for sentence in said if cues.ASKS.search(sentence) or "?" in sentence]
        wonders = wonders or bool(asking and all(map(cues.ASKS_FOR_A_FACT.match, asking)))
        only_questions = "?" in text and all(mood(sentence) == "question" for sentence in asking)
        wonders = wonders or (only_questions and not _MAY_WE.search(text))
        if cues.NOT_YET.search(text):
            wonders, orders = True, False
        return request.replace(
            wants="information" if wonders and not orders else "action",
            plan=plan_wanted(text, self._catalogue(), current),
            starts=period_in(text, at, ahead=True) if _LATER.search(text) else None,
            currency=currency_in(AMOUNT.sub("", text)),
            **seats_in(text, people_count=wonders and not orders),
        )

    def _about_the_subscription(self, request: Request, at: datetime, current: str | None) -> Request:
        text, request = request.quote, request.replace(wants="information")
        if len(amounts_in(text)) > 1 and cues.DIFFERS.search(text) and not cues.SUPPOSES.search(text):
            return _about_a_bill(request, at)
        plan = plan_priced(text, self._catalogue(), current)
        wonders = "?" in text and cues.WH_WORD.search(text) and plan != current and names(text, plan, self._catalogue())
        priced = cues.PRICE.search(text) or wonders
        if not priced or (cues.NEXT_BILL.search(text) and not cues.SUPPOSES.search(text)):
            return request.replace(unsure=not _IN_THE_SUMMARY.search(text))
        seats = seats_in(text, people_count=True)
        return request.replace(
            # "Say we cut the team in half" supposes something that has not been read.
            unsure=bool(cues.SUPPOSES.search(text) and not (plan or any(seats.values()))),
            aspect="price",
            plan=plan,
            currency=currency_in(AMOUNT.sub("", text)),
            **seats,
        )


def _records(text: str, at: datetime) -> RecordRef:
    ids = list(dict.fromkeys(_ID.findall(text)))
    codes = dict.fromkeys(
        word for word in re.findall(r"\w[\w-]*", text) if not word.isalpha() and word not in ids[:MOST_IDS]
    )
    return RecordRef(
        ids=ids[:MOST_IDS],
        possible_ids=[code for code in codes if len(code) > 2][:MOST_IDS],
        amounts=sorted(amounts_in(text))[:MOST_IDS],
        period=period_in(text, at),
        latest=bool(_LATEST.search(text)),
        renewal=bool(_RENEWAL.search(text)),
    )


def _about_a_bill(request: Request, at: datetime) -> Request:
    """The request with the bill that it means, which is not the one compared with in "higher than last month"."""
    walks_through = request.intent == "unexpected_charge" and len(amounts_in(request.quote)) > 2
    if not (walks_through or cues.DIFFERS.search(request.quote)):
        return request.replace(about=_records(request.quote, at))
    about = _records(request.quote, at).replace(period=period_in(_COMPARED_WITH.sub("", request.quote), at))
    return request.replace(about=about, aspect="difference")


def _about_money(request: Request, question: Question | None) -> Request:
    text, asked = request.quote, asked_back(_about_the_money(request.quote))
    reason = _reason(text, question)
    # "The March one" asks for nothing by itself, and answers our question about a refund that was asked for.
    answers = question and not question.on_yes and question.intent == request.intent
    wanted = answers or _asks_for_money(text) or reason == "unwanted"
    return request.replace(
        wants="action" if wanted else "information",
        reason="part" if asked.only_part and not (reason == "other" and (asked.amount or asked.share)) else reason,
        amount=asked.amount,
        currency=asked.currency,
        share=asked.share,
    )


def _asks_for_money(text: str) -> bool:
    """Whether it asks for money back. "I have not had it back" does, and "I am not looking for a refund" does not."""
    said = (clause for sentence in sentences(text) for clause in clauses(sentence))
    return any((word := _ASKS_FOR_MONEY.search(c)) and not _NOT_AFTER.search(c[: word.start()]) for c in said)


def _about_the_money(text: str) -> str:
    """The text, or of a long letter the sentences about money. Its "most of October" asks for no partial refund."""
    said = sentences(text)
    bears = (s for s in said if asks(s) or cues.MONEY.search(s) or _COULD_SET_A_SUM.search(s) or AMOUNT.search(s))
    return " ".join(bears) if len(said) > LONG_LETTER else text


def _reason(text: str, question: Question | None) -> Reason | None:
    if _A_GRIEVANCE.search(_about_the_money(text)) or cues.keeps(text):
        return "other"
    # A slip is a reason only in a request. After an explanation, "oh, we forgot" accepts it.
    slip = _A_SLIP.search(text) and not _TWICE.search(text) and not (question and question.on_yes)
    return "unwanted" if _UNWANTED.search(text) or slip else None
