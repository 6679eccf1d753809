"""Whether a sentence asserts what it says, and how firmly."""

import re
from typing import Literal

from ledgerly.language.dates import MONTH
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import STOP_WORDS, words

Mood = Literal["statement", "question", "hypothetical", "sarcasm"]

NEGATION = pattern(
    r"no|not|never|nobody|neither|nor|stop|quit|cannot|without|\w+n't|(?:do|does|did|is|are|ca|wo)nt"
)
HEDGE = pattern(
    r"i (?:think|believe|guess|suppose|assume|suspect|reckon)|i'?m not (?:sure|certain)|not sure|maybe|perhaps",
    r"probably(?! because)|possibly|presumably|apparently|might be|may be|seems|afaik|as far as i know",
)
TEMPORARY = pattern(
    r"(?:this|next) (?:week|month|weekend)(?!'s)|for now|for the (?:time being|moment|rest of)|temporar(?:y|ily)",
    r"for (?:the next )?(?:\d+|a|one|two|three|four|five|six|(?:a )?few|a couple of) (?:day|week|month)s?",
    rf"(?:until|till|through) (?:the )?(?:end|next|further|tomorrow|\w+day|\d\w*|{MONTH}|(?:i|we)\S* (?:\w+ )?back)",
    r"(?:just|only) (?:this once|this time|(?:for )?today|(?:for )?tomorrow)|today only",
    r"while (?:i|we|she|he)(?:'m|'re|'s| am| are| is)",
)
_INTERROGATIVE = pattern(
    r"what|why|how|who|where|which|when(?= (?:is|are|was|were|will|do|does|did|can)\b)",
    r"(?:is|are|was|were|do|does|did|can|could|should|shall|will|would|has|have|am)(?:n't)?"
    r"(?= (?:i|we|you|u|it|there|this|that|our|my|the|he|she|they)\b)",
)
_REQUEST = pattern(
    r"(?:can|could|would|will) (?:you|u)(?! (?:please )?(?:tell|confirm|check (?:if|whether)|explain|remind|see|know))",
    r"(?:can|could) (?:all|we (?:please )?(?:switch|stick|keep|change|have|get|use))|please|pls|kindly",
    r"possible (?:for )?(?:you|to)",
)
_HYPOTHETICAL = pattern(
    r"if(?! (?:you (?:would|could|can|need|have|don't mind|want)|possible|that|it helps|so|needed|any\w+|there))",
    r"(?<!i )suppos(?:e|ing)|imagine|hypothetically|were we to|should we ever|let's say|in theory|wish",
    r"(?:might|may)(?! be\b)(?= [a-z])(?<!in may)(?<!of may)(?<!since may)|thinking (?:about|of)|considering|one day|someday|planning to",
    r"(?:wonder|wondering|asking|asked|unsure) whether",
)
_SARCASM = pattern(
    r"yeah,? (?:right|sure)|oh,? (?:sure|great|wonderful|brilliant|perfect|joy|yes|lovely|fantastic)|as if|/s",
    r"sure,? (?:because|why not|go ahead and keep)|just what (?:i|we) (?:always )?(?:wanted|needed)|thanks a bunch",
    r"(?:i|we) (?:just|absolutely|really do) love|(?:great|wonderful|brilliant|fantastic|lovely),? (?:another|more)",
    r"by all means|because (?:obviously|clearly|apparently|that)|(?:just )?kidding|(?:only )?joking|might as well",
)
_PLEASANTRIES = frozenset(
    """hi hello hey hiya yo dear greetings morning afternoon evening night day weekend week good great nice lovely
    wonderful perfect awesome cool fine excellent brilliant amazing ok okay k kk alright right sure yes yeah yep yup
    nope nah thanks thank thx ty cheers appreciate appreciated much many lot million bunch really bye goodbye later
    see soon take care regards best kind sincerely one sec second moment minute hold hang wait brb got gotcha
    understood noted sounds makes sense worries problem np welcome sorry help helpful helping team support folks guys
    everyone lol haha hmm oh ah well now thats everything hope going quick reply response happy new year
    update updates news still waiting bump ping anyone yet fyi btw note way""".split()  # noqa: SIM905
)
_POLITE_PHRASES = pattern(
    r"let (?:me|us) (?:know|check|see|look)|so you know|good to know|give me|no (?:problem|worries|thanks?|news)",
    r"(?:that )?(?:did the trick|works|worked|fixed it|solved it)|you too|talk soon|bear with me|nothing else|not yet",
)
_YES = pattern(
    r"yes|yeah|yep|yup|sure|ok|okay|please do|go ahead|do (?:it|that|so)|correct|exactly|that's (?:it|right)"
)


def assertions(text: str) -> list[str]:
    """Sentences, with a trailing question cut off: "We are 40 people, which plan fits?" asserts its first half."""
    parts: list[str] = []
    for sentence in sentences(text):
        head, _, tail = sentence.rpartition(", ")
        cut = _INTERROGATIVE.match(tail) and len(head.split()) > 2 and len(tail.split()) > 3
        parts += [head, tail] if cut else [sentence]
    return parts


def mood(sentence: str) -> Mood:
    """A polite request ("could you write in German?") is a statement of a wish, not a question."""
    if _SARCASM.search(sentence) or "🙄" in sentence:
        return "sarcasm"
    if _HYPOTHETICAL.search(sentence):
        return "hypothetical"
    asks = sentence.rstrip("!) ").endswith(("?", "？")) or _INTERROGATIVE.match(sentence)
    wants_to_know = re.match(r"(?i)\W*(?:what|why|how|who|where|which|when)\b", sentence)
    return "question" if asks and (wants_to_know or not _REQUEST.search(sentence)) else "statement"


def is_pleasantry(text: str) -> bool:
    """True if nothing is left once greetings, thanks and filler are taken out."""
    rest = _POLITE_PHRASES.sub("", text)
    complains = NEGATION.search(rest) and len(words(rest)) > 2
    return not complains and all(word in _PLEASANTRIES or word in STOP_WORDS for word in words(rest))


def is_yes(text: str) -> bool:
    """A short acceptance of whatever was just offered. "Ok, thanks" only takes leave."""
    leaving = re.match(r"(?i)\W*ok(?:ay)?\W+(?:thank|thx|i (?:see|understand)|underst|got it|fair|bye)", text)
    return bool(
        _YES.match(text.strip()) and not NEGATION.search(text) and not leaving and len(words(text)) <= 12
    )
