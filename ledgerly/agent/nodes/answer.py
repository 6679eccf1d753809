"""The FAQ lane needs no investigation: at most a search of the help articles for each question."""

from langgraph.runtime import Runtime

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.tools import make_calls, numbered
from ledgerly.agent.state import State, Update
from ledgerly.support.turn import ToolCall, TurnContext


def answer(state: State, runtime: Runtime[Context]) -> Update:
    context = runtime.context
    return make_calls(numbered(searches(context.view(state)), state), state.current.message, context).as_update()


def searches(turn: TurnContext) -> list[ToolCall]:
    """A search for each question that has had none."""
    searched = [call.args.get("query") for call in turn.called("search_policy")]
    questions = dict.fromkeys(request.search_text for request in turn.requests if request.intent == "faq")
    return [ToolCall(name="search_policy", args={"query": query}) for query in questions if query not in searched]
