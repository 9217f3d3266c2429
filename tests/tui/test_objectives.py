from contextlib import asynccontextmanager

from msgspec.structs import replace

from brg_auto.registry import find_bot
from brg_engine.geometry import cell_of, distance
from brg_engine.types.setup import Mode, Seat, Setup
from brg_lab.game import play
from brg_maps.catalog import load_design, load_rules
from tests.support.client import Player, piloted, viewer_of
from tests.support.live import live_server
from tests.support.scenario import feature, field, placing

RULES = load_rules()
BRIEF = replace(RULES, objectives=replace(RULES.objectives, turns=6, crate_every=1))
YARD = placing(
    feature("zone", (6, 12), name="Limits"), feature("crate", (1, 14)), on=field(size=(44, 16))
)


@asynccontextmanager
async def squad(folder, units):
    settings = {"mode": Mode.HILL, "map": YARD, "rules": BRIEF, "units": units}
    async with live_server(folder, **settings) as live:
        live.seat(live.session("Bot", 2, bot=True), find_bot("idle"))
        async with piloted(live.session("Red", 1)) as player:
            await player.sees("Hold zones: each scores a point a turn")
            yield player


async def test_a_squad_is_sent_to_the_objective_and_wins_on_points(tmp_path):
    async with squad(tmp_path, 3) as player:
        await player.sees("us 0, them 0 of")
        await player.press("g", "v")
        await player.sees("returning units will head for (6, 12)")
        await player.press("e", "g", "enter")
        await player.reaches(2)
        (spawn,) = [site for site in player.battle.view.board.sites if site.rally]
        assert cell_of(spawn.rally) == (6, 12)
        assert all(unit.moved for unit in player.battle.view.units)
        for turn in range(3, 7):
            await player.press("enter")
            await player.reaches(turn)
        view = player.battle.view
        assert all(distance(unit.at, spawn.rally) < 600 for unit in view.units)
        await player.press("enter")
        await player.sees("VICTORY")


async def test_a_ping_reaches_the_teams_bots_and_an_item_is_used(tmp_path):
    async with squad(tmp_path, 1) as player:
        await player.press("i")
        await player.sees("This unit has no item")
        await player.press("p")
        await player.sees("Ping set")
        await player.press("enter")
        await player.reaches(2)
        assert [cell_of(at) for at in player.battle.view.board.pings] == [(1, 14)]
        await player.press("enter")
        await player.reaches(3)
        await player.sees("i uses your repair")
        await player.press("i", "enter")
        await player.sees("used a repair")


async def test_the_viewer_overlays_the_network():
    seats = tuple(Seat("Bot", team, (load_design("lancer", RULES, 1000),)) for team in (1, 2))
    bots = [find_bot("commander")] * 2
    replay = play(Setup(BRIEF, YARD, seats, Mode.HILL), 1, bots, record=True).replay
    async with viewer_of(replay).run_test(size=(80, 24)) as pilot:
        viewer = Player(pilot)
        await viewer.press("space", "home")
        await viewer.sees("us 0, them 0")
        assert "95" not in viewer.text
        await viewer.press("w")
        await viewer.sees("95")
