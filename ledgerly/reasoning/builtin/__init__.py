"""The reasoner that needs no key. The English rules for reading a message are all here. Start at `reasoner`."""
