"""Splits a long message into its matters. A matter is one question or request, with the background before it."""

import re

from ledgerly.language.embedder import Embedder
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import pattern, sentences
from ledgerly.language.terms import terms
from ledgerly.reasoning.builtin import cues

MOST_SENTENCES = 60
"""Of a longer letter, the rest stays with the last matter."""
SAME_SUBJECT, SAID_TO_BE_NEW = 0.25, 0.4
"""The cosine below which an ask is about something else than the matter before it.

The second is for one that opens with "And".
"""

_NUMBER = re.compile(r"^(?:\(?\d{1,2}[.)]|\(?[A-Da-d][.)]|[-*•])(?:\s+|$)")
_NEXT = pattern(
    r"^(?:and |oh,? (?:and )?)?(?:also|second(?:ly)?[,:]|third(?:ly)?[,:]|lastly|finally,|separately|unrelated|p\.?s)",
    r"^(?:and )?(?:one |an?|the )?(?:other|more|second|last|separate|different) (?:thing|question|matter|point)",
    r"^(?:while (?:i|you|we)\S* (?:\w+ )?(?:you|here|there|at it)|by the way|btw|on (?:another|a \w+) note|oh,? and)",
    r"(?:too|as well)(?=\?)",
    r"^(?:we|i)(?:'d| would| were| was| have|'ve| are| am)? also",
)
_WITHIN_A_SENTENCE = re.compile(
    r"(?i),? (?:and|also),? (?=(?:how|whats?|where|when|which|do|does|can|could|is|are) \w+ )"
    r"|,? (?:as well as|and) (?=whether )| (?=\(?[b-d2-5]\) )"
)
_REQUEST = pattern(
    r"please|pls|kindly|(?:can|could|would|will) (?:you|u|some\w+)",
    r"(?:i|we)(?:'d| would)? (?:\w+ )?(?:want|need|like to)",
    r"is there|are there|how (?:do|can|would) (?:i|we)|can (?:i|we)",
    r"any (?:way|idea|chance)|wondering|^whether|love to know",
    r"(?:needs?|wants?) to know|(?:tell|let) (?:me|us)|need (?:you|some\w+) to",
)
_COMMAND = pattern(rf"^(?:(?:also|and|then|just|oh|now),? )*(?:please )?(?:{cues.DOING})(?= (?!is|was|has|does|of)\w)")
_ONLY_LEADS_UP = pattern(r"^(?!.*please).*\b(?:want|need|like)", r"please (?:do not|don'?t|leave)")
_REFERS_BACK = pattern(r"it|its|it's|they|them|their|that|that's|this|those|these|so|not|he|she|him|her|his|one|such")


def asks(text: str) -> bool:
    """Whether it puts a question or asks for something, in so many words."""
    return (
        "?" in text or bool(_REQUEST.search(text)) or any(mood(s) == "question" or commands(s) for s in sentences(text))
    )


def commands(sentence: str) -> bool:
    return bool(_COMMAND.match(sentence))


def matters_in(text: str, embedder: Embedder) -> list[str]:
    """A matter begins where the writer says so, or where an ask stands by itself and changes the subject."""
    said = [part for each in sentences(text) for part in (_WITHIN_A_SENTENCE.split(each) if asks(each) else [each])]
    matters: list[list[str]] = [[]]
    background: list[str] = []
    for sentence in said[:MOST_SENTENCES]:
        if _NUMBER.match(sentence) or _NEXT.search(sentence):
            matters[-1] += background
            matters, background = [*matters, []], []
        background.append(sentence)
        if asks(sentence) and not is_pleasantry(sentence):
            outright = is_outright(sentence) and any(asks(each) and is_outright(each) for each in matters[-1])
            if outright and _changes_the_subject(background, matters[-1], embedder):
                matters.append([])
            matters[-1] += background
            background = []
    matters[-1] += [*background, *said[MOST_SENTENCES:]]
    found = [joined for matter in matters if (joined := _NUMBER.sub("", " ".join(matter)))]
    return found if len(found) > 1 else [text]


def is_outright(sentence: str) -> bool:
    """Whether the sentence plainly asks. "I need every pair of hands" may only lead up to the question."""
    return "?" in sentence or mood(sentence) == "question" or not _ONLY_LEADS_UP.search(sentence)


def stands_alone(sentence: str) -> bool:
    """Whether the sentence makes sense without those before it. "Where do I find it?" does not."""
    words = len(set(terms(sentence)))
    return words >= 8 or (words >= 2 and not _REFERS_BACK.search(sentence))


def _changes_the_subject(new: list[str], before: list[str], embedder: Embedder) -> bool:
    if not stands_alone(new[-1]) and len(terms(" ".join(new[:-1]))) < 6:
        return False
    bar = SAID_TO_BE_NEW if new[0].lower().startswith("and ") else SAME_SUBJECT
    return float(embedder.embed(" ".join(new)) @ embedder.embed(" ".join(before))) < bar
