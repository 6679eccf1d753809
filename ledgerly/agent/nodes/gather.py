"""The complex lane makes its look-ups in parallel, one in each run of this node."""

from typing import NotRequired

from langgraph.runtime import Runtime
from typing_extensions import TypedDict

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.tools import make_calls
from ledgerly.agent.state import Update
from ledgerly.support.interpretation import RecordRef
from ledgerly.support.tickets import Message
from ledgerly.support.turn import ToolCall
from ledgerly.values import Json


class LookUpTask(TypedDict):
    message: Json
    tool: str
    named: NotRequired[list[Json]]
    """The records that the message points to."""


def gather(task: LookUpTask, runtime: Runtime[Context]) -> Update:
    call = ToolCall(name=task["tool"], args={}, id=f"call_0_{task['tool']}")
    named = [RecordRef.model_validate(about) for about in task.get("named", [])]
    return make_calls([call], Message.model_validate(task["message"]), runtime.context, named).as_update()
