"""A fault in one match spares the others."""

import asyncio
import sys
from contextlib import closing

import pytest
from msgspec.structs import replace

from brg_auto.registry import usual_bot
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_maps.catalog import load_map, load_rules
from brg_protocol.messages import Fault, Refused, Update
from brg_server.core.notices import Finished, SetAside, Trouble, Unfinished
from brg_server.core.outputs import MatchFailed
from brg_server.storage.journal import Journal
from tests.support import processes
from tests.support.bus import Bus, seated
from tests.support.live import live_server, next_of
from tests.support.processes import PATIENCE, running, serving

RULES = load_rules()
BRIEF = replace(RULES, turn_limit=1, gauntlet=replace(RULES.gauntlet, every=1, stay=1))


def fail(*_):
    raise ZeroDivisionError("planted")


def is_told(seat):
    fault, reason = seat.refusals[0]
    return fault is Fault.REMOVED and "set it aside" in reason


def stored_in(folder):
    with closing(Journal(folder / "journal.sqlite")) as journal:
        return journal.matches()


@pytest.mark.parametrize("by_the_clock", [False, True])
@pytest.mark.parametrize("step", ["resolve", "view", "hash"])
def test_a_match_that_fails_is_set_aside_and_goes_on_once_the_fault_is_gone(step, by_the_clock):
    bus = Bus(clock=5, bots=((2, "easy"),))
    bus.expects_faults = True
    red = bus.join("Red")
    failing, bot = bus.table.play, bus.stand_ins[0]
    blue = bus.join("Blue")
    setattr(failing.match, step, fail)
    for seat in () if by_the_clock else (red, bot):
        seat.submit(seat.view, HOLD)
    bus.run(6)
    assert [r.match for r in bus.reports if isinstance(r, MatchFailed)] == [red.start.match]
    assert (is_told(red), is_told(bot), blue.refusals) == (True, True, [])
    bus.hold_until(3)
    assert red.start.match in bus.journal.matches()
    bus.restart()
    bus.run(15)
    assert red.view.turn > 1


def test_a_match_that_cannot_begin_turns_its_players_away_and_they_may_sit_again(monkeypatch):
    bus, *others = seated()
    bus.expects_faults = True
    with monkeypatch.context() as patch:
        patch.setattr(Match, "__init__", fail)
        red, blue = bus.join("Red"), bus.join("Blue")
        red.muted = blue.muted = True
    assert is_told(red) and is_told(blue)
    back = bus.join(hello=red.hello)
    bus.run(2)
    assert back.roster and "set it aside" in back.talk[0][1]
    assert not any(seat.refusals for seat in others)


async def test_a_match_that_cannot_resume_is_reported_and_the_server_serves(tmp_path, monkeypatch):
    async with (
        live_server(tmp_path) as live,
        live.session("Red") as red,
        live.session("Blue") as blue,
    ):
        for seat in (red, blue):
            update = await next_of(seat, Update)
            seat.submit(update.view, HOLD)
        await next_of(red, Update)
    monkeypatch.setattr(Match, "resolve", fail)
    match = update.status.match
    async with live_server(tmp_path) as live, live.session("Red", match=match) as red:
        assert "set it aside" in (await next_of(red, Refused)).reason
        assert "ZeroDivisionError('planted')" in (await live.notice(Trouble)).message
        async with live.session("Ash") as ash, live.session("Birch"):
            await next_of(ash, Update)
    assert match in stored_in(tmp_path)


@pytest.mark.parametrize("step", ["shell.make_replay", "storage.gene_pool.GenePool.breed"])
async def test_a_match_that_cannot_be_filed_has_its_result_and_is_filed_at_the_next_start(
    tmp_path, monkeypatch, step
):
    options = {"rules": BRIEF, "mode": Mode.GAUNTLET, "seats": 1}
    options["map"] = load_map(MODES[Mode.GAUNTLET].map)
    with monkeypatch.context() as patch:
        patch.setattr(f"brg_server.{step}", fail)
        async with live_server(tmp_path, **options) as live:
            result = await live.seat(live.session("Red", bot=True), usual_bot)
            finished = await live.notice(Finished)
    assert (finished.winner, finished.turns) == (result.winner, result.turns)
    assert "planted" in live.heard(Trouble)[0].message
    assert stored_in(tmp_path) == [finished.match] == [live.heard(SetAside)[0].match]
    monkeypatch.setattr("tests.support.live.screen_for", lambda *_: lambda genomes: genomes[0])
    async with live_server(tmp_path, **options) as live:
        pass
    assert list(tmp_path.glob("replays/*")) and (tmp_path / "gene_pool.json").exists()


async def test_an_abandoned_match_stays_in_the_journal_until_it_has_a_replay(tmp_path, monkeypatch):
    monkeypatch.setattr("brg_server.shell.make_replay", fail)
    async with live_server(tmp_path, abandon=0.05) as live:
        async with live.session("Red") as red, live.session("Blue") as blue:
            await asyncio.gather(next_of(red, Update), next_of(blue, Update))
        unfinished = await live.notice(Unfinished)
    assert (unfinished.replay, stored_in(tmp_path)) == (None, [unfinished.match])


def test_a_server_for_one_match_exits_with_failure_and_so_do_its_bots(monkeypatch):
    planted = (
        "from battlerange.cli import main; from brg_engine.match import Match; "
        "from brg_server import shell; shell._LAST_WORDS = 0; "
        "Match.resolve = lambda *_: 1 / 0; main()"
    )
    monkeypatch.setattr(processes, "BRG", (sys.executable, "-c", planted))
    with serving("--once") as (server, address), running("auto", address, "--count", 2) as bots:
        (line,) = server.communicate(timeout=PATIENCE)[1].splitlines()
        assert "set it aside" in bots.communicate(timeout=PATIENCE)[1]
    assert "ZeroDivisionError" in line and "journal.sqlite" in line
    assert (server.returncode, bots.returncode) == (1, 1)
