"""One-time pairing codes, for sandboxed browsers that cannot start the native host."""

import secrets
from dataclasses import dataclass

CODE_LIFETIME_MINUTES = 5
_MAX_ATTEMPTS = 5
# No vowels, so a code spells no word, and no digits, so it is distinct from the port before it.
_ALPHABET = "BCDFGHJKLMNPQRSTVWXZ"


@dataclass
class PairingCode:
    secret: str = ""
    expires_at: float = 0
    remaining_attempts: int = 0

    def renew_secret(self, now: float) -> None:
        self.secret = "".join(secrets.choice(_ALPHABET) for _ in range(8))
        self.expires_at = now + 60 * CODE_LIFETIME_MINUTES
        self.remaining_attempts = _MAX_ATTEMPTS

    def is_valid(self, now: float) -> bool:
        return self.remaining_attempts > 0 and now <= self.expires_at
