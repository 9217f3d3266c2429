"""Real processes that die, on both brokers."""

import asyncio
import json
import resource
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest

from brg_engine.types.orders import HOLD
from brg_engine.types.views import Phase
from brg_lab.verify import first_difference
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.session import Session
from brg_protocol.messages import Fault, Presence, Refused, Roster, Sit, Status, Update
from brg_protocol.replay import read_replay
from tests.server.test_recovery import AHEAD
from tests.support.bus import new_hello
from tests.support.effort import usually
from tests.support.live import next_of
from tests.support.processes import BRG, PATIENCE, Terminal, brief, is_alive, running, serving

ONE_RANGE = pytest.approx(256, abs=1)


async def session(text, name, team):
    address = Address.parse(text)
    return Session(address, (await find_server(address)).id, new_hello(name), Sit(team))


def stopped(server):
    """Its last word, and the replay that this names."""
    server.terminate()
    last = json.loads(server.communicate(timeout=PATIENCE)[0].splitlines()[-1])
    assert server.returncode == 0
    return last, read_replay(Path(last["replay"]))


async def test_the_broker_restarts_while_orders_are_being_sealed(broker):
    """The embedded broker can only die with its server."""
    with ExitStack() as stack:
        server, address = stack.enter_context(serving(*broker.flags))
        async with (
            await session(address, "Red", 1) as red,
            await session(address, "Blue", 2) as blue,
        ):
            views = [(await next_of(seat, Update)).view for seat in (red, blue)]
            red.submit(views[0], AHEAD)
            await next_of(red, Status, lambda status: status.revision == 1)
            if broker.privileged:
                broker.kill()
                blue.submit(views[1], AHEAD)
                broker.start()
            else:
                server.kill()
                server.wait()
                blue.submit(views[1], AHEAD)
                server, _ = stack.enter_context(serving(*broker.flags))
            for seat in (red, blue):
                view = (await next_of(seat, Update)).view
                assert (view.turn, view.phase, view.units[0].moved) == (1, Phase.FIRE, ONE_RANGE)
        last, replay = stopped(server)
    assert (last["event"], last["resumes"]) == ("unfinished", True)
    assert [frame.orders for frame in replay.frames] == [{0: AHEAD, 1: AHEAD}]


def test_a_killed_server_finishes_its_match_and_reports_it_once(broker, tmp_path):
    mode = "elimination" if broker.privileged else "statue"
    flags = ("--once", "--units", 3, "--seed", 9, "--mode", mode, *broker.flags)
    flags += brief(tmp_path, usually(20, 50))
    with serving(*flags) as (server, address), running("auto", address, "--count", 2) as bots:
        events = [json.loads(server.stdout.readline()) for _ in range(6)]  # three are turns
        server.kill()
        events += map(json.loads, server.communicate()[0].splitlines())
        with serving(*flags) as (server, _):
            events += map(json.loads, server.communicate(timeout=PATIENCE)[0].splitlines())
        assert (server.returncode, bots.wait(PATIENCE)) == (0, 0)
    turns = [event["turn"] for event in events if event["event"] == "turn"]
    assert turns == sorted(set(turns))
    replay = read_replay(Path(events[-1]["replay"]))
    assert (replay.result.turns, first_difference(replay)) == (events[-1]["turns"], None)


async def test_a_killed_client_is_replaced_by_a_bot_and_gets_its_seat_back_when_restarted(broker):
    """With the real client and a real bot process."""

    async def roster_shows(presence):
        await next_of(blue, Roster, lambda roster: roster.players[0].presence is presence)

    with serving("--grace", 2, "--clock", 0, *broker.flags) as (server, address):
        join = (*BRG, "join", address, "--name", "Red", "--team", 1)
        async with await session(address, "Blue", 2) as blue:
            with Terminal(*join) as red:
                await asyncio.to_thread(red.wait_for, "Turn 1")
                view = (await next_of(blue, Update)).view
            await roster_shows(Presence.STAND_IN)
            while view.turn < 2:
                blue.submit(view, HOLD)
                view = (await next_of(blue, Update)).view
            (bot,) = psutil.Process(server.pid).children()
            with Terminal(*join) as red:
                await asyncio.to_thread(red.wait_for, "Turn 2")
                await roster_shows(Presence.HERE)
                await asyncio.to_thread(red.wait_until, lambda: not is_alive(bot))
        _, replay = stopped(server)
    assert replay.frames[0].orders[0].units[0].reason == "heading for the middle"


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
async def test_a_server_that_cannot_write_acknowledges_nothing_says_so_and_recovers():
    with serving() as (server, address):
        limit = psutil.Process(server.pid).rlimit
        async with (
            await session(address, "Red", 1) as red,
            await session(address, "Blue", 2) as blue,
        ):
            views = [(await next_of(seat, Update)).view for seat in (red, blue)]
            _, ceiling = limit(resource.RLIMIT_FSIZE)
            limit(resource.RLIMIT_FSIZE, (1, ceiling))
            red.submit(views[0], AHEAD)
            refusals = 0
            while refusals < 6:
                news = await red.next()
                assert not (isinstance(news, Status) and news.revision)
                refusals += isinstance(news, Refused)
            assert (news.fault, "cannot save" in news.reason) == (Fault.STORAGE, True)
            assert "play is paused" in server.stderr.readline()
            limit(resource.RLIMIT_FSIZE, (ceiling, ceiling))
            await next_of(red, Status, lambda status: status.revision == 1)
            blue.submit(views[1], HOLD)
            assert (await next_of(red, Update)).view.units[0].moved == ONE_RANGE
        _, replay = stopped(server)
    assert [frame.orders for frame in replay.frames] == [{0: AHEAD, 1: HOLD}]


def test_the_menu_shows_a_host_the_way_out_of_a_damaged_journal(home):
    (home / "hosted").mkdir(parents=True)
    (home / "hosted" / "journal.sqlite").write_bytes(b"junk" * 2000)
    with Terminal(*BRG, "--bind", "127.0.0.1") as host:
        host.choose("Host")
        host.wait_for("A password")
        host.press("\r")
        host.wait_for("unfinished")
        assert all(word in host.text for word in ("damaged", "-wal", "another"))
