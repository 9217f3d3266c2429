"""Which resolved phase is being animated, and how far along it is."""

from collections import deque
from dataclasses import dataclass

from brg_engine.types.events import Cause, Destroyed, Fired
from brg_engine.types.views import Phase, View

_MOTION_SECONDS = 0.4
_FIRE_SECONDS = 0.9
_CLIPS_A_TURN = 2


def wrecks_in(view: View) -> list[Destroyed]:
    """A unit that withdraws leaves none."""
    return [e for e in view.events if isinstance(e, Destroyed) and e.cause is not Cause.WITHDREW]


@dataclass(frozen=True)
class Clip:
    before: View
    after: View

    @property
    def seconds(self) -> float:
        eventful = any(isinstance(event, Fired | Destroyed) for event in self.after.events)
        return _MOTION_SECONDS * (self.before.phase is Phase.MOTION) + _FIRE_SECONDS * eventful

    @property
    def driving(self) -> float:
        """The share of it in which units move. The rest shows fire, which may be overwatch's."""
        return _MOTION_SECONDS / self.seconds if self.before.phase is Phase.MOTION else 0


class Playback:
    def __init__(self) -> None:
        self._queue: deque[Clip] = deque(maxlen=_CLIPS_A_TURN)
        self._recent: deque[Clip] = deque(maxlen=_CLIPS_A_TURN)
        self._elapsed = 0.0

    @property
    def clip(self) -> Clip | None:
        return self._queue[0] if self._queue else None

    @property
    def progress(self) -> float:
        return self._elapsed / self._queue[0].seconds

    def add(self, clip: Clip) -> None:
        self._recent.append(clip)
        if clip.seconds:
            if len(self._queue) == _CLIPS_A_TURN:
                self._elapsed = 0  # the one that was playing is pushed out
            self._queue.append(clip)

    def advance(self, seconds: float) -> None:
        if self._queue:
            self._elapsed += seconds
            if self._elapsed >= self._queue[0].seconds:
                self._queue.popleft()
                self._elapsed = 0

    def skip(self) -> None:
        self._queue.clear()
        self._elapsed = 0

    def again(self) -> None:
        self.skip()
        self._queue.extend(clip for clip in self._recent if clip.seconds)
