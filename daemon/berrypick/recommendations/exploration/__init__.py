"""The panel of a task: earlier pages, its trail and next queries."""
