"""Intent classification: features, observers, their fusion and training."""
