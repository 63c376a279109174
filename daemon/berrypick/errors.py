"""The exception whose message is shown to the user verbatim."""


class BerrypickError(Exception):
    """Its message names the cause and, where there is one, the fix."""
