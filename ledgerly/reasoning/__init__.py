"""The two reasoners, and the assessment by code that neither of them can overrule."""
