"""Rulesets that differ from the standard one in a single way, whatever Blitz's numbers are."""

from msgspec.structs import replace

from brg_engine.types.rules import Drops, Tactic, TacticRules
from brg_engine.types.units import Blueprint, Plating
from brg_maps.catalog import load_rules, locate
from brg_maps.design_file import design_file
from brg_protocol.storage import write_atomically

STANDARD = load_rules()
TACTICAL = replace(STANDARD, name="Sharp", tactics={Tactic.BRACE: TacticRules(mobility=0)})
_SHAKY = replace(STANDARD.weapons["mortar"], shake=5)
NOVEL = [
    TACTICAL,
    replace(STANDARD, name="Sharp", drops=Drops(5, 5, 3, 3, 50)),
    replace(STANDARD, name="Sharp", mechanics=replace(STANDARD.mechanics, driven_field=True)),
    replace(STANDARD, name="Sharp", weapons=STANDARD.weapons | {"mortar": _SHAKY}),
]

# Each heavy laser costs 20 more, which takes a design with two of them over the budget.
_LASER = STANDARD.weapons["heavy-laser"]
DEAR = replace(
    STANDARD,
    name="Dear",
    weapons=STANDARD.weapons | {"heavy-laser": replace(_LASER, cost=_LASER.cost + 20_000)},
)
MINE = Blueprint(
    name="Mine",
    reactor=70,
    battery=10,
    weapons=("heavy-laser", "heavy-laser"),
    hardpoints=("jump-pack",),
    armor=Plating(97, 97, 65, 64, 64, 97),
)
BOTH_PRICES = (
    "Mine costs 1039 under Dear, over the budget of 1000, and 999 under the standard rules"
)


def keep_dear_and_mine(home):
    """Saves both among the player's own files, and returns the design's."""
    before, laser, after = (
        locate("ruleset", "standard").read_text().partition("[weapons.heavy-laser]")
    )
    text = (
        before.replace('"Standard"', '"Dear"') + laser + after.replace("cost = 78", "cost = 98", 1)
    )
    for name, data in (("rulesets/dear", text.encode()), ("designs/mine", design_file(MINE))):
        write_atomically(home / f"{name}.toml", data)
    return home / "designs" / "mine.toml"
