"""`brg check`."""

import os
from pathlib import Path
from typing import Annotated

from msgspec import to_builtins
from msgspec.structs import replace
from typer import Argument, Exit

from battlerange.commands import options
from battlerange.commands.replay import replay_as_table
from battlerange.output import complain, say, say_json
from brg_auto.bot_file import BotFile, parse_bot_file
from brg_auto.outside.checks import check_script, entry_of
from brg_engine.errors import InputError
from brg_engine.rulebook.designs import decimal
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.catalog import DEFAULT_BUDGET, STOCK, load_rules, stock_rulesets
from brg_maps.design_file import design_as_table, parse_blueprint, parse_design
from brg_maps.document import FORMAT, Document, read_document
from brg_maps.map_file import MapFile, map_as_table, parse_map
from brg_maps.misfits import Quote, quote
from brg_maps.mission_file import MissionFile, mission_as_table, parse_mission
from brg_maps.ruleset_file import parse_rules
from brg_maps.schema import likeliest
from brg_protocol.address import Address
from brg_protocol.replay import is_replay, read_replay


def check(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="The files to check.")],
    json: options.JsonOption = False,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
) -> None:
    """Check files for mistakes.

    It reads maps, missions, designs, rulesets, bots, replays and server configurations. A design
    must be legal under --rules and --budget.
    """
    ruleset, failed = load_rules(rules), False
    for path in files:
        try:
            kind, description, table = _examine(path, ruleset, budget)
        except InputError as error:
            complain(error)
            failed = True
            continue
        if json:
            say_json({"kind": kind} | table)
        else:
            say(f"{path}: ok, a {kind}: {description}")
    if failed:
        raise Exit(2)


def _python_bot(entry: Path, name: str, form: str) -> tuple[str, str, dict[str, object]]:
    for warning in check_script(entry):
        complain(warning)
    return "bot", f"{name}, {form}; it was parsed and not run", {"name": name}


def _examine(path: Path, rules: Rules, budget: int) -> tuple[str, str, dict[str, object]]:
    if os.path.isdir(path):  # noqa: PTH112 (any length)
        entry = entry_of(path)
        return _python_bot(entry, path.resolve().name, f"in Python, from {entry.name}")
    if is_replay(path):
        replay = read_replay(path)
        return "replay", replay.description, replay_as_table(replay)
    if path.suffix.lower() == ".py":
        return _python_bot(path, path.stem, "in Python")
    from brg_server.config import Config

    document = read_document(path, needs_format=False)
    record = likeliest(document, (Blueprint, MapFile, Rules, BotFile, Config, MissionFile))
    if record is Config:
        return _configuration(document)
    document = read_document(path)
    if record is BotFile:
        file = parse_bot_file(document)
        return "bot", f"{file.name}, a tuned {file.bot}", {"format": FORMAT} | to_builtins(file)
    if record is MapFile:
        found = parse_map(document)
        size = f"{len(found.terrain[0])} by {len(found.terrain)}"
        return "map", f"{found.name}, {size}, {len(found.starts)} starts", map_as_table(found)
    if record is MissionFile:
        return _mission(document)
    if record is Rules:
        ruleset = parse_rules(document)
        return "ruleset", ruleset.name, {"format": FORMAT} | to_builtins(ruleset)
    return _design(document, rules, budget)


def _mission(document: Document) -> tuple[str, str, dict[str, object]]:
    """Its solution is played, and one that misses gold is only warned of."""
    from brg_lab.mission import Attempt
    from brg_tui.missions.solution import solved
    from brg_tui.missions.words import medal_name

    mission, medal = parse_mission(document), None
    told = f"{mission.name}, {len(mission.units)} against {len(mission.enemies)}, par {mission.par}"
    try:
        outcome = (solved(mission) if mission.solution else Attempt(mission)).outcome
    except InputError as error:
        raise document.error(str(error), None) from None
    if outcome:
        medal = medal_name(outcome.medal).lower()
        told += f"; its solution earns {medal} (turn {outcome.turns}, {outcome.damage} damage)"
        if medal != "gold":
            complain(f"{document.path}: its solution does not earn gold")
    return "mission", told, mission_as_table(mission) | {"solution_earns": medal}


def _configuration(document: Document) -> tuple[str, str, dict[str, object]]:
    from brg_server.config import endpoint_from, parse_config, settings_from

    config = parse_config(document)
    try:
        settings = settings_from(config)
        endpoint_from(replace(config, broker_password_file=None))  # only the server may read that
    except InputError as error:
        raise document.error(str(error), None) from None
    secrets = {
        "password": bool(config.password),
        "broker": config.broker and str(Address.parse(config.broker)),
    }
    told = f"{settings.name}, {settings.options.rules} on {', '.join(settings.rotation)}"
    return "configuration", told, {"format": FORMAT} | to_builtins(config) | secrets


def _design(document: Document, rules: Rules, budget: int) -> tuple[str, str, dict[str, object]]:
    """`rules` decide whether it passes. How it stands under the stock rulesets is only told."""
    blueprint = parse_blueprint(document)
    quotes = {name: quote(blueprint, each, budget) for name, each in stock_rulesets().items()}
    try:
        design = parse_design(document, rules, budget)
    except InputError as error:
        legal = [f"--rules {name}" for name, each in quotes.items() if not each.problem]
        if legal:
            raise InputError(f"{error}; it is legal with {' or '.join(legal)}") from None
        raise
    stock = {
        name.removeprefix(STOCK): {
            "legal": not each.problem,
            "cost": None if each.cost is None else each.cost / THOUSANDTHS,
            "problem": each.problem or None,
        }
        for name, each in quotes.items()
    }
    told = "; ".join(map(_in_words, quotes.values()))
    return (
        "design",
        f"{design.name}, costing {decimal(design.cost)} ({told})",
        design_as_table(design, rules) | {"stock_rules": stock},
    )


def _in_words(each: Quote) -> str:
    cost = "" if each.cost is None else f" at {decimal(each.cost)}"
    verdict = f"not legal{cost}, {each.problem}" if each.problem else f"legal{cost}"
    return f"{each.rules}: {verdict}"
