import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.geometry import RANGE
from brg_engine.rulebook.designs import build
from brg_engine.types.units import HullType, Plating
from tests.support.scenario import RULES, battle, blueprint, own, unit

RAIDER = blueprint("raider")


@pytest.mark.parametrize(
    ("name", "mobility"),
    [
        ("raider", 4.0),
        ("stalker", 3.2),
        ("gunner", 2.4),
        ("lancer", 4.0),
        ("beamer", 4.0),
        ("mortar", 1.5),
        ("archer", 2.0),
    ],
)
def test_stock_designs_start_with_their_mobility(name, mobility):
    match = battle(unit(1, name, (5, 5)), unit(2, "lancer", (40, 5)))
    assert round(own(match, 0).mobility / RANGE, 1) == mobility


def test_a_design_exactly_on_the_budget_is_accepted_and_one_point_more_is_not():
    """288 points of armor at 0.75 make up the last 216."""
    assert build(RAIDER, RULES, 1000).cost == 1_000_000
    heavier = replace(RAIDER, armor=replace(RAIDER.armor, rear=40))
    with pytest.raises(InputError, match=r"costs 1000\.75, over the budget of 1000"):
        build(heavier, RULES, 1000)


def test_internals_and_ammunition_can_be_bought_larger():
    gunner = replace(blueprint("gunner"), armor=Plating())
    plain = build(gunner, RULES, 1000)
    larger = build(replace(gunner, control=8, ammunition={"autocannon": 15}), RULES, 1000)
    assert (larger.control, larger.rounds) == (8, (15, 15))
    assert larger.cost - plain.cost == (2 * 5 + 2 * 3 * 2) * 1000
    assert larger.empty_mass - plain.empty_mass == 200


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"weapons": ("light-lazer",)}, "did you mean light-laser"),
        ({"systems": ("stealth", "stealth")}, "listed twice"),
        ({"hardpoints": ("jetpack",)}, "did you mean jump-pack"),
        ({"ammunition": {"mortar": 4}}, "nothing here fires mortar"),
        ({"weapons": ("aa-missile",)}, "rides on a hardpoint"),
        ({"hull": HullType.AERO}, "an Aero cannot carry a jump-pack"),
        ({"hull": HullType.AERO, "weapons": ("mortar",)}, "an Aero cannot carry a mortar"),
        ({"chassis": 1}, "at least the hull's 12"),
        ({"name": "\x1b[2J"}, "unprintable"),
    ],
)
def test_an_illegal_design_says_why(changes, message):
    with pytest.raises(InputError, match=message):
        build(replace(RAIDER, **changes), RULES, 2000)


def test_lopsided_armor_and_weapons_past_the_hulls_bays_cost_extra():
    def cost(**changes):
        return build(replace(RAIDER, **changes), RULES, 9000).cost / 1000

    even, lopsided = Plating(*[50] * 6), Plating(100, 100, 0, 0, 0, 100)
    assert cost(armor=lopsided) - cost(armor=even) == 3 * (100 - 60) * 1.5
    four, five, three = (cost(weapons=("light-laser",) * count) for count in (4, 5, 3))
    assert (four - three, five - four) == (60, 60 + 60)
