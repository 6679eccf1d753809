"""Every tool that a reasoner can call: the look-ups, our other tools, the user's tools, and one for each action.

None of them changes anything in billing. Calling an action only proposes it.
"""

import json
from collections.abc import Callable, Mapping
from functools import cached_property

from langchain_core.tools import BaseTool, ToolException
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import ValidationError

from ledgerly.agent import own_tools
from ledgerly.agent.tools import TOOLS, Scope
from ledgerly.billing.records import Evidence
from ledgerly.errors import InvalidInputError
from ledgerly.language.sentences import clip
from ledgerly.support.actions.base import Action
from ledgerly.support.long_histories import LONG
from ledgerly.support.look_ups import CLOCK_SKEW, LOOK_UPS
from ledgerly.support.turn import ToolCall
from ledgerly.values import Json, explain

LookUpRunner = Callable[[str, str], Evidence]
"""Runs a look-up, by name, for a customer. The guards do not rely on it: they read the backend themselves."""


class Toolbox:
    def __init__(
        self, look_up: LookUpRunner, tools: Mapping[str, BaseTool], actions: Mapping[str, type[Action]]
    ) -> None:
        self._look_up = look_up
        self._own = tools
        self._actions = actions

    @cached_property
    def schemas(self) -> list[Json]:
        """What a model is shown of each tool."""
        no_arguments = {"type": "object", "properties": {}}
        functions = [{"name": n, "description": t.description, "parameters": no_arguments} for n, t in LOOK_UPS.items()]
        for name, tool in {**TOOLS, **self._actions, **self._own}.items():
            functions.append(convert_to_openai_tool(tool)["function"] | {"name": name})  # type: ignore[arg-type]
        return [{"type": "function", "function": function} for function in functions]

    @cached_property
    def for_writing(self) -> list[Json]:
        """The schemas of the tools that a model may call while it writes: those that read, and `escalate`."""
        gone = {*self._actions, "save_memory", "pin_memory"}
        return [schema for schema in self.schemas if schema["function"]["name"] not in gone]

    def concludes(self, name: str) -> bool:
        """Whether the investigation is over once this tool has been called."""
        return name in self._actions or (name in TOOLS and TOOLS[name].concludes)

    def run(self, call: ToolCall, scope: Scope) -> tuple[ToolCall, Evidence]:
        """The call with its result, and the records that it read. A mistake goes back to the model as the result."""
        records, budget = Evidence(), scope.services.memory.policy.working.tool_tokens
        if call.result is not None:
            return call, records
        try:
            if call.name in LOOK_UPS:
                records = self._records(call.name, scope)
                result = clip(_newest_first(records, LOOK_UPS[call.name].gives), budget)
            elif call.name in self._own:
                result = clip(own_tools.run(self._own[call.name], call.args, scope.message.customer_id), budget)
            else:
                result = json.dumps(self._output(call, scope), ensure_ascii=False)
        except (ValidationError, InvalidInputError, ToolException) as error:
            result = f"Error: {explain(error) if isinstance(error, ValidationError) else error}"
        return call.replace(result=result), records

    def _records(self, name: str, scope: Scope) -> Evidence:
        """A look-up as of the message's time. Refunds and migrations are never hidden: they lessen what is owed."""
        records, limit = self._look_up(name, scope.message.customer_id), scope.message.at + CLOCK_SKEW
        return records.replace(charges=[charge for charge in records.charges if charge.created_at < limit])

    def _output(self, call: ToolCall, scope: Scope) -> Json:
        if call.name in TOOLS:
            return TOOLS[call.name].model_validate(call.args).run(scope)
        if call.name not in self._actions:
            names = [*LOOK_UPS, *TOOLS, *self._actions, *self._own]
            raise InvalidInputError(f"there is no such tool; the tools are {', '.join(names)}")
        self._actions[call.name].model_validate(call.args).vet_call(scope.services.backend, scope.message.customer_id)
        return {"status": "proposed; nothing has been paid or changed"}


def _newest_first(records: Evidence, fields: tuple[str, ...]) -> str:
    """The records as JSON, in the order in which a result that is cut to the budget loses the oldest."""
    newest = {name: some[: -LONG - 1 : -1] for name, some in records if isinstance(some, list)}
    shown = records.replace(**newest).model_dump(mode="json", include=set(fields), exclude_none=True)
    return json.dumps(shown, ensure_ascii=False)
