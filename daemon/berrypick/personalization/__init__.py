"""Models of one user, derived from their history: re-finding, channels and clicks."""
