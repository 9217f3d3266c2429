"""The record's screen, and the matches that feed it."""

import shutil

from msgspec import json
from msgspec.structs import replace

from brg_engine.types.views import Stoppage
from brg_protocol.commands import Call, Control
from brg_protocol.messages import Start
from brg_protocol.replay import read_replay
from brg_tui.battle.replay import ReplayScreen
from brg_tui.menu.record import RecordScreen
from brg_tui.model.totals import best_gauntlets, by_design, by_opponent
from brg_tui.profile.record import BattleKind, Entries, Fielded, Verdict
from brg_tui.visit.entry import entry_for
from tests.maps.test_files import SAMPLES
from tests.support.client import duel, menu, profile
from tests.support.live import until
from tests.tui.test_record_file import BATTLE, SAMPLE


def the_record():
    return menu(opening=lambda screen: screen.app.push_screen(RecordScreen()))


def words(player):
    return " ".join(player.text.split())


def test_totals_count_a_battle_once_for_each_design_and_each_opponent():
    twins = (Fielded("Scout", 1, 1), Fielded("Scout", 2, 0), Fielded("Lancer", 0, 1))
    party = replace(BATTLE, verdict=Verdict.LOST, units=twins, others=("Ann",))
    waves = [
        replace(BATTLE, kind=BattleKind.GAUNTLET, opponent="Drones", units=(Fielded("X", *n),))
        for n in ((30, 5), (41, 5), (41, 2))
    ]
    battles = [BATTLE, party, *waves]

    def figures(totals):
        return [(n, len(t.battles), t.count(Verdict.WON), t.kills, t.losses) for n, t in totals]

    assert figures(by_design(battles).items()) == [("Lancer", 2, 1, 2, 2), ("Scout", 1, 0, 3, 1)]
    assert figures(by_opponent(battles).items())[1:] == [("Easy", 2, 1, 5, 3), ("Ann", 1, 0, 3, 2)]
    assert best_gauntlets(battles) == waves[::-1]


async def test_an_empty_record_says_what_each_page_is_for():
    async with menu() as player:
        await player.choose("Record", "enter")
        await player.sees("Every battle that you finish")
        assert player.text.count("none yet") == 4
        await player.press("enter", "down", "left")
        await player.sees("added up here by opponent")


async def test_each_page_shows_its_entries_and_enter_opens_a_replay_or_says_why_not(home):
    shutil.copytree(SAMPLE.parent, home)
    (home / "replays").mkdir()
    shutil.copy(SAMPLES / "replay.brg", home / "replays" / "bridge.brg")
    async with the_record() as player:
        await player.sees("5 fought: 2 won, 2 lost, 1 drawn")
        await player.sees("No replay was kept")
        await player.press("end", "enter")
        await player.sees("Its replay has been moved or deleted: replays/20261229")
        await player.press("right")
        assert "840 lost 6 normal" in words(player) and "Ada, Bo, Cy" in player.text
        await player.click_on("Designs")
        assert "Lancer 2 1 1 50% 8 0" in words(player)
        await player.press("down", "enter")
        await player.sees("[Designs › Brawler]")
        assert "Veteran" in player.text and "Zoë" not in player.text
        await player.press("q")
        await player.sees("> Brawler")
        await player.press("left")
        assert "31 5 4 overrun" in words(player)
        await player.press("left")
        await player.click_on("★★★ Gold")
        await until(lambda: isinstance(player.app.screen, ReplayScreen))


async def test_the_oldest_of_thousands_of_battles_is_reached_and_names_stay_text(home):
    oldest = replace(BATTLE, opponent="x[/]\x1b[2J", units=(Fielded("[@click=app.quit]", 0, 0),))
    home.mkdir(exist_ok=True)
    profile().record.path.write_bytes(json.encode(Entries(battles=[oldest, *[BATTLE] * 4999])))
    async with the_record() as player:
        await player.sees("5000 fought")
        await player.press("end")
        await player.sees("[@click=app.quit] against x[/] [2J.")
        assert player.text.count("x[/]") == 2


async def test_a_damaged_record_is_named_and_the_replays_are_still_there(home):
    home.mkdir(exist_ok=True)
    profile().record.path.write_text("{")
    async with the_record() as player:
        await until(lambda: "damaged; restore it from a copy" in words(player))
        await player.press("right", "enter", "r")
        await player.sees("no match has left one yet")


async def test_a_finished_match_is_entered_once_with_its_replay_unless_it_was_watched(tmp_path):
    record = profile().record
    async with duel(tmp_path) as player:
        player.visit.players.command(Call(Control.SURRENDER))
        await until(lambda: any(battle.replay for battle in record.read().battles))
        briefing, result = player.battle.briefing, player.battle.view.result
    (battle,) = record.read().battles
    assert (battle.kind, battle.verdict, battle.opponents) == ("lan", "lost", ("Bot",))
    assert read_replay(record.replay_of(battle)).result == result

    start, names = Start("0" * 8, briefing, ()), ("Easy bot 2", "Easy bot 2")
    alone = entry_for(start, names, result, solo=True)
    assert (alone.kind, alone.opponents) == ("skirmish", ("Easy bot",))
    assert entry_for(replace(start, spectator=True), names, result, solo=False) is None
    assert entry_for(start, names, replace(result, stoppage=Stoppage.ABORT), solo=True) is None


async def test_a_match_ends_as_usual_when_the_record_is_newer_than_the_game(home, tmp_path):
    home.mkdir(exist_ok=True)
    (path := profile().record.path).write_text('{"format": 2}')
    async with duel(tmp_path) as player:
        player.visit.players.command(Call(Control.SURRENDER))
        await player.sees("DEFEAT")
        await until(lambda: player.visit.replay)
        (note,) = player.app._notifications
    assert "not in your record" in note.message and "upgrade" in note.message
    assert path.read_text() == '{"format": 2}'
