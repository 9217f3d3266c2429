"""The viewer's header, and its timeline with the bots' reasons."""

from collections.abc import Iterator

from rich.text import Text

from brg_tui.colors import FAINT, FRIEND, STRONG, WARN
from brg_tui.model.reel import Reel
from brg_tui.panels.advice import AdvicePanel
from brg_tui.panels.goal import standing
from brg_tui.panels.header import Header
from brg_tui.panels.panel import clickable

_BAR = 76


class ReplayHeader(Header):
    def __init__(self, reel: Reel) -> None:
        super().__init__(reel.battle)
        self._reel = reel

    def notes(self) -> Iterator[Text]:
        reel, result = self._reel, self._reel.battle.view.result
        team = reel.onlooker.team
        yield Text(f"team {team}'s view" if team else "everything")
        if result:
            yield Text(f"team {result.winner} wins" if result.winner else "a draw", STRONG)
        elif reel.position == reel.length:
            yield Text("the match was left here", WARN)
        else:
            yield Text(f"{'playing' if reel.playing else 'paused'} at {reel.speed:g}×", WARN)
        if board := self.battle.view.board:
            yield next(standing(self.battle.briefing, board, self.battle.side))


class ReasonsPanel(AdvicePanel):
    def __init__(self, reel: Reel) -> None:
        super().__init__(reel.battle)
        self._reel = reel

    def plan(self) -> Iterator[Text]:
        reel, selected = self._reel, self.battle.planner.selected
        played = _BAR * reel.position // max(1, reel.length)
        yield Text().join(
            clickable(
                Text(*(("━", FRIEND) if n < played else ("─", FAINT))), f"seek({n / (_BAR - 1)})"
            )
            for n in range(_BAR)
        )
        reasons = reel.reasons()
        own = reasons.pop(selected, None)
        yield Text.assemble((f"{selected}: ", STRONG), own) if own else Text()
        yield Text(" · ".join(f"{unit}: {reason}" for unit, reason in reasons.items()), FAINT)
