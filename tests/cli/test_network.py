import asyncio
import json
import socket
import zlib
from contextlib import ExitStack
from pathlib import Path

import msgpack
import pytest

from brg_lab.verify import first_difference
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.session import Session
from brg_protocol.messages import Sit
from brg_protocol.replay import read_replay
from brg_protocol.transport import topics
from brg_server.core.notices import Finished
from tests.support.bus import new_hello
from tests.support.client import piloted
from tests.support.effort import usually
from tests.support.live import live_server, mqtt
from tests.support.processes import PATIENCE, brg, brg_json, brief, one_line_error, running, serving


def bots(stack, address, *teams):
    return [stack.enter_context(running("auto", address, "--team", team)) for team in teams]


def test_bots_make_the_same_choices_over_the_broker_as_in_a_headless_match(tmp_path, broker):
    flags = ("--seed", 77, "--units", 3, "--map", "river", *brief(tmp_path, usually(8, 100)))
    with serving("--once", *broker.flags, *flags) as (server, address), ExitStack() as stack:
        players = bots(stack, address, 2, 1)
        *turns, result = map(json.loads, server.communicate(timeout=PATIENCE)[0].splitlines())
        assert [process.wait(PATIENCE) for process in (server, *players)] == [0, 0, 0]
    assert [event["event"] for event in turns[:3]] == ["joined", "joined", "started"]
    assert [(event["event"], event["turn"]) for event in turns[3:]] == [
        ("turn", turn + 1) for turn in range(result["turns"])
    ]
    brg_json("match", "auto", "auto", *flags, "--replay", tmp_path / "headless.brg")
    headless, networked = (
        read_replay(tmp_path / "headless.brg"),
        read_replay(Path(result["replay"])),
    )
    assert networked.frames == headless.frames
    assert (result["event"], result["winner"]) == ("result", headless.result.winner)
    assert first_difference(networked) is None


async def test_the_real_client_plays_a_whole_match_with_auto_processes(tmp_path, broker):
    flags = ("--seats", 4, "--teams", 2, "--seed", 3, "--map", "arena")
    flags += brief(tmp_path, usually(5, 100))
    with (
        serving("--once", *broker.flags, *flags) as (server, text),
        ExitStack() as stack,
    ):
        players = [
            *bots(stack, text, 1),
            stack.enter_context(running("auto", text, "--team", 2, "--count", 2)),
        ]
        address = Address.parse(text)
        session = Session(address, (await find_server(address)).id, new_hello("Red"), Sit(1))
        async with piloted(session) as player:
            await player.sees("Turn 1")
            await asyncio.wait_for(player.play_to_the_end(), 3 * PATIENCE)
            result = json.loads((await asyncio.to_thread(server.communicate))[0].splitlines()[-1])
            await player.sees({1: "VICTORY", 2: "DEFEAT", None: "DRAW"}[result["winner"]])
            assert player.visit.replay.read_bytes() == Path(result["replay"]).read_bytes()
        assert [process.wait(PATIENCE) for process in (server, *players)] == [0] * 3
    replay = read_replay(Path(result["replay"]))
    assert replay.setup.seats[0].name == "Red"
    assert any(o.shots for f in replay.frames if 0 in f.orders for o in f.orders[0].units)
    assert first_difference(replay) is None


async def test_a_subscriber_that_sees_every_packet_can_read_no_order_and_no_view(tmp_path, broker):
    async with (
        live_server(tmp_path, broker.privileged, password=b"swordfish") as live,
        mqtt(live.privileged) as spy,
    ):
        await spy.subscribe("#")
        flags = ("--count", 2, "--name", "Secret", "--design", "raider", "--password", "swordfish")
        with running("auto", live.address, *flags):
            turns = (await live.notice(Finished)).turns
        seen = [await anext(spy.messages) for _ in range(len(spy.messages))]
    sealed = [m.payload for m in seen if m.topic.value not in (topics.ANNOUNCE, topics.WHO)]
    assert len(sealed) > 8 * turns
    assert len(set(sealed)) == len(sealed)
    assert len({len(payload) for payload in sealed}) <= 8
    everything = b"".join(m.topic.value.encode() + m.payload for m in seen)
    for word in (b"Secret", b"Raider", b"swordfish", b"motion", b"contacts", b"closing", b"armor"):
        assert word not in everything
    assert len(zlib.compress(b"".join(p[32:] for p in sealed))) >= sum(len(p) - 32 for p in sealed)
    for payload in sealed:
        with pytest.raises((ValueError, msgpack.UnpackException)):
            msgpack.unpackb(payload)


