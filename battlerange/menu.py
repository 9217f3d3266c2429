"""The menu's loop: show it, do what was chosen, and come back."""

from functools import partial

from battlerange import arguments
from battlerange.client import require_terminal, run_app, run_client, trusted_server
from battlerange.local_server import local_server
from battlerange.skirmish import start_solo
from battlerange.solo import continue_solo, last_played, saved_games
from brg_engine.errors import InputError
from brg_engine.types.setup import Mode
from brg_lab.contest import trial
from brg_lab.practice import Practice
from brg_maps.catalog import load_blueprint
from brg_protocol.address import DEFAULT_PORT, Address
from brg_protocol.client.known_servers import KeyChanged
from brg_protocol.discovery import EVERYWHERE, browsing, invitation
from brg_protocol.errors import LinkError
from brg_protocol.messages import Sit
from brg_protocol.storage import home
from brg_server.bus.ports import listen
from brg_tui.launchers import Launchers
from brg_tui.menu import choices
from brg_tui.menu.app import MenuApp
from brg_tui.preferences import Preferences, load_preferences

LAUNCHERS = Launchers(Practice, trial)


def run_menu(bind: str, opening: choices.Opening | None = None) -> None:
    require_terminal()
    setback: choices.Setback | None = None
    while True:
        preferences = load_preferences()  # a battle may have changed them
        preferences.name = preferences.name or arguments.login_name()
        saved = saved_games()
        titles = [f"{last_played(folder):%a %H:%M} {game.title}" for folder, game in saved]
        choice = run_app(
            MenuApp(preferences, LAUNCHERS, titles, partial(browsing, bind), setback, opening)
        )
        if choice is None:
            return
        setback = opening = None
        try:
            if isinstance(choice, choices.Continue):
                interrupted = continue_solo(*saved[choice.game])
            else:
                interrupted = _act(choice, preferences, bind)
        except (InputError, LinkError) as error:
            new_key = error.server if isinstance(error, KeyChanged) else None
            interrupted, setback = False, choices.Setback(choice, str(error), new_key)
        if interrupted:
            return


def _act(
    choice: choices.Play | choices.Host | choices.Join, wanted: Preferences, bind: str
) -> bool:
    if isinstance(choice, choices.Play):
        battle_map, rules = (
            arguments.find("map", wanted.map),
            arguments.find("ruleset", wanted.rules),
        )
        return start_solo(
            wanted.name,
            wanted.design,
            wanted.difficulty,
            battle_map if choice.mode is Mode.ELIMINATION else None,
            choice.mode,
            rules=rules,
            budget=choice.budget,
        )
    blueprints = (load_blueprint(arguments.find("design", wanted.design)),)
    if isinstance(choice, choices.Host):
        return _host(choice, wanted, Sit(None, blueprints, create=True), bind)
    address = Address.parse(choice.address)
    server = trusted_server(address, choice.server, vouch=choice.trusted)
    return run_client(
        address, server, wanted.name, Sit(None, blueprints), password=choice.password, browse=True
    )


def _host(choice: choices.Host, wanted: Preferences, sit: Sit, bind: str) -> bool:
    """The server ends with the host's client, and takes its matches up again the next time."""
    flags = {"bind": bind, "port": _free_port(bind), "name": wanted.name, "map": wanted.map}
    flags |= {"rules": wanted.rules, "mode": wanted.mode}
    if wanted.mode is not Mode.ELIMINATION:
        del flags["map"]
    given = [*(f"--{flag}={value}" for flag, value in flags.items()), "--seats=8", "--teams=2"]
    with local_server(home() / "hosted", given, choice.password) as server:
        return run_client(
            Address("127.0.0.1" if bind in EVERYWHERE else bind, server.port),
            server.id,
            wanted.name,
            sit,
            password=choice.password,
            invitation=invitation(Address(bind, server.port))
            + " --password …" * bool(choice.password),
            failure=server.children.failure,
        )


def _free_port(bind: str) -> int:
    """The usual port, where players who are waiting to reconnect will look, or else any."""
    try:
        listen(bind, DEFAULT_PORT).close()
    except LinkError:
        return 0
    return DEFAULT_PORT
