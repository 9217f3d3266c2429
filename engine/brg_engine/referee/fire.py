"""The stages of active and passive fire. Point defense has its chance as each shot is rolled."""

from operator import attrgetter
from typing import Final

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Point, distance
from brg_engine.referee.damage import is_destroyed, strike_armor
from brg_engine.referee.state import SLOTS, Key, Resolution, State, Strike
from brg_engine.rulebook.flight import GROUND_LEVEL
from brg_engine.rulebook.gunnery import damage_of, guns, line_between, line_to, odds
from brg_engine.rulebook.power import after_firing
from brg_engine.types.bounds import MAX_HARDPOINTS, MAX_WEAPONS
from brg_engine.types.events import Cause, Outcome
from brg_engine.types.lines import Line
from brg_engine.types.rules import POINT_DEFENSE, Delivery

_MOUNT: Final = attrgetter("mount")
_INDIRECT: Final = Delivery.INDIRECT
_HIT: Final = Outcome.HIT
_MISS: Final = Outcome.MISS
# A unit's luck has two bytes a mount to hit, then two to be intercepted, then its turn to land.
_INTERCEPT: Final = 2 * (MAX_WEAPONS + MAX_HARDPOINTS)
_ORDER: Final = 2 * _INTERCEPT


def aim(state: State, resolution: Resolution) -> None:
    """Rolls every shot before any lands, so a unit that is about to die still fires."""
    lucks = {key: state.luck(key) for key, order in resolution.orders.items() if order.shots}
    # The order settles only who is credited with a kill, and it must not favor any team.
    for _, key in sorted([(luck[_ORDER:], key) for key, luck in lucks.items()]):
        unit = state.units[key]
        mounts, shots = guns(state.rules, unit), resolution.orders[key].shots
        solution: Solution | None = None
        aimed: str | Point = ""
        for shot in sorted(shots, key=_MOUNT):
            mount = shot.mount
            name = mounts[mount].weapon
            if solution is None or name != solution.weapon or shot.target != aimed:
                solution, aimed = _solve(state, key, name, shot.target), shot.target
            resolution.strikes.append(solution.strike(mount, lucks[key]))


