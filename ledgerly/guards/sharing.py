"""What of a colleague's reply may be offered to other customers. A person still reads it before it is published."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal

from ledgerly.billing.money import AMOUNT
from ledgerly.language.dates import MONTH
from ledgerly.language.letters import body_of
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import terms
from ledgerly.memory.attributes import particulars
from ledgerly.values import Frozen

_MONEY = pattern(
    r"refund\w*|reimburs\w+|(?<!in )(?<!to )\w*charg(?:e|es|ed)|credit(?:s|ed)?|(?:re)?bill(?:s|ed|ing)?|invoice[sd]?",
    r"payments?|(?:un|over)?paid|money|balance|discount\w*|coupon|waived?|fees?|renewal|owe[sd]?|on us|prorat\w+",
    r"\d+ ?% off|(?:your|the) card|tax|vat|free (?:of charge|months?)|months? (?:for )?free|receipt|debit\w*",
    r"your (?:\w+ )?(?:rate|price|subscription|trial|amount|bank)|writ\w+ off",
)
_TELLS_OF_AN_EVENT = pattern(
    r"i|i'\w+|we(?:'ve| have| had)(?! (?:an?|the|no|some)\b)|we(?:'ll| will)|we (?:\w+ )?(?:\w+ed|took|sent|gave)",
    r"was|were|you(?:'ve|'d|'re all| had| were| owe| made| (?!need)\w+ed)|owes|overdue by|there's now",
    r"your (?:\w+ ){1,3}(?:\w+ed|went|came)|for you|this time|on us|today|yesterday|this morning",
)
_POINTS_TO_ONE = pattern(
    r"(?:is|are) (?:now|attached)|(?:has|have|had)(?:n't| not)? (?:\w+ )?(?:been|\w+ed)|you have",
    r"your (?:\w+ ){0,2}(?:refund|credit|balance)|your (?:\w+ ){1,3}(?:is|stands|shows|will)",
    r"(?:that|this|the (?:second|extra|other)) (?:\w+ )?(?:charge|money|payment|amount|\d\w*)",
    rf"last \w+|\w+day(?! \w+ings)|(?-i:(?=[A-Z]))(?:{MONTH})",
)
_FOR_ANYONE = re.compile(r"(?i)^(?:once|if|when|whenever|after|you can|to)\b|\w [>›→] \w")
"""A condition, or the way through a menu. In such a sentence, "your invoice" is anyone's."""
_RECEIPT = pattern(
    r"your (?:\w+ )?(?:request|ticket|message|e-?mail|case)\W+(?:\w+\W+)?(?:has been|was) (?:received|logged|created)",
    r"this is an auto\w*|i(?:'m| am) (?:\w+ )?out of (?:the )?office",
)
_HOLDS_OVER = pattern(
    r"look(?:ing)? into|(?:get|come) back to you|bear with|keep you (?:posted|updated)|investigat\w+",
    r"(?:pass|hand|escalat)\w+ (?:\w+ ){1,2}to",
    r"(?:i|we)(?:'m|'re| am| are|'ll| will)(?: \w+)? (?:check|dig|look|ask|update|follow)\w*",
    r"(?:send|tell) (?:me|us)|^(?:\w+ ){0,3}try (?:it )?again",
)
_DONE_FOR_THEM = pattern(
    r"i(?:'ve| have)? (?:just |now |also |gone ahead and |went in and )?(?!checked|tested|asked|confirmed"
    r"|need)(?:\w+ed|sent|set|reset|put|made|done)",
    r"^done|^all (?:set|done)|(?:should be|is|it's) (?:all )?(?:fixed|sorted|resolved) now",
)
_REFUND = pattern(
    r"refund\w*|reimburs\w+|money.back|(?:re)?pa(?:y|id) (?:\w+ )?back",
    r"(?:return|give back|send back)\w* (?:\w+ ){0,2}(?:payment|money|fee)s?",
)
_A_DIRECTION = re.compile(r"(?i)^(?:to|open|go|choose|pick|press|click|select|use)\b|\w [>›→] \w")
_A_PERIOD = pattern(r"(?:\d+|an?|one|two|three|six|twelve|\w+teen|\w+ty)[ -](?:\w+ )?(?:day|week|month|year)s?")
_TERMS = pattern(
    r"within|up to|any ?time|always|automatic\w*|guarantee\w*|entitled|eligible|qualif\w+|in full|full",
    r"no questions|window",
    r"(?:can|may|will) (?:\w+ ){0,3}(?:refund\w*|reimburs\w+|money.back)|refundable|we (?:\w+ ){0,3}refunds?|any",
    r"every|all|regardless",
)
_GREETING = re.compile(
    r"(?i)^(?:hi|hello|hey|dear|good \w+|thanks"
    r"|thank you)(?: there)?,? (?-i:[A-Z][\w'’.-]*)(?: (?-i:[A-Z])[\w'’-]*)?\s*[,!.:–—-]+\s*"
)
_SIGNED = re.compile(
    r"(?<=[.!?)])\s+(?:[A-Z]\w+ )?(?i:regards|cheers|thanks|best|wishes|sincerely),\s*[A-Z][\w .'’-]{0,30}$"
)
_SHAPES: dict["Detail", re.Pattern[str]] = {
    "address": re.compile(
        r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\+?\d(?:[ ().-]{0,2}\d){8,14}"
        r"|\b\d{1,5}\w? (?:[A-Z]\w+ ){1,3}(?:Street|St|Road|Rd|Avenue|Ave|Lane|Row|Way|Drive|Square|Place)\b"
    ),
    "amount": AMOUNT,
    "id": re.compile(r"\b[a-z]{2,4}_\w+|\b[A-Z]{2,}[-#]?\d{3,}[\w-]*|#\d{3,}|\b\d{6,}\b"),
}
_ADDRESSED = re.compile(
    r"(?:\b(?:[Hh]i|[Hh]ello|[Dd]ear|[Tt]hanks|colleague|[Aa]sk|M[rs]s?\.?|Dr\.?),? "
    r"|, )([A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[,.!?]| to\b|$)"
)

