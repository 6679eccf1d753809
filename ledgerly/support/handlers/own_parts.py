"""Findings from the parts that a user has added: their intents, their tools and their actions."""

import logging
from collections.abc import Iterator

from ledgerly.language.sentences import clip
from ledgerly.support.actions.base import Action
from ledgerly.support.findings import Finding, found, handed_over
from ledgerly.support.handlers.help_centre import answer_to
from ledgerly.support.interpretation import Request
from ledgerly.support.turn import ToolCall, TurnContext

log = logging.getLogger(__name__)

TOLD_TOKENS = 500
"""The most of a tool's result that a reply repeats."""


def follow_runbook(request: Request, turn: TurnContext) -> list[Finding]:
    """Handle an intent added in `intents.yaml`. `from_calls` reports its calls; with none, a person takes it."""
    if articles := answer_to(request, turn):
        return articles
    own = {*turn.registry.own_tools, *own_actions(turn)}
    named = {tool for runbook in turn.runbooks if runbook.serves(request.intent) for tool in runbook.tools}
    if turn.called("escalate") or any(call.name in (own & named or own) for call in turn.calls):
        return []
    return [handed_over(f"nothing that the agent can look up answers this {request.intent.replace('_', ' ')}")]


def action_request(request: Request, turn: TurnContext) -> list[Finding]:
    """For the intent of a user's action. `from_calls` proposes it, once the reasoner has called it."""
    if any(call.name == request.intent for call in turn.calls):
        return []
    return [handed_over(f"the customer asks about {request.intent}, and the reasoner did not propose it")]


def from_calls(turn: TurnContext) -> Iterator[Finding]:
    """What the user's tools returned, and each of their actions that was called and passes its check."""
    actions = own_actions(turn)
    for call in (call for call in turn.calls if call.name in actions or call.name in turn.registry.own_tools):
        if not call.succeeded:
            if not turn.called(call.name):
                yield handed_over(f"{call.name} could not be called: {(call.result or '').removeprefix('Error: ')}")
        elif call.name in actions:
            yield _proposed(actions[call.name], call, turn)
        elif text := clip(call.result or "", TOLD_TOKENS).strip():
            yield found("tool_result", tool=call.name, text=text).replace(quotes=[text, *text.splitlines()])
        else:
            yield handed_over(f"{call.name} returned nothing")


def is_for_own_parts(request: Request, turn: TurnContext) -> bool:
    return turn.registry.intent(request.intent).handler in (follow_runbook, action_request)


def own_actions(turn: TurnContext) -> dict[str, type[Action]]:
    """The actions that are asked for by an intent of their own name, which ours are not."""
    return {name: action for name, action in turn.registry.actions.items() if name in turn.registry.intents}


def _proposed(kind: type[Action], call: ToolCall, turn: TurnContext) -> Finding:
    if turn.suspected_injection:
        return handed_over(f"{call.name} was asked for in a message with a quarantined sentence")
    action = kind.model_validate(call.args)
    try:
        why_not = action.check(turn.evidence)
    except Exception as error:
        log.warning("The check of %s failed", call.name, exc_info=True)
        why_not = f"its check failed with {type(error).__name__}: {error}"
    if why_not:
        return found("needs_review").replace(escalation=f"{call.name} was not proposed: {why_not}")
    return found("action_proposed", what=call.name.replace("_", " ")).replace(proposal=action.as_proposal())
