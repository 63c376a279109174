"""Observers of YouTube cards. Each maps a `VideoRankingContext` to evidence by rank."""
