"""`brg auto`."""

import asyncio
import os
from contextlib import ExitStack, suppress
from typing import Annotated

from typer import Exit, Option

from battlerange import arguments
from battlerange.commands import options
from battlerange.output import complain, exit_status, say
from battlerange.processes.lifetime import on_shutdown
from brg_auto.outside.user_bot import DEFAULT_TIMEOUT
from brg_auto.registry import find_bot, short_name, usual_bot
from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_SEATS
from brg_protocol.address import Address
from brg_protocol.errors import LinkError


def auto(
    address: options.AddressArgument,
    bot: Annotated[
        str | None,
        Option(help="The bot to seat. Default: auto, or commander in a mode with objectives."),
    ] = None,
    count: Annotated[int, Option(min=1, max=MAX_SEATS, metavar="N", help="The seats to fill.")] = 1,
    name: options.NameOption = None,
    team: options.TeamOption = None,
    design: Annotated[
        str,
        Option(
            metavar="A,B", help="The designs, which the units take in turn. Default: random ones."
        ),
    ] = "",
    password: options.PasswordOption = "",
    server: options.ServerOption = None,
    match: options.MatchOption = None,
    bot_timeout: options.BotTimeoutOption = DEFAULT_TIMEOUT,
    child: options.ChildOption = False,
) -> None:
    """Seat bots on a server, for one match."""
    from brg_auto.agent import play_seat
    from brg_protocol.client.finder import find_server
    from brg_protocol.client.known_servers import check_key
    from brg_protocol.client.session import Session
    from brg_protocol.client.tokens import (
        BROKER_VARIABLE,
        TICKETS_VARIABLE,
        held_token,
        password_bytes,
        player_key,
    )
    from brg_protocol.loop import run_loop
    from brg_protocol.messages import Hello, Sit

    where = Address.parse(os.environ.get(BROKER_VARIABLE, address) if child else address)
    maker, designs, wanted = (
        usual_bot if bot is None else find_bot(bot),
        arguments.blueprints(design),
        arguments.match_id(match),
    )
    tickets = [bytes.fromhex(t) for t in os.environ.get(TICKETS_VARIABLE, "").split() if child]
    count = len(tickets) or count
    names = [
        _default_name(bot or "auto", n, count) if name is None else check_name(name)
        for n in range(count)
    ]
    statuses = [0]

    async def take_seat(server_id: str, number: int, token: bytes) -> None:
        """One seat's refusal is told at once, and does not end the others' match."""
        first = number % len(designs) if designs else 0
        sit = Sit(team, designs[first:] + designs[:first], wanted)
        key = b"" if tickets else player_key(server_id)
        hello = Hello(names[number], token, password_bytes(password), bot=True, key=key)
        try:
            result = await play_seat(Session(where, server_id, hello, sit), maker)
        except (InputError, LinkError) as error:
            if (status := exit_status(error)) not in statuses:
                complain(error)
                statuses.append(status)
        else:
            outcome = "a draw" if result.winner is None else f"team {result.winner} won"
            say(f"{names[number]}: {outcome} on turn {result.turns}")

    async def run(held: ExitStack) -> None:
        if child and server:
            server_id = server
        else:
            found = await find_server(where, server)
            check_key(where, found, vouched=server == found.id)
            server_id = found.id
        role = f"bot for team {team}"
        tokens = tickets or [held.enter_context(held_token(server_id, n, role)) for n in names]
        seats = asyncio.gather(*(take_seat(server_id, *seat) for seat in enumerate(tokens)))
        on_shutdown(seats.cancel, child=child)
        with suppress(asyncio.CancelledError):
            await seats

    with ExitStack() as held:
        run_loop(run(held))
    raise Exit(max(statuses))


def _default_name(bot: str, number: int, count: int) -> str:
    name = short_name(bot).capitalize()
    return f"{name} {number + 1}" if count > 1 else name
