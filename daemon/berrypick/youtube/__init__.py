"""Fetching from YouTube without an API key: requests, their schedule and cache, and parsing."""
