from msgspec.structs import replace

from brg_engine.types.gauntlet import Origin, Wave
from brg_engine.types.setup import Mode
from brg_maps.catalog import load_map, load_rules
from brg_protocol.commands import Call, Control
from brg_server.storage.gene_pool import NAME, GenePool
from brg_tui.battle.gauntlet import family_tree
from tests.support.client import piloted, profile
from tests.support.live import live_server, until


async def test_a_generation_leads_to_its_genealogy_and_to_the_next(tmp_path):
    rules = load_rules()
    brief = replace(rules, gauntlet=replace(rules.gauntlet, every=1, stay=1, drones=1))
    settings = {"mode": Mode.GAUNTLET, "seats": 1, "map": load_map("gauntlet"), "rules": brief}
    async with live_server(tmp_path, **settings) as live, piloted(live.session("Red")) as player:
        await player.sees("generation 1, wave 1 of 10")
        await player.play_to_the_end()
        await player.sees("SURVIVED")
        await player.sees("4 like it")
        (entry,) = await until(lambda: profile().record.read().battles)
        assert (entry.kind, entry.verdict, entry.generation) == ("gauntlet", "won", 1)
        await player.press("g")
        await player.sees("The best is in the middle")
        await player.press("escape", "r")
        await player.sees("generation 2, wave 1 of 10")
    assert GenePool(tmp_path / NAME, None).read().generation == 2


async def test_a_surrendered_generation_has_a_result_and_breeds_nothing(tmp_path):
    settings = {"mode": Mode.GAUNTLET, "seats": 1, "map": load_map("gauntlet")}
    async with live_server(tmp_path, **settings) as live, piloted(live.session("Red")) as player:
        await player.sees("generation 1, wave 1 of 10")
        player.visit.players.command(Call(Control.SURRENDER))
        await player.sees("SURRENDERED")
        await player.sees("never came")
        await player.press("g")
        await player.sees("The best is in the middle")
        await player.press("escape", "r")
        await until(lambda: player.screen and not player.battle.view.result)
        assert player.battle.briefing.gauntlet.generation == 1


def test_the_tree_has_the_best_in_the_middle_and_a_line_from_each_parent():
    parents = [Wave(n, Origin.NEW) for n in (1, 2, 3)]
    children = [Wave(1, Origin.DOMINANT, (1,)), Wave(4, Origin.MUTANT, (1,)), Wave(5, Origin.NEW)]
    assert [line.plain.rstrip() for line in family_tree([parents, children], 7)] == [
        "  7  ○   -  ○   -  ○   -",
        "     ╭──────┬──╯",
        "  8  %   -  @   -  ○   -",
    ]
