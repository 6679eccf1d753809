"""Evidence recall@10 on LoCoMo and BEAM, beside plain fusion, and what each part of the ranking adds."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from pathlib import Path
from statistics import mean

import numpy as np
import typer

from benchmarks.conversations import History, read_beam, read_locomo
from benchmarks.support import Clock, fresh_app
from ledgerly import Ledgerly
from ledgerly.language.embedder import shared_embedder
from ledgerly.language.terms import terms
from ledgerly.settings import read_settings

K = 10
Ids = dict[str, str | None]
"""The memory that each turn became. A turn that the gate refused has none, and counts as missed."""


def main(locomo: Path | None = None, beam: Path | None = None, ablate: bool = True) -> None:
    if not (locomo or beam):
        raise typer.BadParameter("Give --locomo, --beam or both.")
    for name, path, read in (("LoCoMo", locomo, read_locomo), ("BEAM", beam, read_beam)):
        if path:
            report(name, list(read(path)), ablate)


def report(name: str, histories: list[History], ablate: bool) -> None:
    clock = Clock()
    categories = [question.category for history in histories for question in history.questions]
    with fresh_app(clock) as app:
        stored = [remember(app, clock, history) for history in histories]

        def scores() -> list[float]:
            return [share for pair in zip(histories, stored, strict=True) for share in ours(app, clock, *pair)]

        shares, fused = scores(), [share for history in histories for share in plain_fusion(history)]
        print(f"{name}, {len(shares)} questions")
        for label, some in (("Ledgerly", shares), ("plain fusion", fused)):
            print(f"  {label:26} recall@10 {mean(some):.3f}   hit@10 {mean(share > 0 for share in some):.3f}")
        for category, count in Counter(categories).items():
            both = (mean(s for s, c in zip(some, categories, strict=True) if c == category) for some in (shares, fused))
            print(f"    {category:24} {count:4} questions  {{:.3f}}, fusion {{:.3f}}".format(*both))

        policy = app.memory.policy
        for part, _ in policy.recall.parts if ablate else ():
            parts = policy.recall.parts.replace(**{part: 0})
            app.memory.policy = policy.replace(recall=policy.recall.replace(parts=parts))
            print(f"  without {part:18} {mean(scores()):.3f}", flush=True)


def remember(app: Ledgerly, clock: Clock, history: History) -> Ids:
    move_past(clock, history)
    written = app.memory.remember_many(history.id, history.turns.values())
    return {turn: memory.id if memory else None for turn, memory in zip(history.turns, written, strict=True)}


def move_past(clock: Clock, history: History) -> None:
    clock.now = max(turn["at"] for turn in history.turns.values()) + timedelta(days=1)


def ours(app: Ledgerly, clock: Clock, history: History, ids: Ids) -> Iterator[float]:
    move_past(clock, history)
    for question in history.questions:
        found = {entry.memory.id for entry in app.memory.recall(history.id, question.text, k=K)}
        yield mean(ids.get(turn) in found for turn in question.evidence)


def plain_fusion(history: History) -> Iterator[float]:
    """BM25 and cosine, each as a share of its best, added up. A turn is read with its speaker's name."""
    embedder, ids = shared_embedder(read_settings().embedder), list(history.turns)
    texts = [
        f"{turn['speaker']}: {turn['text']}" if "speaker" in turn else turn["text"] for turn in history.turns.values()
    ]
    vectors, counts = embedder.embed_all(texts), [Counter(terms(text)) for text in texts]
    lengths = np.array([each.total() for each in counts])
    for question in history.questions:
        bm25 = np.zeros(len(ids))
        for term in set(terms(question.text)):
            times = np.array([each[term] for each in counts])
            rarity = np.log1p((len(ids) - np.count_nonzero(times) + 0.5) / (np.count_nonzero(times) + 0.5))
            bm25 += rarity * times * 2.2 / (times + 1.2 * (0.25 + 0.75 * lengths / lengths.mean()))
        cosine = vectors @ embedder.embed(question.text)
        best = np.argsort(-(bm25 / max(bm25.max(), 1e-9) + cosine / cosine.max()))[:K]
        yield mean(turn in {ids[row] for row in best} for turn in question.evidence)


if __name__ == "__main__":
    typer.run(main)
