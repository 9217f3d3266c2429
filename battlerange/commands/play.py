"""`brg play`."""

from typing import Annotated

from typer import Option

from battlerange import options
from brg_auto.registry import find_bot, portable
from brg_engine.errors import InputError
from brg_engine.types.bounds import MAX_SEATS
from brg_engine.types.setup import Mode
from brg_maps.catalog import (
    DEFAULT_BUDGET,
    DEFAULT_MAP,
    choose_map,
    is_random,
    load_blueprint,
    load_design,
    load_rules,
    locate,
)


def play(
    design: Annotated[str, Option(help="A design's name or file.")] = "lancer",
    allies: Annotated[int, Option(min=0, max=MAX_SEATS, help="Bots on your side.")] = 2,
    enemies: Annotated[int, Option(min=1, max=MAX_SEATS, help="Bots against you.")] = 3,
    bot: Annotated[
        str, Option(help="easy, normal, hard, or any bot that `brg match` takes.")
    ] = "easy",
    name: options.NameOption = None,
    map: options.MapOption = DEFAULT_MAP,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Fight a battle against bots, at once."""
    start_solo(
        options.player_name(name), design, allies, enemies, bot, map, mode, rules, budget, seed
    )


def start_solo(
    player: str,
    design: str,
    allies: int,
    enemies: int,
    bot: str,
    battle_map: str,
    mode: Mode = Mode.ELIMINATION,
    rules: str | None = None,
    budget: int = DEFAULT_BUDGET,
    seed: int | None = None,
) -> bool:
    from battlerange.client import require_terminal
    from battlerange.solo import play_solo

    # The server would find these mistakes too, but would leave a folder behind.
    find_bot(bot)
    if "," in (bot := portable(bot)):
        raise InputError("--bot cannot have a comma in it here; move the file, or wrap the command")
    chosen, design = choose_map(battle_map), options.find("design", design)
    design_name = load_design(design, load_rules(rules), budget).name
    if (seats := 1 + allies + enemies) > MAX_SEATS:
        raise InputError(f"a match holds at most {MAX_SEATS} seats; lower --allies or --enemies")
    require_terminal()

    flags = {
        "seats": seats,
        "bots": ",".join([f"1:{bot}"] * allies + [f"2:{bot}"] * enemies),
        "mode": mode,
        "budget": budget,
        "seed": seed,
    }
    server_flags = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    files = {"rules": locate("ruleset", rules or "standard")}
    if is_random(battle_map):
        server_flags.append(f"--map={battle_map}")
    else:
        files["map"] = locate("map", battle_map)
    title = f"{design_name}, {chosen.name if chosen else 'a random map'}"
    return play_solo(title, player, load_blueprint(design), server_flags, files)
