"""Offline evaluation of intent classification and ranking."""
