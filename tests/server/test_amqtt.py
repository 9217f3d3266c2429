"""The embedded broker leans on members that amqtt may change without notice."""

import inspect

import pytest
from amqtt.broker import Broker
from amqtt.plugins.base import BaseAuthPlugin
from amqtt.session import Session

from brg_server.bus.broker import _Broker

OVERRIDDEN = {
    "add_subscription": ["subscription", "session"],
    "retain_message": ["source_session", "topic_name", "data", "qos"],
    "_initialize_client_session": ["reader", "writer", "remote_address", "remote_port"],
    "_publish_retained_messages_for_subscription": ["subscription", "session"],
    "_topic_filtering": ["session", "topic", "action"],
}


def parameters(method):
    return list(inspect.signature(method).parameters)[1:]


def test_every_override_is_listed_here():
    methods = {name for name, member in vars(_Broker).items() if inspect.isfunction(member)}
    assert methods == {"__init__", "_relay", "_writers_for", *OVERRIDDEN}
    assert not hasattr(Broker, "_relay") and not hasattr(Broker, "_writers_for")


@pytest.mark.parametrize("name", OVERRIDDEN)
def test_amqtt_still_has_and_calls_what_is_overridden(name):
    assert inspect.iscoroutinefunction(getattr(Broker, name))
    assert parameters(getattr(Broker, name)) == OVERRIDDEN[name]
    assert f"self.{name}(" in inspect.getsource(Broker)


def test_amqtt_still_has_the_private_methods_that_are_called():
    assert parameters(Broker._matches) == ["topic", "a_filter"]
    assert parameters(Broker._get_handler) == ["session"]
    assert parameters(BaseAuthPlugin._get_config_option) == ["option_name", "default"]


async def test_amqtt_still_keeps_subscriptions_where_they_are_read():
    broker = _Broker({"listeners": {"default": {"type": "external"}}, "plugins": {}})
    subscriptions, session = broker._subscriptions, Session()
    session.username = "server"
    await broker.start()
    await broker.add_subscription(("a/b", 0), session)
    assert subscriptions == {"a/b": [(session, 0)]}
    await broker.shutdown()
