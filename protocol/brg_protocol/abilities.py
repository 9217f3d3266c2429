"""The parts of a ruleset that a client must know in order to play by it, or to watch.

A client lists those that it knows in its hello. Release 0.1.0 lists none.
"""

from collections.abc import Collection

from brg_engine.types.rules import Rules, Tactic

_DROPS, _DRIVEN_FIELD, _SHAKE = "drops", "driven_field", "shake"

CONTROLS = "controls"  # no ruleset needs this: it is the ready check, and the votes

KNOWN = (*(tactic.value for tactic in Tactic), _DROPS, _DRIVEN_FIELD, _SHAKE, CONTROLS)


def can_play(knows: Collection[str], rules: Rules) -> bool:
    needs = [tactic.value for tactic in rules.tactics]
    needs += [_DROPS] * (rules.drops is not None) + [_DRIVEN_FIELD] * rules.mechanics.driven_field
    needs += [_SHAKE] * any(weapon.shake for weapon in rules.weapons.values())
    return all(need in knows for need in needs)
