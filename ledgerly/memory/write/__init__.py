"""The write stage: an observation is queued, judged by the gate, stored as memories, and linked to others."""
