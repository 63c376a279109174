"""The channel model: which channels the user is likely to watch now."""
