"""Seeded property tests: nonsense gets a refusal, and other matches go on."""

import gzip
import json
import tracemalloc
from contextlib import suppress
from random import Random

import msgpack
import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from brg_engine.errors import InputError
from brg_engine.types.orders import HOLD, Forward, Jump, Order, Orders, Shot
from brg_engine.types.views import Phase
from brg_lab.verify import first_difference
from brg_maps.catalog import load_blueprint
from brg_protocol import commands, messages
from brg_protocol.errors import Malformed
from brg_protocol.replay import read_replay
from brg_protocol.transport import codec, topics
from brg_protocol.transport.channel import MAX_PACKET
from brg_protocol.transport.topics import Packet
from brg_server.core.settings import MAX_CONNECTIONS
from brg_tui.map.scenes import planning_picture
from brg_tui.model.replay import ReplayPosition
from tests.maps.test_files import SAMPLES
from tests.support import effort
from tests.support.bus import Bus, Seat, new_hello, seated

randoms = st.randoms(use_true_random=True)
JUNK = [None, True, -1, 0, 1, 3, 2**31, 2**63, 0.5, "", "A", "\x1b", "x" * 2000, [], [1, 2], {}]


def examples(match, options):
    order = Order("1", (Forward(300), Jump(90, 500)), (Shot(0, "A"), Shot(1, (5, 5))))
    actions = [
        commands.Choose(2, (load_blueprint("raider"),), False),
        commands.Choose(watch=True),
        commands.Configure(options),
        commands.AddBot("easy", 2),
        commands.Remove(1),
        commands.Begin(),
        commands.Say("hello", True),
        commands.Ping((1, 1)),
        commands.Answer(2, True),
    ]
    return [
        new_hello("Mallory"),
        messages.Browse(),
        messages.Leave(),
        messages.Sit(1, (load_blueprint("gunner"),), match),
        messages.Sit(create=True),
        messages.Sit(watch=True, after=match),
        messages.Pulse(match, 1, Phase.FIRE),
        messages.Fetch(match, 5),
        messages.Submit(match, 1, Phase.MOTION, 2, Orders((Order("1", order.legs),))),
        messages.Submit(match, 1, Phase.FIRE, 1, Orders((order,), "A")),
        *(messages.Command(match, n, action) for n, action in enumerate(actions)),
    ]


def mutated(value, rng):
    """One value somewhere inside is replaced, repeated or removed."""
    if not (isinstance(value, dict | list | tuple) and value and rng.random() < 0.9):
        return rng.choice(JUNK)
    copy = dict(value) if isinstance(value, dict) else list(value)
    key = rng.choice(list(copy)) if isinstance(copy, dict) else rng.randrange(len(copy))
    if (roll := rng.random()) < 0.1:
        del copy[key]
    elif roll < 0.15 and isinstance(copy, list):
        copy += [copy[key]] * (200 if len(copy) < 10 else 1)
    else:
        copy[key] = mutated(copy[key], rng)
    return copy


def plain(message):
    return msgspec.to_builtins(message, builtin_types=(bytes,))


@given(randoms, st.binary(max_size=200))
def test_the_codec_gives_a_message_or_says_malformed(rng, noise):
    options = Bus()._settings.options
    outcomes = set()
    for message in examples("0123abcd", options):
        data = msgpack.packb(mutated(plain(message), rng))
        for attempt in (
            data,
            data[: rng.randrange(len(data))],
            data + noise,
            noise,
            codec.encode(message),
        ):
            try:
                decoded = codec.decode(attempt, messages.Up)
                outcomes.add(codec.decode(codec.encode(decoded), messages.Up) == decoded)
            except Malformed:
                outcomes.add("refused")
    assert outcomes == {True, "refused"}


@effort.examples(15)
@given(randoms)
def test_a_handshake_that_is_cut_altered_repeated_or_shuffled_seats_nobody(rng):
    bus, red, blue = seated()
    captured = [packet for packet in bus.packets if topics.client_of(packet.topic, "up")]
    for packet in rng.choices(captured, k=40):
        payload = bytearray(packet.payload)
        payload[rng.randrange(len(payload))] ^= rng.choice([0, 1, 255])
        payload = rng.choice([payload, payload[: rng.randrange(99)], payload + bytes(MAX_PACKET)])
        topic = rng.choice([packet.topic, topics.up(bus.server.id, f"c{rng.randrange(3)}")])
        bus.deliver(Packet(topic, bytes(payload)))
    bus.hold_until(2)
    assert (len(bus.server.tables), len(red.roster.players), red.refusals, blue.refusals) == (
        1,
        2,
        [],
        [],
    )


