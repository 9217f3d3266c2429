"""Deals stock designs to those who name none."""

from collections.abc import Sequence
from contextlib import suppress

from brg_engine.designs import DesignError, build
from brg_engine.errors import InputError
from brg_engine.seeds import derive
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_engine.types.units import Design
from brg_maps.catalog import STOCK, load_blueprint, stock_names


def stock_designs(rules: Rules, budget: int) -> tuple[Design, ...]:
    """The stock designs that are legal under these rules and this budget."""
    designs = []
    for name in stock_names("design"):
        with suppress(DesignError):
            designs.append(build(load_blueprint(STOCK + name), rules, budget))
    return tuple(designs)


def deal(pool: Sequence[Design], seed: int, slots: range, aeros: int = 0) -> tuple[Design, ...]:
    """Random designs for these deployment slots. Every team is dealt the same roster.

    Every `aeros`th slot gets an Aero and the rest ground units, as far as the pool has them.
    """
    check_pool(pool)
    dealt = []
    for slot in slots:
        flies = aeros > 0 and (slot + 1) % aeros == 0
        choices = [design for design in pool if design.flies == flies] or pool
        dealt.append(choices[derive(seed, "roster", slot) % len(choices)])
    return tuple(dealt)


def aeros_dealt(battle_map: Map, mode: Mode) -> int:
    """For `deal`. Aeros cannot enter the Gauntlet, whatever the map asks for."""
    return 0 if mode is Mode.GAUNTLET else battle_map.aeros


def check_pool(pool: Sequence[Design]) -> None:
    if not pool:
        raise InputError("no stock design fits these rules and this budget; name a design")


def repeat(designs: Sequence[Design], units: int) -> tuple[Design, ...]:
    """The named designs, over and over, until there is one for each unit."""
    return tuple(designs[slot % len(designs)] for slot in range(units))
