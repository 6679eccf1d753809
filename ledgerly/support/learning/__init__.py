"""How the agent learns from people's verdicts. Start at `reflection.py`.

Learning can add a check or an escalation. It cannot loosen policy.
"""
