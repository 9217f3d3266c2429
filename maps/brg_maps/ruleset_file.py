"""The ruleset file."""

from brg_engine.errors import suggest
from brg_engine.text import slug
from brg_engine.types.rules import Rules
from brg_maps.document import Document
from brg_maps.schema import fit


def parse_rules(document: Document) -> Rules:
    """The weapons that it gives to turrets, carriers, drones and kits must be among its own."""
    rules = fit(document, Rules)
    objectives, gauntlet = rules.objectives, rules.gauntlet
    armed = {
        ("objectives", "turret"): objectives.turret.weapons,
        ("objectives", "carrier"): objectives.carrier.weapons,
        ("gauntlet", "weapons"): gauntlet.weapons,
    } | {("kits", name): kit.weapons for name, kit in gauntlet.kits.items()}
    for place, weapons in armed.items():
        if unknown := next((name for name in weapons if slug(name) not in rules.weapons), None):
            problem = f"no weapon is called {unknown!r}; {suggest(unknown, rules.weapons)}"
            raise document.error(problem, document.line_of(*place, unknown))
    return rules
