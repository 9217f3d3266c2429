"""The setup screen, and the lobby's share of rulesets and squads."""

import shutil

import pytest
from msgspec.structs import replace

from brg_engine.types.setup import Mode
from brg_maps.catalog import BLITZ, load_blueprint, load_rules
from brg_protocol.commands import Configure
from brg_protocol.messages import Roster
from brg_tui.model.skirmish import Skirmish
from tests.maps.test_files import SAMPLES
from tests.support.client import menu, piloted, preferences, profile, remember
from tests.support.live import live_server, next_of, until
from tests.support.rulesets import BOTH_PRICES, DEAR, MINE, keep_dear_and_mine


def squad_of(player):
    return [unit.design.name for unit in player.battle.view.units]


async def sees_sentence(player, sentence):
    """However it is wrapped."""
    await until(lambda: sentence in " ".join(player.text.replace("│", "").split()), every=0.05)


async def test_enter_and_enter_start_a_mixed_squad_of_three_under_blitz(home):
    remember(has_played=True)
    (home / "rulesets").mkdir()
    shutil.copy(SAMPLES / "ruleset.toml", home / "rulesets" / "blitz.toml")
    async with menu() as player:
        await player.sees("> Play")
        await player.press("enter")
        for text in ("3 against 3", "Rolling Hills", "Enemy "):
            await player.sees(text)
        await player.press("enter")
        await until(lambda: player.screen)
        assert len(set(squad_of(player))) == 3
        assert player.battle.rules == load_rules(BLITZ)
        assert [one.team for one in player.visit.players.roster.players] == [1, 2]


async def test_the_choices_are_remembered_and_are_what_is_played():
    async with menu() as player:
        await player.choose("Play", "enter")
        await player.choose("Your squad", "left")
        await player.choose("  Unit 2", "right")
        await player.choose("Allies", "right")
        await player.choose("Enemies", "right", "right")
        await player.choose("Rules", "right")
        await player.choose("Map", "right")
        await player.sees("cliffs that only a jump climbs")
    async with menu() as player:
        await player.sees("4 against 6, Standard rules")
        await player.choose("Play", "enter")
        await player.click_on("Start")
        await until(lambda: player.screen)
        roster = player.visit.players.roster
        assert (squad_of(player), roster.options.map) == (["Lancer", "Beamer"], "Mesas")
        assert [one.team for one in roster.players] == [1, 1, 2, 2, 2]
        assert player.battle.rules == load_rules()


def test_the_settings_of_the_first_release_get_blitz_and_a_squad_but_a_choice_is_kept(home):
    shutil.copytree(SAMPLES / "saved", home)
    old = (home / "settings.json").read_text().replace("lancer", "raider")
    (home / "settings.json").write_text(old)
    assert (preferences().rules, preferences().design) == (BLITZ, "raider")
    assert len(set(preferences().squad)) == 3
    remember(rules="standard")
    assert preferences().rules == "standard"
    (home / "settings.json").write_text(old.replace("standard", "mine"))
    assert preferences().rules == "mine"


async def test_a_design_over_the_budget_gets_both_prices_the_hangar_or_the_standard_rules(home):
    path = keep_dear_and_mine(home)
    before = path.read_bytes()
    remember(design="raider", squadmates=["mine"], rules="dear")
    async with menu() as player:
        await player.choose("Play", "enter")
        await player.sees("Mine (!)")
        await player.press("enter")
        await player.sees("> Hangar")
        await sees_sentence(player, BOTH_PRICES)
        await player.press("enter")
        await player.sees("in Dear. Enter to edit")
        await player.press("q")
        await player.choose("Start", "enter")
        await player.choose("Standard rules", "enter")
        await until(lambda: player.screen)
        assert (squad_of(player), player.battle.rules) == (["Raider", "Mine"], load_rules())
    assert path.read_bytes() == before


@pytest.mark.parametrize(
    ("wanted", "mode", "problem"),
    [
        ({"design": "hawk", "squadmates": ["hawk"]}, None, "a team may have 1 Aero"),
        ({"design": "hawk"}, Mode.GAUNTLET, "Hawk is an Aero"),
        ({"design": "gone"}, None, "no design is called 'gone'"),
        ({"rules": "gone"}, None, "no ruleset is called 'gone'"),
        ({"map": "gone"}, None, "no map is called 'gone'"),
    ],
)
def test_what_keeps_a_battle_from_starting_is_named(home, wanted, mode, problem):
    keep_dear_and_mine(home)
    rules = home / "rulesets" / "dear.toml"
    rules.write_text(f"aero_limit = 1\n{rules.read_text()}")
    remember(**{"rules": "dear"} | wanted)
    assert Skirmish(profile(), mode).trouble().misfit.problem.startswith(problem)


async def test_the_screen_opens_when_every_file_that_it_remembers_has_gone():
    remember(design="gone", rules="gone", map="gone", has_played=True)
    async with menu() as player:
        await player.choose("Play", "enter")
        await player.choose("Start", "h", "enter")
        await player.sees("> Back")
        assert "No map is called 'gone'" in player.text and player.visit is None


async def test_in_a_lobby_each_unit_is_chosen_and_a_refused_design_is_stepped_past(tmp_path):
    async with (
        live_server(tmp_path, units=2) as live,
        piloted(live.session("Red", designs=("hawk", "gunner"), create=True)) as player,
    ):
        await player.choose("Aeros", "right", "right")
        await player.sees("‹ 1 a team ›")
        await player.choose("Unit 2", "right")
        await player.sees("A team may have 1 Aero here, and yours would have 2")
        await player.press("right")
        await player.sees("Unit 2      ‹ Lancer ›")
        await player.choose("Rules", "right")
        await player.sees("‹ Blitz ›")
        assert player.visit.players.me.squad == ("Hawk", "Lancer")


async def test_in_a_lobby_the_creator_takes_the_standard_rules_for_a_design(tmp_path):
    async with (
        live_server(tmp_path, rules=DEAR) as live,
        piloted(live.session("Red", designs=(MINE,), create=True)) as player,
    ):
        await sees_sentence(player, f"{BOTH_PRICES}. Change it in the hangar, or use the standard")
        await player.choose("Standard", "enter")
        await player.sees("start when ready")


async def test_when_the_rules_change_a_guest_mends_the_design_in_the_hangar(home, tmp_path):
    path = keep_dear_and_mine(home)
    async with (
        live_server(tmp_path / "data", rules=DEAR) as live,
        live.session("Boss", designs=("raider",), create=True) as boss,
    ):
        options = (await next_of(boss, Roster)).options
        boss.command(Configure(replace(options, rules="Standard")))
        await next_of(boss, Roster, lambda roster: roster.options.rules == "Standard")
        async with piloted(live.session("Red", designs=(MINE,))) as player:
            await player.sees("waiting for its creator")
            boss.command(Configure(options))
            await sees_sentence(
                player, f"{BOTH_PRICES}. Change it in the hangar, or ask the creator"
            )
            await player.choose("Hangar", "enter")
            await player.sees("Enter to edit")
            await player.press("enter")
            await player.choose("Reactor", "shift+left", "s")
            await player.sees("yours")
            await player.press("q")
            await player.sees("waiting for its creator")
    assert load_blueprint(str(path)).reactor == MINE.reactor - 10


async def test_the_list_of_matches_names_each_tables_rules(tmp_path):
    async with (
        live_server(tmp_path, rules=DEAR) as live,
        live.session("Boss", designs=("raider",)),
        piloted(live.session("Red", browse=True), browse=True) as player,
    ):
        await player.sees("Rolling Hills  Dear  1 of 2 seats")
