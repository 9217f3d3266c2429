"""What a later release may add to the messages."""

import msgpack
import pytest
from msgspec.structs import replace

from brg_engine.modes import MODES
from brg_engine.types.events import Cause, Destroyed, Moved
from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_maps.catalog import load_map
from brg_protocol.errors import Malformed
from brg_protocol.messages import Down, Fault, Refused, Submit, Update
from brg_protocol.transport import codec
from tests.support.bus import seated


@pytest.fixture(scope="module")
def red():
    return seated(mode=Mode.ASSAULT, map=load_map(MODES[Mode.ASSAULT].map))[1]


def plain(message):
    return msgpack.unpackb(codec.encode(message))


def read(message):
    return codec.decode(msgpack.packb(message), Down)


def test_unknown_events_and_news_are_left_out_and_the_rest_are_kept(red):
    update = plain(red.heard(Update)[0])
    update["view"]["events"] = [
        {"type": "quake", "strength": {1: 2}},
        {"type": "moved", "unit": "1", "path": [[1, 2]], "jumped": False, "stop": "mud"},
        {"type": "news", "what": "eclipse"},
        {"type": "destroyed", "unit": "A", "at": [3, 4], "cause": "mine"},
    ]
    known = (Moved("1", ((1, 2),), False, None), Destroyed("A", (3, 4), Cause.FIRE))
    assert read(update).view == replace(red.view, events=known)


def test_a_unit_with_an_unknown_item_stays_and_an_unknown_site_or_goal_goes(red):
    update = plain(red.heard(Update)[0])
    view = update["view"]
    view["units"][0]["item"] = "cloak"
    view["units"][0]["design"] |= {"hull": "hover", "role": "medic"}
    view["board"]["sites"].append({"kind": "mine", "at": [1, 1]})
    view["board"]["goals"].append({"at": [1, 1], "task": "escort", "done": False})
    assert read(update).view == red.view


def test_an_unknown_feature_presence_or_fault_does_not_spoil_its_message(red):
    start, roster = plain(red.start), plain(red.roster)
    start["briefing"]["map"]["features"].append({"kind": "mine", "x": 1, "y": 1})
    roster["players"][0]["presence"] = "asleep"
    assert (read(start), read(roster)) == (red.start, red.roster)
    refusal = {"type": "refused", "fault": "curfew", "reason": "it is late"}
    assert read(refusal) == Refused(Fault.DENIED, "it is late")


def test_a_match_in_an_unknown_mode_asks_for_an_upgrade(red):
    start = plain(red.start)
    start["briefing"]["mode"] = "race"
    with pytest.raises(Malformed, match=r"race.*upgrade"):
        read(start)


@pytest.mark.parametrize("event", [{"type": "moved"}, {"type": 7}, {}, "moved"])
def test_a_broken_event_is_still_malformed(red, event):
    update = plain(red.heard(Update)[0])
    update["view"]["events"] = [{"type": "quake"}, event]
    with pytest.raises(Malformed):
        read(update)


def test_the_server_refuses_an_unknown_kind_of_order():
    bus, red, _ = seated()
    order = plain(Submit(red.start.match, 1, red.view.phase, 1, HOLD))
    bus.send(red, order | {"orders": {"units": [{"unit": "1", "legs": [{"type": "teleport"}]}]}})
    assert [fault for fault, _ in red.refusals] == [Fault.MALFORMED]
    assert not bus.journal.load(red.start.match).orders
