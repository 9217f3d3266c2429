"""`brg play`."""

from importlib import import_module
from typing import Annotated

from typer import Option

from battlerange import options
from battlerange.client import require_terminal, run_client
from battlerange.solo import solo_game
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_engine.types.bounds import MAX_SEATS
from brg_engine.types.setup import Mode
from brg_maps.catalog import DEFAULT_BUDGET, DEFAULT_MAP, load_design, load_map, load_rules
from brg_maps.rosters import stock_designs


def play(
    design: Annotated[str, Option(help="A stock design or a design file.")] = "lancer",
    allies: Annotated[int, Option(min=0, max=MAX_SEATS, help="Bots on your side.")] = 2,
    enemies: Annotated[int, Option(min=1, max=MAX_SEATS, help="Bots against you.")] = 3,
    bot: Annotated[str, Option(help="easy, normal, hard, or a bot such as auto:range.")] = "easy",
    name: options.NameOption = None,
    map: options.MapOption = DEFAULT_MAP,
    mode: options.ModeOption = Mode.ELIMINATION,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
    seed: options.SeedOption = None,
) -> None:
    """Fight a battle against bots, at once."""
    # The children would find these mistakes too, but only after the screen had been taken over.
    player, ruleset, seats = options.player_name(name), load_rules(rules), 1 + allies + enemies
    find_bot(bot)
    load_map(map)
    load_design(design, ruleset, budget)
    if seats > MAX_SEATS:
        raise InputError(f"a match holds at most {MAX_SEATS} seats; lower --allies or --enemies")
    require_terminal()

    flags = {
        "seats": seats,
        "map": map,
        "mode": mode,
        "rules": rules,
        "budget": budget,
        "seed": seed,
    }
    server_flags = [f"--{flag}={value}" for flag, value in flags.items() if value is not None]
    bot_flags = [f"--bot={bot}"]
    if not stock_designs(ruleset, budget):
        bot_flags.append(f"--design={design}")
    with solo_game(server_flags) as game:
        import_module("brg_tui.app")  # while the server starts
        from brg_protocol.link import run_loop
        from brg_protocol.messages import Sit
        from brg_protocol.session import Session, new_hello

        address, server = game.wait_for_server()

        def seat_bots() -> None:
            for team, count, called in ((1, allies, "Ally"), (2, enemies, "Enemy")):
                if count:
                    seat = (f"--team={team}", f"--count={count}", f"--name={called}")
                    game.children.start(
                        "auto", str(address), f"--server={server}", *seat, *bot_flags
                    )

        async def run() -> None:
            sit = Sit(1, options.blueprints(design))
            session = Session(address, server, new_hello(player), sit)
            await run_client(session, seat_bots, game.children.failure)

        seat_bots()
        run_loop(run(), textual=True)
