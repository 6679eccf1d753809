"""How the agent learns from people's verdicts. `reflection` makes lessons, and `enforcement` applies them.

A lesson can add a check or an escalation, and cannot loosen policy. `answers` turns the team's replies into answers.
"""
