"""Keeps track of who sees whom, and of what each team knows about its enemies."""

from collections.abc import Collection
from itertools import count

from brg_engine.geometry import Point, squared
from brg_engine.labels import letters
from brg_engine.referee.ledgers import KnownEnemy
from brg_engine.referee.state import SLOTS, Key, Resolution, Sight, State
from brg_engine.rulebook.sight import can_see, in_sight
from brg_engine.types.rules import STEALTH
from brg_engine.types.units import Unit


def sight(state: State, resolution: Resolution) -> None:
    """Traces every line of sight. Nobody moves again this turn, so they hold until the next."""
    ground, eyes = state.ground, [_Eye(key, unit) for key, unit in state.units.items()]
    state.sightlines = {eye.key: eye.clear for eye in eyes}
    far = state.stealthy_lines = {}
    for index, one in enumerate(eyes):
        for later in range(index + 1, len(eyes)):
            other = eyes[later]
            if one.team != other.team and (
                in_sight(ground, one.at, one.run, other.at, other.run)
                if one.flies or other.flies
                else can_see(ground, one.at, other.at)
            ):
                one.clear.add(other.key)
                other.clear.add(one.key)
                if (one.stealthy or other.stealthy) and not in_sight(
                    ground, one.at, one.run, other.at, other.run, stealthy=True
                ):
                    if one.stealthy:
                        far.setdefault(other.key, set()).add(one.key)
                    if other.stealthy:
                        far.setdefault(one.key, set()).add(other.key)
    _look(state)


def reveal_shooters(state: State, resolution: Resolution) -> None:
    """Firing gives a stealthy unit away. Whatever was in sight stays so until the shots land."""
    if state.stealthy_lines:
        _look(state, keep=True)
    resolution.witnessed = state.sees


def look_again(state: State, resolution: Resolution) -> None:
    """Wrecks see nothing, and a stealthy unit that held its fire fades from sight."""
    if resolution.wrecks:
        wrecked = set(resolution.wrecks)
        state.sightlines = {key: seen - wrecked for key, seen in state.sightlines.items()}
    if resolution.wrecks or state.stealthy_lines:
        _look(state)


def glimpse(state: State, eye: Key, other: Key, at: Point) -> None:
    """One unit sees another at `at`, until the next `sight`, wherever that one ends its move."""
    team, sees = eye // SLOTS, state.sees
    if other not in sees.teams[team]:
        known = state.known[team]
        enemy = known[other] = known.get(other) or KnownEnemy(_next_tag(known), at)
        _note_seen(enemy, at, 0)
    state.sees = Sight(
        sees.units | {eye: sees.units[eye] | {other}},
        sees.teams | {team: sees.teams[team] | {other}},
    )


class _Eye:
    def __init__(self, key: Key, unit: Unit) -> None:
        self.key = key
        self.team = key // SLOTS
        self.at = unit.at
        self.run = unit.run
        self.flies = bool(self.run)
        self.stealthy = STEALTH in unit.design.systems
        self.clear: set[Key] = set()


def _look(state: State, *, keep: bool = False) -> None:
    units, before = state.units, state.sees.units
    sees = state.sees = Sight({}, {team: set() for team in state.teams})
    for key in units:
        seen = state.sightlines[key]
        if key in state.stealthy_lines:
            seen = seen - {
                k for k in state.stealthy_lines[key] if k in units and not units[k].fired
            }
        sees.units[key] = seen = seen | before[key] if keep else seen
        sees.teams[key // SLOTS].update(seen)
    for team, known in state.known.items():
        _keep_track(state, team, known, sees.teams[team])


def _in_order_met(state: State, team: int, enemies: list[Key]) -> list[Key]:
    """The nearest first, so that a letter says nothing of an enemy's place in its own team."""
    units = state.units
    if not state.ground.fair_ties:  # from west to east
        return sorted(enemies, key=lambda key: (units[key].at, key))
    ours = [unit.at for unit in units.values() if unit.team == team]
    ranks = [
        (min([squared(at, units[key].at) for at in ours]), state.lot(key, f"met/{team}"), key)
        for key in enemies
    ]
    return [key for _, _, key in sorted(ranks)]


def _keep_track(state: State, team: int, known: dict[Key, KnownEnemy], seen: set[Key]) -> None:
    if new := [key for key in seen if key not in known]:
        for key in _in_order_met(state, team, new):
            known[key] = KnownEnemy(_next_tag(known), state.units[key].at)
    for key, enemy in known.items():
        if key in seen:
            unit = state.units[key]
            _note_seen(enemy, unit.at, unit.altitude if unit.run else 0)
        elif enemy.lost_on is None:
            enemy.lost_on = state.turn


def _next_tag(known: dict[Key, KnownEnemy]) -> str:
    taken = {enemy.tag for enemy in known.values()}  # a guessed state may have gaps
    return next(tag for tag in map(letters, count(len(known))) if tag not in taken)


def _note_seen(enemy: KnownEnemy, at: Point, altitude: int) -> None:
    enemy.at, enemy.lost_on, enemy.altitude = at, None, altitude
    if enemy.wrecked:  # it has returned
        enemy.wrecked, enemy.dealt, enemy.absorbed = False, 0, 0


def name_target(state: State, team: int, tags: Collection[str]) -> None:
    """When teammates name different targets at once, the most hurt of them stands."""
    known = state.known[team]
    named = [key for key, enemy in known.items() if enemy.tag in tags]
    state.named_targets[team] = max(named, key=lambda key: known[key].absorbed)


def team_target(state: State, team: int) -> str | None:
    """The named enemy while it is in sight, or else the one in sight that has absorbed the most."""
    known, named = state.known[team], state.named_targets.get(team)
    if named is not None and known[named].lost_on is None:
        return known[named].tag
    tag, most = None, 0
    for enemy in known.values():
        if enemy.absorbed > most and enemy.lost_on is None:
            tag, most = enemy.tag, enemy.absorbed
    return tag


def sees(state: State, team: int, place: Point) -> bool:
    units = state.units.values()
    return any(u.team == team and in_sight(state.ground, u.at, u.run, place, ()) for u in units)
