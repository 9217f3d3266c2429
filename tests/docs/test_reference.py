"""The reference and the pages about the code say what the program does, and their examples load."""

import json
import re

import msgspec
import pytest
from msgspec import inspect

import battlerange
from brg_engine.geometry import RANGE
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.orders import Orders
from brg_maps.catalog import load_design, load_map, load_rules, locate
from brg_protocol.messages import Down, Up
from brg_server.core import notices
from tests.docs.examples import ROOT, blocks, prose, read
from tests.docs.test_commands import every_command, shown_flags
from tests.support.processes import brg
from tests.support.scenario import battle, own, unit

COMMANDS, FILES, RULES = (f"reference/{name}.md" for name in ("commands", "files", "rules"))
STANDARD = locate("ruleset", "standard").read_text("utf-8")


def section(page, heading):
    return re.search(rf"^#+ {re.escape(heading)}\n(.*?)(?=^#|\Z)", prose(page), re.M | re.S)[1]


def rows(text, first_cell):
    """The cells of each table row whose first cell matches."""
    lines = re.findall(rf"^\| ({first_cell} \|.*)\|$", text, re.M)
    return [[cell.strip(" `") for cell in line.split("|")] for line in lines]


def flags_in(text):
    return set(re.findall(r"--[a-z][a-z-]*", text))


def saved(path, text):
    path.write_text(text, "utf-8")
    return str(path)


@pytest.mark.parametrize(
    ("words", "command"), [pytest.param(*each, id=" ".join(each[0])) for each in every_command()]
)
def test_each_command_has_a_section_with_all_of_its_flags(words, command):
    text = section(COMMANDS, f"`{' '.join(('brg', *words[:1]))}`")
    if len(words) == 2:
        assert f"`brg {' '.join(words)}" in text
    if "every flag of [`brg match`]" in text:
        text += section(COMMANDS, "`brg match`")
    if "(#the-match-flags)" in text:
        text += section(COMMANDS, "The match flags")
    assert shown_flags(command) - flags_in(text) == ({"--version"} if not words else set())


def test_the_commands_page_names_no_flag_that_is_gone():
    real = {flag for _, command in every_command() for flag in shown_flags(command)}
    assert flags_in(prose(COMMANDS)) == real | {"--help"}


def test_each_event_of_the_servers_log_is_listed_with_its_keys():
    text = section(COMMANDS, "`brg serve`")
    listed = {row[0]: set(re.findall(r"\w+", row[2])) for row in rows(text, r"`[a-z_]+`")}
    kinds = set(notices.Notice.__subclasses__()) - {notices.Trouble}  # which goes to stderr
    for kind in kinds:
        assert set(kind.__struct_fields__) <= listed[kind.__struct_config__.tag]
    assert len(listed) == len(kinds) + 1  # the table's head is a row too


def test_the_example_files_pass_brg_check_and_play(tmp_path):
    design, battle_map, features, rules = blocks(FILES, "toml")
    files = [
        saved(tmp_path / "skirmisher.toml", design),
        saved(tmp_path / "ford.toml", battle_map),
        saved(tmp_path / "pump.toml", battle_map + features),
        saved(tmp_path / "rules.toml", STANDARD + rules),
    ]
    done = brg("check", *files, "--json")
    assert (done.returncode, done.stderr) == (0, "")
    checked = [json.loads(line) for line in done.stdout.splitlines()]
    assert [each["kind"] for each in checked] == ["design", "map", "map", "ruleset"]
    assert checked[0]["stock_rules"]["blitz"]["legal"]  # the page plays it with `brg play`
    assert load_map(files[2]).objectives[0].opens == ("fence",)
    assert list(load_rules(files[3]).tactics) == ["brace"]
    result = battlerange.play_match(
        "auto", "idle", designs=files[:1], map=files[1], rules=files[3], seed=1
    )
    assert result.winner == 1


def test_the_table_of_weapons_is_the_standard_rulesets():
    def row(name, it):
        figures = (
            *(it.damage, f"{it.min_range}–{it.max_range}", it.accuracy, it.falloff, it.evasion),
            *(it.air_evasion, it.energy, it.rounds, it.bays),
            *(it.mass / THOUSANDTHS, it.cost / THOUSANDTHS, it.battle_range),
        )
        return [name, *(str(figure or "").removesuffix(".0") for figure in figures)]

    weapons = load_rules("standard").weapons
    assert rows(section(RULES, "Firing"), r"`[a-z-]+`") == [row(*each) for each in weapons.items()]


def test_the_table_of_stock_designs_gives_their_armor_and_mobility():
    listed = rows(section(RULES, "Designs").partition("Stock design")[2], r"\w+(?:, an Aero)?")
    assert len(listed) == 10
    rules = load_rules("standard")
    for name, _, _, armor, mobility in listed:
        design = load_design(name.partition(",")[0], rules, 1000)
        match = battle(
            unit(1, design, (5, 5), energy=design.reactor), unit(2, design, (40, 5)), rules=rules
        )
        rounding = 0.06 if "." in mobility else 0.5
        assert own(match, 0).mobility / RANGE == pytest.approx(float(mobility), abs=rounding), name
        assert sum(design.armor) == int(armor), name


def test_the_protocols_example_orders_decode():
    move, fire = (
        msgspec.json.decode(b, type=Orders) for b in blocks("reference/protocol.md", "json")
    )
    assert (move.units[0].legs[1].length, fire.units[0].shots[1].target) == (
        2 * RANGE,
        (4000, 2200),
    )


def test_the_protocol_names_every_message_and_each_of_its_fields():
    named = set(re.findall(r"`(\w+)\??`", read("reference/protocol.md")))
    messages = [kind for each in (Up, Down) for kind in inspect.type_info(each).types]
    assert {kind.tag for kind in messages} - named == set()
    assert {field.name for kind in messages for field in kind.fields} - named == set()


def test_the_recipes_weapon_can_be_built_and_fired(tmp_path):
    rules = saved(tmp_path / "rules.toml", STANDARD + blocks("code/recipes.md", "toml")[0])
    gun = 'format = 1\nname = "Rail"\nreactor = 60\nweapons = ["railgun"]\narmor = { front = 60 }'
    designs = [saved(tmp_path / "rail.toml", gun)]
    result = battlerange.play_match(
        "auto", "idle", designs=designs, map="arena", rules=rules, seed=1
    )
    assert result.fates[0].hits > 0


@pytest.mark.parametrize(
    "page", sorted((ROOT / "docs" / "code").glob("*.md")), ids=lambda p: p.name
)
def test_each_source_path_that_a_page_about_the_code_names_exists(page):
    """A path begins at the top of the repository, or with the name of a package."""
    tops = [ROOT, *(package.parent for package in ROOT.glob("*/brg_*"))]
    paths = re.findall(r"`([\w.]+/[\w./-]*)`", prose(page))
    assert [path for path in paths if not any((top / path).exists() for top in tops)] == []
