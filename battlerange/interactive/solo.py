"""Solo games: the real server on loopback, each with a data folder that lasts until it is over."""

import shutil
import tempfile
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from msgspec import Struct, convert
from msgspec.structs import asdict, replace

from battlerange import arguments
from battlerange.interactive.client import connected
from battlerange.processes.local_server import local_server
from brg_auto.registry import DIFFICULTIES, find_bot, portable
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_SEATS, Team
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint, Design
from brg_maps.catalog import (
    STANDARD,
    choose_map,
    is_random,
    load_blueprint,
    load_design,
    load_rules,
    locate,
)
from brg_maps.generator import RANDOM
from brg_maps.misfits import OVER_BUDGET, aero_misfit, find_misfit
from brg_protocol.address import Address
from brg_protocol.commands import Options
from brg_protocol.errors import LinkError
from brg_protocol.messages import Sit
from brg_protocol.replay import SUFFIX
from brg_protocol.storage import home, read_record, using_home, write_record
from brg_server.storage import gene_pool
from brg_tui.model.games import Connection

FORMAT = 2
KEPT = 10  # unfinished games; older ones leave only their replays

_LOOPBACK = "127.0.0.1"
_USE_STANDARD = f"play with --rules {STANDARD}"
_LOCK_SECONDS = 0.5  # another menu holds a game's lock for a moment, to list it

Files = dict[str, Path]  # the `rules` and, unless it is generated, the `map`
Tell = Callable[[str], None]  # gets the lines that say what became of a game


class SoloGame(Struct):
    format: int
    title: str
    player: str
    design: Blueprint
    options: Options  # a copy of a map in the game's folder outranks the one named here
    bots: tuple[tuple[Team, str], ...]
    seed: int | None = None
    squadmates: tuple[Blueprint, ...] = ()  # the designs that follow the first

    def __post_init__(self) -> None:
        if "\0" in "".join((self.options.map, self.options.rules, *(bot for _, bot in self.bots))):
            raise ValueError("no flag can hold that")


def set_up(
    player: str,
    squad: Sequence[str],
    options: Options,
    allies: int,
    bot: str | None,
    rules: str | None,
    seed: int | None = None,
) -> tuple[SoloGame, Files]:
    """Raises InputError. The server would find these mistakes too, but would leave a folder."""
    mode = MODES[options.mode]
    find_bot(bot := bot or mode.bot)
    if "," in (bot := portable(bot)):
        raise InputError("--bot cannot have a comma in it here; move the file, or wrap the command")
    chosen, squad = choose_map(options.map), [arguments.find("design", name) for name in squad]
    mode.check(chosen)
    ruleset = load_rules(rules)
    built = [_design(name, ruleset, options.budget) for name in squad]
    aeros = sum(built[slot % len(built)].flies for slot in range(options.units))
    if mode.waves and aeros:
        raise InputError("the Gauntlet is for ground units; choose a design that is not an Aero")
    if misfit := aero_misfit(aeros, ruleset.aero_limit):
        raise InputError(f"{misfit.problem}; name tanks too, as in A,B,C, or {_USE_STANDARD}")
    if options.seats > MAX_SEATS:
        raise InputError(f"a match holds at most {MAX_SEATS} seats; lower --allies or --enemies")
    files = {"rules": locate("ruleset", rules or STANDARD)}
    if not is_random(options.map):
        files["map"] = locate("map", options.map)
    options = replace(options, map=chosen.name if chosen else RANDOM)
    mates = f" and {options.units - 1} more" * (options.units > 1)
    title = f"{built[0].name}{mates}, {chosen.name if chosen else 'a random map'}"
    bots = ((1, bot),) * allies + ((2, bot),) * (options.seats - 1 - allies)
    first, *others = map(load_blueprint, squad)
    return SoloGame(FORMAT, title, player, first, options, bots, seed, tuple(others)), files


def _design(name: str, rules: Rules, budget: int) -> Design:
    """A design that another ruleset prices higher is left as it is, and the player is told."""
    try:
        return load_design(name, rules, budget)
    except InputError:
        misfit = find_misfit(load_blueprint(name), rules, budget, load_rules())
        if (
            misfit
            and (misfit.fits_standard or misfit.flaw == OVER_BUDGET)
            and rules != load_rules()
        ):
            other = _USE_STANDARD if misfit.fits_standard else "raise --budget"
            raise InputError(f"{misfit.problem}; change it in `brg hangar`, or {other}") from None
        raise


