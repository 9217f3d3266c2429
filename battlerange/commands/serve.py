"""`brg serve`."""

import asyncio
import math
import socket
from contextlib import nullcontext, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import ifaddr
from typer import Exit, Option

from battlerange import options
from battlerange.lifetime import on_shutdown
from battlerange.output import complain, say, say_json
from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS, MAX_UNITS
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, DEFAULT_MAP, load_map, load_rules
from brg_protocol.address import DEFAULT_PORT, Address
from brg_protocol.storage import home

if TYPE_CHECKING:
    from brg_server.shell import Notice

CONTEXT = {"auto_envvar_prefix": "BRG"}  # --clock is also BRG_CLOCK, and so on

_DAY = 86_400
_NOT_LAN = ("127.", "169.254.")


def serve(
    bind: Annotated[str, Option(help="The address to listen on.")] = "0.0.0.0",
    port: Annotated[int, Option(min=0, max=65535, help="0 picks a free one.")] = DEFAULT_PORT,
    advertise: Annotated[
        str | None, Option(metavar="HOST:PORT", help="The address to tell players to type.")
    ] = None,
    broker: Annotated[
        str | None, Option(metavar="mqtt://HOST:PORT", help="Use this broker, not an embedded one.")
    ] = None,
    data: Annotated[Path | None, Option(metavar="DIR", help="For the key and replays.")] = None,
    name: Annotated[str, Option(help="The server's name.")] = "Battle Range",
    seats: Annotated[int, Option(min=2, max=MAX_SEATS, help="Seats in a match.")] = 2,
    teams: Annotated[
        int | None, Option(min=2, max=MAX_TEAMS, help="Default: every seat for itself.")
    ] = None,
    units: Annotated[int, Option(min=1, max=MAX_UNITS // 2, help="Units for each seat.")] = 1,
    clock: Annotated[
        float, Option(min=0, max=_DAY, metavar="SECONDS", help="For each phase; 0 is no clock.")
    ] = 60,
    grace: Annotated[
        float,
        Option(min=0, max=_DAY, metavar="SECONDS", help="To await a silent seat; 0 is for ever."),
    ] = 30,
    password: options.PasswordOption = "",
    once: Annotated[bool, Option("--once", help="Host one match, then exit.")] = False,
    json: options.JsonOption = False,
    map: options.MapOption = DEFAULT_MAP,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
    child: options.ChildOption = False,
) -> None:
    """Run a dedicated server. A match starts whenever its seats are filled."""
    from brg_protocol.link import run_loop
    from brg_protocol.session import password_bytes
    from brg_server import shell
    from brg_server.broker import embedded_broker
    from brg_server.settings import Settings

    if math.isnan(clock + grace):
        raise InputError("--clock and --grace take a number of seconds")
    if 0 < grace < 3:
        raise InputError("--grace must be 0 or at least 3, since heartbeats come once a second")
    settings = Settings(
        rules=load_rules(rules),
        map=load_map(map),
        budget=budget,
        name=check_name(name),
        mode=mode,
        seats=seats,
        teams=teams,
        units=units,
        seed=seed,
        clock=clock,
        grace=grace,
        password=password_bytes(password),
        once=once,
    )
    outside = Address.parse(broker) if broker else None
    shown = Address.parse(advertise) if advertise else outside

    unsaved: list[str] = []

    def notify(notice: "Notice") -> None:
        if isinstance(notice, shell.Finished) and notice.replay is None:
            unsaved.append(notice.match)
        with suppress(BrokenPipeError):  # the matches go on, whoever stops reading
            if not json or isinstance(notice, shell.Trouble):
                _tell(notice, shown, bind)
            elif not isinstance(notice, shell.Started):
                say_json(notice)

    async def run() -> None:
        stop = asyncio.Event()
        on_shutdown(stop.set, child=child)
        bus = nullcontext(outside) if outside else embedded_broker(bind, port)
        await shell.serve(settings, bus, data or home() / "server", notify, stop)

    run_loop(run())
    if unsaved:
        raise Exit(1)


def _tell(notice: "Notice", shown: Address | None, bind: str) -> None:
    from brg_server.shell import Abandoned, Finished, Listening, Started, Trouble

    match notice:
        case Listening():
            where = shown or Address(_own_address(bind), notice.port)
            say(f"Server {notice.server} is listening. To play: brg join {where}")
        case Started():
            say(f"Match {notice.match}: {', '.join(notice.names)}")
        case Finished():
            outcome = "a draw" if notice.winner is None else f"won by team {notice.winner}"
            say(f"Match {notice.match}: {outcome} on turn {notice.turns}. Replay: {notice.replay}")
        case Abandoned():
            say(f"Match {notice.match}: abandoned. Replay: {notice.replay}")
        case Trouble():
            complain(notice.message)


def _own_address(bind: str) -> str:
    """The address by which the LAN reaches a server that is bound to every interface."""
    if bind not in ("0.0.0.0", "::", ""):
        return bind
    addresses = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips)
    usable = (ip for ip in addresses if isinstance(ip, str) and not ip.startswith(_NOT_LAN))
    return next(usable, socket.gethostname())
