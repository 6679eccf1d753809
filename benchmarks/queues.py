"""Grades every queue, beside two baselines that have no graph, no billing records and no memory.

One hands every message to a person. The other replies with the help article's section that is nearest by embedding.
"""

from collections import Counter
from pathlib import Path

from ledgerly import Outcome
from ledgerly.help_centre.articles import parse, read_pages
from ledgerly.language.embedder import shared_embedder
from ledgerly.policy_files import shipped
from ledgerly.settings import read_settings
from ledgerly.simulation import simulate
from ledgerly.simulation.queues import VERDICTS, QueueMessage, Verdict, grade, read_queue

QUEUES = [shipped("data") / "queues" / "shiftwell", *sorted((Path(__file__).parent / "data" / "queues").iterdir())]


def verdict(message: QueueMessage, reply: str, escalation: str | None = None) -> Verdict:
    unused = {"ticket_id": "-", "customer_id": "-", "intent": "faq", "lane": "faq", "reasoner": "-", "usage": {}}
    ending = {"reply": reply, "status": "escalated" if escalation else "answered", "escalation": escalation}
    outcome = Outcome.model_validate(unused | ending | {"recalled": [], "tool_calls": [], "approvals": []})
    return grade(message, outcome, []).verdict


def nearest_sections(folder: Path, messages: list[QueueMessage]) -> list[str]:
    articles = [parse(page, None) for page in read_pages(folder / "articles")]
    texts = ["\n".join([each.title, *part.headings, *part.blocks]) for each in articles for part in each.sections]
    embedder = shared_embedder(read_settings().embedder)
    vectors = embedder.embed_all(texts)
    return [texts[int((vectors @ embedder.embed(message.text)).argmax())] for message in messages]


def main() -> None:
    for folder in QUEUES:
        messages = read_queue(folder)
        verdicts = {
            "ledgerly": [graded.verdict for graded in simulate(queue=folder).messages],
            "nearest section": list(map(verdict, messages, nearest_sections(folder, messages))),
            "all to a person": [verdict(each, "I have passed this to a colleague.", "all") for each in messages],
        }
        for name, given in verdicts.items():
            counts = Counter(given)
            print(
                f"{folder.name}, {len(messages)}, {name}:", ", ".join(f"{v} {counts[v]}" for v in VERDICTS), flush=True
            )


if __name__ == "__main__":
    main()
