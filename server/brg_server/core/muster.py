"""Turns a table into the setup of its match. Raises InputError for one that cannot be played."""

from brg_engine.designs import build
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.gauntlet import DRONES, HIVE, HIVE_NAME
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.setup import Mode, Setup
from brg_engine.types.units import Blueprint, Design
from brg_maps.scenarios import setup_for, stock_designs
from brg_server.core.nursery import Nursery
from brg_server.core.table import Table


def must_wait(table: Table, nursery: Nursery) -> bool:
    return table.options.mode is Mode.GAUNTLET and bool(nursery.breeding)


def make_setup(table: Table, seed: int, nursery: Nursery) -> Setup:
    table.settings.check(table.options)  # the server may have been restarted without its map
    players, units, mode = table.players, table.options.units, table.options.mode
    if must_wait(table, nursery):
        raise InputError("the next generation is still being bred; start again in a moment")
    if len({member.team for member in players}) < min(2, table.options.open_teams):
        raise InputError("a match needs at least two teams; add a bot, or change someone's team")
    if blocked := next((m for m in players if table.wires[m.id].problem), None):
        raise InputError(f"{blocked.name}'s design is over the budget")
    settings, difficulty = table.settings, table.options.difficulty
    sides = tuple(
        Side(m.name, m.team or 1, squad(designs_of(table, m.blueprints), units), m.bot or None)
        for m in players
    )
    battle_map = settings.maps[table.options.map]
    scenario = Scenario(settings.rules, battle_map, sides, mode, pool_of(table), difficulty)
    return setup_for(scenario, seed, nursery.generation(seed) if MODES[mode].waves else None)


def seat_the_hive(table: Table, now: float) -> None:
    table.add(HIVE_NAME, None, HIVE, now).team = DRONES


def designs_of(table: Table, blueprints: tuple[Blueprint, ...]) -> tuple[Design, ...]:
    return tuple(build(b, table.settings.rules, table.options.budget) for b in blueprints)


def pool_of(table: Table) -> tuple[Design, ...]:
    """What is dealt to those who name no design: the stock, or if none fits, what others chose."""
    fitting = (m for m in table.players if not table.wires[m.id].problem)
    return stock_designs(table.settings.rules, table.options.budget) or tuple(
        design for member in fitting for design in designs_of(table, member.blueprints)
    )
