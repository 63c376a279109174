"""Time-ordered ids, which keep new rows adjacent in an index."""

from hashlib import blake2b

from numpy import base_repr


def create_stable_id(at: float, *identity: object) -> str:
    """Return a deterministic id for `at` (Unix time) and `identity`, so imports are idempotent."""
    digest = blake2b(repr(identity).encode(), digest_size=6).digest()
    return f"{base_repr(int(at), 36):0>7}{base_repr(int.from_bytes(digest), 36):0>10}".lower()
