import asyncio
import tracemalloc
from contextlib import suppress
from dataclasses import replace

import aiomqtt
import psutil
import pytest

from brg_protocol.transport import topics
from brg_protocol.transport.channel import MAX_PACKET
from brg_server.bus.broker import MAX_UNSENT, embedded_broker
from tests.support.live import PATIENCE, mqtt

SERVER = "0" * 16


@pytest.fixture
async def privileged():
    async with embedded_broker("127.0.0.1", 0) as address, asyncio.timeout(PATIENCE):
        yield address


@pytest.fixture
def public(privileged):
    return replace(privileged, username=None, password=None)


def connect_packet(client_id=b"raw", keepalive=60):
    body = b"\0\4MQTT\4\2" + keepalive.to_bytes(2) + len(client_id).to_bytes(2) + client_id
    return bytes([0x10, len(body)]) + body


async def raw_client(address, **options):
    reader, writer = await asyncio.open_connection(address.host, address.port)
    writer.write(connect_packet(**options))
    assert await reader.readexactly(4) == b"\x20\2\0\0"
    return reader, writer


async def bytes_until_dropped(reader, writer):
    total = 0
    with suppress(ConnectionError):
        while chunk := await asyncio.wait_for(reader.read(2**16), PATIENCE):
            total += len(chunk)
    writer.close()
    return total


@pytest.fixture
async def either(broker, privileged):
    """The server's address on each broker, and a player's."""
    address = broker.privileged or privileged
    return address, replace(address, username=None, password=None)


async def test_a_client_hears_only_announcements_and_its_own_topic(either):
    secret = [topics.down(SERVER, "you"), topics.up(SERVER, "you"), topics.up(SERVER, "me")]
    wanted = [topics.ANNOUNCE, topics.down(SERVER, "me")]
    async with mqtt(either[0]) as server, mqtt(either[1], identifier="me") as client:
        await client.subscribe(
            [(topic, 0) for topic in ("#", topics.down(SERVER, "+"), *secret, *wanted)]
        )
        for topic in secret + wanted:
            await server.publish(topic, b".")
        heard = [(await anext(client.messages)).topic.value]
        while heard[-1] != wanted[-1]:
            heard.append((await anext(client.messages)).topic.value)
    assert set(heard) == set(wanted)


async def test_a_client_may_write_only_to_its_own_topic(either):
    async with mqtt(either[0]) as server, mqtt(either[1], identifier="me") as client:
        await server.subscribe("#")
        for topic in (topics.ANNOUNCE, topics.up(SERVER, "you"), topics.down(SERVER, "me")):
            await client.publish(topic, b"forged")
        await client.publish(topics.up(SERVER, "me"), b"mine")
        assert (await anext(server.messages)).payload == b"mine"


def test_mosquittos_credential_is_private_and_made_once(mosquitto):
    first = mosquitto.privileged.password
    mosquitto.kill()
    mosquitto.start()
    assert (mosquitto.privileged.password, len(first)) == (first, 48)
    assert (mosquitto.folder / "server.password").stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("trick", ["will", "password"])
async def test_a_will_or_a_wrong_server_password_is_refused(privileged, public, trick):
    client = {
        "will": lambda: mqtt(public, will=aiomqtt.Will(topics.ANNOUNCE, b"forged")),
        "password": lambda: mqtt(replace(privileged, password="guess")),
    }[trick]()
    with pytest.raises(aiomqtt.MqttError, match="Not authorized"):
        await client.__aenter__()


@pytest.mark.parametrize(
    "packet",
    [
        pytest.param(b"\x30\x80\x80\x10", id="over the cap, with no body sent"),
        pytest.param(b"\x30\xff\xff\xff\xff\xff", id="endless length"),
        pytest.param(b"\x31\x12\0\x0f" + topics.WHO.encode() + b"x", id="retained"),
        pytest.param(b"\xa2\x90\x20" + bytes(4112), id="endless subscriptions"),
        pytest.param(b"\x30\x03\xff\xffx\xc0\0", id="a topic longer than its packet"),
    ],
)
async def test_a_bad_packet_ends_that_connection_and_no_other(public, packet):
    async with mqtt(public, identifier="bystander") as bystander:
        reader, writer = await raw_client(public)
        writer.write(packet)
        assert await bytes_until_dropped(reader, writer) == 0
        assert not (await bystander.subscribe(topics.ANNOUNCE))[0].is_failure


async def test_the_largest_packet_gets_through(either):
    async with mqtt(either[0]) as server, mqtt(either[1], identifier="me") as client:
        await server.subscribe("#")
        await client.publish(topics.up(SERVER, "me"), bytes(MAX_PACKET - 100))
        assert len((await anext(server.messages)).payload) == MAX_PACKET - 100


async def test_a_silent_client_is_dropped_when_its_keepalive_runs_out(public):
    assert await bytes_until_dropped(*await raw_client(public, keepalive=1)) == 0


