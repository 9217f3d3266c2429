"""`brg check`."""

from pathlib import Path
from typing import Annotated

from msgspec import to_builtins
from typer import Argument, Exit

from battlerange import options
from battlerange.commands.replay import replay_as_table
from battlerange.output import complain, say, say_json
from brg_engine.designs import decimal
from brg_engine.errors import InputError
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.catalog import DEFAULT_BUDGET, load_rules
from brg_maps.design_file import design_as_table, parse_design
from brg_maps.document import FORMAT, read_document
from brg_maps.map_file import MapFile, map_as_table, parse_map
from brg_maps.schema import fit, likeliest
from brg_protocol.replay import is_replay, read_replay


def check(
    files: Annotated[list[Path], Argument(metavar="FILE...")],
    json: options.JsonOption = False,
    rules: options.RulesOption = None,
    budget: options.BudgetOption = DEFAULT_BUDGET,
) -> None:
    """Validate maps, designs, rulesets and replays."""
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


def _examine(path: Path, rules: Rules, budget: int) -> tuple[str, str, dict[str, object]]:
    if is_replay(path):
        replay = read_replay(path)
        return "replay", replay.description, replay_as_table(replay)
    document = read_document(path)
    record = likeliest(document, (Blueprint, MapFile, Rules))
    if record is MapFile:
        found = parse_map(document)
        size = f"{len(found.terrain[0])} by {len(found.terrain)}"
        return "map", f"{found.name}, {size}, {len(found.starts)} starts", map_as_table(found)
    if record is Rules:
        ruleset = fit(document, Rules)
        return "ruleset", ruleset.name, {"format": FORMAT} | to_builtins(ruleset)
    design = parse_design(document, rules, budget)
    return (
        "design",
        f"{design.name}, costing {decimal(design.cost)}",
        design_as_table(design, rules),
    )
