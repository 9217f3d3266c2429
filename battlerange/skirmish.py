"""Sets up a new solo game from the flags of `brg play`, or from the menu's choices."""

from battlerange import arguments
from battlerange.client import require_terminal
from battlerange.solo import play_solo
from brg_auto.registry import DIFFICULTIES, find_bot, portable
from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.types.bounds import MAX_SEATS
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


def start_solo(
    player: str,
    design: str,
    bot: str | None,
    battle_map: str | None,
    mode: Mode,
    *,
    allies: int | None = None,
    enemies: int = 3,
    units: int = 1,
    difficulty: Difficulty | None = None,
    rules: str | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int | None = None,
) -> bool:
    """Returns whether it was left by Ctrl-C or a signal."""
    # The server would find these mistakes too, but would leave a folder behind.
    bot = bot or ("commander" if MODES[mode].has_objectives else "easy")
    find_bot(bot)
    if "," in (bot := portable(bot)):
        raise InputError("--bot cannot have a comma in it here; move the file, or wrap the command")
    battle_map, gauntlet = arguments.map_for(battle_map, mode), mode is Mode.GAUNTLET
    allies = (0 if gauntlet else 2) if allies is None else allies
    enemies = 0 if gauntlet else enemies
    chosen, design = choose_map(battle_map), arguments.find("design", design)
    MODES[mode].check(chosen)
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
    }
    server_flags = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    files = {"rules": locate("ruleset", rules or "standard")}
    if is_random(battle_map):
        server_flags.append(f"--map={battle_map}")
    else:
        files["map"] = locate("map", battle_map)
    title = f"{built.name}, {chosen.name if chosen else 'a random map'}"
    return play_solo(title, player, load_blueprint(design), server_flags, files)
