"""Rules for events that a browser captured before it received a pause, exclusion or erasure."""
