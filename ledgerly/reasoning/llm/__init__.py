"""The reasoner that calls a language model. Start at `reasoner`."""
