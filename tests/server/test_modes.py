import pytest
from msgspec.structs import replace

from brg_engine.modes import MODES
from brg_lab.verify import first_difference
from brg_maps.catalog import load_rules
from brg_protocol.commands import AddBot, Begin
from tests.server.test_lobby import configure
from tests.support.bus import Bus

RULES = load_rules()
BRIEF = replace(RULES, objectives=replace(RULES.objectives, turns=14))


@pytest.mark.parametrize("mode", [mode for mode, about in MODES.items() if about.has_objectives])
def test_a_mode_is_chosen_in_the_lobby_outlives_the_server_and_verifies(mode):
    bus = Bus(rules=BRIEF, units=2)
    red = bus.join("Red", create=True)
    assert bus.ask(red, configure(red, mode=mode), AddBot("hard"), Begin()) is None
    while bus.table.play.match.turn < 8:
        for seat in bus.seats:
            seat.play()
        bus.run(0.1)
    board = red.view.board
    bus.restart()
    assert bus.table.play.match.view(0).board == board
    replay = bus.play_out()
    assert (replay.setup.mode, red.view.result) == (mode, replay.result)
    assert first_difference(replay) is None


def test_a_mode_brings_its_map_and_is_refused_on_one_that_lacks_its_features():
    bus = Bus()
    red = bus.join("Red", create=True)
    assert "has no [[zone]]" in bus.ask(red, configure(red, mode="hill", map="Market Town"))
    assert bus.ask(red, configure(red, mode="hill")) is None
    assert red.roster.options.map == "Three Knolls"
