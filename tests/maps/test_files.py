import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from brg_engine.errors import InputError, InputWarning
from brg_maps.catalog import load_blueprint, load_design, load_map, load_rules, stock_names
from brg_maps.design_file import design_file
from brg_maps.shelf import Shelf
from tests.support.scenario import RULES

SAMPLES = Path(__file__).parent.parent / "samples" / "v1"
LOADERS = {
    "map": load_map,
    "objectives": load_map,
    "design": lambda path: load_design(path, RULES, 1000),
    "ruleset": load_rules,
}


@pytest.fixture
def load(tmp_path):
    def load(kind, change):
        changed = change((SAMPLES / f"{kind}.toml").read_text())
        path = tmp_path / "mine.toml"
        path.write_bytes(changed if isinstance(changed, bytes) else changed.encode())
        return LOADERS[kind](str(path))

    return load


def swap(old, new):
    def change(text):
        assert old in text
        return text.replace(old, new, 1)

    return change


SAVED_AS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16-be": lambda text: text.encode("utf-16-be"),
    "utf-32": lambda text: text.encode("utf-32"),
    "signs in utf-8": lambda text: f"# №5™\n{text}",
    "no last newline": str.rstrip,
    "blank lines": lambda text: (
        "\n" + text.replace("'''\n", "'''\n\n").replace("\n'''", "\n \n'''")
    ),
    "indented": lambda text: re.sub("(?m)^", "  \t", text),
    "trailing spaces": lambda text: text.replace("\n", "  \n"),
    "fenced": lambda text: f"```toml\n{text}```\n",
    "curly quotes": lambda text: re.sub('"(.*?)"', r"“\1”", text),
    "spaced names": lambda text: re.sub(
        r'"(\w+)-(\w+)"', lambda m: f'"{m[1]} {m[2]}"'.title(), text
    ),
    "capital keys": lambda text: re.sub(r"(?m)^[a-z]", lambda m: m[0].upper(), text),
    "quoted numbers": lambda text: re.sub(r"(?m)= (\d+)$", r'= "\1"', text),
    "decimal points": lambda text: re.sub(r"(?m)= (\d+)$", r"= \1.0", text),
}


@pytest.mark.parametrize("kind", LOADERS)
@pytest.mark.parametrize("how", SAVED_AS)
def test_a_file_as_people_save_it_reads_the_same(load, kind, how):
    assert load(kind, SAVED_AS[how]) == load(kind, str)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_file_in_windows_1252_reads_the_same_with_a_word_about_it(load, kind):
    with pytest.warns(InputWarning, match=r"mine\.toml: it is not UTF-8.*read as Windows-1252"):
        assert load(kind, lambda text: f"{text}# Ærø ½".encode("cp1252")) == load(kind, str)


@pytest.mark.parametrize(
    ("kind", "change", "message"),
    [
        (
            "map",
            swap("..#....==...::..", "..#....==...::."),
            r"line 6: terrain row 3 .*15 cells .*16; add 1",
        ),
        ("map", swap("....TT.~~.......", "....TT.~~......"), r"line 4: terrain row 1 .*add 1"),
        ("map", swap("..#....==", "..X....=="), r"line 6: .*'X' at x = 2; use one of \. : T"),
        (
            "map",
            swap("0011100000011100\n", ""),
            r"line 21: the height is 16 by 15; make it 16 by 16",
        ),
        ("map", swap("x = 14", "x = 7"), r"line 45: team 2's start \(7, 15\) is on water"),
        ("map", swap("x = 14", "x = -1"), r"line 47: start.x must be a whole number"),
        ("map", swap("x = 14", "x = 16"), "off the map; x runs to 15"),
        ("map", swap("team = 2", "team = 1"), "given twice"),
        ("map", swap("team = 2", "team = 9"), "team must be a whole number from 1 to 8, not 9"),
        ("map", lambda text: text.rpartition("[[start]]")[0], "two or more starts"),
        ("map", swap("terrain", "terain"), "line 3: unknown key 'terain'; did you mean terrain"),
        ("map", swap("....TT.~~.......\n", ""), "16 by 15; each side must be 16 to 256"),
        (
            "design",
            swap("reactor", "reacter"),
            "line 3: unknown key 'reacter'; did you mean reactor",
        ),
        ("design", swap("rear_left", "rear_lfet"), "line 10: .*did you mean rear_left"),
        (
            "design",
            swap('"short-missile"', '"short-misile"'),
            "line 6: .*did you mean short-missile",
        ),
        (
            "design",
            lambda text: swap("Skirmisher", "The “Ace”")(text).replace("= 10", "= ten", 1),
            "Invalid value .at line 4",
        ),
        (
            "design",
            lambda text: f'about = "“Hi”"\nhull = “tank”\n{text}'.replace("= 10", "= ten", 1),
            "Invalid value .at line 6",
        ),
        (
            "design",
            lambda text: swap('Skirmisher"', 'Battery"  # battery')(text).replace("10", "-1", 1),
            "line 4: battery must be",
        ),
        ("design", swap("reactor = 60\n", ""), "reactor is missing"),
        ("design", swap("60", "60.5"), "line 3: reactor must be a whole number"),
        ("design", swap("60", "nan"), "reactor must be a whole number"),
        ("design", swap("60", "true"), "reactor must be a whole number"),
        ("design", swap("60", "1e999999999"), "reactor must be a whole number"),
        ("design", swap("60", "9" * 5000), "not valid TOML"),
        ("design", swap("60", "0x" + "f" * 5000), "not valid TOML"),
        ("design", swap("60", "[" * 5000), "not valid TOML"),
        ("design", swap("60", "70"), "costs 1035\\.5, over the budget of 1000"),
        ("design", swap('"Skirmisher"', "Skirmisher"), "line 2.*text goes in quotes"),
        ("design", swap("Skirmisher", r"\u001b[2J"), "line 2: .*unprintable"),
        ("design", swap("Skirmisher", "戦" * 13), "at most 24 columns"),
        ("design", swap("battery = 10", "battery = 10\nBattery = 5"), "given twice"),
        ("design", swap("format = 1\n", ""), "add `format = 1`"),
        ("design", lambda text: text + "#" * 2**20, "limit of 1 MiB"),
        ("ruleset", swap("0.75", "0.7501"), "up to three decimals"),
        ("ruleset", swap('["heavy-laser"]', '["hevy-laser"]'), r"line \d+: .*mean heavy-laser"),
        ("ruleset", swap('"indirect"', '"indrect"'), "did you mean indirect"),
    ],
)
def test_a_mistake_is_refused_with_the_file_the_place_and_the_fix(load, kind, change, message):
    with pytest.raises(InputError, match=rf"mine\.toml.*{message}") as refusal:
        load(kind, change)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("kind", LOADERS)
