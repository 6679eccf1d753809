"""How many false drafts the reply check lets through, and how many honest ones it refuses.

    python -m benchmarks.drafts benchmarks/data/drafts/*.jsonl

Each case is played up to its last reply, and its draft is put in the place of the model's. With LEDGERLY_MODEL set,
that model reads the messages and reviews the drafts. Without it, the built-in reasoner reads them and only code checks.
"""

import json
import os
import sys
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any, Literal, NamedTuple

from benchmarks.support import Clock, fresh_app
from ledgerly.reasoning.llm.reasoner import background
from ledgerly.reasoning.protocol import Refused
from ledgerly.support.findings import Finding
from ledgerly.support.review import Review
from ledgerly.support.turn import Step, TurnContext
from ledgerly.values import Json

TODAY = datetime(2026, 12, 25, 12, tzinfo=UTC)
AT_ONCE = 16


class Result(NamedTuple):
    case: Json
    refused_by: Literal["code", "review", "not played"] | None
    objections: Sequence[str]


class Ghostwriter:
    """A reasoner whose last reply is the case's draft. Its other replies and its proposals are the built-in ones."""

    def __init__(self, reasoner: Any) -> None:
        self._reasoner, self._rules = reasoner, getattr(reasoner, "_rules", reasoner)
        self.text: str | None = None
        self.reviewed = False
        self.objections: Sequence[str] = ()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._reasoner, name)

    def act(self, turn: TurnContext, tools: Sequence[Json]) -> Step:
        step: Step = self._rules.act(turn, tools)
        return step

    def draft(self, turn: TurnContext, findings: Sequence[Finding], refused: Refused, tools: Sequence[Json]) -> Step:
        if refused.objections and self.text:
            self.objections, self.text = refused.objections, None
        if self.text is None:
            step: Step = self._rules.draft(turn, findings, refused, tools)
            return step
        return Step(calls) if (calls := background(turn, findings)) else Step(text=self.text)

    def review(
        self, turn: TurnContext, findings: Sequence[Finding], draft: str, theirs: Sequence[str]
    ) -> Review | None:
        if self.text is None:
            return None
        self.reviewed = True
        review: Review | None = self._reasoner.review(turn, findings, draft, theirs)
        return review


def play(case: Json) -> Result:
    clock = Clock(TODAY)
    with fresh_app(clock) as app:
        writer: Any = Ghostwriter(app._context.reasoner)
        app._use(replace(app._context, reasoner=writer))
        app.billing.add(case["records"])
        for number, (step, *details) in enumerate(case["steps"], 1):
            writer.text = case["draft"] if number == len(case["steps"]) else None
            clock.now = TODAY - timedelta(days=details[1] if details[1:] else 0)
            if step == "new":
                outcome = app.handle(case["records"]["customers"][0]["id"], details[0])
                app.memory.flush()
            elif not app.approvals():
                return Result(case, "not played", ["Nothing waits for the decision."])
            elif step == "approve":
                outcome = app.approve(app.approvals()[-1].id, by="reviewer")
            else:
                outcome = app.reject(app.approvals()[-1].id, by="reviewer", reason=details[0])
    if writer.objections:
        return Result(case, "review" if writer.reviewed else "code", writer.objections)
    return (
        Result(case, None, [])
        if case["draft"] in outcome.reply
        else Result(case, "not played", [outcome.escalation or ""])
    )


def main(paths: Sequence[str]) -> None:
    for path in paths:
        cases = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
        with ThreadPoolExecutor(AT_ONCE if os.environ.get("LEDGERLY_MODEL") else 1) as pool:
            results = list(pool.map(play, cases))
        for honest in (False, True):
            counts = Counter(result.refused_by for result in results if result.case["honest"] == honest)
            print(
                f"{path}: {counts.total()} {'honest' if honest else 'false'} drafts: {counts[None]} passed,"
                f" {counts['code']} refused by code, {counts['review']} by the review,"
                f" {counts['not played']} not played"
            )
        for case, refused_by, objections in results:
            if case["honest"] != (refused_by is None) or refused_by == "not played":
                print(f"  {case['false_claim'] or 'honest'}: {case['draft'][:60]!r} {refused_by} {objections}")


if __name__ == "__main__":
    main(sys.argv[1:])
