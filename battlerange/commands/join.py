"""`brg join`."""

from battlerange import options
from battlerange.client import require_terminal, run_client
from brg_protocol.address import Address


def join(
    address: options.AddressArgument,
    name: options.NameOption = None,
    team: options.TeamOption = None,
    design: options.DesignOption = "lancer",
    password: options.PasswordOption = "",
    server: options.ServerOption = None,
) -> None:
    """Join a server's next match."""
    from brg_protocol.finder import find_server
    from brg_protocol.known_servers import check_key
    from brg_protocol.link import run_loop
    from brg_protocol.messages import Sit
    from brg_protocol.session import Session, new_hello

    where = Address.parse(address)
    hello = new_hello(options.player_name(name), password)
    sit = Sit(team, options.blueprints(design))

    async def run() -> None:
        found = await find_server(where, server)
        require_terminal()
        check_key(where, found, vouched=server == found.id)
        await run_client(Session(where, found.id, hello, sit))

    run_loop(run(), textual=True)
