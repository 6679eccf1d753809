"""Reads LoCoMo and BEAM as histories to remember, each with questions and the turns that answer them."""

import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ledgerly.values import Json

CATEGORIES = {1: "multi-hop", 2: "temporal", 3: "open-domain", 4: "single-hop"}


class Question(NamedTuple):
    text: str
    category: str
    evidence: list[str]


class History(NamedTuple):
    id: str
    turns: dict[str, Json]
    """The arguments of `remember`, by the turn's id."""
    questions: list[Question]


def read_locomo(path: Path) -> Iterator[History]:
    for sample in json.loads(path.read_text("utf-8")):
        turns, questions = dict(turns_of(sample["conversation"])), []
        for qa in (qa for qa in sample["qa"] if qa["category"] in CATEGORIES):
            named = dict.fromkeys(re.findall(r"D\d+:\d+", " ".join(qa["evidence"])))
            if evidence := [id for id in named if id in turns]:
                questions.append(Question(qa["question"], CATEGORIES[qa["category"]], evidence))
        yield History(sample["sample_id"], turns, questions)


def turns_of(conversation: Json) -> Iterator[tuple[str, Json]]:
    for part in (key for key in conversation if re.fullmatch(r"session_\d+", key)):
        at = datetime.strptime(conversation[f"{part}_date_time"], "%I:%M %p on %d %B, %Y").replace(tzinfo=UTC)
        for turn in conversation[part]:
            photo = f" [photo: {turn['blip_caption']}]" if turn.get("blip_caption") else ""
            yield (
                turn["dia_id"],
                {"text": turn["text"] + photo, "speaker": turn["speaker"], "ticket_id": part, "at": at},
            )


def read_beam(path: Path) -> Iterator[History]:
    for chat in json.loads(path.read_text("utf-8")):
        turns = {
            str(turn["id"]): {
                "text": turn["text"],
                "ticket_id": str(turn["part"]),
                "at": datetime.fromisoformat(turn["at"]).replace(tzinfo=UTC),
            }
            for turn in chat["turns"]
        }
        questions = [Question(q["question"], q["kind"], list(map(str, q["evidence"]))) for q in chat["questions"]]
        yield History(chat["id"], turns, questions)
