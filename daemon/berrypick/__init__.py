"""Berrypick adapts search and YouTube pages to why you came, on your own machine."""

__version__ = "0.2.0"
