"""Says why a move was chosen, for the replay."""

from battlerange import RANGE, Tactic, Unit, View, distance

from .dossier import id_of
from .search import Trial


def reason_for(
    unit: Unit, trial: Trial, advised: Trial, view: View, expected: dict[str, Unit]
) -> str:
    """`expected` has each enemy after the likeliest reply."""
    outcome = trial.outcomes[0]
    shots = {name[1]: volley for name, volley in outcome.chances.items()}
    known = [contact for contact in view.contacts if id_of(contact.id) in expected]
    contact = min(known, key=lambda c: (id_of(c.id) not in shots, distance(trial.end, c.at)))
    enemy = expected[id_of(contact.id)]
    if trial is advised and not (shots or outcome.threats or outcome.caught):
        return advised.order.reason
    deals = sum(volley.mean for volley in outcome.caught)
    if shot := shots.get(enemy.id):
        deals += shot.mean
    risks = sum(volley.mean for volley in [*outcome.threats.values(), *outcome.ambushed])
    where = " to its rear" if shot and 2 <= shot.facing <= 4 else ""
    plan = f"deals {deals:.0f}{where}, risks {risks:.0f}" if deals or risks else "stays out of fire"
    return f"expects {contact.id} to {_doing(enemy, contact.at, unit)}: {plan}"


def _doing(enemy: Unit, start: tuple[int, int], unit: Unit) -> str:
    if enemy.tactic:
        return "watch" if enemy.tactic is Tactic.OVERWATCH else enemy.tactic
    if enemy.moved < RANGE:
        return "stand"
    nearer = distance(unit.at, start) - distance(unit.at, enemy.at)
    return "circle" if 2 * abs(nearer) < enemy.moved else "close" if nearer > 0 else "back off"
