"""Shares a squad's shots out: together on one facing until it falls, and no more than that."""

from dataclasses import dataclass

from brg_auto.skills.targeting import hit_chance, within_reach
from brg_auto.tuning import VeteranTuning
from brg_auto.veteran.enemies import Enemies
from brg_engine.rulebook.gunnery import can_fire, damage_of, guns, line_to
from brg_engine.types.orders import Shot
from brg_engine.types.rules import POINT_DEFENSE, Rules, Weapon
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact, View

_MOST_TARGETS = 6  # for each unit, and to try as the squad's focus
_UNKNOWN_ARMOR = (60,) * 6
_INSIDE = 100  # about the damage that a unit takes past its armor


@dataclass
class _Option:
    target: str
    facing: int
    chance: float
    damage: int


@dataclass
class _Gun:
    unit: Unit
    mount: int
    energy: int
    options: list[_Option]


class _Ledger:
    """What the shots given out so far are expected to leave of each enemy."""

    def __init__(self, armor: dict[str, tuple[int, ...]], prizes: dict[str, float]) -> None:
        self._armor = {name: [float(points) for points in plates] for name, plates in armor.items()}
        self._prizes = dict(prizes)  # each falls as the chance that its enemy is dead rises

    def worth(self, option: _Option) -> float:
        armor, damage = self._armor[option.target], option.damage
        stopped = min(float(damage), armor[option.facing])
        wear = stopped / (_INSIDE + (armor[0] + armor[1] + armor[5] + 3 * armor[option.facing]) / 2)
        return option.chance * self._prizes[option.target] * (wear + self._kill(damage - stopped))

    def enter(self, option: _Option) -> None:
        armor, damage = self._armor[option.target], option.damage
        stopped = min(float(damage), armor[option.facing])
        armor[option.facing] -= stopped * option.chance
        self._prizes[option.target] *= 1 - option.chance * self._kill(damage - stopped)

    def _kill(self, through: float) -> float:
        """Any hit that gets inside may find a vital part, and a large one has more tries."""
        return min(0.9, min(through, 8.0) / 80 + through / (2 * _INSIDE)) if through > 0 else 0.0


def share_out(
    rules: Rules, view: View, known: Enemies, tuning: VeteranTuning
) -> dict[str, list[Shot]]:
    """Each unit's shots. Every enemy in reach is tried as the focus, and the best plan is kept."""
    squad = [gun for unit in view.units for gun in _guns(rules, unit, view, tuning)]
    names = list(dict.fromkeys(option.target for gun in squad for option in gun.options))
    contacts = {contact.id: contact for contact in view.contacts}
    armor = {n: seen.armor if (seen := contacts[n].sighting) else _UNKNOWN_ARMOR for n in names}
    models = known.models
    prizes = {n: 20 + known.firepower(models[n]).peak if n in models else 50 for n in names}
    names.sort(key=lambda name: sum(armor[name]))
    best: dict[str, list[Shot]] = {}
    most = 0.0
    for focus in names[:_MOST_TARGETS]:
        worth, plan = _plan(squad, focus, _Ledger(armor, prizes))
        if worth > most:
            most, best = worth, plan
    return best


def _plan(squad: list[_Gun], focus: str, ledger: _Ledger) -> tuple[float, dict[str, list[Shot]]]:
    total, energy = 0.0, {gun.unit.id: gun.unit.energy for gun in squad}
    plan: dict[str, list[Shot]] = {}
    for gun in squad:
        if gun.energy > energy[gun.unit.id]:
            continue
        chosen, most, worth = gun.options[0], -1.0, 0.0
        for option in gun.options:
            value = ledger.worth(option)
            favored = value * (2.5 if option.target == focus else 1.0)
            if favored > most:
                chosen, most, worth = option, favored, value
        total += worth
        ledger.enter(chosen)
        energy[gun.unit.id] -= gun.energy
        plan.setdefault(gun.unit.id, []).append(Shot(gun.mount, chosen.target))
    return total, plan


def _guns(rules: Rules, unit: Unit, view: View, tuning: VeteranTuning) -> list[_Gun]:
    """Those with a shot worth taking."""
    fresh = [contact for contact in view.contacts if contact.age <= 1]
    lines = [(c, line_to(unit, c)) for c in within_reach(rules, unit, fresh)[:_MOST_TARGETS]]
    found = []
    for index, mount in guns(rules, unit).items():
        weapon = rules.weapons[mount.weapon]
        if not can_fire(rules, mount):
            continue
        scarce = weapon.energy > 0 or mount.rounds <= view.resupply_turn - view.turn
        options = []
        for contact, line in lines:
            chance = hit_chance(rules, unit, mount, line) * _gets_there(rules, weapon, contact)
            if chance > (tuning.least_chance if scarce else 0):
                damage = damage_of(rules, unit, weapon, line)
                options.append(_Option(contact.id, line.facing or 0, chance / 100, damage))
        if options:
            found.append(_Gun(unit, index, weapon.energy, options))
    return found


def _gets_there(rules: Rules, weapon: Weapon, contact: Contact) -> float:
    if contact.age:
        return 0.3  # that it has stayed where it was lost
    guarded = contact.sighting and POINT_DEFENSE in contact.sighting.design.systems
    return 1 - rules.fire.point_defense / 100 if weapon.is_missile and guarded else 1.0
