"""Durations in seconds, the unit of the log and the protocol."""

HOUR = 3600
DAY = 24 * HOUR
