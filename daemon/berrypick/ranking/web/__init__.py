"""Reranking of web results: the context, observers, policies and parameters."""
