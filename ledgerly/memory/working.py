"""A thread's working memory, held within a token budget however long the thread runs.

Rules that the customer lays down are pinned word for word. Recent turns stay whole. Older ones become
a summary, and code keeps their amounts and ids beside it, because a summariser may drop them.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Literal, Self

from pydantic import Field

from ledgerly.display import Shown
from ledgerly.language.mood import is_pleasantry, mood
from ledgerly.language.sentences import clip, pattern, sentences, tokens
from ledgerly.memory.policy import Working
from ledgerly.values import Frozen

_RULE = pattern(
    r"^(?:\w+[,:] )?(?:please |and |but |just )*(?:never|always|only|do not|don'?t(?! worry| know| mind| see| think))",
    r"(?:you|it|they|\w+s) (?:must|mustn't|may not|are not to|is not to|should (?:never|always|only|not))",
    r"(?:please|you to|you can|must) (?:never|always|only|not|do not|don'?t)|no \w+ (?:without|unless)",
    r"make sure|under no circumstances|whatever you do|from now on|going forward|at all times",
    r"(?:rule|important|remember|requirement|constraint|condition|note)s?(?=:)|remember (?:to|that)|keep in mind",
    r"(?:before|without) (?:you )?(?:chang|ask|check|confirm)\w*",
)
_FIGURE = re.compile(r"[$€£¥]\s?\d(?:[\d,.]*\d)?|\b\d[\d,.]{0,20} ?[A-Z]{3}\b|\b[a-z]{2,3}_\w+|\b[A-Z]{2,}-?\d[\w-]*")


class Line(Frozen):
    speaker: Literal["customer", "agent", "staff"]
    text: str


Summariser = Callable[[str, Sequence[Line], int], str]
"""From the summary so far, the turns to fold into it and a token budget, to the new summary."""


class WorkingMemory(Shown):
    pinned: list[str] = Field(default_factory=list)
    summary: str = ""
    figures: list[str] = Field(default_factory=list)
    turns: list[Line] = Field(default_factory=list)

    @property
    def text(self) -> str:
        """All that is in view."""
        return "\n".join([*self.pinned, self.summary, *self.figures, *(turn.text for turn in self.turns)])

    def with_turn(self, turn: Line, budget: Working, summarise: Summariser, *, may_pin: bool = True) -> Self:
        """Add a turn. With `may_pin`, a customer's rules are pinned too; leave it off if you have read them already."""
        memory = self.with_pins(rules_in(turn.text), budget) if may_pin and turn.speaker == "customer" else self
        turns = [*self.turns, turn]
        if _size(t.text for t in turns) <= budget.recent_tokens:
            return memory.replace(turns=turns)

        # Making room for half the budget at once calls the summariser only now and then.
        kept = len(_newest([t.text for t in turns], budget.recent_tokens // 2))
        old, recent = turns[: len(turns) - kept], turns[len(turns) - kept :]
        figures = dict.fromkeys([*self.figures, *(f for t in old for f in _FIGURE.findall(t.text))])
        half = budget.summary_tokens // 2
        summary = clip(summarise(self.summary, old, half), half)
        return memory.replace(turns=recent, summary=summary, figures=_newest(list(figures), half))

    def with_pins(self, rules: Iterable[str], budget: Working) -> Self:
        """Pin the rules. When the budget is full the earlier ones stay, so that chatter can never push one out."""
        pinned = list(self.pinned)
        for rule in rules:
            if rule not in pinned and _size([*pinned, rule]) <= budget.pinned_tokens:
                pinned.append(rule)
        return self.replace(pinned=pinned)


def rules_in(text: str) -> list[str]:
    """The sentences that lay down a rule, as far as English wording shows it."""
    return [sentence for sentence in sentences(text) if _RULE.search(sentence) and mood(sentence) != "question"]


def gist(summary: str, turns: Sequence[Line], budget: int) -> str:
    """A summariser that needs no model: the first sentence of substance from each of the customer's turns."""
    lines = summary.splitlines()
    for turn in turns:
        said = [sentence for sentence in sentences(turn.text) if not is_pleasantry(sentence)]
        if said and turn.speaker == "customer":
            lines.append(f"Customer: {clip(' '.join(said[0].split()), 30)}")
    return "\n".join(_newest(list(dict.fromkeys(lines)), budget))


def fit_results(results: Sequence[str], budget: int) -> list[str]:
    """Tool results within a budget, oldest pruned first. There is always one for each call."""
    fitted: list[str] = []
    for result in reversed(results):
        # Half of what is left, so that one huge result cannot starve the others.
        fitted.append(clip(result, budget // 2) if budget > 20 else "[pruned]")
        budget -= tokens(fitted[-1])
    return fitted[::-1]


def _size(texts: Iterable[str]) -> int:
    return sum(tokens(text) + 1 for text in texts)


def _newest(texts: list[str], budget: int) -> list[str]:
    fitting = sum(total <= budget for total in accumulate(tokens(text) + 1 for text in reversed(texts)))
    return texts[len(texts) - fitting :]
