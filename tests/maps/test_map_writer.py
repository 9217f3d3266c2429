import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.text import check_name, printable, slug
from brg_engine.types.features import Feature, Kind, Marker, Objective
from brg_engine.types.maps import Map, Start
from brg_maps.catalog import about_map, load_map, stock_files
from brg_maps.generator import generate
from brg_maps.map_file import map_file_text, map_problems

POND = Map(
    "Pond",
    ("." * 16,) * 15 + ("~" * 16,),
    ("0" * 16,) * 16,
    (Start(1, 1, 1), Start(2, 14, 14)),
    features=(Feature(kind=Kind.GATE, x=3, y=0, to_x=3, to_y=9, name="West Gate"),),
    objectives=(Objective("Yard", (Marker(5, 5),), ("west-gate",)),),
)


def saved(folder, battle_map, about=""):
    path = folder / "mine.toml"
    path.write_text(map_file_text(battle_map, about), encoding="utf-8")
    return str(path)


def is_name(text):
    try:
        return check_name(text) == text and len(slug(text)) <= 96
    except InputError:
        return False


@pytest.mark.parametrize("name", stock_files("map"))
def test_a_stock_map_has_no_problem_and_survives_being_written(tmp_path, name):
    stock = load_map(name)
    path = saved(tmp_path, stock, about_map(name))
    assert (load_map(path), about_map(path), map_problems(stock)) == (stock, about_map(name), [])


AWKWARD = st.sampled_from(
    [*"\"'\\#=[]{}“”‘’`é戦№™ \u00a0", '"""', "'''", "J\u030c", "coding=cp1252"]
)
TEXT = st.lists(AWKWARD | st.characters(), max_size=6).map("".join)
NAMES = TEXT.map(lambda text: printable(text, "").strip()).filter(is_name)


@pytest.mark.filterwarnings("error::brg_engine.errors.InputWarning")
@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, 999_999), st.sampled_from([2, 2, 4, 8]), NAMES, NAMES, TEXT)
@example(1, 2, "terrain", "J\u030c", "two\r\n```\nlines")
@example(1, 2, "coding=cp1252", "coding=utf_16_le", "")
@example(1, 2, "诹憲焯緷Î", "⊧⇅", "妒姙")
def test_a_generated_map_survives_being_written_whatever_is_in_its_names(
    tmp_path_factory, number, teams, name, gate, about
):
    made = generate(number, teams)
    start = made.starts[0]
    features = (replace(POND.features[0], name=gate),)
    objectives = (Objective(name, (Marker(start.x, start.y),), (slug(gate),)),)
    made = replace(made, name=name, aeros=number % 3, features=features, objectives=objectives)
    path = saved(tmp_path_factory.mktemp("written"), made, about)
    assert (load_map(path), about_map(path), map_problems(made)) == (made, printable(about), [])


def test_the_file_draws_its_grids_and_leaves_out_what_goes_without_saying():
    text = map_file_text(POND, "wet")
    assert text.startswith('format = 1\nname = "Pond"\nabout = "wet"\nstart = [\n')
    assert '{ x = 3, y = 0, name = "West Gate", to_x = 3, to_y = 9 }' in text
    assert "\n".join(POND.terrain) in text
    assert "aeros" not in text and "radius" not in text and "about" not in map_file_text(POND)


def test_every_problem_of_a_map_is_listed_with_its_place():
    broken = replace(
        POND,
        terrain=("..x" + "." * 13, *POND.terrain[1:]),
        starts=(Start(1, 1, 15), Start(1, 2, 2)),
        features=(Feature(kind=Kind.ZONE, x=1, y=1), Feature(kind=Kind.ZONE, x=4, y=15, radius=40)),
    )
    problems = map_problems(broken)
    assert [problem[1:] for problem in problems] == [
        ("terrain", 1, (2, 0)),
        ("start", 1, (1, 15)),
        ("start", 2, (2, 2)),
        ("zone", 2, (4, 15)),
        ("objective", 1, None),
        ("zone", 2, None),
    ]
    assert problems[-1].message == "zone.radius must be a whole number from 1 to 16, not 40"


@pytest.mark.parametrize(
    ("change", "line"),
    [({"name": "x" * 25}, ", line 2"), ({"starts": (Start(1, 1, 15), Start(2, 2, 2))}, ", line 3")],
)
def test_a_file_is_refused_in_the_words_of_its_maps_problem(tmp_path, change, line):
    broken = replace(POND, **change)
    (problem,) = map_problems(broken)
    with pytest.raises(InputError) as refusal:
        load_map(saved(tmp_path, broken))
    assert str(refusal.value).endswith(f"mine.toml{line}: {problem.message}")
