"""`brg standings` and `brg key`: how a player stands on a server, and what it knows them by."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Option

from battlerange.commands import options
from battlerange.output import say, say_json, say_table
from brg_engine.errors import InputError
from brg_protocol.address import Address
from brg_protocol.club import Standings

_RECENT = 10


def standings(
    address: options.UsualAddressArgument = options.THIS_MACHINE,
    password: options.PasswordOption = "",
    server: options.ServerOption = None,
    json: options.JsonOption = False,
) -> None:
    """Show a server's ratings and its recent matches."""
    from brg_protocol.client.errands import errand
    from brg_protocol.client.finder import find_server
    from brg_protocol.client.known_servers import check_key
    from brg_protocol.client.tokens import password_bytes, player_key
    from brg_protocol.loop import run_loop
    from brg_protocol.messages import Hello

    where = Address.parse(address).as_a_player()

    async def ask() -> Standings:
        found = await find_server(where, server)
        if password:  # which must not go to an impostor
            check_key(where, found, vouched=server == found.id)
        hello = Hello("Visitor", b"", password_bytes(password), key=player_key(found.id))
        async with errand(where, found.id, hello) as visit:
            return await visit.standings()

    found = run_loop(ask())
    if json:
        say_json({"standings": found.standings, "matches": found.matches})
        return
    rows = [
        (
            place,
            each.name + " (bot)" * each.bot + " (you)" * each.you,
            each.rating,
            each.games,
            each.wins,
        )
        for place, each in enumerate(found.standings, 1)
    ]
    if rows:
        say_table(("#", "Name", "Rating", "Games", "Wins"), rows)
    else:
        say("Nobody has finished a rated match here yet.")
    if found.matches:
        say("")
        recent = [
            (f"{datetime.fromtimestamp(past.ended):%Y-%m-%d %H:%M}", past.map, past.outcome)
            for past in found.matches[:_RECENT]
        ]
        say_table(("Ended", "Map", "Outcome"), recent)


def key(
    export: Annotated[Path | None, Option(metavar="FILE", help="Copy your key to a file.")] = None,
    adopt: Annotated[
        Path | None,
        Option("--import", metavar="FILE", help="Use the key in that file on this machine."),
    ] = None,
) -> None:
    """Move your identity to another machine.

    Servers know you by a secret key, and keep your ratings and seats under it.
    """
    from brg_protocol.client.tokens import adopt_secret, copy_secret

    if export and not adopt:
        if export.exists():
            raise InputError(f"{export} exists already; name a new file")
        copy_secret(export)
        say(f"Your key is in {export}. Whoever has it can play as you, so keep it to yourself.")
        say("On the other machine, run: brg key --import FILE")
    elif adopt and not export:
        if old := adopt_secret(adopt):
            say(f"The key that this machine had is kept in {old}.")
        say("Servers now know you here by that key, with its ratings and seats.")
    else:
        raise InputError("pass --export FILE on the old machine, or --import FILE on the new one")
