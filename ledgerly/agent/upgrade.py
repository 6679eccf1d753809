"""Reads a checkpoint of the first release, whose state was some thirty flat keys.

What lasts from turn to turn is carried over. A turn that was cut short is run again from its beginning, which every
node allows. The runner calls this once for an old thread, before it runs anything on it.
"""

from collections.abc import Collection
from typing import NamedTuple

from langchain_core.messages import AIMessage, HumanMessage

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.receive import turn_for
from ledgerly.agent.state import ThreadState, Update, new_turn
from ledgerly.memory.working import WorkingMemory
from ledgerly.support.findings import Question
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.recall import Recollection
from ledgerly.support.registry import CHATTER
from ledgerly.support.tickets import Message, Outcome
from ledgerly.values import Json

_BETWEEN_TURNS = {"__start__", "receive", "human_approval"}


class Upgraded(NamedTuple):
    state: Update
    after: str
    """The node after which the thread goes on."""


def is_old(values: Json) -> bool:
    return "message" in values and "thread" not in values


def working_memory(values: Json) -> WorkingMemory:
    """A thread's working memory, from a checkpoint of either format."""
    return WorkingMemory.model_validate(values.get("thread", values).get("working", {}))


def upgrade(state: Json, next_nodes: Collection[str], context: Context) -> Upgraded:
    message, working = Message.model_validate(state["message"]), working_memory(state)
    outcome = Outcome.model_validate(state["outcome"]) if state.get("outcome") else None
    thread = ThreadState(
        working=working,
        question=_question(state["question"], message, context) if state.get("question") else None,
        waiting=state.get("waiting", []),
        under_way=bool(outcome and outcome.intent not in CHATTER),
    )
    turn = turn_for(message, context)
    said = [(HumanMessage if line.speaker == "customer" else AIMessage)(line.text) for line in working.turns]
    kept = new_turn() | Update(thread=thread, turn=turn, messages=list(said))
    cut_short = not _BETWEEN_TURNS.issuperset(next_nodes)
    if cut_short and not state["decided"]:
        return Upgraded(kept | Update(messages=[*said, HumanMessage(message.text, id=message.id)]), "receive")

    requests = [Request(intent=part["intent"], quote=part["text"]) for part in state["parts"]]
    memory = Recollection.model_validate({name: state[name] for name in ("profile", "recalled", "links")})
    kept |= Update(interpretation=Interpretation(requests=requests), memory=memory, outcome=outcome)
    if cut_short:
        return Upgraded(kept | Update(turn=turn.replace(decided=state["decided"])), "human_approval")
    return Upgraded(kept, "record")


def _question(old: Json, message: Message, context: Context) -> Question:
    """An old question held only the words of its request, so the built-in rules read those."""
    request = context.learner.reread(old["intent"], old["text"], message.at)
    return Question(request=request.replace(wants="action"), on_yes=old["on_yes"], optional=old["optional"])
