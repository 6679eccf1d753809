"""The four kinds of long-term memory: `episodic`, `semantic`, `procedural` and `reflective`."""
