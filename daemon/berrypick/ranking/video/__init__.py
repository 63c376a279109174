"""Reranking of YouTube cards: the context, observers, policies and parameters."""
