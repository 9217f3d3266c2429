"""Slows the guessing of passwords.

A broker hides its clients' addresses, so all strangers share one allowance of wrong guesses. A
player who has been let in before has their own, and cannot be locked out by somebody else's.
"""

import math
from collections import deque

FREE_GUESSES = 5
SECONDS_A_GUESS = 2.0  # once the free ones are used up
_MOST_KNOWN = 10_000


class Guesses:
    def __init__(self) -> None:
        self._forgiven_at = {"": -math.inf}  # by key, when it has all its free guesses again
        self._recent: deque[tuple[str, bytes]] = deque(maxlen=64)

    def trust(self, key: str) -> None:
        self._forgiven_at[key] = self._forgiven_at.pop(key, -math.inf)
        if len(self._forgiven_at) > _MOST_KNOWN:
            del self._forgiven_at[next(filter(None, self._forgiven_at))]

    def must_wait(self, key: str, now: float) -> bool:
        """Then not even a right password is looked at, or a guesser would not have to wait."""
        return self._forgiven_at[self._payer(key)] - now > (FREE_GUESSES - 1) * SECONDS_A_GUESS

    def is_repeat(self, client_id: str, guess: bytes) -> bool:
        """A client says hello until it hears the answer, and that is one guess."""
        return (client_id, guess) in self._recent

    def count(self, key: str, client_id: str, guess: bytes, now: float) -> None:
        payer = self._payer(key)
        self._forgiven_at[payer] = max(now, self._forgiven_at[payer]) + SECONDS_A_GUESS
        self._recent.append((client_id, guess))

    def _payer(self, key: str) -> str:
        return key if key in self._forgiven_at else ""
