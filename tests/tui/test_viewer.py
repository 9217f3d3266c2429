import gzip
import os
import shutil
from contextlib import asynccontextmanager
from functools import partial

from msgspec.structs import replace

from brg_engine.types.orders import BotFault, FaultKind, Orders
from brg_protocol.replay import pack_replay, read_replay, read_summary, write_replay
from brg_tui.app import GameApp
from brg_tui.menu import replays
from brg_tui.menu.replays import ReplaysScreen
from brg_tui.model.turning_point import turning_point
from tests.maps.test_files import SAMPLES
from tests.support.client import Player, profile, remember, viewer_of
from tests.support.live import until
from tests.tui.test_turning_point import ambush

REPLAY = read_replay(SAMPLES / "replay.brg")


async def test_the_viewer_plays_pauses_steps_and_seeks():
    async with viewer_of(REPLAY).run_test(size=(80, 24)) as pilot:
        viewer, position = Player(pilot), pilot.app.screen.position
        await viewer.press("+", "+", "+", "+")
        await viewer.sees("playing at 8×")
        await until(lambda: position.played > 4)
        await viewer.press("space", "home", "right")
        await viewer.sees("Turn 1  FIRE  everything · paused")
        await viewer.sees("1: heading for the middle")
        await viewer.press("up", "left")
        assert position.played == 10
        assert [unit.at for unit in position.battle.view.allies] == [
            u.at for u in REPLAY.frames[9].after.units
        ]
        await pilot.click(offset=(39, 19))
        assert position.played == round(len(REPLAY.frames) * 38 / 75)
        await viewer.press("end")
        await viewer.sees(f"team {REPLAY.result.winner} wins")
        await viewer.press("l")
        await viewer.sees("destroyed")


async def test_a_teams_view_shows_only_what_that_team_saw_and_ordered():
    async with viewer_of(REPLAY).run_test(size=(80, 24)) as pilot:
        viewer, position = Player(pilot), pilot.app.screen.position
        await viewer.press("space", "home", "right")
        assert set(position.reasons()) == {"1", "2", "3", "A", "B", "C"}
        position.seek(13)
        assert position.reasons()["A"].split()[-1] in ("1", "2", "3")
        position.seek(1)
        await viewer.press("v", "v")
        await viewer.sees("team 2's view")
        assert set(position.reasons()) == {"1", "2", "3"}
        assert {unit.team for unit in position.battle.view.allies} == {2}
        assert position.battle.view.contacts == REPLAY.frames[0].after.teams[1].contacts


async def test_one_key_shows_each_fault_with_the_answer_that_was_refused():
    answer = '{"units":[{"unit":"1","reason":"x[/]"},{"unit":"2","shots":[{"target":"Z"}]}]}'
    faults = {
        3: BotFault(FaultKind.ILLEGAL, "'Z' is not a contact", answer),
        6: BotFault(FaultKind.ERROR, "it printed nonsense", "hello\x1b[2J"),
    }
    frames = list(REPLAY.frames)
    for n, fault in faults.items():
        frames[n] = replace(frames[n], orders=frames[n].orders | {0: Orders(fault=fault)})
    async with viewer_of(replace(REPLAY, frames=frames)).run_test(size=(80, 24)) as pilot:
        viewer, position = Player(pilot), pilot.app.screen.position
        await viewer.press("space", "home")
        await viewer.sees("f ! 2 faults")
        await viewer.press("f")
        await viewer.sees("held: 'Z' is not a contact")
        await viewer.sees('{"unit": "1", "reason": "x[/]"}')
        await viewer.sees('{"unit": "2", "shots": [{"target": "Z"}]}')
        await viewer.press("right")
        await viewer.sees("hello?[2J")
        await viewer.press("escape")
        await viewer.sees("held: it printed nonsense")
        assert position.played == 7
        await viewer.press("v", "v", "f")
        assert position.faulty == [] and pilot.app.screen.position is position


async def test_one_key_pauses_at_the_turn_that_decided_it():
    point = turning_point(REPLAY)
    async with viewer_of(REPLAY).run_test(size=(80, 24)) as pilot:
        viewer = Player(pilot)
        await viewer.sees(f"d * Turn {point.turn} decided it")
        await viewer.press("d")
        await viewer.sees(f"Turn {point.turn}  MOVE  everything · paused")
        await viewer.sees(f"decided it: {point.what}.")


async def test_the_viewer_shows_tactics_and_a_match_that_ends_in_a_motion_phase():
    async with viewer_of(ambush()).run_test(size=(80, 24)) as pilot:
        viewer = Player(pilot)
        await viewer.press("space", "end")
        await viewer.sees("Turn 1  OVER  everything · team 1 wins")
        await viewer.sees("1: [overwatch]")
        await viewer.sees("team 2 lost a Lancer to overwatch")
        await viewer.press("v", "v")
        assert pilot.app.screen.position.tactics() == {}


@asynccontextmanager
async def list_of(folder):
    remember(name="Red")
    async with GameApp(profile(), partial(ReplaysScreen, folder)).run_test() as pilot:
        yield Player(pilot)


async def test_the_list_tells_what_each_replay_was_and_survives_strange_files(tmp_path):
    seats = [
        replace(seat, name=n) for seat, n in zip(ambush().setup.seats, ("x[/]", "Red"), strict=True)
    ]
    write_replay(
        tmp_path / "own.brg", replace(ambush(), setup=replace(ambush().setup, seats=seats))
    )
    shutil.copy(SAMPLES / "matches" / "statue.brg", tmp_path)
    (tmp_path / "cut.brg").write_bytes((SAMPLES / "replay.brg").read_bytes()[:999])
    (tmp_path / "other.brg").write_bytes(gzip.compress(b'{"format": 1, "setup": 3}'))
    (tmp_path / "later.brg").write_bytes(gzip.compress(b'{"format": 99}'))
    (tmp_path / "folder.brg").mkdir()
    (tmp_path / "gone.brg").symlink_to(tmp_path / "nowhere")
    os.utime(tmp_path / "cut.brg", (2e9, 2e9))
    async with list_of(tmp_path) as player:
        await player.sees("Test             elimination Standard lost       Red v x[/]")
        await player.sees("statue      Standard draw")
        await player.sees("other.brg cannot be read")
        await player.sees("later.brg is from a later release")
        await player.sees("Not a replay, or one that was cut short")
        await player.press("enter")
        assert player.app.screen.options.option_count == 5


async def test_a_long_list_reads_only_the_replays_in_view(tmp_path, monkeypatch):
    read = []
    monkeypatch.setattr(
        replays, "read_summary", lambda path: read.append(path) or read_summary(path)
    )
    packed = pack_replay(ambush())
    for number in range(500):
        (tmp_path / f"{number}.brg").write_bytes(packed)
        os.utime(tmp_path / f"{number}.brg", (1e9 + number, 1e9 + number))
    async with list_of(tmp_path) as player:
        await player.sees("499.brg · 1 turn")
        await player.press("end")
        await player.sees(" 0.brg · 1 turn")
    assert len(set(read)) < 60
