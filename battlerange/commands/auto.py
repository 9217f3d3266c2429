"""`brg auto`."""

import asyncio
from contextlib import suppress
from typing import Annotated

from typer import Exit, Option

from battlerange import options
from battlerange.lifetime import on_shutdown
from battlerange.output import complain, exit_status, say
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.text import check_name
from brg_engine.types.bounds import MAX_SEATS
from brg_protocol.address import Address
from brg_protocol.errors import LinkError


def auto(
    address: options.AddressArgument,
    bot: Annotated[str, Option(help="auto, auto:STAGE, easy, normal, hard or idle.")] = "auto",
    count: Annotated[int, Option(min=1, max=MAX_SEATS, help="Seats to fill.")] = 1,
    name: options.NameOption = None,
    team: options.TeamOption = None,
    design: Annotated[str, Option(help="Designs A,B,C, taken in turn. Default: random.")] = "",
    password: options.PasswordOption = "",
    server: options.ServerOption = None,
    child: options.ChildOption = False,
) -> None:
    """Seat headless bots, which leave when their match ends."""
    from brg_auto.agent import play_seat
    from brg_protocol.finder import find_server
    from brg_protocol.known_servers import check_key
    from brg_protocol.link import run_loop
    from brg_protocol.messages import Sit
    from brg_protocol.session import Session, new_hello

    where, maker, designs = Address.parse(address), find_bot(bot), options.blueprints(design)
    names = [
        check_name(name) if name is not None else _default_name(bot, n, count) for n in range(count)
    ]
    statuses = [0]

    async def take_seat(server_id: str, number: int) -> None:
        """One seat's refusal is told at once, and does not end the others' match."""
        first = number % len(designs) if designs else 0
        sit = Sit(team, designs[first:] + designs[:first])
        hello = new_hello(names[number], password, bot=True)
        try:
            result = await play_seat(Session(where, server_id, hello, sit), maker)
        except (InputError, LinkError) as error:
            if (status := exit_status(error)) not in statuses:
                complain(error)
                statuses.append(status)
        else:
            outcome = "a draw" if result.winner is None else f"team {result.winner} won"
            say(f"{names[number]}: {outcome} on turn {result.turns}")

    async def run() -> None:
        found = await find_server(where, server)
        if not child:
            check_key(where, found, vouched=server == found.id)
        seats = asyncio.gather(*(take_seat(found.id, number) for number in range(count)))
        on_shutdown(seats.cancel, child=child)
        with suppress(asyncio.CancelledError):
            await seats

    run_loop(run())
    raise Exit(max(statuses))


def _default_name(bot: str, number: int, count: int) -> str:
    name = bot.strip().capitalize()
    return f"{name} {number + 1}" if count > 1 else name
