import re
from functools import cache

import pytest
from msgspec.structs import replace

from brg_engine.types.gauntlet import DRONES
from brg_engine.types.rules import Tactic, TacticRules
from brg_engine.types.units import Plating
from brg_protocol.replay import Replay, read_replay
from brg_tui.model.turning_point import largest_lasting_swing, turning_point
from tests.maps.test_files import SAMPLES
from tests.support.client import duel
from tests.support.scenario import BARE, SURE_HITS, battle, blueprint, design, forward, order, unit


@cache
def ambush():
    """A match that overwatch ends in its first motion phase."""
    rules = replace(SURE_HITS, tactics={Tactic.OVERWATCH: TacticRules(cone=30, fires=False)})
    frail = design("lancer", armor=BARE, chassis=1, control=1, life_support=1, reactor=20)
    frail = replace(frail, battery=0, weapons=(), rounds=(), hardpoints=())
    match = battle(unit(1, "gunner", (5, 5)), unit(2, frail, (10, 5), 270), rules=rules)
    replay = Replay.begin(match.setup, 1, match.scene())
    orders = order(match, 0, tactic=Tactic.OVERWATCH) | order(match, 1, forward(2))
    replay.add(match.record(orders), match.result)
    return replay


def sample(name):
    return read_replay(SAMPLES / "matches" / f"{name}.brg")


@pytest.mark.parametrize(
    ("leads", "turn"),
    [
        pytest.param([0, 10, 700, 720, 1500, 2400], 2, id="not the mopping up"),
        pytest.param([0, 900, -100, 0, 600, 700], 4, id="not a lead that was lost again"),
        pytest.param([0, -800, -700, 200, 300], 3, id="a comeback"),
        pytest.param([0, -1, 0, 0, 1], 4, id="the winning point, and not the equalizer"),
        pytest.param([0, -5, -3, -1, 1, 3], 2, id="where a run of points began"),
        pytest.param([2000, 1900, 1500], None, id="a lead that only shrank"),
        pytest.param([0], None, id="no turns"),
    ],
)
def test_the_largest_lasting_swing(leads, turn):
    assert largest_lasting_swing(leads) == turn


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("elimination", "Turn 10 decided it: your team lost a Lancer"),
        ("closing-field", "Turn 65 decided it: team 2 lost a Gunner to the field"),
        ("domination", "Turn 37 decided it: your team took South and led 3 to 2"),
        ("hill", "Turn 36 decided it: your team took South and cut the gap to 25"),
        ("assault", "Turn 26 decided it: your team took Power panels"),
        ("rocket", "Turn 37 decided it: your team began its countdown"),
        ("statue", "Turn 31 was the fiercest: 276 damage was done"),  # a draw
        ("gauntlet", "Turn 14 was the fiercest: "),  # the players lasted
    ],
)
def test_each_modes_turning_point_in_the_first_releases_replays(name, words):
    point = turning_point(sample(name), own_team=1)
    assert f"{point.headline}: {point.what}".startswith(words)


def test_no_turn_decides_for_defenders_who_hold_out_and_the_last_does_for_the_drones():
    assert not turning_point(read_replay(SAMPLES / "assault.brg")).decided
    waves = sample("gauntlet")
    point = turning_point(replace(waves, result=replace(waves.result, winner=DRONES)))
    assert (point.turn, point.decided) == (waves.turns, True)


def test_a_match_that_is_unfinished_or_had_no_fighting_has_none():
    assert turning_point(replace(sample("hill"), result=None)) is None
    quiet = replace(ambush().frames[0], after=ambush().opening)
    drawn = replace(ambush().result, winner=None, timed_out=True)
    assert turning_point(replace(ambush(), frames=[quiet], result=drawn)) is None


async def test_the_result_names_the_turn_and_opens_the_replay_there(tmp_path):
    frail = replace(blueprint("raider"), name="Tin", weapons=(), armor=Plating())
    async with duel(tmp_path, design="gunner", enemy=frail) as player:
        await player.play_to_the_end()
        await player.sees(" decided it: team 2 ")
        turn = re.search(r"Turn (\d+) decided it", player.text)[1]
        await player.press("d")
        await player.sees(f"Turn {turn}  MOVE  everything · paused")
        await player.press("q")
        await player.sees("VICTORY")
