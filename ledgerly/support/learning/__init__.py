"""How the agent learns from people's verdicts. `reflection` makes lessons, and `enforcement` applies them.

Learning can add a check or an escalation. It cannot loosen policy.
"""