@effort.examples(12)
@given(randoms, st.booleans())
def test_whatever_a_client_sends_other_matches_go_on_and_all_can_be_resumed(rng, begun):
    bus, red, blue = seated()
    mallory, friend = bus.join("Mallory", create=True), bus.join("Friend")
    if begun:
        bus.ask(mallory, commands.Begin())
    script = examples(mallory.roster.match, mallory.roster.options)
    script += examples(red.roster.match, red.roster.options)[6:]
    for _ in range(60):
        seat, message = rng.choice([mallory, friend]), plain(rng.choice(script))
        message = mutated(message, rng) if rng.random() < 0.5 else message
        is_malformed = True
        with suppress(Malformed):
            is_malformed = not codec.decode(msgpack.packb(message), messages.Up)
        refusals = len(seat.refusals)
        bus.send(seat, message)
        assert not is_malformed or seat.refusals[refusals][0] is messages.Fault.MALFORMED
        bus.run(rng.choice([0.05, 0.05, 0.5]))
    bus.restart()
    for seat in (red, blue):
        seat.submit(seat.view, HOLD)
    bus.run(3)
    assert (red.view.turn, red.view.phase, red.refusals) == (1, Phase.FIRE, [])


@effort.examples(12)
@given(randoms)
def test_a_mangled_replay_is_refused_or_else_can_be_checked_and_watched(tmp_path_factory, rng):
    path = tmp_path_factory.mktemp("mangled") / "game.brg"
    original = json.loads(gzip.decompress((SAMPLES / "replay.brg").read_bytes()))
    original["frames"] = original["frames"][:12]
    for _ in range(5):
        changed = mutated(original, rng)
        if rng.random() < 0.2:
            changed = original | {"frames": rng.choices(original["frames"], k=12)}
        path.write_bytes(gzip.compress(json.dumps(changed).encode(), 1))
        try:
            replay = read_replay(path)
        except InputError as error:
            assert str(error).isprintable()
            continue
        assert first_difference(replay) or replay.result is None  # its frames were cut short
        reel = ReplayPosition(replay)
        for team in reel.teams:
            reel.look_through(team)
            reel.seek(rng.randrange(13))
            planning_picture(reel.battle)


def test_a_replay_that_decompresses_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("brg_protocol.replay.MAX_BYTES", 2**20)
    (tmp_path / "bomb.brg").write_bytes(gzip.compress(bytes(2**21)))
    with pytest.raises(InputError, match="larger than the limit"):
        read_replay(tmp_path / "bomb.brg")


def test_strangers_who_say_hello_and_no_more_are_capped_and_forgotten():
    bus, red, _ = seated()
    announcement = next(packet for packet in bus.packets if packet.topic == topics.ANNOUNCE)
    for _ in range(MAX_CONNECTIONS + 50):
        stranger = Seat(bus.server.id, new_hello("Stranger"), None)
        stranger.receive(announcement, bus.now)
        bus.server.receive(stranger.dialer.knock(), bus.now)
    assert len(bus.server.gate._connections) == MAX_CONNECTIONS
    bus.run(7)
    assert len(bus.server.gate._connections) == 2
    assert not red.refusals


def test_endless_chat_orders_and_spectators_cost_the_server_bounded_memory():
    bus, red, _ = seated()
    rng = Random(1)

    def flood():
        for _ in range(300):
            bus.ask(red, commands.Say(rng.randbytes(150).hex()))
            red.submit(red.view, HOLD)
            bus.run(0.05)
        bus.packets.clear()
        for seat in bus.seats:
            seat.news.clear()
        return tracemalloc.get_traced_memory()[0]

    tracemalloc.start()
    try:
        first, second = flood(), flood()
    finally:
        tracemalloc.stop()
    assert second - first < 20_000
    guests = [bus.join("Guest", watch=True) for _ in range(33)]
    assert "limit of 32 spectators" in guests[-1].refusals[0][1]
