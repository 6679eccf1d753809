"""Whether a sentence asserts what it says, and how firmly."""

import re
from typing import Literal

from ledgerly.language.dates import MONTH
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import STOP_WORDS, words

Mood = Literal["statement", "question", "hypothetical", "sarcasm"]

NEGATION = pattern(
    r"(?<!vat )(?<!tax )(?<!gst )(?<!reg )no(?![.:#])|not|never|nobody|neither|nor|stop|quit|cannot|without",
    r"\w+n't|(?:do|does|did|is|are|ca|wo)nt",
)
HEDGE = pattern(
    r"i (?:think|believe|guess|suppose|assume|suspect|reckon)|not (?:sure|certain)|afaik|as far as i know",
    r"maybe|perhaps|probably(?! because)|possibly|presumably|apparently|might be|may be|seems",
)
TEMPORARY = pattern(
    r"(?:this|next) (?:week|month|weekend)(?!'s)|for now|for the (?:time being|moment|rest of)|temporar(?:y|ily)",
    r"for (?:the next )?(?:\d+|a|one|two|three|four|five|six|(?:a )?few|a couple of) (?:day|week|month)s?",
    rf"(?:until|till|through) (?:the )?(?:end|next|further|tomorrow|\w+day|\d\w*|{MONTH}|(?:i|we)\S* (?:\w+ )?back)",
    r"(?:just|only) (?:this once|this time|(?:for )?today|(?:for )?tomorrow)|today only",
    r"(?:for|on) this (?:ticket|one|case)|while \w+(?:'m|'re|'s| am| are| is)",
)
PAST = pattern(r"was|were|used to|had|went|ran|sent|shut|sold|(?<!is )(?<!are )(?<!'re )(?<!be )\w{3,}(?<!e)ed")
DENIAL = re.compile(rf"{NEGATION.pattern}|\blost\b", re.I)
CHANGE = pattern(
    r"now|instead|no longer|any ?more|these days|nowadays|from here on|going forward|as of|since|(?:down|up) to",
    r"(?:switch|mov|migrat|chang|replac|swap|dropp|ditch|relocat|renam|rebrand|(?:up|down)grad)\w*(?:ed|ing)",
    r"(?:took|taken|takes) over|(?:went|gone) (?:over|live)|grown|grew|shrunk|left|stopped|new",
    r"cutover|migration|the switch|transitioned|reorg\w*|effective immediately|for good|rid of|binned|scrapped",
    r"(?:the|our) (?:old|earlier|previous|former)|(?:up)?graded|upgrading|handed|stepped|promoted|succeed(?:s|ed)",
)
"""Words which say that something is not as it was."""
ASIDES = pattern(
    r"now|no longer|any ?more|currently|actually|still|fyi|btw|(?:please )?note|just so you know|remember",
    r"i think|i believe|maybe|probably|perhaps|these days|about|around|roughly|(?:down|up) to|lost",
)
"""Words that do not alter which fact a sentence states."""

