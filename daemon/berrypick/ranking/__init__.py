"""Reranking of result lists. `web` and `video` each configure the one `reranker`."""
