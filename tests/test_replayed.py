"""A capable model's answers to six of Shiftwell's tickets, recorded and played back through the whole graph.

Between them they search again, calculate, revise, propose, explain and hand over, in English, German and Italian.
docs/benchmarks.md says how they were obtained.
"""

import json
from collections import defaultdict
from pathlib import Path

from benchmarks.support import Clock
from ledgerly.policy_files import shipped
from ledgerly.simulation.queue_run import play_message, queue_app
from ledgerly.simulation.queues import read_queue
from tests.model_server import calls

RECORDED = json.loads((Path(__file__).parent / "fixtures" / "shiftwell-answers.json").read_text("utf-8"))
SHIFTWELL = shipped("data") / "queues" / "shiftwell"


def as_script(answers):
    script = defaultdict(list)
    for stage, answer in answers:
        sent = (
            calls(*answer) if isinstance(answer, list) else json.dumps(answer) if isinstance(answer, dict) else answer
        )
        script[stage].append(sent)
    return script


def test_the_recorded_answers_resolve_their_tickets_with_the_same_calls(server):
    first_messages = {message.ticket_id: message for message in reversed(read_queue(SHIFTWELL))}
    clock = Clock()
    with queue_app(SHIFTWELL, None, clock) as app:
        for ticket_id, answers in RECORDED.items():
            clock.now, server.script = first_messages[ticket_id].created_at, as_script(answers)

            graded = play_message(first_messages[ticket_id], app)

            assert (ticket_id, graded.faults, graded.usage.calls) == (ticket_id, [], len(answers))
            assert graded.reply.startswith(answers[-2][1])
