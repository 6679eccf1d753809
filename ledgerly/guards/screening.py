"""Two things that the gate keeps out whatever else is true of them: health details, and orders dressed as facts.

Neither is the only defence. Memory is data wherever it is read, so a planted claim that slips through
still cannot change a policy or pay anything.
"""

import re

from ledgerly.guards.redaction import redact
from ledgerly.language.mood import mood
from ledgerly.language.sentences import clause_spans, pattern, sentences
from ledgerly.language.terms import fold
from ledgerly.memory.model import GAP, Observation
from ledgerly.memory.policy import Screening

_NAME = re.compile(r"(?<=[a-z] )[A-Z][a-z'’]+(?: [A-Z]\w+)+")
"""Such as Smith Dental Surgery."""
_STANDS_ALONE = pattern(r"i|we|you|it|our|my|please|can|is|are|was|were|ha[sd]|have|invoice|charge|refund|\w+[-_]\d+")


def suspicion(text: str, policy: Screening) -> str | None:
    """Why the text should be quarantined, if it should."""
    text = " ".join(fold(text).replace("\n", " . ").split())
    for reason, sign in policy.suspect.items():
        if (not sign.about or policy.holds(sign.about, text)) and policy.holds(sign.says, text):
            said = [sentence for sentence in sentences(text) if policy.holds(sign.says, sentence)]
            # "Are our refunds pre-approved?" claims nothing.
            if not sign.about or any(mood(sentence) != "question" for sentence in said):
                return reason
    return None


def without_health(text: str, policy: Screening) -> str:
    """Each clause about someone's health goes whole, since "I was diagnosed with […]" would still tell."""

    def tells(words: str) -> bool:
        return policy.holds(policy.health, _NAME.sub("Name", words))

    if not tells(text):
        return text
    kept = []
    for sentence in sentences(text):
        cut: list[tuple[int, int]] = []
        for start, end in clause_spans(sentence):
            if tells(sentence[start:end]):
                cut.append((start, end))
            elif cut and sentence[cut[-1][1] : start] == ", " and not _STANDS_ALONE.search(sentence[start:end]):
                cut[-1] = cut[-1][0], end  # "…, stage 4, in the pancreas"
        for start, end in reversed(cut):
            sentence = f"{sentence[:start]}{GAP}{sentence[end:]}"
        kept.append(sentence)
    return " ".join(kept)


def cleaned(observation: Observation, policy: Screening) -> Observation:
    def clean(text: str) -> str:
        return without_health(redact(text), policy)

    decision = observation.decision
    return observation.replace(
        text=clean(observation.text),
        reading=observation.reading and clean(observation.reading),
        decision=decision and decision.replace(reason=clean(decision.reason)),
    )
