"""A unit keeps its label for whoever watches."""

import pytest
from msgspec.structs import replace

from brg_engine.modes import MODES
from brg_engine.scenes import Onlooker
from brg_engine.types.setup import Mode
from brg_engine.types.views import Phase
from brg_maps.catalog import load_map, load_rules
from brg_protocol.replay import read_replay
from brg_tui.model.replay import ReplayPosition
from tests.maps.test_files import SAMPLES
from tests.support.bus import Bus
from tests.support.effort import usually

RULES = load_rules()
TURNS = usually(6, 40)
BRIEF = replace(RULES, turn_limit=TURNS, objectives=replace(RULES.objectives, turns=TURNS))


def labels(view, scene, team=None):
    units = [unit for unit in scene.units if team in (None, unit.team)]
    return {(u.team, u.id, seen.id) for u, seen in zip(units, view.allies, strict=True)}


def is_one_to_one(rows):
    return len(rows) == len({row[:2] for row in rows}) == len({row[2] for row in rows})


@pytest.mark.parametrize("mode", Mode)
def test_spectators_agree_on_labels_whenever_they_join_and_across_a_restart(mode):
    seats = 1 if mode is Mode.GAUNTLET else 2
    battle_map = load_map(MODES[mode].map)
    bus = Bus(rules=BRIEF, mode=mode, map=battle_map, seats=seats, units=2, reveal=True)
    for number in range(seats):
        bus.join(f"Player {number}")
    watchers = [(team, bus.join("Early", team, watch=True)) for team in (None, 1)]
    while bus.table.play.match.turn < (16 if mode is Mode.GAUNTLET else 3):
        for seat in bus.seats:
            seat.play()
        bus.run(0.1)
    bus.restart()
    watchers += [(team, bus.join("Late", team, watch=True)) for team in (None, 1)]
    replay = bus.play_out()
    scenes = [replay.opening, *(frame.after for frame in replay.frames)]
    rows = {None: set(), 1: set()}
    for team, watcher in watchers:
        assert watcher.view.result
        for view in watcher.views:
            step = -1 if view.result else 2 * (view.turn - 1) + (view.phase is Phase.FIRE)
            rows[team] |= labels(view, scenes[step], team)
    assert is_one_to_one(rows[None]) and is_one_to_one(rows[1])


@pytest.mark.parametrize("finished", [True, False])
def test_the_viewer_keeps_labels_through_seeking_and_changes_of_view(finished):
    replay = read_replay(SAMPLES / "gauntlet.brg")
    replay.result = replay.result if finished else None
    reel, rows = ReplayPosition(replay), set()
    for position in (3, len(replay.frames), len(replay.frames) // 2, 1, len(replay.frames) - 9):
        reel.seek(position)
        reel.reasons()
        rows |= labels(reel.battle.view, replay.frames[position - 1].after)
        reel.look_through(1)
        reel.look_through(None)
    assert is_one_to_one(rows)


def test_a_latecomer_that_was_never_met_has_one_label_whichever_is_asked_for_first():
    replay = read_replay(SAMPLES / "gauntlet.brg")
    fates = tuple(replace(fate, tags=()) for fate in replay.result.fates)
    found = []
    for order in (fates, fates[::-1]):
        onlooker = Onlooker(RULES, replay.opening, None, replace(replay.result, fates=fates))
        found.append({(f.team, f.unit, onlooker.label(f.team, f.unit)) for f in order})
    assert found[0] == found[1]