_WH_WORD = pattern(r"what|why|how|who|where|which(?! (?:is|are|was|means))")
_INVERSION = pattern(
    r"(?:when )?(?:is|are|was|were|do|does|did|can|could|should|shall|will|would|has|have|am)(?:n't)?"
    r" (?:i|we|you|u|it|there|this|that|our|my|the|he|she|they)",
    r"you can(?= .*\?)",
)
_REQUEST = pattern(
    r"(?:can|could|would|will) (?:you|u)(?! (?:please )?(?:tell|confirm|check (?:if|whether)|explain|remind|see|know))",
    r"(?:can|could) (?:all|\w+ always|we (?:please )?(?:switch|stick|keep|change|have|get|use|make|do))",
    r"please|pls|kindly|(?:might|may) (?:i|we) ask|would you mind|ok(?:ay)?(?=\?)",
    r"possible (?:for )?(?:you|to)|is (?:it )?possible(?=\?)",
)
_ONLY_POLITE = r"you (?:ever )?(?:would|could|can|need|have|don't mind|want)|it\S*(?: is)? (?:not?|ok|helps)\b"
_HYPOTHETICAL = pattern(
    r"(?<!even )(?<!grateful )(?<!appreciate it )(?<!great )(?<!helpful )(?<!nice )"
    rf"if(?! (?:{_ONLY_POLITE}|possible|that|so|needed|any\w+|there))",
    r"(?<!i )suppos(?:e|ing)|imagine|hypothetically|were we to|should we ever|let's say|^say (?:we|i|that)",
    r"in theory|i wish (?:you|we|i|it)|(?:thinking|thought) (?:about|of)",
    r"consider(?:ing|ed)|one day|some ?day|maybe (?:i|we)'ll|(?<!you're )planning to",
    r"(?<!in )(?<!of )(?<!since )(?:might|(?<!you )(?<!\d )may)(?! (?:be|i|we)\b)(?= (?-i:[a-z]))",
    r"(?:wonder|wondering|asking|asked|unsure|know|sure) whether|(?:not|\w+n't) (?:yet )?decided",
)
_SARCASM = pattern(
    r"oh,? (?:sure|naturally|of course|great|wonderful|brilliant|perfect|joy|yes|lovely|fantastic)",
    r"yeah,? (?:right|sure)|sure,? (?:because|why not|go ahead and keep)|as if|/s|thanks a bunch",
    r"just what (?:i|we) (?:always )?(?:wanted|needed)|(?:i|we) (?:just|absolutely|really do) love",
    r"(?:great|wonderful|brilliant|fantastic|lovely),? (?:another|more)|because (?:obviously|clearly|apparently)",
    r"by all means|kidding|joking|might as well",
)

_PLEASANTRIES = STOP_WORDS | frozenset(
    words(
        """hi hello hey hiya yo dear greetings morning afternoon evening night day weekend week bye goodbye later
        good great nice lovely wonderful perfect awesome cool fine excellent brilliant amazing happy new year
        ok okay k kk alright right sure yes yeah yep yup nope nah got gotcha understood noted sounds makes sense
        thanks thank thx ty cheers appreciate appreciated much many lot million bunch really quick reply response
        see soon take care regards best kind sincerely hope going well welcome sorry worries problem np
        one sec second moment minute hold hang wait brb help helpful helping team support folks guys everyone
        merci danke gracias grazie obrigado lol haha hmm oh ah now thats everything fyi btw note way
        update updates news still waiting bump ping anyone yet
        mate pal buddy bud dude man bro boss sir madam friend ta righto tick jiffy mo min mins bit gimme lemme
        super fab sweet neat legend star lifesaver stuff job done indeed exactly absolutely totally fair enough roger
        laters ciao cya tschüss bonjour hola um uh er ahh ok wow phew oops alrighty okey kindly ever again anyway"""
    )
)
_POLITE_PHRASES = pattern(
    r"let (?:me|us) (?:know|check|see|look)|so you know|good to know|give me|bear with me|you too|talk soon",
    r"sorry (?:for|about) the (?:delay|wait|(?:late|slow) (?:reply|response))|happy \w+days?|you (?:guys )?rock",
    r"no (?:problem|worries|thanks?|news)|nothing else|not yet|did the trick|works|worked|fixed it|solved it",
)


def assertions(text: str) -> list[str]:
    """Sentences, with a trailing question cut off: "We are 40 people, which plan fits?" asserts its first half."""
    parts: list[str] = []
    for sentence in sentences(text):
        head, _, tail = sentence.rpartition(", ")
        asks = _INVERSION.match(tail) or (_WH_WORD.match(tail) and tail.endswith("?"))
        parts += [head, tail] if asks and len(head.split()) > 1 and len(tail.split()) > 3 else [sentence]
    return parts


def mood(sentence: str) -> Mood:
    """A polite request ("could you write in German?") is a statement of a wish, not a question."""
    if _SARCASM.search(sentence) or "🙄" in sentence:
        return "sarcasm"
    if _HYPOTHETICAL.search(sentence):
        return "hypothetical"
    asks = sentence.rstrip("!) ").endswith(("?", "？")) or _INVERSION.match(sentence)
    return "question" if _WH_WORD.match(sentence) or (asks and not _REQUEST.search(sentence)) else "statement"


def is_pleasantry(text: str) -> bool:
    """True if nothing is left once greetings, thanks and filler are taken out."""
    rest = _POLITE_PHRASES.sub("", text)
    said = words(rest)
    return _PLEASANTRIES.issuperset(said) and not (len(said) > 2 and NEGATION.search(rest))
