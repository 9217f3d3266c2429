"""Opens the menu, and starts the games that are chosen in it."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial

from msgspec.structs import replace

from battlerange import arguments
from battlerange.interactive import solo
from battlerange.interactive.client import connected, joined, require_terminal, run_client
from battlerange.interactive.rejoin import last_server
from battlerange.output import say
from battlerange.processes.local_server import local_server
from brg_maps.catalog import load_blueprint
from brg_protocol.address import DEFAULT_PORT, Address
from brg_protocol.commands import Options
from brg_protocol.discovery import EVERYWHERE, browsing, invitation
from brg_protocol.errors import LinkError
from brg_protocol.messages import Sit
from brg_protocol.storage import home
from brg_server.bus.ports import listen
from brg_tui.menu.screen import MenuScreen
from brg_tui.model.games import Connecting, Connection
from brg_tui.profile.preferences import Preferences, Profile


def run_menu(bind: str, opening: Callable[[MenuScreen], object] | None = None) -> None:
    require_terminal()
    profile = Profile(home())
    profile.preferences.name = profile.preferences.name or arguments.login_name()
    games = MenuGames(profile.preferences, bind)
    try:
        run_client(profile, partial(MenuScreen, games, opening))
    finally:
        with suppress(OSError):  # the terminal may have gone
            for line in games.told:
                say(line)


class MenuGames:
    """The client's `Games`."""

    def __init__(self, preferences: Preferences, bind: str) -> None:
        self.told: list[str] = []  # for the terminal, once the client has given it back
        self.browse = partial(browsing, bind)
        self.last_server = last_server
        self._wanted = preferences
        self._bind = bind

    @asynccontextmanager
    async def play(
        self, options: Options, squad: Sequence[str], allies: int
    ) -> AsyncIterator[Connection]:
        wanted = self._wanted
        battle_map = arguments.find("map", options.map)
        rules = arguments.find("ruleset", wanted.rules)
        difficulty = solo.difficulty_against(wanted.difficulty)
        options = replace(options, map=battle_map, difficulty=difficulty)
        game = solo.set_up(wanted.name, squad, options, allies, wanted.difficulty, rules)
        async with solo.started(*game, self.told.append) as connection:
            yield connection

    def saved(self) -> list[tuple[str, Connecting]]:
        return [
            (f"{when:%a %H:%M} {game.title}", solo.continued(folder, game, self.told.append))
            for when, folder, game in solo.saved_games()
        ]

    @asynccontextmanager
    async def host(self, options: Options, password: str) -> AsyncIterator[Connection]:
        """The server ends with the host's visit, and takes its matches up again the next time."""
        bind, name, sit = self._bind, self._wanted.name, self._sit(create=True)
        others = {"bind": bind, "port": _free_port(bind), "name": name, "hosted": True}
        others["rules"] = self._wanted.rules
        async with local_server(home() / "hosted", options, password, **others) as server:
            address = Address("127.0.0.1" if bind in EVERYWHERE else bind, server.port)
            line = invitation(Address(bind, server.port)) + " --password …" * bool(password)
            async with connected(address, server.id, name, sit, password) as session:
                yield Connection(session, sit, True, False, line, server.children.failure)

    @asynccontextmanager
    async def join(
        self, address: str, password: str, server: str | None, trusted: bool, name: str
    ) -> AsyncIterator[Connection]:
        place = (Address.parse(address), server, name, self._sit(create=False))
        async with joined(*place, password, vouch=trusted, browse=True) as connection:
            yield connection

    def _sit(self, *, create: bool) -> Sit:
        squad = (load_blueprint(arguments.find("design", name)) for name in self._wanted.squad)
        return Sit(None, tuple(squad), create=create)


def _free_port(bind: str) -> int:
    """The usual port, where players who are waiting to reconnect will look, or else any."""
    try:
        listen(bind, DEFAULT_PORT).close()
    except LinkError:
        return 0
    return DEFAULT_PORT
