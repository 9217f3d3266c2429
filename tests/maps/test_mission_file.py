"""The mission file: what it holds, what it refuses, and that it is written as it is read."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_maps.catalog import load_map
from brg_maps.document import read_document
from brg_maps.mission_file import (
    Aim,
    Enemy,
    Mission,
    Placed,
    mission_file_text,
    mission_problems,
    parse_mission,
)

SAMPLE = Path(__file__).parents[1] / "samples" / "mission-1" / "mission.toml"
TEXT = SAMPLE.read_text(encoding="utf-8")
ON_ARENA = TEXT.partition("[map]")[0]


@pytest.fixture
def opened(tmp_path):
    def open_text(text):
        (tmp_path / "m.toml").write_text(text, encoding="utf-8")
        return parse_mission(read_document(tmp_path / "m.toml"))

    return open_text


def test_a_format_1_mission_opens_whole(opened):
    mission = opened(TEXT)
    assert (mission.name, mission.goal, mission.par, mission.seed) == ("Café Run", Aim.REACH, 3, 7)
    assert mission.briefing.startswith("The enemy unit watches the road. Reach the flag, and")
    assert mission.units[0].damage.armor.rear == 10
    assert mission.design_of(mission.enemies[0]).weapons == ("autocannon",)
    assert (mission.map.terrain[7], mission.solution[1].face) == ("=" * 16, 180)


def test_a_mission_is_written_as_it_is_read(opened):
    mission = opened(TEXT)
    assert mission_problems(mission) == []
    assert opened(mission_file_text(mission)) == mission


def test_a_stock_map_is_written_by_name_until_it_is_changed(opened):
    arena = load_map("arena")
    (a, b), prose = arena.starts, "'''\"\"\" [b]"
    sides = {"units": (Placed("raider", a.x, a.y),), "enemies": (Enemy("gunner", b.x, b.y),)}
    mission = Mission(name="Duel", turns=5, par=4, map=arena, hint=prose, **sides)
    changed = replace(mission, map=replace(arena, aeros=2))
    assert 'map = "arena"' in mission_file_text(mission)
    assert [opened(mission_file_text(m)) for m in (mission, changed)] == [mission, changed]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("par = 3", "par = 6", "line 11: par is 6"),
        ("turns = 5", "turns = 500", "line 10: turns must be a whole number from 1 to 30"),
        ('goal = "reach"', 'goal = "raech"', "line 8: .*did you mean reach"),
        ("flag = {", "# {", "line 8: there is nowhere to reach"),
        ("drop = 4", "drop = 6", "line 14: the drop lands after"),
        ("x = 2\ny = 3", "x = 2\ny = 5", r"line 21: unit 1 at \(2, 5\) is on building"),
        ("x = 8\ny = 10", "x = 2\ny = 3", "line 28: enemy 1 is at .* and so is unit 1"),
        ("x = 8, y = 9", "x = 80, y = 9", "line 28: enemy 1's post .* is off the map"),
        ("chassis = 2", "chassis = 12", "line 21: unit 1: that much damage would destroy"),
        ('"Raider"', '"Radier"', "line 21: .*did you mean raider"),
        ('"Raider"', f"'{SAMPLE.parents[1] / 'v1' / 'design.toml'}'", "no design is called"),
        ("waits = 1", 'bot = "evil.py"', "line 35: unknown key 'bot'"),
        ('["autocannon"]', '["cannon"]', "line 37: blueprint 1: .*autocannon"),
        ("================", "=======?========", "line 52: terrain row 8"),
        ("turn = 2,", "turn = 1,", "line 16: move 2 of the solution is unit 1's second"),
        ("turn = 2,", "turn = 2, unit = 2,", "the squad has 1"),
        ("The wall hides you.", "x" * 401, "line 7: hint takes at most 400"),
    ],
)
def test_a_mistake_is_told_with_its_line(opened, old, new, told):
    assert old in TEXT
    with pytest.raises(InputError, match=told):
        opened(TEXT.replace(old, new))


@pytest.mark.parametrize("name", [SAMPLE.parents[1] / "v1" / "map.toml", "../maps/arena", "random"])
def test_a_mission_can_name_no_file_but_a_stock_one(opened, name):
    with pytest.raises(InputError, match="no stock map is called"):
        opened(f"map = '{name}'\n{ON_ARENA}")


def test_every_problem_of_a_mission_in_the_making_is_listed(opened):
    draft = replace(opened(TEXT), enemies=(), units=(Placed("raider", 1, 5),), name="x" * 30)
    found = mission_problems(draft)
    assert [(problem.key, problem.cell) for problem in found] == [
        ("", None),
        ("unit", (1, 5)),
        ("name", None),
    ]
