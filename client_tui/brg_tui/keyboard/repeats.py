"""Tells a key that is held down from one that is pressed again.

Most terminals send both alike. A held key is one press, a pause, and then a quick run, so its
first repeat can be known only by waiting to see whether a run follows.
"""

import asyncio
from collections import deque
from time import perf_counter  # the clock of Textual's events

from textual.events import Key

_PAUSE = 0.8  # seconds; keyboards wait for up to 0.66 before they repeat
_BEAT = 0.11  # and then repeat at least every 0.09, which is quicker than a finger
_STUTTER = 0.25  # a gap that a slow link may leave in a run
_RUN = 3  # keys; a script may send two at once, and mean both


class MarkedRepeat(Key):
    """The terminal itself has said that the key is being held."""


class Repeats:
    def __init__(self) -> None:
        self._waiting: deque[tuple[str, float]] = deque()  # have arrived, and are not yet judged
        self._last: tuple[str, float] | None = None
        self._is_held = False

    def arrive(self, event: Key) -> None:
        self._waiting.append((event.key, event.time))

    async def is_repeat(self, event: Key, *, matters: bool) -> bool:
        """Call it for each key in the order of arrival. It waits only if the answer `matters`."""
        key, time = self._waiting.popleft()
        # The very first key may have been held since before this app began.
        last, since = self._last or (key, time)
        self._last = key, time
        if not matters or isinstance(event, MarkedRepeat):
            self._is_held = matters
        elif key != last or time - since > _PAUSE:
            self._is_held = False
        elif not self._is_held or time - since > _STUTTER:
            self._is_held = await self._starts_a_run(key, time)
        return self._is_held

    async def _starts_a_run(self, key: str, time: float) -> bool:
        for index in range(_RUN - 1):
            if len(self._waiting) <= index:
                await asyncio.sleep(time + _BEAT - perf_counter())
            if len(self._waiting) <= index:
                return False
            following, then = self._waiting[index]
            if following != key or then - time > _BEAT:
                return False
            time = then
        return True
