"""Nothing that the objective modes add tells a team what it has not seen."""

import msgspec
import pytest

from brg_engine.geometry import center_of
from brg_engine.types.orders import Order, Orders, Rally
from brg_engine.types.units import Item
from brg_engine.types.views import Phase
from tests.engine.test_fire import doomed
from tests.support.scenario import (
    BARE,
    RULES,
    battle,
    feature,
    field,
    forward,
    objective,
    placing,
    unit,
    wall,
)

DROP = RULES.objectives.crate_every
NOWHERE, BOMB = (44, 12), (26, 18)
MAP = placing(
    feature("zone", (26, 3)),
    feature("panel", (33, 3)),
    feature("spawn", (40, 3), team=2),
    feature("spawn", (3, 15), team=1),
    feature("statue", (33, 10)),
    feature("home", (46, 20), team=2),
    feature("crate", (26, 10)),
    feature("ferry", (33, 18), to=(37, 18), team=2),
    feature("rocket", (40, 15), team=2),
    feature("home", (3, 21), team=1),
    feature("rocket", (10, 21), team=1),
    feature("turret", (46, 1), team=2),
    feature("bomb", BOMB),
    on=field(wall(20, rows=range(24))),
    objectives=(objective("Bomb", BOMB),),
)


def told(mode, hidden, motion=None, firing=None, turns=1):
    """Team 1's views, from the fire phase in which a crate drops, with team 2 behind a wall."""
    units = unit(1, "lancer", (5, 5)), unit(2, "lancer", (46, 8)), hidden
    match = battle(*units, on=MAP, mode=mode, turn=DROP, phase=Phase.FIRE)
    views = [match.view(0)]
    for orders in [firing, motion, None, None, None, None, None][: 2 * turns]:
        match.resolve({2: orders} if orders else {})
        views.append(match.view(0))
    return msgspec.json.encode(views)


def lurker(cell=NOWHERE, **changes):
    return unit(2, "lancer", cell, **changes)


def using(cell):
    return Orders((Order("2", use=center_of(cell)),))


CHANGES = {
    "starting to take a zone": {"hidden": lurker((26, 3))},
    "starting to take a panel": {"hidden": lurker((33, 3))},
    "guarding the bomb": {"hidden": lurker((33, 22))},
    "standing on its pad": {"hidden": lurker((40, 15)), "turns": 3},
    "hauling a statue": {"hidden": lurker((33, 10)), "turns": 3},
    "opening a crate": {"hidden": lurker((26, 10)), "turns": 3},
    "riding a ferry": {
        "hidden": lurker((32, 18)),
        "motion": Orders((Order("3", (forward(3),)),)),
        "turns": 3,
    },
    "a repair": {"hidden": lurker(item=Item.REPAIR, armor=BARE), "motion": using(NOWHERE)},
    "a turret": {"hidden": lurker(item=Item.TURRET), "motion": using(NOWHERE), "turns": 3},
    "a strike": {"hidden": lurker(item=Item.STRIKE), "firing": using((30, 14))},
    "dying": {
        "hidden": (*doomed(2, NOWHERE, 0)[:4], doomed(2, NOWHERE, 0)[4] | {"item": Item.STRIKE}),
        "firing": using(NOWHERE),
        "turns": 3,
    },
    "a rally": {
        "hidden": lurker(),
        "motion": Orders(rallies=(Rally(center_of((40, 3)), center_of((26, 3))),)),
    },
    "a ping": {"hidden": lurker(), "motion": Orders(ping=center_of((5, 5)))},
}


@pytest.mark.parametrize("mode", ["domination", "hill", "statue", "assault", "rocket"])
def test_what_an_unseen_enemy_does_changes_nothing_that_the_other_team_is_told(mode):
    baselines = {turns: told(mode, lurker(), turns=turns) for turns in (1, 3)}
    leaks = [
        name
        for name, change in CHANGES.items()
        if told(mode, **change) != baselines[change.get("turns", 1)]
    ]
    assert leaks == []


def test_a_finished_capture_is_public():
    assert told("hill", lurker((26, 3)), turns=2) != told("hill", lurker(), turns=2)


def test_an_enemys_item_is_secret_even_in_plain_sight():
    assert told("hill", lurker((9, 5), item=Item.STRIKE)) == told("hill", lurker((9, 5)))
