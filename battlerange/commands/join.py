"""`brg join`."""

import asyncio
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import complain, say, say_json
from brg_protocol.address import Address

if TYPE_CHECKING:
    from brg_protocol.discovery import LanGame

_LISTEN_SECONDS = 2.5


def join(
    address: Annotated[
        str | None,
        Argument(
            metavar="[HOST[:PORT]]",
            help="The server's address. Without it, the games on the LAN are listed.",
        ),
    ] = None,
    name: options.NameOption = None,
    team: options.TeamOption = None,
    design: Annotated[
        str,
        Option(
            metavar="A,B", help="Your design, by name or file, or one for each unit of a squad."
        ),
    ] = "lancer",
    password: options.PasswordOption = "",
    server: options.ServerOption = None,
    match: options.MatchOption = None,
    watch: Annotated[
        bool,
        Option("--watch", help="Watch the team in --team, or the whole field, instead of playing."),
    ] = False,
    bind: options.BindOption = options.EVERY_INTERFACE,
    json: Annotated[bool, Option("--json", help="List the games as JSON.")] = False,
) -> None:
    """Join a server, or list the games on the LAN."""
    from battlerange.interactive.client import joined, run_game
    from brg_protocol.loop import run_loop
    from brg_protocol.messages import Sit

    if address is None:
        _list(run_loop(_listen(bind)), as_json=json)
        return
    where, player = Address.parse(address), arguments.player_name(name)
    sit = Sit(team, arguments.blueprints(design), arguments.match_id(match), watch=watch)
    run_game(joined(where, server, player, sit, password, vouch=True, browse=False))


async def _listen(bind: str) -> "list[LanGame]":
    from brg_protocol.discovery import browsing

    lists: list[list[LanGame]] = [[]]
    async with browsing(bind, lists.append):
        await asyncio.sleep(_LISTEN_SECONDS)
    return lists[-1]


def _list(games: "list[LanGame]", *, as_json: bool) -> None:
    for game in games:
        if as_json:
            say_json({"name": game.name, "server": game.server, "address": str(game.address)})
        else:
            say(f"{game.name}: brg join {game.address}")
    if not games:
        complain("no games were found on the LAN; ask the host for the address")
