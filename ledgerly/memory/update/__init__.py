"""The update-or-forget stage: a fact is superseded, retracted or corrected, and unused memories fade."""
