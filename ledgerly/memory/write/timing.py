"""From and until when a claim holds. A reader may say; where it does not, the claim's sentence is read for a date."""

import re
from datetime import datetime, timedelta

from dateutil.relativedelta import relativedelta

from ledgerly.language.dates import MONTH, Period, period_in
from ledgerly.language.mood import PAST, TEMPORARY
from ledgerly.language.phrases import compile_phrases
from ledgerly.language.sentences import clauses, pattern, sentences
from ledgerly.language.terms import words
from ledgerly.memory.observe import Claim, Observation
from ledgerly.memory.policy import Writing
from ledgerly.memory.write.gate import sentence_of

JUST_PASSED = timedelta(days=60)
"""With neither a year nor a tense, "from 1 March" means the last one if that was this recent, and else the next."""

_STANDING = pattern(
    r"from now on|going forward|permanently|for good|in future|always",
    r"(?:as of|from|since|starting|effective|beginning) (?:this|next|today|tomorrow)",
    r"took over|taken over|moved|changed|joined|hired|left|new(?!\S*@)",
)
_FUTURE = pattern(r"will|\w+'ll|going to|(?:tak(?:es?|ing)) over|becomes?|mov(?:es?|ing)|switch(?:es|ing)?|changes")
_PRESENT = pattern(r"is|are|am|has|have|now|since|\w+'(?:re|ve|m)|please|should|t(?:ook|aken) over|moved|changed")
_OPENS = r"(?:as (?:of|from)|starting(?: on| in| from)?|beginning(?: on| in)?|effective(?: from)?|with effect from)"
_STARTS = pattern(_OPENS, "from")
_STARTS_IF_AHEAD = pattern(r"from|on|in|after|at", r"(?=next |tomorrow)\w+")
_ONLY_A_DATE = pattern(_OPENS, "from|on|in|after|at|next|tomorrow")
_COUNTS = "one two three four five six seven eight".split()  # noqa: SIM905
_IN_A_WHILE = re.compile(rf"(?i)in (an?|\d\d?|{'|'.join(_COUNTS)}) (day|week|month)s?\b")
_AT_THE_END = re.compile(r"(?i)\w+ the end of (?:the|this) (month|year)\b")
_QUARTER = re.compile(r"(?i)[a-z ]{2,20} q([1-4])\b")
_A_RANGE = re.compile(rf"(?i)\s*(?:to|through|[-–]) (?:\w+ )?(?:{MONTH}|\w+day)\b")
_YEARS = pattern(r"(?:in|during|from|between) ((?:19|20)\d\d)(?: ?(?:to|until|and|[-–]) ?((?:19|20)\d\d))?")
_LONG_AGO = pattern(
    r"back (?:when|then|in)|years? ago|until (?:last \w+|(?:19|20)\d\d)|at (?:the time|one point|first)|originally",
    r"used to|^before \w+(?: \w+)?(?=,)",
)
_WAS_SO = pattern(r"(?<!i )(?<!^)(?:was|were)(?! (?:\w+ )?(?:\w+(?:ed|en|ing)|made|put|set|told)\b)")
_LEAD = len("the start of ")


def timed(claim: Claim, observation: Observation, policy: Writing) -> Claim:
    """The claim with `since` if it starts later or is history, and with `until` if it ends or has ended."""
    at, sentence = observation.at, sentence_of(claim, observation.reading or observation.text)
    if claim.until and claim.until <= at:
        # A past with no known start cannot be placed in the history, but it does say that the value has ended.
        placed = claim.since and claim.since < claim.until
        return claim if placed else claim.replace(denies=True, since=None, until=None)
    told = sentence[: sentence.find(claim.quote) + len(claim.quote)]
    if claim.key and PAST.search(claim.quote) and not _PRESENT.search(told):
        if past := _past_years(told, at):
            return claim.replace(since=past.start, until=past.end, denies=False)
        if _LONG_AGO.search(sentence) or _WAS_SO.search(claim.quote):
            return claim.replace(denies=True)
    since = claim.since or _start(claim, sentence, observation, policy)
    since = since if since and since > at else None  # "since March" does not rewrite what was on file until today
    until = claim.until or (None if since else _end(sentence, at, policy))
    return claim.replace(since=since, until=until if until and until > (since or at) else None)


def _past_years(told: str, at: datetime) -> Period | None:
    """The time in "back in 2021 our owner was Kai"."""
    if not (years := _YEARS.search(told)):
        return None
    first, last = int(years[1]), int(years[2] or years[1])
    start, end = (datetime(year, 1, 1, tzinfo=at.tzinfo) for year in (first, last + 1))
    return Period(start, end, years[0]) if start < end <= at else None


def _start(claim: Claim, sentence: str, observation: Observation, policy: Writing) -> datetime | None:
    """The date in the claim's own clause, or in one that only gives a date. A bare "will" looks back for it."""
    own = [c for c in clauses(sentence) if c in claim.quote or claim.quote in c or _ONLY_A_DATE.match(c)]
    found = _date_in(compile_phrases(policy.dated_things).sub("", ", ".join(own)), observation.at)
    if found is None and re.search(r"(?i)\bwill\b", claim.quote):
        lead = (observation.reading or observation.text).partition(claim.quote)[0]
        found = _date_in(" ".join(["will", *sentences(lead)[-2:]]), observation.at)
    return found


def _date_in(words: str, at: datetime) -> datetime | None:
    ahead = bool(_FUTURE.search(words))
    for marker in (*_STARTS.finditer(words), *(_STARTS_IF_AHEAD.finditer(words) if ahead else ())):
        rest = words[marker.start() :]
        if counted := _counted_ahead(rest, at):
            return counted
        last, coming = period_in(rest[:45], at), period_in(rest[:45], at, ahead=True)
        if not (last and coming) or rest.find(coming.phrase) > len(marker[0]) + _LEAD:
            continue
        if _A_RANGE.match(rest.partition(coming.phrase)[2]):
            return None  # "from April to March"
        recent = at - last.start <= JUST_PASSED and not coming.phrase.lower().endswith("day")
        happened = PAST.search(words) and not re.search(r"(?i)\b(?:be|please|should)\b", words)
        return coming.start if ahead or not (recent or happened) else last.start
    return None


def _counted_ahead(words: str, at: datetime) -> datetime | None:
    """For "in three weeks", "at the end of the month" and "from Q3"."""
    today = at.replace(hour=0, minute=0, second=0, microsecond=0)
    if match := _IN_A_WHILE.match(words):
        word, unit = match[1].lower(), match[2].lower()
        count = int(word) if word.isdigit() else _COUNTS.index(word) + 1 if word in _COUNTS else 1
        return today + (
            relativedelta(months=count) if unit == "month" else timedelta(count * (7 if unit == "week" else 1))
        )
    if match := _AT_THE_END.match(words):
        return today + (
            relativedelta(months=1, day=1) if match[1].lower() == "month" else relativedelta(years=1, yearday=1)
        )
    if match := _QUARTER.match(words):
        start = today.replace(month=3 * int(match[1]) - 2, day=1)
        return start + relativedelta(years=start + relativedelta(months=3) <= today)
    return None


def _end(sentence: str, at: datetime, policy: Writing) -> datetime | None:
    """When a temporary fact stops being true: at the end of the period it names, or after a default."""
    if not (marker := TEMPORARY.search(sentence)) or _STANDING.search(sentence):
        return None
    if set(words(sentence)).intersection(policy.past_events):
        return None
    period = period_in(sentence[marker.start() :], at, ahead=True)
    return period.end if period and period.end > at else at + timedelta(days=policy.temporary_days)
