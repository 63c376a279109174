"""History search: BM25, sentence embeddings and usage, over one index."""
