"""The Gauntlet: waves of drones, spare lives, and pick-ups.

One match is one generation. The drones' seat steers them; these stages only launch and score them.
"""

from dataclasses import dataclass, field

from msgspec.structs import astuple, replace

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE, Point, center_of, distance
from brg_engine.referee.fire import retire
from brg_engine.referee.mode import ModeDefinition, Stages
from brg_engine.referee.spotting import sight
from brg_engine.referee.state import SLOTS, Key, Resolution, State, key_for
from brg_engine.referee.tactics import remove_ambushed
from brg_engine.referee.turn import AFTERMATH, FIRE, MOTION
from brg_engine.referee.verdict import conclude, note_strength
from brg_engine.rulebook.designs import new_unit
from brg_engine.rulebook.drones import drone_design, entry_edge, refitted
from brg_engine.rulebook.power import rated
from brg_engine.types.board import Board, Site
from brg_engine.types.bounds import MAX_UNITS, THOUSANDTHS
from brg_engine.types.events import Cause, Happening, News
from brg_engine.types.features import Kind
from brg_engine.types.gauntlet import DRONES, PLAYERS, Entry, Gauntlet, Record
from brg_engine.types.setup import Mode
from brg_engine.types.units import FRONT, Design, Unit


@dataclass
class Waves:
    lives: int = 0  # spare ones
    latest: int = 0  # the last wave to enter, from 1
    records: list[Record] = field(default_factory=list)
    kits: list[Site] = field(default_factory=list)  # one lies on the field at a time


