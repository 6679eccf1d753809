"""The parts that a user brings. Each is checked at the start, and a bad one is refused with its name and the cause."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from inspect import iscoroutinefunction, signature
from typing import TYPE_CHECKING, Any

from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from ledgerly.agent.own_tools import arguments_of
from ledgerly.agent.tools import TOOLS
from ledgerly.billing.backend import Backend
from ledgerly.errors import InvalidInputError
from ledgerly.own_models import check_methods, check_models, named
from ledgerly.support.actions.base import Action
from ledgerly.support.actions.plan_change import PlanChange
from ledgerly.support.actions.refund import Refund
from ledgerly.support.intents import BUILT_IN
from ledgerly.support.look_ups import LOOK_UPS

if TYPE_CHECKING:
    from langchain_core.embeddings import Embeddings
    from langchain_core.language_models import BaseChatModel

OUR_ACTIONS: dict[str, type[Action]] = {action.name: action for action in (Refund, PlanChange)}
_BACKEND_METHODS = [name for name in vars(Backend) if not name.startswith("_")]
_ACTION_METHODS = [name for name in vars(Action) if not name.startswith(("_", "model_"))]


@dataclass(frozen=True)
class Parts:
    model: "BaseChatModel | None" = None
    embeddings: "Embeddings | None" = None
    billing: Backend | None = None
    tools: Mapping[str, BaseTool] = field(default_factory=dict)
    actions: Mapping[str, type[Action]] = field(default_factory=dict)


def checked_parts(model: Any, embeddings: Any, billing: Any, tools: Iterable[Any], actions: Iterable[Any]) -> Parts:
    check_models(model, embeddings)
    if billing is not None:
        check_methods("billing", billing, _BACKEND_METHODS, "a ledgerly.billing.Backend")
    taken = {*LOOK_UPS, *TOOLS, *OUR_ACTIONS}
    own_tools = {_claimed(tool.name, "tools", taken): tool for tool in map(_checked_tool, _listed("tools", tools))}
    own_actions = map(_checked_action, _listed("actions", actions))
    taken |= BUILT_IN.keys()  # an action is an intent too
    return Parts(model, embeddings, billing, own_tools, {_claimed(a.name, "actions", taken): a for a in own_actions})


def _listed(argument: str, parts: Iterable[Any] | None) -> list[Any]:
    if isinstance(parts, BaseTool | type | str) or not isinstance(parts or (), Iterable):
        raise InvalidInputError(f"{argument}: expected a list, and got {named(parts)}. Put it in brackets.")
    return list(parts or ())


def _checked_tool(tool: object) -> BaseTool:
    if not isinstance(tool, BaseTool):
        raise InvalidInputError(f"tools: {named(tool)} is not a LangChain tool. Decorate it with @tool.")
    shown = _schema("tools", tool.name, tool)
    if customer := next(_customer_arguments(shown), None):
        raise InvalidInputError(
            f"tools: {tool.name} would let the model choose {customer}, and so read another customer's data."
            " Declare it as `customer_id: Annotated[str, InjectedToolArg]`, and Ledgerly fills it in."
        )
    for name, required in arguments_of(tool).items():
        if required and name != "customer_id" and name not in shown.get("properties", {}):
            raise InvalidInputError(f"tools: {tool.name} wants {name} injected. Ledgerly injects only customer_id.")
    return tool


def _checked_action(action: object) -> type[Action]:
    if not (isinstance(action, type) and issubclass(action, Action)):
        hint = " Give the class, and not an instance." * isinstance(action, Action)
        raise InvalidInputError(f"actions: {named(action)} is not a subclass of ledgerly.Action.{hint}")
    if fault := _fault_of(action):
        raise InvalidInputError(f"actions: {action.__name__} {fault}.")
    return action


def _fault_of(action: type[Action]) -> str | None:
    if hidden := [name for name in ("name", *_ACTION_METHODS) if name in action.model_fields]:
        way_out = "Annotate it as a ClassVar" if hidden[0] in ("name", "examples") else "Call it something else"
        return f"has a field called {hidden[0]}, which hides Action's own. {way_out}"
    if not isinstance(getattr(action, "name", None), str):
        return 'has no name. Add one, as in `name: ClassVar[str] = "extend_trial"`'
    if not (action.__doc__ or "").strip():
        return "has no docstring. The model and the reviewer read it to know what it does"
    if isinstance(action.examples, str) or not all(isinstance(text, str) and text.strip() for text in action.examples):
        return "has examples that are not a list of sentences"
    if action.run is Action.run:
        return "has no run method. Add `def run(self, customer_id, key)`"
    for name, arguments in (("run", ("self", "customer_id", "key")), ("check", ("self", "account"))):
        if iscoroutinefunction(method := getattr(action, name)):
            return f"has an async {name}. Make it a plain method"
        try:
            signature(method).bind(*arguments)
        except TypeError:
            return f"must have {name}({', '.join(arguments)})"
    if customer := next(_customer_arguments(_schema("actions", action.__name__, action)), None):
        return f"would let the model choose {customer}. Remove that field: run is given the ticket's customer"
    return None


def _schema(argument: str, name: str, part: Any) -> dict[str, Any]:
    """The arguments that a model would be shown."""
    try:
        return dict(convert_to_openai_tool(part)["function"].get("parameters", {}))
    except Exception as error:
        raise InvalidInputError(f"{argument}: the arguments of {name} cannot be described in JSON: {error}") from None


def _customer_arguments(schema: object) -> Iterator[str]:
    """The arguments, at any depth, that are some spelling of customer_id."""
    if isinstance(schema, dict):
        yield from (name for name in schema.get("properties", {}) if re.fullmatch(r"(?i)customer[\W_]*ids?", name))
    for inner in schema.values() if isinstance(schema, dict) else schema if isinstance(schema, list) else ():
        yield from _customer_arguments(inner)


def _claimed(name: str, argument: str, taken: set[str]) -> str:
    if not re.fullmatch(r"[A-Za-z][\w-]{0,63}", name, re.ASCII):
        raise InvalidInputError(f"{argument}: {name!r} is no name for a tool. Use letters, digits and underscores.")
    if name in taken:
        raise InvalidInputError(f"{argument}: the name {name} is taken by another tool, action or intent.")
    taken.add(name)
    return name
