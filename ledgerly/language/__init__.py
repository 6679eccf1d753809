"""Reading text without an LLM: sentences, mood, keywords, dates, embeddings and a classifier."""
