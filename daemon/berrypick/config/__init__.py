"""The home directory, the settings in it, and the rules of the search sites."""
