"""Observers of web results. Each maps a `WebRankingContext` to evidence by rank."""
