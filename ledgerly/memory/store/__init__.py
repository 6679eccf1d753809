"""Where memories are kept: in SQL, which is the truth, with a snapshot in RAM and vectors in Chroma."""
