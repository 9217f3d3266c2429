"""`brg mission`, and `brg check` of a mission."""

import pytest

from battlerange.commands.mission import _find
from brg_engine.errors import InputError
from tests.maps.test_mission_file import SAMPLE, TEXT
from tests.support.processes import brg, brg_json


def test_a_mission_is_found_by_name_title_number_or_file(home):
    (home / "missions").mkdir(parents=True)
    (home / "missions" / "Mine.toml").write_text(TEXT, "utf-8")
    assert {_find(way).name for way in ("Flank", "round the back", "1")} == {"Round the Back"}
    assert {_find(way).name for way in ("mine", str(SAMPLE))} == {"Café Run"}
    with pytest.raises(InputError, match="did you mean flank"):
        _find("flnak")


def test_check_plays_the_solution_of_the_manuals_example(tmp_path):
    manual = (SAMPLE.parents[3] / "docs" / "playing/missions.md").read_text("utf-8")
    (tmp_path / "gate.toml").write_text(manual.split("```toml")[1].split("```")[0], "utf-8")
    told = brg_json("check", str(tmp_path / "gate.toml"))
    assert (told["kind"], told["solution_earns"], told["par"]) == ("mission", "gold", 3)


def test_check_warns_of_a_solution_that_misses_gold(tmp_path):
    (tmp_path / "m.toml").write_text(TEXT.replace("par = 3", "par = 1"), "utf-8")
    done = brg("check", str(tmp_path / "m.toml"))
    assert "its solution earns bronze" in done.stdout
    assert "does not earn gold" in done.stderr
