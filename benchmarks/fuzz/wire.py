"""Messages that are mutated before they are sealed, between a server and clients in memory."""

from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from typing import Any

import msgpack
from msgspec import Raw, Struct
from msgspec.structs import replace

from benchmarks.fuzz.mutation import Mutator, as_msgpack, garbled
from benchmarks.fuzz.oracle import step
from brg_auto.registry import usual_bot
from brg_engine.modes import MODES
from brg_engine.types.orders import HOLD
from brg_engine.types.setup import Mode
from brg_engine.types.views import Phase
from brg_maps.catalog import BLITZ, load_blueprint, load_map, load_rules
from brg_protocol import club, commands, messages
from brg_protocol.client.session import as_error
from brg_protocol.errors import Malformed
from brg_protocol.transport import codec
from brg_protocol.transport.topics import Packet
from tests.support.bus import Bus, Seat

_MESSAGES = 150  # in one case


def exchange(rng: Random, folder: Path) -> Iterator[bool]:
    """Afterwards the server is restarted, and the match at its other table must play on."""
    bus = Bus()
    red, blue = bus.join("Red"), bus.join("Blue")
    host, guest = bus.join("Host", create=True), bus.join("Guest")
    mode, rules = rng.choice(list(Mode)), load_rules(rng.choice((None, BLITZ))).name
    options = replace(host.roster.options, mode=mode, map=_map_name(mode), units=2, rules=rules)
    bus.ask(host, commands.Configure(options), *[commands.Begin()] * (rng.random() < 0.6))
    if rng.random() < 0.7:
        yield from _to_the_server(bus, [host, guest], rng)
    else:
        yield from _to_a_client(bus, host, guest, rng)
    bus.restart()
    for seat in (red, blue):
        seat.submit(seat.view, HOLD)
    bus.run(3)
    assert (red.view.phase, red.refusals) == (Phase.FIRE, []), "the other table has stopped"


def _to_the_server(bus: Bus, seats: list[Seat], rng: Random) -> Iterator[bool]:
    """Sound messages come between the mutants, so that the table moves on."""
    for _ in range(_MESSAGES):
        seat = rng.choice(seats)
        if not (seat.roster and seat.dialer.is_open):
            seats[seats.index(seat)] = bus.join("Guest", create=rng.random() < 0.3)
            continue
        requests = _requests(seat, rng)
        if rng.random() < 0.25:
            bus.send(seat, rng.choice(requests))
        data = as_msgpack(Mutator(map(_plain, requests)).mutant(rng), rng)
        packet = seat.dialer.seal(Raw(data))
        if rng.random() < 0.03:
            bus.deliver(Packet(packet.topic, garbled(packet.payload, rng)))
        bus.deliver(packet)
        bus.run(0.03)
        yield _decodes(data, messages.Up)


def _to_a_client(bus: Bus, victim: Seat, other: Seat, rng: Random) -> Iterator[bool]:
    victim.play()
    other.play()
    bus.run(1.1)
    match = victim.roster.match
    made = (
        messages.Talk(match, (messages.Remark(1, "Red", "Hello", True, (1, 1)),)),
        messages.Done(1, "no"),
        messages.Chunk(match, "0" * 8, 0, 4, b"data"),
        messages.Refused(messages.Fault.GONE, "gone", (1, Phase.FIRE, 1)),
        messages.Listing((messages.MatchInfo(match, "Hills", ("Red",), 1, 2, 0, False),), True),
        club.Standings((club.Standing("Red", 1000, 1, 1, False),), ()),
        club.AdminDone(1, True, "done", club.Attendance((), (club.Named("Red", "key"),), ())),
    )
    heard = [news for news in victim.news if not isinstance(news, messages.Remark)]
    mutator = Mutator(map(_plain, (*heard[-8:], *made)))
    for _ in range(_MESSAGES):
        step()
        data = as_msgpack(mutator.mutant(rng), rng)
        victim.start, victim.view = rng.choice(((victim.start, None), (None, victim.view)))
        victim.is_ousted = False
        bus.server.gate.send(victim.hello.token, Raw(data))
        bus.run(0.01)
        as_error(victim.news[-1])
        yield _decodes(data, messages.Down)


def _requests(seat: Seat, rng: Random) -> list[Struct]:
    """A few that this client might send now."""
    roster, view, design = seat.roster, seat.view, _design(rng.choice(("raider", "hawk")))
    match, member = roster.match, rng.randrange(4)
    actions = (
        commands.Choose(2, (design,), False),
        commands.Choose(watch=True),
        commands.Configure(roster.options),
        commands.Configure(replace(roster.options, map=rng.choice(roster.maps or ("",)))),
        commands.AddBot("easy", 2),
        commands.Remove(member),
        commands.Begin(rng.random() < 0.3),
        commands.Ready(),
        commands.Shuffle(),
        commands.Say("Hello", True),
        commands.Ping((1, 1)),
        commands.Answer(member, True),
        commands.Call(rng.choice(list(commands.Control))),
        commands.Back(),
    )
    others = (
        seat.hello,
        messages.Sit(1, (design,), match, watch=rng.random() < 0.3, take_over=rng.random() < 0.3),
        messages.Pulse(match, 1, Phase.FIRE, preview=""),
        messages.Fetch(match, 5),
        club.Peek(),
        club.AskStandings(),
        club.Download("0" * 8, 0),
        club.Admin(1, club.Act.SAY, "Hello"),
    )
    requests: list[Struct] = [rng.choice(others)]
    requests += [messages.Command(match, rng.getrandbits(31), a) for a in rng.sample(actions, 2)]
    if view and view.units and not view.result and rng.random() < 0.6:
        orders = usual_bot(seat.start.briefing).decide(view)
        return [messages.Submit(match, view.turn, view.phase, len(seat.news), orders)]
    return requests


def _plain(message: Struct) -> Any:
    return msgpack.unpackb(codec.encode(message), strict_map_key=False)


def _decodes(data: bytes, kind: Any) -> bool:
    try:
        codec.decode(data, kind)
    except Malformed:
        return False
    return True


_design = cache(load_blueprint)


@cache
def _map_name(mode: Mode) -> str:
    return load_map(MODES[mode].map).name
