"""Reading text without a model: sentences, their mood, keywords and dates. The rules are for English."""
