"""Battles on a sketch: the one that its author plays, and bots' games to see if it is fair."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import comb
from random import Random

from msgspec.structs import replace

from brg_auto.hive.breeding import first_generation
from brg_auto.registry import usual_bot
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.seeds import derive
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Piece, Scenario, Side, squad
from brg_engine.types.setup import Mode
from brg_lab.contest import TRIAL_SEED
from brg_lab.practice import Practice
from brg_maps.catalog import DEFAULT_BUDGET, USUAL_SQUAD, stock_designs
from brg_maps.scenarios import setup_for
from brg_tui.model.skirmish import Skirmish
from brg_tui.profile.preferences import Profile

_GAMES = 200
_GAMES_WITH_OBJECTIVES = 24  # which are longer, and whose bots think more
_DOUBT = 0.05  # the chance that a fair map is called unfair


def practice_on(battle_map: Map, mode: Mode, profile: Profile, seed: int) -> Practice:
    """The menu's squad has the first start, and a bot has each other. Raises InputError."""
    skirmish, wanted = Skirmish(profile, mode), profile.preferences
    rules, waves = skirmish.rules, MODES[mode].waves
    # A design that these rules refuse is no reason to keep an author from trying the map.
    units = tuple(
        Piece(design=None if skirmish.misfit(name) else skirmish.design(name))
        for name in skirmish.squad
    )
    first, *others = [1] if waves else _teams(battle_map, mode)
    bots = (Side(f"Bot {team}", team, squad((), len(units)), wanted.difficulty) for team in others)
    sides = (Side(wanted.name or "You", first, units), *bots)
    scenario = Scenario(rules, battle_map, sides, mode, stock_designs(rules, DEFAULT_BUDGET))
    return Practice(scenario, seed, first_generation(Random(seed)) if waves else None)


@dataclass
class Trial:
    """Each roster and set of dice is played from every start, so only the ground tells."""

    map: Map
    rules: Rules
    mode: Mode
    games: int = 0  # the usual number
    wins: Counter[int | None] = field(default_factory=Counter)  # by start; None for a draw
    turns: int = 0

    def __post_init__(self) -> None:
        if MODES[self.mode].waves:  # which has only one side to be fair to
            self.mode = Mode.ELIMINATION
        usual = _GAMES_WITH_OBJECTIVES if MODES[self.mode].has_objectives else _GAMES
        self.games = self.games or usual
        self.games -= self.games % self._seatings

    @property
    def teams(self) -> list[int]:
        return _teams(self.map, self.mode)

    @property
    def played(self) -> int:
        return self.wins.total()

    @property
    def favored(self) -> int | None:
        """The team that has won more often than luck would explain, if one has."""
        teams = self.teams
        best, decided = max(teams, key=lambda team: self.wins[team]), self.played - self.wins[None]
        share = 1 / len(teams)
        luck = sum(
            comb(decided, won) * share**won * (1 - share) ** (decided - won)
            for won in range(self.wins[best], decided + 1)
        )
        return best if luck * len(teams) < _DOUBT else None

    def play(self, is_unwanted: Callable[[], bool] = lambda: False) -> Iterator[None]:
        """Yields after each game, and stops within a phase once unwanted. Raises InputError."""
        sides = tuple(Side(f"Team {team}", team, squad((), USUAL_SQUAD)) for team in self.teams)
        teams, pool = self.teams, stock_designs(self.rules, DEFAULT_BUDGET)
        for number in range(self.games):
            seed = derive(TRIAL_SEED, "fairness", number // self._seatings)
            shift = number % self._seatings
            taker = dict(zip(teams, teams[shift:] + teams[:shift], strict=True))
            scenario = Scenario(self.rules, _handed_over(self.map, taker), sides, self.mode, pool)
            match = Match(setup_for(scenario, seed), seed)
            bots = [usual_bot(match.briefing(seat)) for seat in range(len(sides))]
            while match.result is None:
                if is_unwanted():
                    return
                match.resolve({n: bots[n].decide(match.view(n)) for n in match.active_seats()})
            self.turns += match.result.turns
            self.wins[next((t for t in teams if taker[t] == match.result.winner), None)] += 1
            yield

    @property
    def _seatings(self) -> int:
        """Attackers and defenders cannot change places."""
        return 1 if MODES[self.mode].ordered else len(self.teams)


def _handed_over(battle_map: Map, taker: dict[int, int]) -> Map:
    """Each team's start and features go to its taker."""
    starts = [replace(start, team=taker.get(start.team, start.team)) for start in battle_map.starts]
    features = [replace(f, team=f.team and taker.get(f.team, f.team)) for f in battle_map.features]
    starts.sort(key=lambda start: start.team)
    return replace(battle_map, starts=tuple(starts), features=tuple(features))


def _teams(battle_map: Map, mode: Mode) -> list[int]:
    return [1, 2] if MODES[mode].ordered else [start.team for start in battle_map.starts]
