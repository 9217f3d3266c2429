"""The design file."""

from msgspec import to_builtins, toml

from brg_engine.rulebook.designs import DesignError, build
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.rules import Rules
from brg_engine.types.units import CORE, Blueprint, Design, Plating
from brg_maps.document import FORMAT, Document, unmistakable
from brg_maps.schema import fit


def parse_blueprint(document: Document) -> Blueprint:
    return fit(document, Blueprint)


def parse_design(document: Document, rules: Rules, budget: int) -> Design:
    try:
        return build(parse_blueprint(document), rules, budget)
    except DesignError as error:
        raise document.error(str(error), document.line_of(error.word)) from None


def design_file(blueprint: Blueprint) -> bytes:
    table = {key: value for key, value in to_builtins(blueprint).items() if value is not None}
    return unmistakable(toml.encode({"format": FORMAT} | table).decode()).encode()


def design_as_table(design: Design, rules: Rules) -> dict[str, object]:
    """The design under its file's keys with every default filled in, and its cost and mass."""
    loaded = list(zip(design.weapons, design.rounds, strict=True))
    mass = design.empty_mass + sum(
        rules.weapons[name].round_mass * rounds for name, rounds in loaded
    )
    return {
        "format": FORMAT,
        "name": design.name,
        "hull": design.hull,
        **{part: getattr(design, part) for part in CORE},
        "weapons": design.weapons,
        "ammunition": {name: rounds for name, rounds in loaded if rounds},
        "systems": design.systems,
        "hardpoints": design.hardpoints,
        "armor": Plating(*design.armor),
        "cost": design.cost / THOUSANDTHS,
        "mass": mass / THOUSANDTHS,
    }
