"""Checks orders against the view they answer, so a refusal can give away nothing secret."""

from typing import Final

from brg_engine.errors import IllegalOrder
from brg_engine.geometry import RANGE, Point, distance
from brg_engine.rulebook.designs import loads_for
from brg_engine.rulebook.gunnery import can_fire, guns, line_to, why_not
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.tactics import why_not_tactic
from brg_engine.types.bounds import MAX_LEGS
from brg_engine.types.features import Kind
from brg_engine.types.orders import Fly, Jump, Order, Orders
from brg_engine.types.rules import Rules
from brg_engine.types.units import Item, Unit
from brg_engine.types.views import Contact, Phase, View

_MOTION: Final = Phase.MOTION
_OFF_THE_GROUND: Final = frozenset({Fly, Jump})


def check_orders(rules: Rules, view: View, orders: Orders) -> None:
    """Raises IllegalOrder. Legs that ask for too much are legal: the unit stops short."""
    waiting = {unit.id: unit for unit in view.units}
    moving = view.phase is _MOTION
    unasked = moving and orders.team_target is None
    contacts = {} if unasked else {contact.id: contact for contact in view.contacts}
    if orders.team_target is not None and orders.team_target not in contacts:
        raise IllegalOrder(f"the team target {orders.team_target!r} is not a contact")
    for rally in orders.rallies:
        sites, team = (
            view.board.sites if view.board else (),
            view.units[0].team if view.units else 0,
        )
        if not any(s.kind is Kind.SPAWN and (s.at, s.team) == (rally.spawn, team) for s in sites):
            raise IllegalOrder(f"your team has no spawn point at {rally.spawn}")
    for order in orders.units:
        unit = waiting.pop(order.unit, None)
        if unit is None:
            raise IllegalOrder(f"unit {order.unit!r} is not yours, or has two orders")
        if order.use is not None:
            _check_use(rules, unit, order.use, moving)
        if moving:
            _check_motion(rules, unit, order)
        else:
            _check_fire(rules, unit, order, contacts)


def _check_use(rules: Rules, unit: Unit, at: Point, moving: bool) -> None:
    if unit.item is None:
        raise IllegalOrder(f"unit {unit.id} has no item to use")
    if (unit.item is Item.STRIKE) == moving:
        phase = "fire" if moving else "motion"
        raise IllegalOrder(f"unit {unit.id} can use its {unit.item} only in the {phase} phase")
    reach = rules.objectives.strike_range
    if not moving and distance(unit.at, at) > reach * RANGE:
        raise IllegalOrder(f"unit {unit.id} can call a strike only within {reach}")


def _check_motion(rules: Rules, unit: Unit, order: Order) -> None:
    if order.shots:
        raise IllegalOrder(f"unit {unit.id} cannot fire in the motion phase")
    if len(order.legs) > MAX_LEGS:
        raise IllegalOrder(f"unit {unit.id} has more than {MAX_LEGS} legs")
    flights = jumps = 0
    for leg in order.legs:
        if type(leg) in _OFF_THE_GROUND:
            flights += type(leg) is Fly
            jumps += type(leg) is Jump
    if unit.run and not len(order.legs) == flights <= 1:
        raise IllegalOrder(f"unit {unit.id} is an Aero, and takes one `fly` leg")
    if flights and not unit.run:
        raise IllegalOrder(f"unit {unit.id} cannot fly")
    if jumps and jumps > jump_packs(unit):
        raise IllegalOrder(f"unit {unit.id} has no jump pack for that jump")
    if order.tactic is not None:
        if problem := why_not_tactic(rules, unit, order.tactic):
            raise IllegalOrder(problem)
        if jumps:
            raise IllegalOrder(f"unit {unit.id} cannot both jump and choose {order.tactic}")
    if order.loads is not None:
        choices = loads_for(unit.design.hull, rules)
        if len(order.loads) != len(unit.hardpoints) or not set(order.loads) <= set(choices):
            raise IllegalOrder(
                f"unit {unit.id} takes {len(unit.hardpoints)} loads, from: {', '.join(choices)}"
            )


def _check_fire(rules: Rules, unit: Unit, order: Order, contacts: dict[str, Contact]) -> None:
    if order.legs or order.loads is not None or order.tactic is not None:
        raise IllegalOrder(f"unit {unit.id} can only fire in the fire phase")
    if not order.shots:
        return
    unfired, energy = guns(rules, unit), unit.energy
    aimed_at: str | Point | None = None
    cleared = ""  # the weapon that is known to bear on that
    for shot in order.shots:
        mount = unfired.pop(shot.mount, None)
        if mount is None:
            raise IllegalOrder(f"unit {unit.id} has no mount {shot.mount}, or fires it twice")
        if shot.target != aimed_at:
            aimed_at, cleared = shot.target, ""
            target = contacts.get(aimed_at) if isinstance(aimed_at, str) else aimed_at
            if target is None:
                raise IllegalOrder(f"{aimed_at!r} is not a contact")
            line = line_to(unit, target)
        if mount.weapon != cleared or not can_fire(rules, mount):
            if reason := why_not(rules, unit, mount, line):
                raise IllegalOrder(f"unit {unit.id} cannot fire its {mount.weapon}: {reason}")
            cleared = mount.weapon
            needs = rules.weapons[cleared].energy
        energy -= needs
    if energy < 0:
        raise IllegalOrder(f"unit {unit.id} needs {-energy} more energy for those shots")
