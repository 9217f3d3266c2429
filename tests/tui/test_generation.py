"""What the Gauntlet's summary says, held against what really happened."""

import re
from collections import Counter
from random import Random

import pytest
from msgspec.structs import replace

from brg_auto.auto import Auto
from brg_auto.hive.bot import Hive
from brg_auto.hive.breeding import first_generation, next_generation
from brg_engine.geometry import RANGE
from brg_engine.match import Match
from brg_engine.types.gauntlet import PLAYERS, Origin, Record
from brg_engine.types.units import Facing
from brg_tui.model.drones import DroneRoll, Hit
from brg_tui.model.generation import Generation
from tests.server.test_gene_pool import SETUP
from tests.support.scenario import RULES

FIRST = first_generation(Random(1))


def outings(**damage):
    """Such as `w4=60`, for the fourth wave."""
    dealt = [damage.get(f"w{number}", 0) for number in range(1, 11)]
    return [Record(drones=3, harm=4 * each, survival=9, damage=each) for each in dealt]


def bred(gauntlet, results):
    return next_generation(gauntlet, results, Random(2), lambda candidates: candidates[0])


def told(gauntlet, results, hits=()):
    generation = Generation(RULES, gauntlet.known_to(PLAYERS), results, hits)
    return " ".join([*generation.what_hurt(), *generation.what_comes()])


def test_the_seat_counts_every_hit_and_blames_no_wave_wrongly():
    setup = replace(SETUP, gauntlet=replace(bred(FIRST, outings(w4=60)), drones=3))
    match, roll, culprits = Match(setup, 5), DroneRoll(RULES.gauntlet.stay), Counter()
    bots = [Auto(match.briefing(0)), Hive(match.briefing(1))]
    roll.follow(match.view(0))
    while not match.result:
        turn, waves = match.turn, {key: unit.wave for key, unit in match.state.units.items()}
        match.resolve({seat: bots[seat].decide(match.view(seat)) for seat in match.active_seats()})
        roll.follow(match.view(0))
        strikes = match.state.last.strikes
        culprits.update(
            (turn, waves[s.attacker]) for s in strikes if s.damage and waves[s.attacker]
        )
    generation = Generation(RULES, match.briefing(0).gauntlet, match.result.waves, roll.hits)
    blamed = Counter((hit.turn, wave) for hit in roll.hits if (wave := generation.wave_of(hit)))
    assert sum(hit.damage for hit in roll.hits) == sum(w.damage for w in match.result.waves)
    assert blamed <= culprits and blamed.total() > culprits.total() / 2


def test_the_forecast_is_what_is_then_bred():
    results = outings(w4=60, w7=30, w2=10)
    words = told(FIRST, results)
    assert "Wave 4 hurt most, with 60% of the damage." in words
    assert re.search(
        r"is wave 4. Four .* after it, two after wave 7 and one after wave 2. Three", words
    )
    kin = Counter(wave.parents[:1] for wave in bred(FIRST, results).waves)
    assert kin == {(4,): 4, (7,): 2, (2,): 1, (): 3}


def test_a_wave_with_a_deadly_past_outranks_one_that_had_a_good_day():
    second = bred(FIRST, outings(w4=600))
    old = next(n for n, wave in enumerate(second.waves, 1) if wave.id == 4)
    new = next(n for n, wave in enumerate(second.waves, 1) if wave.origin is Origin.NEW)
    results = outings(**{f"w{new}": 60, f"w{old}": 30})
    words = told(second, results)
    assert f"Wave {new} hurt most" in words and f"drifts toward wave {old}, whose" in words
    assert "dealt 3 damage, against 20 in" in words
    assert "dealt 0 damage, against 3 in" in told(bred(second, results), outings())


def test_a_player_who_was_never_hit_is_told_so():
    words = told(FIRST, outings())
    assert "No drone landed a hit" in words and "lasts longest" in words


@pytest.mark.parametrize(
    ("facing", "stood_still", "ranges", "lesson"),
    [
        (Facing.REAR_LEFT, True, 2, "struck your thin rear"),
        (Facing.FRONT, True, 2, "came while you stood still"),
        (Facing.FRONT, False, 2, "came from within 3 ranges"),
        (Facing.FRONT, False, 6, "struck your front"),
    ],
)
def test_the_habit_that_cost_most_is_named_once_there_are_hits_enough(
    facing, stood_still, ranges, lesson
):
    hits = [Hit(1, 6, facing, stood_still, None, ranges * RANGE)] * 5
    assert f"100% of the hits you saw {lesson}" in told(FIRST, outings(w1=30), hits)
    assert lesson not in told(FIRST, outings(w1=24), hits[:4])