def test_two_servers_share_one_mosquitto_and_are_told_apart(tmp_path, mosquitto):
    flags = (*mosquitto.flags, *brief(tmp_path), "--once")
    with (
        serving(*flags, "--data", tmp_path / "a", "--name", "North") as (north, address),
        serving(*flags, "--data", tmp_path / "b", "--name", "South") as (south, _),
    ):
        assert "several servers answer" in one_line_error(brg("auto", address))
        ids = [
            brg_json("status", address, "--server", name)["server"] for name in ("North", "South")
        ]
        with running("auto", address, "--server", ids[0], "--count", 2):
            assert brg("auto", address, "--server", ids[1], "--count", 2).returncode == 0
            assert [server.wait(PATIENCE) for server in (north, south)] == [0, 0]
    assert [len(list(tmp_path.glob(f"{name}/replays/*"))) for name in "ab"] == [1, 1]


def test_a_data_folder_holds_one_server_at_a_time():
    with serving():
        done = brg("serve", "--bind", "127.0.0.1", "--port", 0)
    assert "another server is using" in one_line_error(done, status=1)


def test_a_server_whose_key_has_changed_is_not_trusted_until_named(tmp_path):
    with serving(*brief(tmp_path), "--data", tmp_path / "a") as (_, address):
        assert brg("auto", address, "--count", 2).returncode == 0
    port = address.split(":")[1]
    with serving(*brief(tmp_path), "--data", tmp_path / "a", port=port):
        # Under the first names, a bot whose leaving was not yet stored would get its old result.
        assert brg("auto", address, "--count", 2, "--name", "Again").returncode == 0
    with serving(*brief(tmp_path), "--data", tmp_path / "b", port=port):
        warning = one_line_error(brg("auto", address, "--count", 2), status=1)
        assert "changed its key" in warning
        assert brg("auto", address, "--count", 2, "--server", warning.split()[-1]).returncode == 0


def test_a_port_in_use_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = brg("serve", "--bind", "127.0.0.1", "--port", taken.getsockname()[1])
    assert "already in use; choose another with --port" in one_line_error(done, status=1)


@pytest.mark.parametrize("command", ["join", "auto", "status"])
def test_an_unreachable_server_gets_one_line(command):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert f"cannot reach {address}" in one_line_error(brg(command, address), status=1)


def test_what_the_server_refuses_gets_one_line(monkeypatch):
    monkeypatch.setenv("BRG_BUDGET", "900")
    with serving("--password", "swordfish") as (_, address):
        assert "needs a password" in one_line_error(brg("auto", address))
        dear = brg("auto", address, "--password", "swordfish", "--design", "lancer")
        assert "over the budget of 900" in one_line_error(dear)


def test_one_seats_refusal_is_told_while_the_others_wait(tmp_path):
    with (
        serving(*brief(tmp_path)) as (_, address),
        running("auto", address, "--count", 2, "--team", 1) as bots,
    ):
        assert "team 1 is full" in bots.stderr.readline()
        assert brg("auto", address).returncode == 0
        assert bots.wait(PATIENCE) == 2


def test_a_replay_that_cannot_be_saved_is_an_error_and_the_result_is_still_given(tmp_path):
    (tmp_path / "replays").touch()
    with serving("--once", "--data", tmp_path, *brief(tmp_path)) as (server, address):
        brg("auto", address, "--count", 2)
        output, errors = server.communicate(timeout=PATIENCE)
    result = json.loads(output.splitlines()[-1])
    assert (server.returncode, result["event"], result["replay"]) == (1, "result", None)
    assert "cannot save" in errors
