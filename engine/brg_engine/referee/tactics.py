"""The stages that tactics add: taking one, firing from overwatch, and giving it up."""

from msgspec.structs import replace

from brg_engine.referee.fire import apply_damage, remove_wrecks, roll_shots
from brg_engine.referee.spotting import glimpse, sight
from brg_engine.referee.state import SLOTS, Key, Resolution, State
from brg_engine.rulebook.gunnery import weapon_on
from brg_engine.rulebook.power import after_firing
from brg_engine.rulebook.tactics import Ambush, Watch, cone_of, under_way, with_tactic
from brg_engine.types.orders import Shot


def take_tactics(state: State, resolution: Resolution) -> None:
    if state.rules.tactics:
        for key, order in resolution.orders.items():
            state.units[key] = with_tactic(state.rules, state.units[key], order.tactic)
        resolution.before = dict(state.units)


def fire_overwatch(state: State, resolution: Resolution) -> None:
    """Each watcher fires once, at whichever enemy's move offers it the best shot."""
    ambushes = _ambushes(state, resolution) if state.rules.tactics else {}
    if not ambushes:
        return
    sight(state, resolution)
    lucks = {key: state.luck(-key) for key in ambushes}  # not the fire phase's dice
    for key in sorted(ambushes, key=lambda key: lucks[key]):  # it settles who has the kill
        (target, shot), watcher = ambushes[key], state.units[key]
        glimpse(state, key, target, shot.line.aim)
        glimpse(state, target, key, watcher.at)
        for mount in shot.mounts:
            name = weapon_on(watcher, mount)
            roll_shots(state, resolution, key, name, [mount], target, shot.line, lucks[key])
        shots = [Shot(mount, shot.line.aim) for mount in shot.mounts]
        state.units[key] = after_firing(state.rules, watcher, shots)
        state.tallies[key].shots += len(shots)
    resolution.witnessed = state.sees
    apply_damage(state, resolution)


def remove_ambushed(state: State, resolution: Resolution) -> None:
    """A unit that overwatch destroys falls where it was hit, and never reaches the fire phase."""
    if fatal := [strike for strike in resolution.strikes if strike.fatal]:
        remove_wrecks(state, resolution)
        for strike in fatal:
            assert strike.target is not None
            resolution.wrecks[strike.target] = strike.aim
            resolution.orders.pop(strike.target, None)
            resolution.travels[strike.target].end_at(strike.aim)


def end_tactics(state: State, resolution: Resolution) -> None:
    if state.rules.tactics:
        for key, unit in state.units.items():
            if unit.tactic is not None:
                state.units[key] = replace(unit, tactic=None)


def _ambushes(state: State, resolution: Resolution) -> dict[Key, tuple[Key, Ambush]]:
    """By watcher: the enemy that it catches, and the shot."""
    watchers = [key for key, unit in state.units.items() if cone_of(state.rules, unit)]
    if not watchers:
        return {}
    moves = {
        key: under_way(resolution.before[key], track.legs, resolution.travels[key].path)
        for key, track in resolution.tracks.items()
    }
    found = {}
    for key in watchers:
        watch = Watch(state.ground, state.units[key])
        offers = [
            (other, shot)
            for other, moments in moves.items()
            if other // SLOTS != key // SLOTS and (shot := watch.ambush(moments))
        ]
        if offers:
            most = max([shot.worth for _, shot in offers])
            best = [offer for offer in offers if offer[1].worth == most]
            found[key] = best[0] if len(best) == 1 else _by_lot(state, key, best)
    return found


def _by_lot(state: State, key: Key, offers: list[tuple[Key, Ambush]]) -> tuple[Key, Ambush]:
    return max([(state.roll(2**32, offer[0], f"overwatch/{key}"), offer) for offer in offers])[1]