def _solve(state: State, key: Key, name: str, aimed: str | Point) -> "Solution":
    rules, unit, known = state.rules, state.units[key], state.known[key // SLOTS]
    intended: Key | None = None
    if isinstance(aimed, str):
        intended = next(other for other, enemy in known.items() if enemy.tag == aimed)
        mark, lobbed = known[intended].at, not known[intended].altitude
    else:
        mark, lobbed = aimed, True
    lobbed = lobbed and rules.weapons[name].delivery is _INDIRECT
    target = _caught_in_blast(state, unit.team, mark, intended) if lobbed else intended
    if target is None:
        return Solution(state, key, name, None, line_to(unit, mark))
    line = line_between(
        rules, unit, state.units[target], in_sight=intended in state.sees.units[key]
    )
    if lobbed:
        line = replace(line, aim=mark, apart=distance(unit.at, mark))
    return Solution(state, key, name, target, line)


class Solution:
    """All that one unit's shots of one weapon at one target have in common."""

    def __init__(self, state: State, key: Key, name: str, target: Key | None, line: Line) -> None:
        rules, weapon = state.rules, state.rules.weapons[name]
        self.attacker, self.weapon, self.target, self.line = key, name, target, line
        self.power = damage_of(rules, state.units[key], weapon, line)
        self.chance = self.interception = 0
        if target is not None:
            self.chance = odds(rules, state.units[key], weapon, line).chance
            if POINT_DEFENSE in state.units[target].design.systems and weapon.is_missile:
                self.interception = rules.fire.point_defense

    def strike(self, mount: int, luck: bytes) -> Strike:
        outcome, line = _HIT if _percentile(luck, 2 * mount) < self.chance else _MISS, self.line
        if self.interception and _percentile(luck, _INTERCEPT + 2 * mount) < self.interception:
            outcome = Outcome.INTERCEPTED
        strike = Strike(self.attacker, mount, self.weapon, line.origin, line.aim, outcome)
        strike.target, strike.facing, strike.airborne = self.target, line.facing, line.airborne
        strike.power = self.power
        return strike


def _percentile(luck: bytes, index: int) -> int:
    return (luck[index] * 256 + luck[index + 1]) * 100 >> 16


def spend(state: State, resolution: Resolution) -> None:
    for key, unit in state.units.items():
        shots = resolution.orders[key].shots if key in resolution.orders else ()
        if shots or unit.fired:
            state.units[key] = after_firing(state.rules, unit, shots)
            state.tallies[key].shots += len(shots)


def apply_damage(state: State, resolution: Resolution) -> None:
    for strike in resolution.strikes:
        key = strike.target
        if key is None or strike.facing is None or strike.outcome is not _HIT:
            continue
        target = state.units[key]
        strike.damage = damage = strike.power
        state.units[key], strike.internals = strike_armor(
            state, target, strike.facing, damage, (strike.attacker, strike.mount)
        )
        attacker, victim = state.tallies[strike.attacker], state.tallies[key]
        hostile = strike.attacker // SLOTS != key // SLOTS
        attacker.dealt += damage * hostile
        attacker.hits += not strike.called
        victim.taken += damage
        if strike.internals and is_destroyed(state.units[key]):
            strike.fatal = True
            attacker.kills += hostile
            victim.cause, victim.facing = Cause.FIRE, strike.facing
            victim.killer = state.units[strike.attacker].design.name
        for team, seen in state.sees.teams.items():
            if key in seen:
                enemy = state.known[team][key]
                enemy.absorbed += damage
                enemy.dealt += damage if team == strike.attacker // SLOTS else 0


def raise_dust(state: State, resolution: Resolution) -> None:
    """Massed hits hide a ground unit from afar. Without that, massed long guns rule."""
    if not state.rules.mechanics.dust:
        return
    hitters: dict[Key, list[Key]] = {}
    for strike in resolution.strikes:
        if strike.damage and strike.target is not None:
            others = hitters.setdefault(strike.target, [])
            if strike.attacker not in others:
                others.append(strike.attacker)
    for key, unit in state.units.items():
        if (dust := len(hitters[key]) - 1 if key in hitters and not unit.run else 0) != unit.dust:
            state.units[key] = replace(unit, dust=dust)


def crash(state: State, resolution: Resolution) -> None:
    """An Aero that has stalled into the ground has had its last shot."""
    for key, unit in state.units.items():
        if unit.run and unit.altitude == GROUND_LEVEL:
            retire(state, key, Cause.CRASH)


def retire(state: State, key: Key, cause: Cause) -> None:
    """Marks a unit for `remove_wrecks`, unless fire has already finished it."""
    if not is_destroyed(state.units[key]):
        state.units[key] = replace(state.units[key], chassis=0)
        state.tallies[key].cause = cause


def remove_wrecks(state: State, resolution: Resolution) -> None:
    resolution.wrecks = {key: unit.at for key, unit in state.units.items() if is_destroyed(unit)}
    if not resolution.wrecks:
        return
    for team, known in state.known.items():
        for key in state.sees.teams[team] & resolution.wrecks.keys():
            known[key].wrecked = True
    for key in resolution.wrecks:
        del state.units[key]
        tally = state.tallies[key]
        tally.lost_on, tally.losses = state.turn, tally.losses + 1
        tally.cause = resolution.causes[key] = tally.cause or Cause.FIELD


def _caught_in_blast(state: State, team: int, point: Point, intended: Key | None) -> Key | None:
    """The enemy nearest to where a mortar round lands, if any is near enough.

    Those that the team sees come first: a round that went to another would give that one away.
    """
    seen = state.sees.teams[team]
    near = [
        (key not in seen, apart, key != intended, state.lot(key, "blast"), key)
        for key, unit in state.units.items()
        if unit.team != team
        and not unit.run
        and (apart := distance(unit.at, point)) <= state.rules.fire.blast * RANGE
    ]
    return min(near)[-1] if near else None
