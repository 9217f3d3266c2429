"""A server on a broker that does not let players through."""

import pytest

from brg_protocol.address import Address
from brg_protocol.errors import LinkError
from brg_server.bus.broker import embedded_broker
from brg_server.core.notices import Listening, Trouble
from tests.support.brokers import START
from tests.support.live import live_server, until

ACL = START.with_name("acl").read_text()
EVERYTHING = "topic readwrite battlerange/#"
LEAST = """topic read battlerange/who
topic write battlerange/announce
topic read battlerange/+/+/up/+
topic write battlerange/+/+/down/+"""
DEAF = ACL.replace("topic read battlerange/announce", "")


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("brg_server.bus.probe._KNOCK_EVERY", 0.02)


@pytest.mark.parametrize(
    ("dropped", "line"),
    [
        ("topic write battlerange/announce", "nobody can hear this server.*announce"),
        ("topic read battlerange/announce", "nobody can hear this server.*announce"),
        ("topic read battlerange/+/+/up/+", "can hear nobody.*/up/"),
        ("pattern read battlerange/+/+/down/%c", "nobody can hear this server.*/down/"),
    ],
)
async def test_a_server_does_not_start_behind_an_acl_that_drops_a_topic(
    tmp_path, mosquitto, impatient, dropped, line
):
    mosquitto.use_acl(ACL.replace(EVERYTHING, LEAST).replace(dropped, ""))
    with pytest.raises(LinkError, match=line):
        async with live_server(tmp_path, mosquitto.privileged):
            pytest.fail("it said that it was listening")


async def test_a_server_needs_no_right_to_hear_itself(tmp_path, mosquitto):
    mosquitto.use_acl(ACL.replace(EVERYTHING, LEAST))
    async with live_server(tmp_path, mosquitto.privileged, password=b"swordfish") as live:
        assert [type(notice) for notice in live.notices] == [Listening]


async def test_where_players_need_accounts_the_server_tries_its_own(tmp_path, mosquitto):
    file = mosquitto.folder / "broker" / "mosquitto.conf"
    file.write_text(file.read_text().replace("allow_anonymous true", "allow_anonymous false"))
    mosquitto.use_acl(ACL)
    async with live_server(tmp_path, mosquitto.privileged) as live:
        assert [type(notice) for notice in live.notices] == [Listening]


async def test_a_broker_that_comes_back_deaf_is_reported(tmp_path, mosquitto, impatient):
    async with live_server(tmp_path, mosquitto.privileged) as live:
        mosquitto.use_acl(DEAF)
        await until(lambda: any("nobody can hear" in n.message for n in live.heard(Trouble)))


async def test_a_refused_subscription_is_named(tmp_path):
    async with embedded_broker("127.0.0.1", 0) as broker:
        with pytest.raises(LinkError, match=r"can hear nobody.*refuses a subscription"):
            async with live_server(tmp_path, Address(broker.host, broker.port)):
                pytest.fail("it said that it was listening")
