"""What a mode is. Code outside a mode's own module asks this, and never tests the mode's name."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.referee.state import Resolution, State
from brg_engine.types.board import Board
from brg_engine.types.features import OWNED, Kind
from brg_engine.types.gauntlet import Record
from brg_engine.types.maps import Map
from brg_engine.types.setup import Mode
from brg_engine.types.views import Drop, Field

Stage = Callable[[State, Resolution], None]


class Stages(NamedTuple):
    """A stage decides for every unit before it applies anything."""

    opening: tuple[Stage, ...]
    motion: tuple[Stage, ...]
    fire: tuple[Stage, ...]


@dataclass(frozen=True)
class ModeDefinition:
    name: Mode
    goal: str
    map: str  # the stock one
    stages: Stages
    victory: tuple[str, str]  # how a team has won: outright, and at the turn limit
    bot: str = "easy"  # a solo player's usual opponent
    needs: tuple[Kind, ...] = ()  # of a map
    ordered: bool = False  # two teams play the map's objectives in turn
    any_map: bool = False  # it needs no map of its own, and each seat may be a team
    withdrawals: bool = False  # a seat can take its units off the field, and the rest play on
    waves: bool = False  # the players are one team of ground units, against its drones
    # What it adds to a team's view. With no team, a board shows everything.
    board: Callable[[State, int | None], Board | None] = lambda state, team: None
    field: Callable[[State], Field | None] = lambda state: None
    drop: Callable[[State], Drop | None] = lambda state: None
    # How each wave has done so far, for the result of a match that is stopped.
    records: Callable[[State], tuple[Record, ...]] = lambda state: ()
    # Its own state, for the hash. Stored matches depend on the layout of this.
    fingerprint: Callable[[State], object] = lambda state: 0
    # Its own state again, as far as that team's board tells it.
    recall: Callable[[State, int, Board], None] = lambda state, team, board: None

    @property
    def has_objectives(self) -> bool:
        return bool(self.needs or self.ordered)

    def open_teams(self, teams: int) -> int:
        """How many of a table's teams a player can join."""
        return 1 if self.waves else teams

    def check(self, battle_map: Map | None, teams: int | list[int] = 2) -> None:
        """Raises InputError unless these teams can play it there. None is a generated map."""
        playing = list(range(1, teams + 1)) if isinstance(teams, int) else teams
        name = battle_map.name if battle_map else "a generated map"
        features = battle_map.features if battle_map else ()
        missing = [kind.value for kind in self.needs if all(f.kind is not kind for f in features)]
        if self.ordered and not (battle_map and battle_map.objectives):
            missing.append("objective")
        if missing:
            raise InputError(
                f"{name} has no [[{missing[0]}]], which {self.name} needs; "
                f"add one, or use --map {self.map}"
            )
        for kind in [kind for kind in self.needs if kind in OWNED]:
            owners = {feature.team for feature in features if feature.kind is kind}
            if team := next((team for team in playing if team not in owners), None):
                raise InputError(
                    f"{name} has no [[{kind}]] for team {team}; add one, or use fewer teams"
                )
        if self.ordered and playing != [1, 2]:
            raise InputError("an assault is for two teams: 1 attacks and 2 defends; use --teams 2")
