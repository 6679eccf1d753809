"""Makes a thread's state anew from the records, for when its checkpoints have been lost.

The messages, the outcomes and the approvals are all in SQL. An open question is not, and neither is which published
answers the last reply used, so those two are forgotten.
"""

from langchain_core.messages import AIMessage, HumanMessage

from ledgerly.agent.context import Context
from ledgerly.agent.nodes.receive import turn_for
from ledgerly.agent.state import MESSAGE_TOKENS, ThreadState, Update, new_turn
from ledgerly.language.sentences import clip
from ledgerly.memory.working import Line, WorkingMemory, gist, rules_in
from ledgerly.support.interpretation import Interpretation, Request
from ledgerly.support.recall import Recollection
from ledgerly.support.registry import CHATTER
from ledgerly.support.tickets import Turn


def rebuilt(ticket_id: str, context: Context) -> Update | None:
    """The state as the last recorded turn left it, or None if no turn has been recorded."""
    turns = context.tickets.turns(ticket_id)
    while turns and not turns[-1].outcome:
        turns.pop()  # the next turn takes these in
    if not turns or not (outcome := turns[-1].outcome):
        return None
    unanswered = context.tickets.unanswered(ticket_id)
    message = [each for each in context.tickets.messages(ticket_id) if each not in unanswered][-1]
    ticket, working = context.tickets.require(ticket_id), _working_memory(turns, context)
    waiting = [
        approval.id
        for approval in context.approvals.history(ticket.customer_id)
        if approval.ticket_id == ticket_id and (approval.result is None or approval.id in ticket.waiting_on)
    ]
    under_way = any(turn.outcome and turn.outcome.intent not in CHATTER for turn in turns)
    said = [(line.speaker, clip(line.text, MESSAGE_TOKENS)) for line in working.turns]
    return new_turn() | Update(
        thread=ThreadState(working=working, waiting=waiting, under_way=under_way),
        turn=turn_for(message, context),
        messages=[(HumanMessage if speaker == "customer" else AIMessage)(text) for speaker, text in said],
        interpretation=Interpretation(requests=[Request(intent=outcome.intent, quote=message.text)]),
        memory=Recollection(profile=context.memory.profile(ticket.customer_id)),
        outcome=outcome,
    )


def _working_memory(turns: list[Turn], context: Context) -> WorkingMemory:
    working, budget = WorkingMemory(), context.memory.policy.working
    for turn in turns:
        lines = [] if turn.speaker == "reviewer" else [Line(speaker=turn.speaker, text=turn.text)]
        lines += [Line(speaker="agent", text=turn.outcome.reply)] if turn.outcome else []
        if turn.speaker == "customer":
            working = working.with_pins(rules_in(context.screening.sift(turn.text).kept), budget)
        for line in lines:
            working = working.with_turn(line, budget, gist, may_pin=False)
    return working
