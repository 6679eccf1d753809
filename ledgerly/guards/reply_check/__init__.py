"""The check that every draft must pass before it is sent. Start at `checks`."""
