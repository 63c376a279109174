"""The search-log format, its conversion to and from events, and replay."""
