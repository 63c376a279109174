"""Erasure, exclusions, retention, and the admission of events that a browser sends."""
