"""The stages of active and passive fire."""

from operator import attrgetter
from typing import Final, cast

from msgspec.structs import replace

from brg_engine.flight import GROUND_LEVEL
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.gunnery import guns, line_between, odds
from brg_engine.power import after_firing
from brg_engine.referee.damage import is_destroyed, strike_armor
from brg_engine.referee.spotting import seen_by_team
from brg_engine.referee.state import Key, Resolution, State, Strike
from brg_engine.types.events import Cause, Outcome
from brg_engine.types.lines import Line
from brg_engine.types.rules import POINT_DEFENSE, Delivery

_MOUNT: Final = attrgetter("mount")
_INDIRECT: Final = Delivery.INDIRECT
_HIT: Final = Outcome.HIT
_MISS: Final = Outcome.MISS


def aim(state: State, now: Resolution) -> None:
    """Rolls every shot before any lands, so a unit that is about to die still fires."""
    # The order settles only who is credited with a kill, and it must not favor any team.
    shooters = [(state.roll(2**64, key, "order"), key) for key, o in now.orders.items() if o.shots]
    tags = {
        team: {lead.tag: key for key, lead in leads.items()} for team, leads in state.leads.items()
    }
    for _, key in sorted(shooters):
        mounts = guns(state.rules, state.units[key])
        lines: dict[tuple[str | Point, bool], tuple[Key, Line] | None] = {}
        for shot in sorted(now.orders[key].shots, key=_MOUNT):
            name = mounts[shot.mount].weapon
            weapon, aimed = state.rules.weapons[name], shot.target
            intended = tags[key[0]][aimed] if isinstance(aimed, str) else None
            lead = state.leads[key[0]][intended] if intended else None  # it may be a wreck by now
            point = lead.at if lead else cast(Point, aimed)
            lobbed = weapon.delivery is _INDIRECT and not (lead and lead.altitude)
            if (aimed, lobbed) not in lines:
                lines[aimed, lobbed] = _line_of_fire(state, key, point, intended, lobbed)
            now.strikes.append(
                _roll_to_hit(state, key, shot.mount, name, point, lines[aimed, lobbed])
            )


def spend(state: State, now: Resolution) -> None:
    for key, unit in state.units.items():
        shots = now.orders[key].shots if key in now.orders else ()
        if shots or unit.fired:
            state.units[key] = after_firing(state.rules, unit, shots)
        if shots:
            state.fates[key] = replace(state.fates[key], shots=state.fates[key].shots + len(shots))


def intercept_missiles(state: State, now: Resolution) -> None:
    for strike in now.strikes:
        if (
            strike.target is not None
            and POINT_DEFENSE in state.units[strike.target].design.systems
            and state.rules.weapons[strike.weapon].is_missile
            and state.roll(100, strike.attacker, f"intercept/{strike.mount}")
            < state.rules.fire.point_defense
        ):
            strike.outcome = Outcome.INTERCEPTED


def apply_damage(state: State, now: Resolution) -> None:
    watched = {team: seen_by_team(state.sees, team) for team in state.leads}
    for strike in now.strikes:
        if strike.target is None or strike.facing is None or strike.outcome is not _HIT:
            continue
        target = state.units[strike.target]
        strike.damage = state.rules.weapons[strike.weapon].damage
        state.units[strike.target], strike.internals = strike_armor(
            state, target, strike.facing, strike.damage, (strike.attacker, strike.mount)
        )
        fatal = bool(strike.internals) and is_destroyed(state.units[strike.target])
        _record_hit(state, strike, strike.target, fatal=fatal)
        for team, seen in watched.items():
            if strike.target in seen:
                lead = state.leads[team][strike.target]
                lead.absorbed += strike.damage
                lead.dealt += strike.damage if team == strike.attacker[0] else 0


def raise_dust(state: State, now: Resolution) -> None:
    """Massed hits hide a ground unit from afar. Without that, massed long guns rule."""
    hits = {(strike.target, strike.attacker) for strike in now.strikes if strike.damage}
    targets = [target for target, _ in hits]
    for key, unit in state.units.items():
        if (dust := targets.count(key) - 1 if key in targets and not unit.run else 0) != unit.dust:
            state.units[key] = replace(unit, dust=dust)


def crash(state: State, now: Resolution) -> None:
    """An Aero that has stalled into the ground has had its last shot."""
    for key, unit in state.units.items():
        if unit.run and unit.altitude == GROUND_LEVEL:
            retire(state, key, Cause.CRASH)


def retire(state: State, key: Key, cause: Cause) -> None:
    """Marks a unit for `remove_wrecks`, unless fire has already finished it."""
    if not is_destroyed(state.units[key]):
        state.units[key] = replace(state.units[key], chassis=0)
        state.fates[key] = replace(state.fates[key], cause=cause)


def remove_wrecks(state: State, now: Resolution) -> None:
    now.wrecks = {key: unit.at for key, unit in state.units.items() if is_destroyed(unit)}
    if not now.wrecks:
        return
    for team, leads in state.leads.items():
        for key in seen_by_team(state.sees, team) & now.wrecks.keys():
            leads[key].wrecked = True
    for key in now.wrecks:
        del state.units[key]
        fate = state.fates[key]
        state.fates[key] = replace(fate, lost_on=state.turn, cause=fate.cause or Cause.FIELD)


def _line_of_fire(
    state: State, key: Key, point: Point, intended: Key | None, lobbed: bool
) -> tuple[Key, Line] | None:
    """Whom a shot would strike, and along what line. None is a round that finds empty ground."""
    unit = state.units[key]
    target = _caught_in_blast(state, key[0], point, intended) if lobbed else intended
    if target is None:
        return None
    line = line_between(
        state.rules, unit, state.units[target], in_sight=intended in state.sees[key]
    )
    return target, replace(line, aim=point, apart=distance(unit.at, point)) if lobbed else line


def _roll_to_hit(
    state: State, key: Key, mount: int, weapon: str, point: Point, found: tuple[Key, Line] | None
) -> Strike:
    unit = state.units[key]
    if found is None:
        return Strike(key, mount, weapon, unit.at, point, None, _MISS)
    target, line = found
    chance = odds(state.rules, unit, state.rules.weapons[weapon], line).chance
    outcome = _HIT if state.roll(100, key, f"hit/{mount}") < chance else _MISS
    return Strike(
        key, mount, weapon, line.origin, line.aim, target, outcome, line.facing, line.airborne
    )


def _caught_in_blast(state: State, team: int, point: Point, intended: Key | None) -> Key | None:
    """The enemy nearest to where a mortar round lands, if any is near enough.

    Those that the team sees come first: a round that went to another would give that one away.
    """
    seen = seen_by_team(state.sees, team)
    near = [
        (key not in seen, apart, key != intended, key)
        for key, unit in state.units.items()
        if key[0] != team
        and not unit.run
        and (apart := distance(unit.at, point)) <= state.rules.fire.blast * RANGE
    ]
    return min(near)[-1] if near else None


def _record_hit(state: State, strike: Strike, target: Key, *, fatal: bool) -> None:
    attacker, victim = state.fates[strike.attacker], state.fates[target]
    state.fates[strike.attacker] = replace(
        attacker,
        dealt=attacker.dealt + strike.damage,
        kills=attacker.kills + fatal,
        hits=attacker.hits + 1,
    )
    if fatal:
        victim = replace(victim, cause=Cause.FIRE, killer=attacker.design, facing=strike.facing)
    state.fates[target] = replace(victim, taken=victim.taken + strike.damage)
