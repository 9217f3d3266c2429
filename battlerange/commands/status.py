"""`brg status` and `brg beacon`: two things to do with a server that runs elsewhere."""

import asyncio
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from battlerange.commands import options
from battlerange.output import say, say_json
from battlerange.processes.lifetime import on_shutdown
from brg_protocol.address import Address
from brg_protocol.errors import InputRefused, LinkError

if TYPE_CHECKING:
    from brg_protocol.announcement import Announcement


def status(
    address: options.UsualAddressArgument = options.THIS_MACHINE,
    server: options.ServerOption = None,
    json: options.JsonOption = False,
    data: Annotated[
        Path | None,
        Option(
            metavar="DIR", help="Ask the server that has this data folder, wherever it listens."
        ),
    ] = None,
) -> None:
    """Check that a server answers.

    The exit status is 0 if it does. The Docker image uses this as its health check.
    """
    from brg_protocol.client.finder import find_server
    from brg_protocol.loop import run_loop

    where = Address.parse(address)
    if data:
        where, found = run_loop(_find_by_folder(data, where))
    else:
        found = run_loop(find_server(where.as_a_player(), server))
    if json:
        say_json({"name": found.name, "server": found.id, "versions": found.versions})
    else:
        say(f"{found.name} answers at {where}, with the id {found.id}")


async def _find_by_folder(folder: Path, given: Address) -> "tuple[Address, Announcement]":
    """Raises LinkError, whose exit status is the one that a health check must fail with."""
    from brg_protocol.client.finder import find_server
    from brg_server.storage.data import read_whereabouts

    if (last := read_whereabouts(folder)) is None:
        raise LinkError(f"no server has started with {folder}; check --data")
    # The folder has no account for the broker, but the given address may.
    where = given.as_a_player() if str(given) == last.address else Address.parse(last.address)
    try:
        return where, await find_server(where, last.server)
    except InputRefused:
        raise LinkError(f"the server of {folder} does not answer at {where}; others do") from None


def beacon(
    address: options.UsualAddressArgument = options.THIS_MACHINE,
    server: options.ServerOption = None,
    bind: options.BindOption = options.EVERY_INTERFACE,
) -> None:
    """Announce on the LAN a server that runs in a container."""
    from brg_protocol.client.finder import find_server
    from brg_protocol.discovery import LanGame, advertised, lan_addresses
    from brg_protocol.loop import run_loop

    where = Address.parse(address).as_a_player()

    async def run() -> None:
        found, stop = await find_server(where, server), asyncio.Event()
        if not (interfaces := lan_addresses(bind)):
            raise LinkError(f"{bind} is on no LAN; check --bind")
        on_shutdown(stop.set)
        async with advertised(LanGame(found.name, found.id, Address("0.0.0.0", where.port)), bind):
            say(f"Announcing {found.name} on {', '.join(interfaces)}")
            await stop.wait()

    run_loop(run())