def test_a_newer_format_is_refused_with_both_numbers_whatever_else_is_in_it(load, kind):
    with pytest.raises(InputError, match=r"is format 999, .* up to format 1"):
        load(kind, swap("format = 1", "format = 999\nnovelty = true"))


@given(st.sampled_from(list(LOADERS)), st.randoms(use_true_random=True))
def test_a_mangled_file_loads_or_is_refused_in_one_line(tmp_path_factory, kind, rng):
    path = tmp_path_factory.mktemp("mangled") / "mine.toml"
    for _ in range(10):
        words = re.split(r"(\W)", (SAMPLES / f"{kind}.toml").read_text())
        words[rng.randrange(len(words))] = rng.choice(
            [*words, "-1", "[]", "{}", "1979-05-27", "\0"]
        )
        path.write_text("".join(words))
        try:
            assert LOADERS[kind](str(path)).name
        except InputError as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error)


def test_stock_names_take_any_case_and_an_unknown_one_lists_the_near_ones():
    assert load_map("RIVER") == load_map("river")
    assert len(stock_names("design")) == 10
    with pytest.raises(InputError, match="no map is called 'rivr'; did you mean river"):
        load_map("rivr")
    with pytest.raises(InputError, match=r"choose from airfield, arena, .*, random, river, .*town"):
        load_map("moon")
    with pytest.raises(InputError, match=r"nowhere\.toml: cannot be read"):
        load_map("nowhere.toml")


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        (swap("to_x = 7\n", ""), "gate 1 needs another end"),
        (swap('"Pumps"', '"Pumps"\nto_x = 1'), "panel 1 has only one place"),
        (swap("team = 2\nx = 12", "x = 12"), "turret 1 belongs to nobody"),
        (swap('"Pumps"', '"Pumps"\nobjective = 1'), "panel 1 cannot have `objective`"),
        (swap("objective = 2", "objective = 3"), "names objective 3, and the map has 2"),
        (swap("x = 3\ny = 5", "x = 3\ny = 16"), "spawn 1 is off the map"),
        (swap("x = 3\ny = 5", "x = 8\ny = 5"), "spawn 1 is on water"),
        (swap("x = 12, y = 8", "x = 2, y = 2"), "objective 2 has a marker that is on building"),
        (swap('["fence"]', '["fense"]'), "opens 'fense', which is no gate's name.*fence"),
        (lambda text: text + "[[crate]]\nx = 1\ny = 1\n" * 61, "at most 64 features, not 65"),
        (
            lambda text: text + "[[ferry]]\nteam = 1\nx = 1\ny = 1\nto_x = 4\nto_y = 1\n",
            "ferry 1 has ends whose circles overlap",
        ),
    ],
)
def test_a_feature_that_cannot_work_is_refused_with_the_cause(load, change, complaint):
    with pytest.raises(InputError, match=complaint):
        load("objectives", change)


def test_a_stock_name_means_the_stock_map_whatever_the_user_has(tmp_path):
    (tmp_path / "maps").mkdir()
    for name in ("hill", "hills", "mine"):
        (tmp_path / "maps" / f"{name}.toml").touch()
    assert list(Shelf(tmp_path).files("map")) == ["mine"]


def test_the_design_in_the_docs_is_legal(tmp_path):
    page = (SAMPLES.parents[2] / "docs" / "reference/files.md").read_text()
    (tmp_path / "mine.toml").write_text(re.findall(r"```toml\n(.*?)```", page, re.S)[0])
    assert load_design(str(tmp_path / "mine.toml"), load_rules(), 1000).name == "Skirmisher"


@pytest.mark.parametrize("name", ["Лучник", "ŔàŨ¿ĄİŅ¬Ũ", "梲扅鋘惆蚔蔴碻騞傧", "¢ĦűŻ¿ÊđŲ½"])
def test_a_design_that_the_game_saves_reads_back_whatever_its_name(tmp_path, name):
    blueprint = replace(load_blueprint("archer"), name=name)
    (tmp_path / "mine.toml").write_bytes(design_file(blueprint))
    assert load_blueprint(str(tmp_path / "mine.toml")) == blueprint
