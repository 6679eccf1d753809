"""Evidence recall on LoCoMo through `remember_many` and `recall`, and what each part of the ranking adds."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import typer

from benchmarks.support import Clock, fresh_app
from ledgerly import Ledgerly
from ledgerly.values import Json

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


class Question(NamedTuple):
    customer_id: str
    asked_at: datetime
    text: str
    category: int
    evidence: list[str | None]
    """The memory that each evidence turn became. A turn that the gate refused has none, and counts as missed."""


def main(locomo: Path, ablate: bool = True) -> None:
    clock = Clock()
    with fresh_app(clock) as app:
        questions = [q for sample in json.loads(locomo.read_text("utf-8")) for q in load(app, clock, sample)]
        shares = score(app, clock, questions)
        print(f"{len(questions)} questions: recall@10 {mean(shares):.3f}, hit@10 {mean(s > 0 for s in shares):.3f}")
        for number, name in CATEGORIES.items():
            some = [share for share, question in zip(shares, questions, strict=True) if question.category == number]
            print(f"  {name:12} {len(some):4} questions  {mean(some):.3f}")

        policy = app.memory.policy
        parts = policy.recall.parts
        for number, (name, _) in enumerate(parts if ablate else ()):
            results = []
            for off in ([later for later, _ in parts][number + 1 :], [name]):
                recall = policy.recall.replace(parts=parts.replace(**dict.fromkeys(off, 0)))
                app.memory.policy = policy.replace(recall=recall)
                results.append(mean(score(app, clock, questions)))
            print(
                f"  {name:12} with those above {results[0]:.3f}   all but it {results[1]:.3f}",
                flush=True,
            )


def load(app: Ledgerly, clock: Clock, sample: Json) -> Iterator[Question]:
    turns = dict(turns_of(sample["conversation"]))
    clock.now = max(turn["at"] for turn in turns.values()) + timedelta(days=1)
    written = app.memory.remember_many(sample["sample_id"], turns.values())
    ids = {turn: memory.id if memory else None for turn, memory in zip(turns, written, strict=True)}
    for qa in sample["qa"]:
        named = dict.fromkeys(re.findall(r"D\d+:\d+", " ".join(qa["evidence"])))
        evidence = [ids[turn] for turn in named if turn in ids]
        if qa["category"] in CATEGORIES and evidence:
            yield Question(sample["sample_id"], clock.now, qa["question"], qa["category"], evidence)


def turns_of(conversation: Json) -> Iterator[tuple[str, Json]]:
    for part in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
        at = datetime.strptime(conversation[f"{part}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in conversation[part]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield (
                turn["dia_id"],
                {"text": turn["text"] + photo, "speaker": turn["speaker"], "ticket_id": part, "at": at},
            )


def score(app: Ledgerly, clock: Clock, questions: list[Question]) -> list[float]:
    shares = []
    for question in questions:
        clock.now = question.asked_at
        found = {entry.memory.id for entry in app.memory.recall(question.customer_id, question.text, k=10)}
        shares.append(mean(id in found for id in question.evidence))
    return shares


if __name__ == "__main__":
    typer.run(main)
