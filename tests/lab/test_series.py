import pytest
from msgspec.structs import replace

from brg_engine.types.scenario import Scenario
from brg_lab.series import Series, play_series, two_sides
from brg_lab.summary import summarize, wilson_interval
from brg_lab.verify import first_difference
from brg_maps.catalog import load_map
from tests.engine.test_properties import POOL
from tests.support.scenario import BARE, RULES, SURE_HITS, design, field


def series(*bots, **changes):
    sides = two_sides(bots, changes.pop("units", 3), changes.pop("designs", ((), ())))
    rules, battle_map = changes.pop("rules", RULES), changes.pop("map", load_map("hills"))
    scenario = Scenario(rules, battle_map, sides, pool=POOL)
    return Series(scenario, **{"seed": 11, "games": 4} | changes)


def test_sides_swap_and_each_pair_of_games_shares_one_mirrored_roster():
    games = list(play_series(series("auto", "idle")))
    rosters = [[fate.design for fate in game.played.result.fates] for game in games]
    assert [game.first_bot_team for game in games] == [1, 2, 1, 2]
    assert all(roster[:3] == roster[3:] for roster in rosters)
    assert rosters[0] == rosters[1] != rosters[2] == rosters[3]
    summary = summarize(games)
    assert (summary.wins, summary.score, summary.first_side_score) == ((4, 0), 1, 0.5)
    assert summary.kills[0] + summary.field_kills >= 12 and summary.kills[1] == 0


def test_each_bot_keeps_its_own_designs_on_either_side():
    designs = ((design("raider"),), (design("mortar"), design("archer")))
    for game in play_series(series("auto", "auto", designs=designs, games=2)):
        ours = [f.design for f in game.played.result.fates if f.team == game.first_bot_team]
        theirs = [f.design for f in game.played.result.fates if f.team != game.first_bot_team]
        assert (ours, theirs) == (["Raider"] * 3, ["Mortar", "Archer", "Mortar"])


def test_the_result_does_not_depend_on_jobs():
    one, two = (
        summarize(list(play_series(series("auto", "easy", games=44, units=1), jobs)))
        for jobs in (1, 2)
    )
    assert replace(one, cpu_seconds=0) == replace(two, cpu_seconds=0)


def test_a_mutual_kill_is_a_draw_for_the_score_and_the_replay():
    glass = design("lancer", armor=BARE)
    lethal = replace(RULES.weapons["heavy-laser"], damage=500)
    rules = replace(SURE_HITS, weapons=RULES.weapons | {"heavy-laser": lethal})
    duel = series(
        "auto",
        "auto",
        rules=rules,
        map=field(size=(16, 16)),
        units=1,
        designs=((glass,),) * 2,
        record_first=True,
    )
    games = list(play_series(duel))
    summary = summarize(games)
    assert (summary.draws, summary.score, summary.kills, summary.timeouts) == (4, 0.5, (4, 4), 0)
    assert games[0].played.replay.result.winner is None
    assert first_difference(games[0].played.replay) is None


def test_auto_beats_its_original_self():
    assert (
        summarize(list(play_series(series("auto", "auto:original", games=30, units=5)))).score
        > 0.75
    )


def test_the_interval_is_wilsons():
    assert wilson_interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert wilson_interval(1.0, 10) == pytest.approx((0.7225, 1), abs=2e-4)
