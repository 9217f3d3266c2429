from brg_protocol.replay import read_replay
from brg_tui.viewer import ViewerApp
from tests.maps.test_files import SAMPLES
from tests.support.client import Player
from tests.support.live import until

REPLAY = read_replay(SAMPLES / "replay.brg")


async def test_the_viewer_plays_pauses_steps_and_seeks():
    async with ViewerApp(REPLAY).run_test(size=(80, 24)) as pilot:
        viewer, reel = Player(pilot), pilot.app.screen.reel
        await viewer.press("+", "+", "+", "+")
        await viewer.sees("playing at 8×")
        await until(lambda: reel.position > 4)
        await viewer.press("space", "home", "right")
        await viewer.sees("Turn 1  FIRE  everything · paused")
        await viewer.sees("1: heading for the middle")
        await viewer.press("up", "left")
        assert reel.position == 10
        assert [unit.at for unit in reel.battle.view.allies] == [
            u.at for u in REPLAY.frames[9].after.units
        ]
        await pilot.click(offset=(39, 19))
        assert reel.position == round(len(REPLAY.frames) * 38 / 75)
        await viewer.press("end")
        await viewer.sees(f"team {REPLAY.result.winner} wins")
        await viewer.press("l")
        await viewer.sees("destroyed")


async def test_a_teams_view_shows_only_what_that_team_saw_and_ordered():
    async with ViewerApp(REPLAY).run_test(size=(80, 24)) as pilot:
        viewer, reel = Player(pilot), pilot.app.screen.reel
        await viewer.press("space", "home", "right")
        assert set(reel.reasons()) == {"1", "2", "3", "A", "B", "C"}
        reel.seek(13)
        assert reel.reasons()["A"].split()[-1] in ("1", "2", "3")
        reel.seek(1)
        await viewer.press("v", "v")
        await viewer.sees("team 2's view")
        assert set(reel.reasons()) == {"1", "2", "3"}
        assert {unit.team for unit in reel.battle.view.allies} == {2}
        assert reel.battle.view.contacts == REPLAY.frames[0].after.teams[1].contacts
