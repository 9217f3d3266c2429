"""The parts of a ruleset that a client must know in order to play by it, or to watch.

A client lists those that it knows in its hello. Release 0.1.0 lists none.
"""

from collections.abc import Collection

from brg_engine.types.rules import Rules, Tactic

_DROPS, _DRIVEN_FIELD = "drops", "driven_field"

KNOWN = (*(tactic.value for tactic in Tactic), _DROPS, _DRIVEN_FIELD)


def can_play(knows: Collection[str], rules: Rules) -> bool:
    needs = [tactic.value for tactic in rules.tactics]
    needs += [_DROPS] * (rules.drops is not None) + [_DRIVEN_FIELD] * rules.mechanics.driven_field
    return all(need in knows for need in needs)
