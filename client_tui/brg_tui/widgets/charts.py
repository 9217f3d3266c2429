"""The two charts: each team's strength by turn, and a design's damage by range."""

from collections.abc import Sequence
from math import ceil

from rich.color import Color
from textual_plotext import PlotextPlot

from brg_engine.types.views import Result
from brg_tui.look.colors import BAD, FRIEND, GOOD, WARN

_MARKERS = "•x+o#=~%"


class _Chart(PlotextPlot):
    """Each line has its own marker, so that color is never all that tells them apart."""

    def begin(self, last_x: int, top: float) -> None:
        plt = self.plt
        plt.clear_data()
        plt.frame(False)
        self.theme = "textual-clear"
        step = next(s for s in (1, 2, 5, 10, 20, 50, 100, 200) if last_x <= 10 * s)
        plt.xlim(0, max(1, last_x))
        xs = range(0, last_x + 1, step)
        plt.xticks([*xs], [str(x) for x in xs])
        top = max(2, 2 * ceil(top / 2))
        plt.ylim(0, top)
        plt.yticks([0, top / 2, top], ["0 ", f"{top // 2} ", f"{top} "])


class StrengthChart(_Chart):
    def __init__(self, result: Result, own_team: int) -> None:
        super().__init__()
        self._result = result
        self._own_team = own_team
        self._marked: int | None = None
        teams = sorted((each.team for each in result.strength), key=lambda team: team != own_team)
        self._markers = dict(zip(teams, _MARKERS, strict=False))
        legend = "  ".join(f"{marker} team {team}" for team, marker in self._markers.items())
        self.border_title = f"Strength by turn:  {legend}"

    def on_mount(self) -> None:
        self._draw()

    def mark(self, turn: int) -> None:
        self._marked = turn
        self.border_title = f"{self.border_title}  │ turn {turn}"
        self._draw()
        self.refresh()

    def _draw(self) -> None:
        strength = {each.team: each.values for each in self._result.strength}
        self.begin(
            self._result.turns, max((max(v, default=0) for v in strength.values()), default=0)
        )
        if self._marked is not None:
            self.plt.vline(self._marked, _rgb(WARN))
        for team in sorted(strength, key=lambda team: team == self._own_team):
            color = FRIEND if team == self._own_team else (BAD, WARN, GOOD)[(team - 2) % 3]
            if values := list(strength[team]):
                self.plt.plot(
                    range(len(values)), values, marker=self._markers[team], color=_rgb(color)
                )


class DamageChart(_Chart):
    def __init__(self) -> None:
        super().__init__()
        self.border_title = "Damage a turn, by range: █ to a running target, ░ to a still one"

    def show(self, still: Sequence[float], running: Sequence[float]) -> None:
        self.begin(len(still) - 1, max(still))
        for damages, marker in ((still, "░"), (running, "█")):
            reached = [apart for apart, damage in enumerate(damages) if damage]
            if reached:
                heights = [damages[apart] for apart in reached]
                self.plt.plot(reached, heights, marker=marker, color=_rgb(FRIEND), fillx=True)
        self.refresh()


def _rgb(color: str) -> tuple[int, int, int]:
    red, green, blue = Color.parse(color).get_truecolor()
    return red, green, blue
