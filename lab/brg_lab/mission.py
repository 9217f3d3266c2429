"""One try at a mission: the battle that its file describes, and the medal that the try earns."""

from collections.abc import Sequence
from enum import IntEnum
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, center_of, distance
from brg_engine.referee.state import key_for
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.events import Happening, News
from brg_engine.types.maps import Map, Start
from brg_engine.types.orders import Orders
from brg_engine.types.rules import Rules
from brg_engine.types.scenario import Piece, Scenario, Side
from brg_engine.types.units import Unit
from brg_engine.types.views import Phase, Stoppage
from brg_lab.practice import Practice
from brg_lab.sparring import DrilledSquad
from brg_maps.mission_file import Aim, Flag, Mission, Placed
from brg_protocol.replay import Replay

_OURS, _THEIRS = 1, 2
_NEVER = 1000  # turns
_ROOM = 5  # cells
_AT_PAR, _A_TURN, _A_UNIT = 1000, 100, 300  # points of the score; a point of damage costs one


class Medal(IntEnum):
    NONE = 0
    BRONZE = 1
    SILVER = 2
    GOLD = 3


class Outcome(NamedTuple):
    medal: Medal
    turns: int
    damage: int  # that the squad took
    losses: int
    score: int


def scenario_of(mission: Mission, player: str = "You") -> Scenario:
    """Blitz, with no field, no resupply, no limit on Aeros, and only the mission's own drop."""
    rules, drop = mission.rules, mission.drop
    drops = replace(rules.drops, first=drop, warning=drop) if drop and rules.drops else None
    rules = replace(
        rules,
        aero_limit=None,
        mechanics=replace(rules.mechanics, closing_field=False),
        resupply=replace(rules.resupply, every=_NEVER),
        flight=replace(rules.flight, endurance=_NEVER),
        drops=drops and replace(drops, every=_NEVER),
    )

    def pieces(units: Sequence[Placed]) -> tuple[Piece, ...]:
        return tuple(Piece(u.cell, u.heading, u.damage, mission.design_of(u)) for u in units)

    ours, theirs = pieces(mission.units), pieces(mission.enemies)
    sides = Side(player, _OURS, ours), Side("Enemy", _THEIRS, theirs)
    return Scenario(rules, _started_at_the_units(mission, rules), sides)


def _started_at_the_units(mission: Mission, rules: Rules) -> Map:
    """Deployment wants room around each start, and the drop lands where a start has a way to."""
    ground = ground_for(mission.map, rules)

    def start(team: int, units: Sequence[Placed]) -> Start:
        return Start(team, *max(units, key=lambda unit: len(ground.region(unit.cell, _ROOM))).cell)

    starts = start(_OURS, mission.units), start(_THEIRS, mission.enemies)
    return replace(mission.map, starts=starts)


class Attempt(Practice):
    """It is judged at the end of each turn, and is over once it has an `outcome`."""

    def __init__(self, mission: Mission, player: str = "You") -> None:
        """Raises InputError if the map has too little ground for the units."""
        squad = partial(DrilledSquad, mission.enemies)
        super().__init__(scenario_of(mission, player), mission.seed, makers={1: squad})
        self.mission = mission
        self.outcome: Outcome | None = None

    @property
    def damage(self) -> int:
        return sum(t.taken for t in self.match.state.tallies.values() if t.first.team == _OURS)

    @property
    def losses(self) -> int:
        tallies = self.match.state.tallies.values()
        return sum(t.lost_on is not None for t in tallies if t.first.team == _OURS)

    def resolve(self, orders: Orders) -> None:
        turn = self.match.turn
        super().resolve(orders)
        if self.match.phase is not Phase.FIRE:
            is_met = self._is_met(turn)
            if is_met or self.match.result or turn == self.mission.turns:
                self.outcome = self._judged(turn) if is_met else self._failed(turn)

    def finished_replay(self) -> Replay:
        """Where the rules would have played on, the side that lost the mission surrenders."""
        if self.outcome and not self.match.result:
            self.match.stop(Stoppage.SURRENDER, _OURS if self.outcome.medal else _THEIRS)
            self.replay.result = self.match.result
        return self.replay

    def _is_met(self, turn: int) -> bool:
        """Winning outright meets any goal."""
        mission, match, view = self.mission, self.match, self.match.view(0)
        if match.result:
            return match.result.winner == _OURS
        match mission.goal:
            case Aim.DESTROY:
                targets = [key_for(_THEIRS, n) for n, e in enumerate(mission.enemies) if e.target]
                return bool(targets) and match.state.units.keys().isdisjoint(targets)
            case Aim.REACH:
                tanks = [unit for unit in view.units if unit.is_tank] or view.units
                return all(mission.flag and is_near(unit, mission.flag) for unit in tanks)
            case Aim.SUPPLY:
                news = (event for event in view.events if isinstance(event, News))
                return any(e.what is Happening.SUPPLIED and e.team == _OURS for e in news)
            case Aim.SURVIVE:
                return turn == mission.turns

    def _judged(self, turn: int) -> Outcome:
        mission, damage, losses = self.mission, self.damage, self.losses
        medal = Medal.BRONZE
        if turn <= mission.par and not losses:
            medal = Medal.GOLD if damage <= mission.gold_damage else Medal.SILVER
        score = _AT_PAR + _A_TURN * (mission.par - turn) - _A_UNIT * losses - damage
        return Outcome(medal, turn, damage, losses, max(0, score))

    def _failed(self, turn: int) -> Outcome:
        return Outcome(Medal.NONE, turn, self.damage, self.losses, 0)


def is_near(unit: Unit, flag: Flag) -> bool:
    """As for a feature's circle, half a cell more than the radius counts."""
    return distance(unit.at, center_of((flag.x, flag.y))) <= flag.radius * RANGE + RANGE // 2
