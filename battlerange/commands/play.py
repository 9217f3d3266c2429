"""`brg play`."""

from typing import Annotated

from typer import Option

from battlerange import options
from brg_auto.registry import DIFFICULTIES, find_bot, portable
from brg_engine.errors import InputError
from brg_engine.modes import MODES, check_map
from brg_engine.types.bounds import MAX_SEATS, MAX_UNITS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_maps.catalog import (
    DEFAULT_BUDGET,
    choose_map,
    is_random,
    load_blueprint,
    load_design,
    load_rules,
    locate,
)
from brg_protocol.storage import home


def play(
    design: Annotated[str, Option(help="A design's name or file.")] = "lancer",
    allies: Annotated[
        int | None,
        Option(
            min=0, max=MAX_SEATS, help="Bots on your side. Default: 2, or none in the Gauntlet."
        ),
    ] = None,
    enemies: Annotated[int, Option(min=1, max=MAX_SEATS, help="Bots against you.")] = 3,
    units: Annotated[int, Option(min=1, max=MAX_UNITS // 2, help="For each seat.")] = 1,
    bot: Annotated[
        str | None,
        Option(help="Any bot. Default: easy or, where there are objectives, commander."),
    ] = None,
    name: options.NameOption = None,
    map: options.MapOption = None,
    mode: options.ModeOption = Mode.ELIMINATION,
    difficulty: options.DifficultyOption = None,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Fight a battle against bots, at once."""
    start_solo(
        options.player_name(name),
        design,
        allies,
        enemies,
        bot,
        map,
        mode,
        rules,
        budget,
        seed,
        difficulty,
        units,
    )


def start_solo(
    player: str,
    design: str,
    allies: int | None,
    enemies: int,
    bot: str | None,
    battle_map: str | None,
    mode: Mode = Mode.ELIMINATION,
    rules: str | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int | None = None,
    difficulty: Difficulty | None = None,
    units: int = 1,
) -> bool:
    from battlerange.client import require_terminal
    from battlerange.solo import play_solo
    from brg_server.gene_pool import NAME

    # The server would find these mistakes too, but would leave a folder behind.
    bot = bot or ("commander" if MODES[mode].has_objectives else "easy")
    find_bot(bot)
    if "," in (bot := portable(bot)):
        raise InputError("--bot cannot have a comma in it here; move the file, or wrap the command")
    battle_map, gauntlet = options.map_for(battle_map, mode), mode is Mode.GAUNTLET
    allies = (0 if gauntlet else 2) if allies is None else allies
    enemies = 0 if gauntlet else enemies
    chosen, design = choose_map(battle_map), options.find("design", design)
    check_map(mode, chosen)
    built = load_design(design, load_rules(rules), budget)
    if gauntlet and built.flies:
        raise InputError("the Gauntlet is for ground units; choose a design that is not an Aero")
    if (seats := 1 + allies + enemies) > MAX_SEATS:
        raise InputError(f"a match holds at most {MAX_SEATS} seats; lower --allies or --enemies")
    require_terminal()

    flags = {
        "seats": seats,
        "units": units,
        "bots": ",".join([f"1:{bot}"] * allies + [f"2:{bot}"] * enemies),
        "mode": mode,
        "budget": budget,
        "seed": seed,
        "difficulty": difficulty or (bot if bot in DIFFICULTIES else None),
        "gene-pool": home() / NAME,
    }
    server_flags = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    files = {"rules": locate("ruleset", rules or "standard")}
    if is_random(battle_map):
        server_flags.append(f"--map={battle_map}")
    else:
        files["map"] = locate("map", battle_map)
    title = f"{built.name}, {chosen.name if chosen else 'a random map'}"
    return play_solo(title, player, load_blueprint(design), server_flags, files)
