"""The stages of active and passive fire."""

from collections import Counter

from msgspec.structs import replace

from brg_engine.flight import GROUND_LEVEL
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.gunnery import guns, line_between, odds
from brg_engine.power import after_firing
from brg_engine.referee.damage import is_destroyed, strike_armor
from brg_engine.referee.spotting import seen_by_team
from brg_engine.referee.state import Key, Resolution, State, Strike
from brg_engine.types.events import Cause, Outcome
from brg_engine.types.orders import Shot
from brg_engine.types.rules import POINT_DEFENSE, Delivery


def aim(state: State, now: Resolution) -> None:
    """Rolls every shot before any lands, so a unit that is about to die still fires."""
    shooters = [key for key, order in now.orders.items() if order.shots]
    # The order settles only who is credited with a kill, and it must not favor any team.
    for key in sorted(shooters, key=lambda key: state.roll(2**64, key, "order")):
        for shot in sorted(now.orders[key].shots, key=lambda shot: shot.mount):
            now.strikes.append(_aim_shot(state, key, shot))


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
            and state.rules.weapons[strike.weapon].is_missile
            and POINT_DEFENSE in state.units[strike.target].design.systems
            and state.roll(100, strike.attacker, "intercept", strike.mount)
            < state.rules.fire.point_defense
        ):
            strike.outcome = Outcome.INTERCEPTED


def apply_damage(state: State, now: Resolution) -> None:
    watched = {team: seen_by_team(state.sees, team) for team in state.leads}
    for strike in now.strikes:
        if strike.target is None or strike.facing is None or strike.outcome is not Outcome.HIT:
            continue
        target = state.units[strike.target]
        strike.damage = state.rules.weapons[strike.weapon].damage
        state.units[strike.target], strike.internals = strike_armor(
            state, target, strike.facing, strike.damage, (strike.attacker, strike.mount)
        )
        fatal = is_destroyed(state.units[strike.target]) and not is_destroyed(target)
        _record_hit(state, strike, strike.target, fatal=fatal)
        for team, seen in watched.items():
            if strike.target in seen:
                lead = state.leads[team][strike.target]
                lead.absorbed += strike.damage
                lead.dealt += strike.damage if team == strike.attacker[0] else 0


def raise_dust(state: State, now: Resolution) -> None:
    """Massed hits hide a ground unit from afar. Without that, massed long guns rule."""
    hits = {(strike.target, strike.attacker) for strike in now.strikes if strike.damage}
    attackers = Counter(target for target, _ in hits)
    for key, unit in state.units.items():
        if (dust := 0 if unit.run else max(0, attackers[key] - 1)) != unit.dust:
            state.units[key] = replace(unit, dust=dust)


def crash(state: State, now: Resolution) -> None:
    """An Aero that has stalled into the ground has had its last shot."""
    for key, unit in state.units.items():
        if unit.altitude == GROUND_LEVEL:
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


def _aim_shot(state: State, key: Key, shot: Shot) -> Strike:
    unit = state.units[key]
    name = guns(state.rules, unit)[shot.mount].weapon
    weapon = state.rules.weapons[name]
    target: Key | None = None
    if isinstance(shot.target, str):
        leads = state.leads[key[0]].items()
        target, point = next((k, lead.at) for k, lead in leads if lead.tag == shot.target)
    else:
        point = shot.target
    in_sight = target in state.sees[key]
    lobbed = weapon.delivery is Delivery.INDIRECT and not (target and state.units[target].run)
    if lobbed:
        target = _caught_in_blast(state, key[0], point, target)
    if target is None:
        return Strike(key, shot.mount, name, unit.at, point, None, Outcome.MISS)
    line = line_between(state.rules, unit, state.units[target], in_sight=in_sight)
    if lobbed:
        line = line._replace(aim=point, apart=distance(unit.at, point))
    hit = state.roll(100, key, "hit", shot.mount) < odds(state.rules, unit, weapon, line).chance
    outcome = Outcome.HIT if hit else Outcome.MISS
    return Strike(
        key, shot.mount, name, line.origin, line.aim, target, outcome, line.facing, line.airborne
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
