import re
from contextlib import asynccontextmanager
from functools import partial

import pytest
from msgspec.structs import replace

from battlerange import arguments
from brg_engine.errors import InputError
from brg_engine.rulebook.designs import price
from brg_engine.types.units import HullType, Plating
from brg_maps.catalog import load_blueprint, stock_rulesets
from brg_maps.outfitting import filled
from brg_tui.app import GameApp
from brg_tui.hangar.design_screen import damage_by_range
from brg_tui.hangar.limits import Limits
from brg_tui.hangar.screen import HangarScreen
from brg_tui.profile import designs
from tests.promises.outputs import SAMPLES
from tests.support import scenario
from tests.support.client import Player, duel, hangar, preferences, profile
from tests.support.live import until
from tests.support.processes import brg, brg_json, one_line_error


async def rename(player, name):
    await player.choose("Name…", "enter", "ctrl+u", *name, "enter")


async def under_standard(player):
    while "Standard rules" not in player.text:
        await player.press("r")


@asynccontextmanager
async def hangar_with(*arguments):
    async with GameApp(profile(), partial(HangarScreen, *arguments)).run_test() as pilot:
        player = Player(pilot)
        await player.sees("Hangar")
        yield player


def changed_rules(**weapons):
    """The frozen rules under another name, with other weapons."""
    return replace(scenario.RULES, name="Club", weapons=scenario.RULES.weapons | weapons)


async def test_the_hangar_prices_under_blitz_until_it_is_switched():
    limits = Limits()
    async with hangar_with(limits) as player:
        await player.sees("Blitz rules")
        assert limits.ruleset == "stock:blitz" and re.search(r" Standard +\d", player.text)
        await player.press("r")
        await player.sees("Standard rules")
        assert (limits.ruleset, limits.rules) == ("standard", stock_rulesets()["standard"])
        await player.click_on("r Blitz")
        await player.sees("Blitz rules")


async def test_a_design_that_only_other_rules_allow_is_marked_and_left_as_it_is():
    saved = designs.save(profile().shelf, replace(scenario.blueprint("lancer"), name="Mine"), None)
    written, laser = saved.path.read_bytes(), scenario.RULES.weapons["heavy-laser"]
    dear = changed_rules(**{"heavy-laser": replace(laser, cost=laser.cost + 50_000)})
    limits = Limits(dear, 1000, "club")
    async with hangar_with(limits, "mine") as player:
        await player.sees("100 over the budget of 1000 in Club. Enter to edit, or r for")
        assert re.search(r"Mine +tank yours (not Club|Standard only)", player.text)
        await player.press("p", "enter")
        await player.sees("Cost       1100 (100 over)")
        await player.press("q", "r", "r")
        await player.sees("Standard rules")
        await player.press("p")
        await until(lambda: player.app.return_value == "mine")
    assert (limits.ruleset, saved.path.read_bytes()) == ("standard", written)


async def test_a_part_that_the_rules_lack_is_dropped_only_after_a_yes():
    club = changed_rules(railgun=scenario.RULES.weapons["autocannon"])
    blueprint = replace(scenario.blueprint("lancer"), name="Mine", weapons=("railgun",))
    saved = designs.save(profile().shelf, blueprint, None)
    async with hangar_with(Limits(club, 1000, "club"), "mine") as player:
        await player.sees("Club only")
        await player.press("enter", "r")
        await player.sees("Blitz cannot build this: unknown weapon 'railgun'.")
        await player.press("q", "r", "enter")
        await player.sees("(y/n)")
        await player.press("y")
        await player.sees("Mine unsaved")
        await player.press("q")
        await player.sees("Hangar")
    assert load_blueprint(str(saved.path)) == blueprint


async def test_the_editor_says_why_less_armor_costs_more():
    blueprint = replace(scenario.blueprint("lancer"), name="Mine")
    designs.save(profile().shelf, blueprint, None)
    async with hangar_with(Limits(scenario.RULES), "mine") as player:
        await player.press("enter", "down", "down", "down", "down", "down")
        await player.choose("  rear left", "shift+left")
        await player.sees("The price rose: a facing over 20% of all armor, now 94, pays 1.5 more a")
        await player.sees("470 6 thick +9")
        await player.press("down")
        await player.sees("Past 94, 20% of all armor, it is thick")


def test_check_tells_how_a_design_stands_under_both_stock_rulesets(tmp_path):
    rulesets = {name.removeprefix("stock:"): rules for name, rules in stock_rulesets().items()}
    blueprint = filled(scenario.blueprint("gunner"), rulesets["standard"], 1000)
    path = designs.save(profile().shelf, replace(blueprint, name="Mine"), None).path
    told = brg_json("check", path)["stock_rules"]
    costs = {name: price(blueprint, rules).cost / 1000 for name, rules in rulesets.items()}
    assert {name: (each["cost"], each["legal"]) for name, each in told.items()} == {
        name: (cost, cost <= 1000) for name, cost in costs.items()
    }
    assert re.search(r"\(Blitz: .*legal at .*; Standard: legal at ", brg("check", path).stdout)
    dear = tmp_path / "dear.toml"
    dear.write_text((SAMPLES / "ruleset.toml").read_text().replace("cost = 150", "cost = 950"))
    assert "--rules standard" in one_line_error(brg("check", path, "--rules", dear))


