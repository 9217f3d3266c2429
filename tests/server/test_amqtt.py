"""The embedded broker leans on members that amqtt may change without notice."""

import asyncio
import inspect

import pytest
from amqtt.broker import Broker
from amqtt.plugins.base import BaseAuthPlugin

from brg_server.bus.broker import _Broker

OVERRIDDEN = {
    "add_subscription": ["subscription", "session"],
    "retain_message": ["source_session", "topic_name", "data", "qos"],
    "_run_broadcast": ["running_tasks"],
    "_handle_message_delivery": ["client_session", "handler", "wait_deliver"],
    "_topic_filtering": ["session", "topic", "action"],
}


def parameters(method):
    return list(inspect.signature(method).parameters)[1:]


def test_every_override_is_listed_here():
    methods = {name for name, member in vars(_Broker).items() if inspect.isfunction(member)}
    assert methods == {"__init__", *OVERRIDDEN}


@pytest.mark.parametrize("name", OVERRIDDEN)
def test_amqtt_still_has_and_calls_what_is_overridden(name):
    assert inspect.iscoroutinefunction(getattr(Broker, name))
    assert parameters(getattr(Broker, name)) == OVERRIDDEN[name]
    assert f"self.{name}(" in inspect.getsource(Broker)


def test_amqtt_still_has_the_private_methods_that_are_called():
    assert parameters(Broker._matches) == ["topic", "a_filter"]
    assert parameters(Broker._get_handler) == ["session"]
    assert parameters(BaseAuthPlugin._get_config_option) == ["option_name", "default"]


async def test_amqtt_still_keeps_subscriptions_and_messages_where_they_are_read():
    broker = Broker({"listeners": {"default": {"type": "external"}}, "plugins": {}})
    assert broker._subscriptions == {}
    assert isinstance(broker._broadcast_queue, asyncio.Queue)
    await broker._broadcast_message(None, "a/b", b"word")
    message = broker._broadcast_queue.get_nowait()
    assert (message["topic"], message["data"]) == ("a/b", b"word")
