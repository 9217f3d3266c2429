import sys
from contextlib import contextmanager
from typing import get_args

import pytest
from msgspec.structs import replace

from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_engine.types.views import Phase
from brg_maps.catalog import load_blueprint, load_map, load_rules
from brg_maps.generator import RANDOM
from brg_protocol.commands import Action, AddBot, Begin, Choose, Configure
from brg_protocol.messages import Fault, Submit
from brg_server.core.outputs import MatchRecord
from brg_server.core.states.machine import HANDLERS, TICKS
from brg_server.core.table import State
from tests.support.bus import Bus, seated

RULES = load_rules()
BRIEF = replace(RULES, turn_limit=2, gauntlet=replace(RULES.gauntlet, every=1, stay=1))

_forbidden = []


def _audit(event, arguments):
    if _forbidden and event in ("open", "os.listdir", "os.scandir"):
        raise AssertionError(f"{event} {arguments[0]}")


sys.addaudithook(_audit)  # it cannot be removed, so it is switched on and off


@contextmanager
def no_files():
    _forbidden.append(True)
    try:
        yield
    finally:
        _forbidden.clear()


def test_reading_a_stock_file_is_noticed():
    with pytest.raises(AssertionError), no_files():
        load_blueprint("raider")


@pytest.mark.parametrize(
    "change", [{"map": RANDOM}, *({"mode": mode} for mode in Mode)], ids=lambda c: str(*c.values())
)
def test_a_lobby_and_its_match_are_played_without_opening_a_file(change):
    bus, raider = Bus(rules=BRIEF, seats=3, teams=2), load_blueprint("raider")
    with no_files():
        red = bus.join("Red", design=None, create=True)
        blue = bus.join("Blue", design=raider)
        options = replace(red.roster.options, budget=1100, **change)
        assert bus.ask(red, Configure(options), AddBot("easy"), Begin()) is None
        bus.join("Watcher", design=None, watch=True)
        while not bus.replays:
            for seat in bus.seats:
                if seat.view and seat.view.units and not seat.start.spectator:
                    seat.submit(seat.view, HOLD)
            bus.run(0.1)
    assert blue.view.result == bus.replays[0].result is not None


def test_every_state_keeps_time_and_every_command_has_a_handler():
    assert set(HANDLERS) == set(TICKS) == set(State)
    assert set(get_args(Action)) <= {kind for row in HANDLERS.values() for kind in row}


def test_a_table_passes_through_its_states_and_each_refuses_what_is_not_its_own():
    bus = Bus(rules=BRIEF)
    red = bus.join("Red")
    order = Submit(red.roster.match, 1, Phase.MOTION, 1, HOLD)
    bus.send(red, order)
    assert (bus.table.state, red.refusals[-1][0]) == (State.LOBBY, Fault.DENIED)
    bus.join("Blue")
    assert (bus.table.state, bus.ask(red, Choose(2))) == (State.RUNNING, "the match has begun")
    bus.play_out()
    bus.send(red, order)
    assert (bus.table.state, red.refusals[-1][0]) == (State.FINISHED, Fault.STALE)


def test_a_finished_match_gives_one_record():
    bus, red, _ = seated(rules=BRIEF)
    bus.play_out()
    bus.run(70)
    (record,) = [report for report in bus.reports if isinstance(report, MatchRecord)]
    assert (record.result, record.turns) == (red.view.result, red.view.result.turns)


def test_a_full_table_waits_for_the_last_gauntlet_to_be_filed(monkeypatch):
    options = {"mode": Mode.GAUNTLET, "map": load_map("gauntlet")}
    bus, _ = seated(1, rules=BRIEF, **options)
    with monkeypatch.context() as patch:
        patch.setattr(bus.server, "filed", lambda *_, **__: True)
        bus.play_out()
        bus.join("Next")
        assert bus.table.state is State.LOBBY
    (record,) = [report for report in bus.reports if isinstance(report, MatchRecord)]
    bus.server.filed(record, b"", saved=True)
    bus.run(0.2)
    assert bus.table.state is State.RUNNING
