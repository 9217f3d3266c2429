"""What each mode asks of a player and of a map, and the features that it puts in play."""

from collections.abc import Iterable
from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.types.features import OWNED, Kind
from brg_engine.types.maps import Map
from brg_engine.types.setup import Mode


class About(NamedTuple):
    goal: str
    needs: tuple[Kind, ...] = ()
    ordered: bool = False  # it plays the map's objectives in turn

    @property
    def has_objectives(self) -> bool:
        return bool(self.needs or self.ordered)


MODES = {
    Mode.ELIMINATION: About("Destroy the other side"),
    Mode.DOMINATION: About("Hold every spawn point, or the most at the end", (Kind.SPAWN,)),
    Mode.HILL: About("Hold zones: each scores a point a turn", (Kind.ZONE,)),
    Mode.STATUE: About("Stand by a statue to haul it home", (Kind.STATUE, Kind.HOME)),
    Mode.ASSAULT: About("Take the objectives in order, before the time is up", ordered=True),
    Mode.ROCKET: About("Hold panels to fuel your rocket", (Kind.PANEL, Kind.ROCKET)),
    Mode.GAUNTLET: About("Outlast ten waves of drones, which evolve against you"),
}


def check_map(mode: Mode, battle_map: Map | None, teams: Iterable[int] = (1, 2)) -> None:
    """Raises InputError if the map lacks what the mode is played with. None is a generated one."""
    about = MODES[mode]
    name, features = (
        (battle_map.name, battle_map.features) if battle_map else ("a generated map", ())
    )
    kinds = {feature.kind for feature in features}
    missing = [kind.value for kind in about.needs if kind not in kinds]
    if about.ordered and not (battle_map and battle_map.objectives):
        missing.append("objective")
    if missing:
        raise InputError(
            f"{name} has no [[{missing[0]}]], which {mode} needs; add one, or use --map {mode}"
        )
    for kind in [kind for kind in about.needs if kind in OWNED]:
        owners = {f.team for f in features if f.kind is kind}
        for team in teams:
            if team not in owners:
                raise InputError(
                    f"{name} has no [[{kind}]] for team {team}; add one, or use fewer teams"
                )
