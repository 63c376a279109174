"""The query text model: features, weights and training."""
