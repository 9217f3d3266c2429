import zlib

import msgpack
import pytest
from nacl.public import PrivateKey
from nacl.signing import SigningKey

from brg_engine.types.orders import HOLD, Forward, Order, Orders, Shot, Turn
from brg_engine.types.views import Phase
from brg_protocol.announcement import Announcement, sign, verify
from brg_protocol.errors import Malformed, Unknown
from brg_protocol.messages import Leave, Submit, Up
from brg_protocol.transport import codec
from brg_protocol.transport.channel import _HEADER, MAX_BODY, NO_CHANNEL, Channel, Direction, Forged


@pytest.fixture
def ends():
    client, server = PrivateKey.generate(), PrivateKey.generate()
    up = Channel(client, bytes(server.public_key), Direction.UP)
    down = Channel(server, bytes(client.public_key), Direction.DOWN)
    up.id = down.id = b"c" * 16
    return up, down


def submit(orders):
    return Submit("0123abcd", 7, Phase.MOTION, 1, orders)


def test_a_message_crosses_whole(ends):
    message = submit(
        Orders((Order("1", (Turn(5),), (Shot(0, "A"), Shot(1, (3, 4))), reason="戦車"),))
    )
    assert ends[1].open(ends[0].seal(message), Up) == (b"c" * 16, message)


def test_holding_and_moving_look_the_same_size(ends):
    busy = Orders((Order("1", legs=(Turn(90), Forward(999)) * 4, reason="closing on A"),))
    assert len({len(ends[0].seal(m)) for m in (submit(HOLD), submit(busy), Leave())}) == 1


def test_replayed_reflected_altered_and_misplaced_packets_are_forgeries(ends):
    client, server = ends
    older, sealed = client.seal(Leave()), client.seal(Leave())
    with pytest.raises(Forged):
        client.open(sealed, Up)
    with pytest.raises(Forged):
        server.open(sealed[:-1] + bytes([sealed[-1] ^ 1]), Up)
    server.open(sealed, Up)
    client.id = b"d" * 16
    for packet in (sealed, older, client.seal(Leave()), b""):
        with pytest.raises(Forged):
            server.open(packet, Up)


def test_a_compression_bomb_is_refused(ends):
    body = zlib.compress(bytes(MAX_BODY + 1))
    plain = _HEADER.pack(Direction.UP, NO_CHANNEL, 1, True, len(body)) + body
    with pytest.raises(Malformed, match="4 MiB"):
        ends[1].open(bytes(ends[0]._box.encrypt(plain)), Up)


PULSE = {"type": "pulse", "match": "0123abcd", "turn": 1, "phase": "fire"}


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"\xc1",
        b"\x91" * 5000,
        b"\xdc\xff\xff" * 20_000,
        msgpack.packb([]),
        msgpack.packb({1: 2}),
        msgpack.packb({"type": "novelty"}),
        msgpack.packb(PULSE | {"turn": 2**63}),
        msgpack.packb(PULSE | {"turn": float("nan")}),
        msgpack.packb({"type": "hello", "name": "\x1b[2J", "token": bytes(16)}),
    ],
    ids=range(10),
)
def test_bad_bytes_are_malformed(data):
    with pytest.raises(Malformed):
        codec.decode(data, Up)


def test_an_unknown_message_is_told_apart_from_a_broken_one():
    with pytest.raises(Unknown):
        codec.decode(msgpack.packb({"type": "novelty"}), Up)


def test_unknown_fields_are_ignored():
    assert codec.decode(msgpack.packb(PULSE | {"novelty": [1]}), Up).turn == 1


def test_only_the_holder_of_a_key_can_announce_under_it():
    key = SigningKey.generate()
    announcement = Announcement("x", (1,), bytes(key.verify_key), bytes(32))
    assert verify(sign(announcement, key)) == announcement
    assert verify(sign(announcement, SigningKey.generate())) is None
    assert verify(b"junk") is None