async def test_a_design_is_built_saved_and_fielded_exactly_on_the_budget(tmp_path):
    async with hangar() as player:
        await player.sees("Hangar")
        await under_standard(player)
        await player.press("n")
        await player.sees("No weapon")
        await player.choose("Reactor", "shift+right", "right", "right", "right")
        await rename(player, "Wasp x[/]")
        await player.press("tab")
        await player.choose("Autocannon", "right")
        await player.choose("Jump pack", "right")
        await player.press("f", "tab")
        # Points of armor are 0.75, and of the battery 2.
        while "Cost       1000 (0 left)" not in player.text:
            await player.choose("Battery", "right", "f")
        await player.press("s")
        await player.sees("Wasp x[/]             tank yours")
        await player.press("p")
        await player.sees("Turn 1")
        assert player.visit.players.roster.options.budget == 1000
    (blueprint,) = arguments.blueprints("WASP X[/]")
    assert arguments.blueprints(preferences().design) == (blueprint,)
    assert (blueprint.reactor, blueprint.weapons) == (63, ("autocannon",))
    async with duel(tmp_path, design=blueprint) as player:
        await player.sees("Wasp x[/]")
        assert player.battle.unit.design.cost == 1_000_000


async def test_the_figures_follow_each_change_and_an_aero_sheds_what_it_cannot_carry():
    async with hangar() as player:
        await player.sees("Hangar")
        await under_standard(player)
        await player.press("c")
        await player.sees("Lancer 2")
        before = player.text
        await player.choose("Reactor", "shift+right")
        await player.sees(" over")
        figure = re.compile(r"Mass +(\S+)")
        assert float(figure.search(player.text)[1]) == pytest.approx(
            float(figure.search(before)[1]) + 1.5, abs=0.11
        )
        await player.choose("Hull", "right")
        await player.sees("Top speed")
        assert "Jump pack" not in player.text and "Mortar" not in player.text
        await player.press("s")
        await player.sees("Save it under what name?")
        await player.press(*"Hawk", "enter")
        await player.sees("another design is called Hawk")
        await player.press("ctrl+u", *"Kite", "enter")
        await player.sees("Aero yours")
        await player.press("minus", "p")
        await player.sees("over the budget of 750")
    (saved,) = arguments.blueprints("kite")
    assert (saved.hull, saved.hardpoints) == (HullType.AERO, ())


async def test_nothing_is_lost_without_a_yes_and_stock_designs_stay(home):
    designs.save(profile().shelf, replace(load_blueprint("raider"), name="Mine"), None)
    (home / "designs" / "broken.toml").write_text("format = 1\nname = ")
    async with hangar() as player:
        await player.sees("Mine")
        await player.press("d")
        await player.sees("A stock design cannot be deleted")
        await player.press("home")
        await player.sees("not valid")
        await player.press("down", "enter", "right", "q")
        await player.sees("Leave without saving?")
        await player.press("n")
        await rename(player, "Broken")
        await player.sees("another design is called Broken")
        await player.press("escape", "q", "y")
        await player.sees("Hangar")
        assert load_blueprint(str(home / "designs" / "mine.toml")).reactor == 76
        await player.press("d", "y")
        await until(lambda: "Mine" not in player.text)
    assert [path.name for path in (home / "designs").iterdir()] == ["broken.toml"]


async def test_one_key_tries_a_design_against_the_stock_ones():
    designs.save(
        profile().shelf,
        replace(load_blueprint("raider"), name="Tin", weapons=(), armor=Plating()),
        None,
    )
    async with hangar() as player:
        await player.sees("Tin")
        await player.press("home", "r")
        rules = player.app.screen.limits.rules.name
        await player.press("t")
        await player.sees(f"Under {rules} rules")
        await until(lambda: re.search(r"Beamer +·+ +0% won", player.text))
        await player.press("escape")


@pytest.mark.parametrize("name", ["../up", "a/b\\c", "CON", ".", "戦車", 'say "hi"', "x[/]", "%2f"])
def test_any_name_is_saved_inside_the_folder_and_found_again(home, name):
    blueprint = replace(load_blueprint("condor"), name=name, ammunition={"missile": 3}, control=7)
    saved = designs.save(profile().shelf, blueprint, None)
    assert list(home.rglob("*.toml")) == [saved.path] and saved.path.parent == home / "designs"
    assert arguments.blueprints(name) == arguments.blueprints(saved.key) == (blueprint,)
    assert designs.unused_name(profile().shelf, name) == f"{name} 2"
    with pytest.raises(InputError, match="another design"):
        designs.save(profile().shelf, blueprint, None)


def test_the_chart_shows_each_weapon_within_its_reach():
    beamer = scenario.design("beamer")
    still, running = (damage_by_range(beamer, scenario.RULES, running=r) for r in (False, True))
    assert (still[0], still[7], still[15], still[21]) == pytest.approx((6.65, 0, 57, 0))
    assert running[15] == pytest.approx(60 * 0.68)


def test_a_file_keeps_the_name_that_its_author_gave_it_until_the_design_is_renamed(home):
    bird = replace(load_blueprint("hawk"), name="Big Bird")
    designs.save(profile().shelf, bird, None).path.rename(home / "designs" / "mine.toml")
    saved = designs.save(
        profile().shelf, replace(bird, reactor=9), designs.entries(profile().shelf)[0]
    )
    assert (saved.key, arguments.blueprints("mine")[0].reactor) == ("mine", 9)
    designs.save(profile().shelf, replace(bird, name="Wren"), saved)
    assert [path.name for path in (home / "designs").iterdir()] == ["wren.toml"]


async def test_the_hangar_says_when_a_design_is_not_in_utf_8(home):
    (home / "designs").mkdir(parents=True)
    text = (scenario.HERE / "designs" / "lancer.toml").read_text().replace("Lancer", "Лучник")
    (home / "designs" / "mine.toml").write_bytes(text.encode("cp1251"))
    async with hangar() as player:
        await until(lambda: any("not UTF-8" in note.message for note in player.app._notifications))
