"""The editor's trials: whether a map is fair, and whether a mission is a puzzle."""

from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text

from brg_engine.modes import MODES
from brg_lab.mission import Medal, Outcome
from brg_maps.catalog import USUAL_SQUAD
from brg_maps.mission_file import Mission
from brg_tui.dialogs.trial import TrialScreen
from brg_tui.editor.battles import Trial
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, PRIZE, STRONG, WARN
from brg_tui.missions.solution import Player, follow, played
from brg_tui.missions.words import medal_name, stars
from brg_tui.model.battle import Battle
from brg_tui.model.words import capital, turns

_BAR = 30
_SOLUTION = "The stored solution"


class MapTrial(TrialScreen):
    def __init__(self, trial: Trial) -> None:
        self.trial = trial
        super().__init__()

    def play(self, is_unwanted: Callable[[], bool]) -> Iterator[None]:
        return self.trial.play(is_unwanted)

    def lines(self) -> Iterator[Text]:
        trial = self.trial
        yield Text.assemble(
            ("Is it fair?", STRONG), f" {capital(trial.mode)}, {trial.rules.name} rules."
        )
        yield Text(f"Equal bots with {USUAL_SQUAD} units each take every start in turn.\n", FAINT)
        for team in (*trial.teams, None):
            length = round(_BAR * trial.wins[team] / trial.games)
            bar = ("■" * length, FRIEND if team else FAINT), ("·" * (_BAR - length), FAINT)
            yield Text.assemble(
                f"Team {team} " if team else "Drawn  ", *bar, f" {trial.wins[team]}"
            )
        mean = f", of {turns(round(trial.turns / trial.played))} on average" if trial.played else ""
        yield Text(f"\n{trial.played} of {trial.games} games{mean}.", FAINT)
        yield self._verdict() if trial.played == trial.games else Text("Playing…")

    def _verdict(self) -> Text:
        trial = self.trial
        if MODES[trial.mode].ordered:
            return Text("Team 1 attacks and team 2 defends, so they need not be even.")
        if trial.favored:
            return Text(
                f"Team {trial.favored}'s start wins more than luck explains.", f"bold {BAD}"
            )
        if 2 * trial.wins[None] > trial.played:
            return Text("Most games were drawn, so this tells little.", f"bold {WARN}")
        return Text("It looks fair: luck would explain the difference.", f"bold {GOOD}")


class MissionTrial(TrialScreen):
    """The dice are fixed, so each way of playing is tried once."""

    def __init__(self, mission: Mission) -> None:
        self._mission = mission
        self._ways: dict[str, Player] = {
            "Holding still": lambda _: None,
            "Taking Auto's advice": _ask_auto,
        }
        if mission.solution:
            self._ways[_SOLUTION] = partial(follow, mission.solution)
        self.outcomes: dict[str, Outcome | None] = {}
        super().__init__()

    def play(self, is_unwanted: Callable[[], bool]) -> Iterator[None]:
        for way, player in self._ways.items():
            self.outcomes[way] = played(self._mission, player).outcome
            yield

    def lines(self) -> Iterator[Text]:
        yield Text.assemble(("Is it a puzzle?", STRONG), " Gold should take some thought.\n")
        for way in self._ways:
            line = Text(f"{way:<21}")
            if end := self.outcomes.get(way):
                line.append(
                    f"{stars(end.medal)} {medal_name(end.medal):<9}", PRIZE if end.medal else ""
                )
                line.append(f"{turns(end.turns)}, {end.damage} damage", FAINT)
            yield line
        yield Text()
        yield self._verdict() if len(self.outcomes) == len(self._ways) else Text("Playing…")

    def _verdict(self) -> Text:
        golden = {way for way, end in self.outcomes.items() if end and end.medal is Medal.GOLD}
        if golden - {_SOLUTION}:
            return Text("Gold comes with no thought. Make it harder.", f"bold {BAD}")
        if golden:
            return Text("Only the solution earns gold.", f"bold {GOOD}")
        if _SOLUTION in self._ways:
            return Text("The stored solution does not earn gold.", f"bold {BAD}")
        return Text("Neither earns gold. Play it, to be sure that you can.", f"bold {GOOD}")


def _ask_auto(battle: Battle) -> None:
    for unit in battle.planner.plans:
        battle.planner.select(unit)
        battle.planner.propose(battle.adviser)