Detail = Literal["name", "address", "amount", "id"]


class Flag(Frozen):
    """Words in a draft that may belong to the ticket, and not to the answer."""

    kind: Detail
    text: str


def is_about_one_account(text: str) -> bool:
    """Whether it tells of somebody's own money, as "I waived the fee" does and "Invoices come monthly" does not."""
    return any(
        _TELLS_OF_AN_EVENT.search(each)
        or (_POINTS_TO_ONE.search(each) and (AMOUNT.search(each) or not _FOR_ANYONE.search(each)))
        for each in sentences(text)
        if _MONEY.search(each) or AMOUNT.search(each)
    )


def is_a_favour(reply: str) -> bool:
    """Whether the reply only reports that the colleague did something for this customer."""
    return bool(_DONE_FOR_THEM.search(reply)) and not _tells_something(_DONE_FOR_THEM, reply)


def is_an_answer(reply: str) -> bool:
    """False for an automatic receipt, and for a reply that only asks for more details or for patience."""
    yes_or_no = re.match(r"(?i)(?:yes|no|not yet)[,.!]", reply) and not (_HOLDS_OVER.search(reply) or "?" in reply)
    return bool(yes_or_no) or (not _RECEIPT.search(reply) and _tells_something(_HOLDS_OVER, reply))


def _tells_something(beside: re.Pattern[str], reply: str) -> bool:
    rest = (each for each in sentences(reply) if not (beside.search(each) or is_pleasantry(each)))
    return len(terms(" ".join(each for each in rest if mood(each) != "question" and "?" not in each))) >= 3


def sets_refund_terms(question: str, text: str) -> bool:
    """Whether an answer says more about refunds than where to click."""
    both = f"{question}\n{text}"
    states_something = any(_REFUND.search(each) and not _A_DIRECTION.search(each) for each in sentences(text))
    return states_something or bool(_REFUND.search(both) and (_TERMS.search(both) or _A_PERIOD.search(both)))


def without_greetings(reply: str) -> str:
    """The reply without its salutation, its signature and any quoted lines."""
    unquoted = "\n".join(line for line in reply.splitlines() if not line.lstrip().startswith(">"))
    text = _SIGNED.sub("", _GREETING.sub("", body_of(unquoted.strip())))
    return text if text == reply.strip() else text[:1].upper() + text[1:]


def flags_in(reply: str, asked: Iterable[str], known: Iterable[str]) -> list[Flag]:
    """The names, addresses, amounts and ids in a reply.

    `asked` holds what the customers wrote, and `known` the names and details that are on file for them.
    """
    theirs = {name for text in asked for name in particulars(text) if not name[0].isdigit()}
    known = list(known)
    theirs.update(part for name in known for part in name.split() if part.isalpha() and part[0].isupper())
    found = {match[0].strip(): kind for kind, shape in _SHAPES.items() for match in shape.finditer(reply)}
    for name in (*details_in(reply, known), *details_in(reply, theirs), *_ADDRESSED.findall(reply)):
        if not any(name in longer for longer in found):
            found[name] = "name"
    return [Flag(kind=kind, text=text) for text, kind in found.items()]


def details_in(text: str, details: Iterable[str]) -> Iterator[str]:
    """The details that the text holds as whole words, longest first. A single plain word must have its capital."""
    for detail in sorted(set(details), key=lambda detail: (-len(detail), detail)):
        words = r"\s+".join(map(re.escape, detail.split()))
        if len(detail) > 2 and (match := re.search(rf"(?<!\w){words}(?!\w)", text, 0 if detail.isalpha() else re.I)):
            yield match[0]
