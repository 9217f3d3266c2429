"""The stages that the Gauntlet adds: waves of drones, spare lives, and pick-ups.

One match is one generation. The drones' seat steers them; these stages only launch and score them.
"""

from msgspec.structs import replace

from brg_engine.designs import new_unit
from brg_engine.drones import drone_design, entry_edge, refitted
from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, Point, center_of, distance
from brg_engine.power import rated
from brg_engine.referee.fire import retire
from brg_engine.referee.state import SLOTS, Key, Resolution, State, key_for
from brg_engine.referee.verdict import conclude
from brg_engine.types.board import Site
from brg_engine.types.bounds import MAX_UNITS, THOUSANDTHS
from brg_engine.types.events import Cause, Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.gauntlet import DRONES, PLAYERS, Entry, Gauntlet, Record
from brg_engine.types.units import FRONT, Design, Unit


def known_to(gauntlet: Gauntlet, team: int) -> Gauntlet:
    if team == DRONES:
        return gauntlet
    return replace(gauntlet, waves=tuple([replace(wave, genome=None) for wave in gauntlet.waves]))


def prepare(state: State, now: Resolution) -> None:
    numbers, gauntlet, stakes = state.rules.gauntlet, _gauntlet(state), state.stakes
    if list(state.leads) != [PLAYERS, DRONES] or any(k // SLOTS == DRONES for k in state.units):
        raise InputError("in the Gauntlet every player is on team 1")
    if any(unit.run for unit in state.units.values()):
        raise InputError("the Gauntlet is for ground units; choose a design that is not an Aero")
    if len(state.units) + _overlap(state) * gauntlet.drones > MAX_UNITS:
        raise InputError(f"a match holds at most {MAX_UNITS} units; use fewer players")
    if not any(state.ground.cost_at(cell) for cell in entry_edge(state.ground.map)[0]):
        raise InputError("drones cannot enter this map: the edge by team 2's start is blocked")
    for kit in numbers.kits.values():  # a ruleset's mistake is told now, and not in mid-match
        refitted(state.rules, drone_design(state.rules, gauntlet.waves[0].origin), kit)
    stakes.lives = (numbers.lives - 1) * len(state.units)
    stakes.waves = [Record() for _ in gauntlet.waves]
    stakes.last_turn = (len(gauntlet.waves) - 1) * numbers.every + numbers.stay
    _launch(state, now, 0)


def credit_waves(state: State, now: Resolution) -> None:
    """Several waves wear a player down, so each is credited with its share of a kill.

    A whole kill is the damage that the front facings and the vital internals can take.
    """
    waves = state.stakes.waves
    for unit in state.units.values():
        if unit.wave:
            waves[unit.wave - 1] += Record(survival=1)
    for strike in now.strikes:
        if strike.damage and strike.target is not None:
            attacker, target = state.units[strike.attacker], state.units[strike.target]
            if target.wave:
                gain = Record(shot_down=int(strike.fatal))
            else:
                harm = strike.damage * THOUSANDTHS // _toughness(target.design)
                gain = Record(harm=harm, damage=strike.damage, kills=int(strike.fatal))
            index = (target.wave or attacker.wave) - 1
            waves[index] += gain


def recall_drones(state: State, now: Resolution) -> None:
    numbers = state.rules.gauntlet
    for key, unit in state.units.items():
        if unit.wave and state.turn >= (unit.wave - 1) * numbers.every + numbers.stay:
            retire(state, key, Cause.WITHDREW)


def spend_lives(state: State, now: Resolution) -> None:
    for key in now.wrecks:
        if key // SLOTS == PLAYERS and state.stakes.lives:
            state.stakes.lives -= 1
            unit = state.tallies[key].first
            state.enlist(key, unit)
            now.news.append((PLAYERS, News(Happening.RETURNED, unit.id, at=unit.at)))


def launch_drones(state: State, now: Resolution) -> None:
    _launch(state, now, state.turn)


def drop_kit(state: State, now: Resolution) -> None:
    """One lies on the field at a time."""
    numbers, cells = state.rules.gauntlet, state.ground.mainland
    if numbers.kits and state.turn % numbers.kit_every == 0:
        cell = list(cells)[state.roll(min(len(cells), 250), 0, "kit place")]  # near the start
        kit = sorted(numbers.kits)[state.roll(len(numbers.kits), 0, "kit")]
        crate = Site(Kind.CRATE, center_of(cell), RANGE, kit)
        state.stakes.sites, state.stakes.crates = [crate], {0}
        state.stakes.believed = {PLAYERS: {0: crate}}


def pick_up(state: State, now: Resolution) -> None:
    for crate in state.stakes.sites:
        near = [
            (distance(unit.at, crate.at), state.lot(key, "kit"), key)
            for key, unit in state.units.items()
            if not unit.wave
        ]
        if near and min(near)[0] <= crate.radius:
            key = min(near)[2]
            state.units[key] = _with_kit(state, key, crate.name)
            state.stakes.sites = []
            now.news.append(
                (PLAYERS, News(Happening.PICKED_UP, state.units[key].id, name=crate.name))
            )


def judge(state: State, now: Resolution) -> None:
    teams, stakes = {key // SLOTS for key in state.units}, state.stakes
    launched = stakes.waves[-1].drones >= _gauntlet(state).drones
    if PLAYERS not in teams:
        conclude(state, DRONES, False)
    elif state.turn >= stakes.last_turn or (launched and DRONES not in teams):
        conclude(state, PLAYERS, False)


def _launch(state: State, now: Resolution, turn: int) -> None:
    """The drones that are due at the end of this turn."""
    gauntlet, stakes, rules = _gauntlet(state), state.stakes, state.rules
    seat = next(n for n, seat in enumerate(state.setup.seats) if seat.team == DRONES)
    for index, wave in enumerate(gauntlet.waves):
        age = turn - index * rules.gauntlet.every
        if wave.genome is None or not 0 <= age < rules.gauntlet.stay:
            continue
        if not age:
            stakes.wave = index + 1
            now.news.append((None, News(Happening.WAVE, name=wave.origin.value)))
        entry = wave.genome.entry
        for number in range(gauntlet.drones):
            if number % 6 * entry.interval // 4 == age:  # a larger wave is files of six abreast
                slot = index % _overlap(state) * gauntlet.drones + number
                at, heading = _entry_place(state, entry, number)
                design = drone_design(rules, wave.origin)
                unit = new_unit(rules, design, str(slot + 1), DRONES, seat, at, heading)
                state.enlist(key_for(DRONES, slot), replace(unit, wave=index + 1, entered=turn))
                state.tallies[key_for(DRONES, slot)].first = unit  # an earlier wave had this slot
                stakes.waves[index] += Record(drones=1)


def _entry_place(state: State, entry: Entry, number: int) -> tuple[Point, int]:
    """The free cell of the edge that is nearest to the one that the genome names."""
    cells, heading = entry_edge(state.ground.map)
    wanted = entry.place * (len(cells) - 1) // 100 + number * entry.offset
    taken = {unit.at for unit in state.units.values()}
    _, _, cell = min(
        [
            (center_of(cell) in taken, abs(index - wanted), cell)
            for index, cell in enumerate(cells)
            if state.ground.cost_at(cell)
        ]
    )
    return center_of(cell), heading


def _with_kit(state: State, key: Key, name: str) -> Unit:
    """Its armor and its reactor keep their wear, as a share. New weapons come whole and loaded."""
    rules, unit = state.rules, state.units[key]
    old = unit.design
    new = refitted(rules, state.tallies[key].first.design, rules.gauntlet.kits[name])
    armor = [unit.armor[n] * new.armor[n] // max(1, old.armor[n]) for n in range(len(new.armor))]
    reactor = unit.reactor * new.reactor // old.reactor
    mounts = unit.mounts if new.weapons == old.weapons else new_unit(rules, new).mounts
    energy = min(unit.energy, reactor + unit.battery)
    return rated(
        replace(
            unit, design=new, armor=tuple(armor), reactor=reactor, mounts=mounts, energy=energy
        ),
        rules,
    )


def _toughness(design: Design) -> int:
    vitals = design.chassis + design.control + design.life_support
    return sum([design.armor[side] for side in FRONT]) + vitals


def _overlap(state: State) -> int:
    return -(-state.rules.gauntlet.stay // state.rules.gauntlet.every)


def _gauntlet(state: State) -> Gauntlet:
    if state.setup.gauntlet is None:
        raise InputError("a Gauntlet needs its waves")
    return state.setup.gauntlet