def difficulty_against(bot: str | None) -> Difficulty:
    """The Gauntlet's, when none is asked for: the level that the bot's name is, if it is one."""
    level = (bot or "").strip().lower()
    if level not in DIFFICULTIES:
        return Difficulty.EASY
    return Difficulty(level) if level in tuple(Difficulty) else Difficulty.HARD


@asynccontextmanager
async def started(game: SoloGame, files: Files, tell: Tell) -> AsyncIterator[Connection]:
    """The files are copied, so that the game can go on whatever becomes of them."""
    games = home() / "solo"
    with using_home():
        games.mkdir(parents=True, exist_ok=True)
        for _, old, _ in saved_games()[KEPT - 1 :]:
            _clear(old)
        folder = Path(tempfile.mkdtemp(prefix="", dir=games))
    try:
        with using_home():
            for kind, path in files.items():
                shutil.copyfile(path, folder / f"{kind}.toml")
        async with continued(folder, game, tell) as connection:
            yield connection
    finally:
        if not any(folder.glob("*.sqlite")):  # its server never started, so there is no game
            shutil.rmtree(folder, ignore_errors=True)


@asynccontextmanager
async def continued(folder: Path, game: SoloGame, tell: Tell) -> AsyncIterator[Connection]:
    """After an error the folder is kept, since it may hold a game."""
    copies = (folder / "map.toml", folder / "rules.toml")
    others: dict[str, Any] = {path.stem: path for path in copies if path.exists()}
    others |= {"bind": _LOOPBACK, "port": 0, "grace": 0, "abandon": 0, "fixed": True}
    others |= {"bots": ",".join(f"{team}:{bot}" for team, bot in game.bots), "seed": game.seed}
    others |= {"gene_pool": home() / gene_pool.NAME}
    async with AsyncExitStack() as held:
        with using_home():
            try:
                held.enter_context(FileLock(folder / "playing", timeout=_LOCK_SECONDS))
            except Timeout:
                raise LinkError("that game is being played in another window") from None
            write_record(folder / "game.json", game)
        server = await held.enter_async_context(local_server(folder, game.options, **others))
        address, sit = Address(_LOOPBACK, server.port), Sit(1, (game.design, *game.squadmates))
        async with connected(address, server.id, game.player, sit) as session:
            yield Connection(session, sit, solo=True, failure=server.children.failure)
    if server.is_settled:
        for replay in _clear(folder):
            tell(f"Replay: {replay}")
    else:  # its replay so far stays in the folder, since it would show where the enemy is
        tell("The game is saved. To go on with it, run `brg` and choose Continue.")


def saved_games() -> list[tuple[datetime, Path, SoloGame]]:
    """Those that were left unfinished and that nobody is playing, the latest played first."""
    found = []
    for path in home().glob("solo/*/game.json"):
        lock = FileLock(path.parent / "playing", blocking=False)
        with suppress(Timeout, InputError, ValueError, OSError), lock:
            if game := _read(path):
                found.append((datetime.fromtimestamp(path.stat().st_mtime), path.parent, game))
    return sorted(found, key=lambda row: row[0], reverse=True)


class _Format1(Struct):
    format: int
    title: str
    player: str
    design: Blueprint
    flags: tuple[str, ...] = ()  # of `brg serve`, each as `--name=value`


def _read(path: Path) -> SoloGame | None:
    """Raises InputError or ValueError for a damaged game."""
    old = read_record(path, _Format1, FORMAT, "delete its folder")
    if old is None or old.format > 1:
        return read_record(path, SoloGame, FORMAT, "delete its folder")
    flags = dict(flag.removeprefix("--").split("=", 1) for flag in old.flags)
    usual = {"map": MODES[Mode(flags.get("mode", ""))].map, "teams": 2, "units": 1, "clock": 0}
    fields = {
        "format": FORMAT,
        "options": usual | {"reveal": False} | flags,
        "bots": [bot.split(":", 1) for bot in flags.get("bots", "").split(",") if bot],
        "seed": flags.get("seed"),
    }
    return convert(asdict(old) | fields, SoloGame, strict=False)


@using_home()
def _clear(folder: Path) -> list[Path]:
    """Removes a game's folder, and returns where its replays went."""
    replays = home() / "replays"
    replays.mkdir(exist_ok=True)
    kept = [path.replace(replays / path.name) for path in sorted(folder.glob(f"replays/*{SUFFIX}"))]
    shutil.rmtree(folder, ignore_errors=True)
    return kept
