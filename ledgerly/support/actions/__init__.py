"""Gated actions: what the agent can propose, and only a person can approve. Each is one file. Start at `base`."""
