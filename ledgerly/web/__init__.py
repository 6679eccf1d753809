"""The console and the JSON API. Start at `server.py`."""
