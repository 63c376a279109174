"""The task-boundary model: features of a pair of searches, weights and training."""