async def test_a_client_that_does_not_read_is_dropped(privileged, public):
    reader, writer = await raw_client(public)
    topic = topics.ANNOUNCE.encode()
    writer.write(bytes([0x82, len(topic) + 5, 0, 1, 0, len(topic)]) + topic + b"\0")
    await reader.readexactly(5)
    writer.transport.pause_reading()
    sent = 10 * MAX_UNSENT
    async with mqtt(privileged) as server:
        await server.subscribe("done")
        for number in range(sent // 2**17):
            await server.publish(topics.ANNOUNCE, number.to_bytes(2**17))
        await server.publish("done", b".")
        await anext(server.messages)
    writer.transport.resume_reading()
    assert await bytes_until_dropped(reader, writer) < sent / 2


async def test_no_message_is_lost_while_clients_are_subscribing(privileged, public):
    async def subscribe(number):
        async with mqtt(public, identifier=f"c{number}") as client:
            await client.subscribe([(topics.ANNOUNCE, 0), (topics.down(SERVER, f"c{number}"), 0)])

    async with mqtt(privileged) as server, mqtt(privileged) as listener:
        await server.subscribe(topics.ANNOUNCE)
        await listener.subscribe("#")
        crowd = asyncio.gather(*map(subscribe, range(30)))
        for number in range(300):
            await server.publish(topics.ANNOUNCE, str(number))
        await crowd
        heard = [int((await anext(listener.messages)).payload) for _ in range(300)]
    assert heard == list(range(300))


async def test_a_flood_is_held_back_in_the_senders_socket(public):
    _, writer = await raw_client(public)
    topic = topics.up(SERVER, "raw").encode()
    packet = bytes([0x30, len(topic) + 3, 0, len(topic)]) + topic + b"x"
    tracemalloc.start()
    try:
        writer.write(packet * 20_000)
        before = tracemalloc.get_traced_memory()[0]
        async with mqtt(public, identifier="bystander") as bystander:
            for _ in range(40):
                await bystander.subscribe(topics.ANNOUNCE)
        assert tracemalloc.get_traced_memory()[0] - before < 2**20
    finally:
        tracemalloc.stop()
        writer.transport.abort()


async def test_a_message_before_the_login_reaches_nobody(privileged, public):
    async with mqtt(privileged) as server:
        await server.subscribe("#")
        reader, writer = await asyncio.open_connection(public.host, public.port)
        writer.write(b"\x30\x12\0\x0f" + topics.WHO.encode() + b"x" + connect_packet())
        assert await bytes_until_dropped(reader, writer) == 0
        await server.publish("done", b".")
        assert (await anext(server.messages)).topic.value == "done"


async def test_a_newcomers_question_is_not_answered_to_everyone(privileged, public, monkeypatch):
    monkeypatch.setattr("brg_server.bus.broker._REPEAT_SECONDS", PATIENCE)
    async with mqtt(privileged) as server, mqtt(public) as player, mqtt(public) as newcomer:
        await server.subscribe(topics.WHO)
        for client in (player, newcomer):
            await client.subscribe(topics.ANNOUNCE)
        for _ in range(3):
            await newcomer.publish(topics.WHO, b"?")
            await anext(server.messages)
            await server.publish(topics.ANNOUNCE, b"same")
            assert (await anext(newcomer.messages)).payload == b"same"
        await server.publish(topics.ANNOUNCE, b"new")
        assert [(await anext(player.messages)).payload for _ in range(2)] == [b"same", b"new"]


async def test_clients_wait_for_a_server_that_is_behind_and_do_not_get_it_dropped(privileged):
    user = b"\0\6server" + len(privileged.password).to_bytes(2) + privileged.password.encode()
    body = b"\0\4MQTT\4\xc2\0\x3c\0\1s" + user
    reader, server = await asyncio.open_connection(privileged.host, privileged.port)
    server.write(bytes([0x10, len(body)]) + body + b"\x82\6\0\1\0\1#\0")
    await reader.readexactly(4 + 5)
    _, client = await raw_client(privileged)
    topic = topics.up(SERVER, "raw").encode()
    packet = b"\x30\x80\x80\x08" + (len(topic).to_bytes(2) + topic).ljust(2**17)
    count = 10 * MAX_UNSENT // len(packet)
    client.write(packet * count)
    for _ in range(20 * count):  # rounds of the loop, enough for the broker to pass on everything
        await asyncio.sleep(0)
    assert client.transport.get_write_buffer_size() > MAX_UNSENT
    assert await reader.readexactly(len(packet) * count) == packet * count
    client.close()
    server.close()


def test_mosquitto_listens_only_where_it_is_told(mosquitto):
    sockets = psutil.Process(mosquitto.process.pid).net_connections()
    listening = [tuple(s.laddr) for s in sockets if s.status == psutil.CONN_LISTEN]
    assert listening == [("127.0.0.1", mosquitto.port)]
