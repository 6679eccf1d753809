"""The write gate: it refuses an observation or a claim that should not be stored, and sets a claim's confidence."""

import re

from ledgerly.language.mood import HEDGE, assertions, is_pleasantry, mood
from ledgerly.language.sentences import pattern
from ledgerly.memory.observe import Claim, Observation
from ledgerly.memory.policy import Writing

_VERDICT = "approved|rejected|denied|granted"
_AFTERTHOUGHT = pattern(r"(?<=, )(?:so|which|and|but)")
_REACH = 600
_REASON = pattern(r"because|since|reason|due to|as it")
_POLICY = pattern(r"policy(?: version)?:? \S*\d\S*")


def refuse_observation(observation: Observation, policy: Writing) -> str | None:
    """The reason to turn it away, if there is one."""
    text = observation.reading or observation.text
    if is_pleasantry(text) and not observation.claims:
        return "pleasantry"
    if _is_an_unexplained_decision(observation, text, policy):
        return "decision without its reason and policy version"
    if observation.kind != "episodic":
        moods = [mood(part) for part in assertions(text) if not is_pleasantry(part)]
        # A rule is often conditional, so only a fact is refused for being a supposition.
        meant = {"statement"} if observation.kind == "semantic" else {"statement", "hypothetical"}
        if moods and meant.isdisjoint(moods):
            return moods[0]
    return None


def refuse_claim(claim: Claim, text: str) -> str | None:
    """The reason to turn a claim away, if there is one. The text must say it of the customer, and mean it."""
    if not claim.quote.strip() or claim.quote not in text:
        return "not in the message"
    if claim.whose != "own":
        return "not the customer's own"
    if claim.once:
        return "for one occasion"
    sentence = sentence_of(claim, text)
    # What follows the claim does not change its mood: "we are on CET, so replies may be slow".
    afterthought = _AFTERTHOUGHT.search(sentence, sentence.find(claim.quote) + len(claim.quote))
    how = mood(sentence[: afterthought.start()] if afterthought else sentence)
    return None if how == "statement" else how


def confidence(claim: Claim, observation: Observation, policy: Writing) -> float:
    hedged = HEDGE.search(sentence_of(claim, observation.text))
    return policy.guess_confidence if hedged or claim.guess or observation.source == "inferred" else 1


def topics(text: str, policy: Writing) -> list[str]:
    return [name for name, topic in policy.topics.items() if topic.pattern.search(text)]


def _is_an_unexplained_decision(observation: Observation, text: str, policy: Writing) -> bool:
    if decision := observation.decision:
        return not (decision.reason and decision.policy_version)
    return (
        observation.source in ("agent", "operator")
        and _tells_of_a_decision(text, policy)
        and not (_REASON.search(text) and _POLICY.search(text))
    )


def _tells_of_a_decision(text: str, policy: Writing) -> bool:
    matter = "|".join(map(re.escape, policy.decided_on)) or "(?!)"
    either_order = rf"(?:{matter})\b.{{0,40}}\b(?:{_VERDICT})", rf"(?:{_VERDICT}|decided)\b.{{0,40}}\b(?:{matter})"
    return bool(pattern(*either_order).search(text))


def sentence_of(claim: Claim, text: str) -> str:
    """The sentence that holds the claim."""
    start = max(text.find(claim.quote), 0)
    nearby = text[max(start - _REACH, 0) : start + len(claim.quote) + _REACH]
    return next((part for part in assertions(nearby) if claim.quote in part), claim.quote)
