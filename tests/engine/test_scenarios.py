"""Scenarios, and the rules that a ruleset can switch off."""

import pytest
from msgspec.structs import replace

from battlerange import Auto
from brg_engine.errors import InputError
from brg_engine.geometry import center_of
from brg_engine.match import Match
from brg_engine.types.orders import Shot
from brg_engine.types.rules import Mechanics
from brg_engine.types.scenario import Goal, Piece, Scenario, Side
from brg_engine.types.setup import Damage
from brg_engine.types.units import REAR, Plating
from brg_engine.types.views import Phase
from brg_lab.game import play
from brg_lab.verify import first_difference
from brg_maps.catalog import load_rules
from brg_maps.scenarios import setup_for
from brg_protocol.replay import read_replay, write_replay
from brg_protocol.storage import read_record, write_record
from brg_tui.tutorial.lessons import lessons
from tests.maps.test_files import SAMPLES
from tests.support.scenario import RULES, SURE_HITS, battle, design, field, order, own, unit

WORN = Damage(Plating(front=20, rear=999), reactor=10)
LANCER = design("lancer")


def read_scenario(path):
    return read_record(path, Scenario, 1, "")


def ambush(first=None):
    ours = first or Piece((5, 6), 200, WORN, LANCER), Piece()
    sides = Side("Red", 1, ours), Side("Blue", 2, (Piece((9, 6), design=LANCER),), "easy")
    goals = (Goal("Get behind it.", hit=REAR), Goal("Hit it anywhere.", hit=()))
    return Scenario(RULES, field(), sides, pool=(design("gunner"),), goals=goals)


def test_a_scenario_with_placed_and_damaged_units_is_saved_loaded_and_fielded(tmp_path):
    write_record(tmp_path / "ambush.json", ambush())
    loaded = read_scenario(tmp_path / "ambush.json")
    assert loaded == ambush()
    match = Match(setup_for(loaded, 1), 1)
    (worn, dealt), (enemy,) = match.view(0).units, match.view(1).units
    assert (worn.at, worn.heading, worn.reactor) == (center_of((5, 6)), 200, LANCER.reactor - 10)
    assert (worn.armor[0], worn.armor[3], worn.armor[1]) == (
        LANCER.armor[0] - 20,
        0,
        LANCER.armor[1],
    )
    assert worn.mobility < enemy.mobility
    assert (enemy.heading, dealt.design.name) == (270, "Gunner")


def test_a_format_1_scenario_opens():
    assert read_scenario(SAMPLES.parent / "edition-2" / "scenario.json") == ambush()


def test_the_replay_of_such_a_scenario_verifies(tmp_path):
    write_replay(
        tmp_path / "a.brg", play(setup_for(ambush(), 1), 1, [Auto] * 2, record=True).replay
    )
    assert first_difference(read_replay(tmp_path / "a.brg")) is None


@pytest.mark.parametrize(
    ("piece", "message"),
    [(Piece(damage=Damage(chassis=999)), "would destroy the Gunner"), (Piece((99, 0)), "stand")],
)
def test_a_unit_that_could_not_take_the_field_is_refused(piece, message):
    with pytest.raises(InputError, match=message):
        Match(setup_for(ambush(piece), 1), 1)


def test_the_lessons_are_scenarios_that_can_be_saved(tmp_path):
    for lesson in lessons():
        write_record(tmp_path / lesson.name, lesson.scenario)
    assert [read_scenario(tmp_path / each.name) for each in lessons()] == [
        each.scenario for each in lessons()
    ]


def test_a_ruleset_switches_a_mechanic_off_and_one_that_is_silent_has_them_all(tmp_path):
    text = (SAMPLES / "ruleset.toml").read_text()
    (tmp_path / "mine.toml").write_text(f"{text}\n[mechanics]\ndust = false\n")
    assert load_rules(str(tmp_path / "mine.toml")).mechanics == Mechanics(dust=False)
    assert RULES.mechanics == Mechanics(closing_field=True, dust=True)


@pytest.mark.parametrize("on", [True, False])
def test_dust_and_the_closing_field_act_only_where_they_are_on(on):
    rules = replace(SURE_HITS, mechanics=Mechanics(closing_field=on, dust=on))
    units = unit(1, "lancer", (5, 5)), unit(1, "lancer", (5, 7)), unit(2, "lancer", (9, 6))
    match = battle(*units, rules=rules, phase=Phase.FIRE, turn=45)
    shots = (Shot(0, "A"),)
    match.resolve(order(match, 0, shots=shots) | order(match, 1, shots=shots))
    assert (own(match, 2).dust > 0, match.view(2).field is not None) == (on, on)
