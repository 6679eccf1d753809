"""SQL holds the records, Chroma holds their vectors, and a checkpointer holds each thread."""
