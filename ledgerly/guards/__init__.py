"""Checks that hold whichever reasoner runs. They keep patterns of their own, so as not to depend on a model."""
