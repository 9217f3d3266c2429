from brg_protocol.replay import read_replay
from tests.maps.test_files import SAMPLES
from tests.support.client import Player, viewer_of
from tests.support.live import until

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