def prepare(state: State, resolution: Resolution) -> None:
    numbers, gauntlet, waves = state.rules.gauntlet, _gauntlet(state), state.of(Waves)
    if state.teams != [PLAYERS, DRONES] or any(k // SLOTS == DRONES for k in state.units):
        raise InputError("in the Gauntlet every player is on team 1")
    if any(unit.run for unit in state.units.values()):
        raise InputError("the Gauntlet is for ground units; choose a design that is not an Aero")
    if len(state.units) + _overlap(state) * gauntlet.drones > MAX_UNITS:
        raise InputError(f"a match holds at most {MAX_UNITS} units; use fewer players")
    if not any(state.ground.cost_at(cell) for cell in entry_edge(state.ground.map)[0]):
        raise InputError("drones cannot enter this map: the edge by team 2's start is blocked")
    for kit in numbers.kits.values():  # a ruleset's mistake is told now, and not in mid-match
        refitted(state.rules, drone_design(state.rules, gauntlet.waves[0].origin), kit)
    waves.lives = (numbers.lives - 1) * len(state.units)
    waves.records = [Record() for _ in gauntlet.waves]
    _launch(state, resolution, 0)


def credit_survival(state: State, resolution: Resolution) -> None:
    for unit in state.units.values():
        if unit.wave:
            state.of(Waves).records[unit.wave - 1] += Record(survival=1)


def credit_hits(state: State, resolution: Resolution) -> None:
    """Several waves wear a player down, so each is credited with its share of a kill.

    A whole kill is the damage that the front facings and the vital internals can take.
    """
    records = state.of(Waves).records
    for strike in resolution.strikes:
        if strike.damage and strike.target is not None:
            attacker, target = state.units[strike.attacker], state.units[strike.target]
            if target.wave:
                gain = Record(shot_down=int(strike.fatal))
            else:
                harm = strike.damage * THOUSANDTHS // _toughness(target.design)
                gain = Record(harm=harm, damage=strike.damage, kills=int(strike.fatal))
            index = (target.wave or attacker.wave) - 1
            records[index] += gain


def withdraw_drones(state: State, resolution: Resolution) -> None:
    numbers = state.rules.gauntlet
    for key, unit in state.units.items():
        if unit.wave and state.turn >= (unit.wave - 1) * numbers.every + numbers.stay:
            retire(state, key, Cause.WITHDREW)


def spend_lives(state: State, resolution: Resolution) -> None:
    for key in resolution.wrecks:
        if key // SLOTS == PLAYERS and state.of(Waves).lives:
            state.of(Waves).lives -= 1
            unit = state.tallies[key].first
            state.enlist(key, unit)
            resolution.news.append((PLAYERS, News(Happening.RETURNED, unit.id, at=unit.at)))


def launch_drones(state: State, resolution: Resolution) -> None:
    _launch(state, resolution, state.turn)


def drop_kit(state: State, resolution: Resolution) -> None:
    numbers, cells = state.rules.gauntlet, state.ground.mainland
    if numbers.kits and state.turn % numbers.kit_every == 0:
        cell = list(cells)[state.roll(min(len(cells), 250), 0, "kit place")]  # near the start
        kit = sorted(numbers.kits)[state.roll(len(numbers.kits), 0, "kit")]
        state.of(Waves).kits = [Site(Kind.CRATE, center_of(cell), RANGE, kit)]


def pick_up(state: State, resolution: Resolution) -> None:
    for crate in state.of(Waves).kits:
        near = [
            (distance(unit.at, crate.at), state.lot(key, "kit"), key)
            for key, unit in state.units.items()
            if not unit.wave
        ]
        if near and min(near)[0] <= crate.radius:
            key = min(near)[2]
            state.units[key] = _with_kit(state, key, crate.name)
            state.of(Waves).kits = []
            resolution.news.append(
                (PLAYERS, News(Happening.PICKED_UP, state.units[key].id, name=crate.name))
            )


def judge(state: State, resolution: Resolution) -> None:
    teams, records = {key // SLOTS for key in state.units}, tuple(state.of(Waves).records)
    launched = records[-1].drones >= _gauntlet(state).drones
    if PLAYERS not in teams:
        conclude(state, DRONES, False, waves=records)
    elif state.turn >= _last_turn(state) or (launched and DRONES not in teams):
        conclude(state, PLAYERS, False, waves=records)


def board_for(state: State, team: int | None) -> Board:
    waves = state.of(Waves)
    kits = () if team == DRONES else tuple(waves.kits)
    return Board(
        max(0, _last_turn(state) - state.turn + 1), kits, lives=waves.lives, wave=waves.latest
    )


def recall(state: State, team: int, board: Board) -> None:
    """Players are not told the genomes, so on their copy no more drones come."""
    waves = state.of(Waves)
    waves.lives, waves.latest, waves.kits = board.lives, board.wave, list(board.sites)
    waves.records = [Record() for _ in _gauntlet(state).waves]
    for key, unit in state.units.items():
        if unit.design.drone and not unit.wave:
            state.units[key] = replace(unit, wave=max(1, board.wave))


def fingerprint(state: State) -> object:
    """The empty fields are those that release 0.1.0 hashed for every mode with a board."""
    waves, numbers = state.of(Waves), state.rules.gauntlet
    has_dropped = bool(numbers.kits) and state.turn + bool(state.result) > numbers.kit_every
    places: object = (waves.kits, {}, {}, [0] * has_dropped, {})
    return {}, 0, places, ({}, []), waves.lives, [astuple(record) for record in waves.records]


def _last_turn(state: State) -> int:
    numbers = state.rules.gauntlet
    return (len(_gauntlet(state).waves) - 1) * numbers.every + numbers.stay


def _launch(state: State, resolution: Resolution, turn: int) -> None:
    """The drones that are due at the end of this turn."""
    gauntlet, waves, rules = _gauntlet(state), state.of(Waves), state.rules
    seat = next(n for n, seat in enumerate(state.setup.seats) if seat.team == DRONES)
    for index, wave in enumerate(gauntlet.waves):
        age = turn - index * rules.gauntlet.every
        if wave.genome is None or not 0 <= age < rules.gauntlet.stay:
            continue
        if not age:
            waves.latest = index + 1
            resolution.news.append((None, News(Happening.WAVE, name=wave.origin.value)))
        entry = wave.genome.entry
        for number in range(gauntlet.drones):
            if number % 6 * entry.interval // 4 == age:  # a larger wave is files of six abreast
                slot = index % _overlap(state) * gauntlet.drones + number
                at, heading = _entry_place(state, entry, number)
                design = drone_design(rules, wave.origin)
                unit = new_unit(rules, design, str(slot + 1), DRONES, seat, at, heading)
                state.enlist(key_for(DRONES, slot), replace(unit, wave=index + 1, entered=turn))
                state.tallies[key_for(DRONES, slot)].first = unit  # an earlier wave had this slot
                waves.records[index] += Record(drones=1)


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


MODE = ModeDefinition(
    Mode.GAUNTLET,
    "Outlast ten waves of drones, which evolve against you",
    "gauntlet",
    Stages(
        (prepare,),
        (*MOTION, credit_hits, remove_ambushed, spend_lives, pick_up, sight),
        (
            *(*FIRE, credit_survival, credit_hits, withdraw_drones, *AFTERMATH),
            *(spend_lives, launch_drones, drop_kit, sight, note_strength, judge),
        ),
    ),
    ("outlasted the other side", "outlasted the other side"),
    waves=True,
    board=board_for,
    records=lambda state: tuple(state.of(Waves).records),
    fingerprint=fingerprint,
    recall=recall,
)
