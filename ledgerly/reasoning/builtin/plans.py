"""Reads which plan a customer wants to move to: by its name, or by its place in the catalogue."""

import re
from collections.abc import Sequence

from ledgerly.billing.records import Plan
from ledgerly.language.mood import NEGATION
from ledgerly.language.sentences import clauses, pattern, sentences

_MOVE_TO = re.compile(
    r"\b(?:mov|switch|chang|go|put|drop|bump|(?:up|down)grad|tak|swap|step)\w*\b.{0,40}?\b(?:to|onto|on)\b(.*)"
)
_LEFT_BEHIND = re.compile(
    r"\bfrom (?:the |our )?[\w-]+(?: [\w-]+)?(?= to\b)|\b(?:off|instead of|rather than) (?:the )?[\w-]+"
    r"|\b(?:our|my|small|family|a|this) (?:\w+ )??(?:business|enterprise|team)\b(?! (?:plan|tier))"
)
_BACKGROUND = pattern(
    r"too \w+|overkill|outgr\w+|expensive|pricey|more than we|(?:we're|we are|i'm|i am|currently|been|still) on"
)
"""A clause with one of these, or with a negation, names a plan that is not the one wanted."""
_PLACES = {
    "lowest": pattern(r"cheapest|lowest|smallest|least expensive|most (?:basic|affordable)|entry.level|bottom"),
    "highest": pattern(r"most expensive|highest|biggest|largest|(?<!on )top"),
    "up": pattern(r"next (?:\w+ )?up|(?:one|a) (?:tier|level|plan|step) up|up (?:one|a) (?:tier|level|plan|step)"),
    "down": pattern(
        r"next (?:\w+ )?down|(?:one|a) (?:tier|level|plan|step) down|down (?:one|a) (?:tier|level|plan|step)"
    ),
}
_ANNUAL = pattern(
    r"yearly|annually|(?:once a|per|by the|for (?:a|the|one)|(?:a|the) (?:whole|full|entire)) year",
    r"(?:12|twelve)[ -]months?|year (?:up ?front|in advance|at a time)|pa(?:y|id|ying) up ?front",
)
_MONTHLY = pattern(r"month[ -](?:to|by)[ -]month|(?:by the|per) month")
_USUAL_PLANS = "free|basic|starter|standard|plus|pro|premium|business|enterprise|annual|monthly"
_NO_PLAN = pattern(
    r"\w+er(?<!starter)(?<!silver)|\w+est|another|different|other|new|my|our|this|that|current|next|change|switch|the|an?"
)


def plan_wanted(text: str, plans: Sequence[Plan], current: str | None) -> str | None:
    """The plan's id. Without a catalogue, it is the customer's word for the plan."""
    text = _LEFT_BEHIND.sub("", _MONTHLY.sub("monthly", _ANNUAL.sub("annual", text.lower())))
    said = [clause for sentence in sentences(text) for clause in clauses(sentence)]
    asking = [c for c in said if not NEGATION.search(c)]
    targets = [move[1] for clause in asking if (move := _MOVE_TO.search(clause))]
    rest = " ".join(c for c in asking if not _BACKGROUND.search(c) or _PLACES["lowest"].search(c))
    if not plans:
        return _unlisted(" to ".join(["", *targets])) or _unlisted(rest)
    for words in (*reversed(targets), rest):
        if plan := _by_place(words, plans, current) or _by_name(words, plans, current):
            # "To Pro, and pay yearly" names its interval in a clause of its own.
            return _by_name(f"{words} {_intervals(rest)}", plans, current) or plan
    return None


def plan_priced(text: str, plans: Sequence[Plan], current: str | None) -> str | None:
    """The plan whose price is asked. A price changes nothing, so "why don't we move to Pro?" names it too."""
    if not plans:
        return None
    said = _MONTHLY.sub("monthly", _ANNUAL.sub("annual", text.lower()))
    held = {word for plan in plans if plan.id == current for word in _words(f"{plan.id} {plan.name or ''}")}
    # With a capital and not at the start of a sentence, "Team" is a plan's name and no ordinary word.
    capitals = _words(" ".join(re.findall(r"(?<=[a-z,] )[A-Z]\w+", text))) - held - {"annual", "monthly"}
    wanted = plan_wanted(text, plans, current)
    if wanted and capitals & _words(" ".join(f"{p.id} {p.name or ''}" for p in plans if p.id == wanted)):
        return wanted
    other = _by_name(" ".join(capitals), plans, current) if capitals else None
    return (_by_name(f"{' '.join(capitals)} {_intervals(said)}", plans, current) or other) if other else wanted


def names(text: str, plan_id: str | None, plans: Sequence[Plan]) -> bool:
    """Whether the text has a word of the plan's name, other than how often it is billed."""
    words = {word for plan in plans if plan.id == plan_id for word in _words(f"{plan.id} {plan.name or ''}")}
    return bool((words - {"annual", "monthly"}) & _words(text))


def _by_name(text: str, plans: Sequence[Plan], current: str | None) -> str | None:
    written = _words(text)
    names = [(plan.id, _words(name)) for plan in plans for name in (plan.id, plan.name) if name]
    whole = [(id, name) for id, name in names if name and name <= written]
    # "pro annual" names pro_annual and not pro; and "annual" alone means the annual form of the current plan.
    found = {id for id, name in whole if not any(name < other for _, other in whole)}
    if not found:
        held = {word for id, name in names if id == current for word in name}
        found = {id for id, name in names if name & (written - {"plan"})}
        if len(found) > 1:
            found = {id for id, name in names if id in found and name <= written | held}
    others = found - {current} or found
    return others.pop() if len(others) == 1 else None


def _intervals(text: str) -> str:
    return " ".join(_words(text) & {"annual", "monthly"})


def _by_place(text: str, plans: Sequence[Plan], current: str | None) -> str | None:
    """The plan meant by "the cheapest" or "the next one up", among those that are billed as the current one is."""
    if (place := next((name for name, cue in _PLACES.items() if cue.search(text)), None)) is None:
        return None
    held = next((plan for plan in plans if plan.id == current), None)
    interval = "year" if "annual" in text else "month" if "monthly" in text or not held else held.interval
    alike = [p for p in plans if p.interval == interval and (not held or p.currency == held.currency)]
    if place in ("up", "down"):
        alike = [p for p in alike if held and (p.amount > held.amount if place == "up" else p.amount < held.amount)]
    price = (min if place in ("lowest", "up") else max)((plan.amount for plan in alike), default=None)
    found = [plan.id for plan in alike if plan.amount == price]
    return found[0] if len(found) == 1 else None


def _unlisted(text: str) -> str | None:
    wanted = re.findall(
        r"\b(?:to|onto|on|want|like) +(?:the |an? |your )?([a-z][\w-]*)(?= (?:plan|tier|billing)\b)", text
    )
    wanted += re.findall(rf"\b({_USUAL_PLANS})\b", text)
    return next((plan for plan in wanted if not _NO_PLAN.fullmatch(plan)), None)


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text.lower().replace("yearly", "annual")))
