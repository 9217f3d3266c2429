"""The other people at the table: who they are, what they have said, and what they ask."""

import math
import time
from collections import deque
from collections.abc import Callable

from brg_protocol.commands import Action, Answer, Back, Call
from brg_protocol.messages import Player, Preview, Remark, Roster, Vote

_LINES = 200
_FRESH_SECONDS = 10
_NEXT_QUESTION_SECONDS = 1  # for which a yes or no is taken to be meant for the last question

Question = Player | Vote  # a spectator who asks to watch, or a call that needs this player's vote


class Players:
    def __init__(self, command: Callable[[Action], None], *, solo: bool = False) -> None:
        self.command = command
        self.solo = solo
        self.roster: Roster | None = None
        self.preview: Preview | None = None
        self.remarks: deque[tuple[float, Remark]] = deque(maxlen=_LINES)
        self.outage = ""
        self._questions: dict[object, Question] = {}  # the oldest first
        self._question_ended = -math.inf
        self._is_coming_back = False

    @property
    def me(self) -> Player | None:
        everyone = (*self.roster.players, *self.roster.spectators) if self.roster else ()
        return next((one for one in everyone if self.roster and one.id == self.roster.you), None)

    @property
    def has_controls(self) -> bool:
        """A server of release 0.1.0 has no votes, ready check or standings."""
        return self.roster is not None and self.roster.has_controls

    @property
    def is_paused(self) -> bool:
        return self.roster is not None and self.roster.paused

    @property
    def is_idle(self) -> bool:
        """A bot has the player's seat, and they have not yet asked for it back."""
        me = self.me
        return me is not None and me.idle and not self._is_coming_back

    @property
    def question(self) -> Question | None:
        """The one that a yes or no answers. A newer one waits until this is settled."""
        return next(iter(self._questions.values()), None)

    def answer(self, yes: bool) -> None:
        if time.monotonic() - self._question_ended < _NEXT_QUESTION_SECONDS:
            return
        if isinstance(question := self.question, Vote):
            self.command(Call(question.control, yes))
        elif question:
            self.command(Answer(question.id, yes))

    def come_back(self) -> None:
        self._is_coming_back = True
        self.command(Back())

    def hear(self, news: Roster | Remark | Preview) -> None:
        if isinstance(news, Roster):
            self.roster = news
            self._is_coming_back &= any(p.idle for p in news.players if p.id == news.you)
            self._note_questions(news)
        elif isinstance(news, Preview):
            self.preview = news
        else:
            self.remarks.append((time.monotonic(), news))

    def fresh_remarks(self) -> list[Remark]:
        since = time.monotonic() - _FRESH_SECONDS
        return [remark for heard, remark in self.remarks if heard > since]

    def _note_questions(self, roster: Roster) -> None:
        now: dict[object, Question] = {
            **{one.id: one for one in roster.spectators if one.id in roster.asking_you},
            **{(vote.control, vote.caller): vote for vote in roster.votes if vote.asks_you},
        }
        if self._questions and next(iter(self._questions)) not in now:
            self._question_ended = time.monotonic()
        self._questions = {key: now[key] for key in self._questions if key in now} | now
