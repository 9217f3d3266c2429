"""Auto, as Neil Kirby's 1991 paper grows it: each stage adds one behavior to the one before."""

from collections import defaultdict
from enum import IntEnum, auto
from typing import Final

from mypy_extensions import mypyc_attr

from brg_auto import maneuvers
from brg_auto.base import Bot
from brg_auto.patrol import Patrol, is_safe, to_middle
from brg_auto.pilot import without_stalling
from brg_auto.steering import Steering
from brg_auto.targeting import (
    firing_at,
    hit_chance,
    loads_after_sighting,
    main_weapon,
    nearest_first,
    within_reach,
)
from brg_auto.tuning import Tuning
from brg_engine.driving import Track
from brg_engine.geometry import RANGE, bearing, distance, squared
from brg_engine.gunnery import can_fire, guns, line_to, sees, why_not
from brg_engine.power import jump_packs
from brg_engine.types.lines import Line
from brg_engine.types.orders import Order, Shot
from brg_engine.types.rules import Delivery
from brg_engine.types.units import FRONT, REAR, Facing, Mount, Unit
from brg_engine.types.views import Briefing, Contact, Phase, View


class Stage(IntEnum):
    ORIGINAL = auto()  # close on the nearest enemy, and fire at the nearest
    FACING = auto()  # show it the strongest front facing
    FLEE = auto()  # run when unfit for battle
    RANGE = auto()  # hold the weapon's battle range
    CIRCLES = auto()  # set the mobility circle against the battle-range circle
    COMMS = auto()  # move and fire on teammates' coordinates
    TEAM = auto()  # prefer the team target
    JUMPS = auto()  # attack with a jump pack that is about to be replaced
    ANTIAIR = auto()  # put Aeros first, if the weapon can reach them


FINISHED = max(Stage)
# As plain numbers, since an enum's members are slow to look up and to compare.
_FACING: Final[int] = Stage.FACING.value
_FLEE: Final[int] = Stage.FLEE.value
_RANGE: Final[int] = Stage.RANGE.value
_CIRCLES: Final[int] = Stage.CIRCLES.value
_COMMS: Final[int] = Stage.COMMS.value
_TEAM: Final[int] = Stage.TEAM.value
_JUMPS: Final[int] = Stage.JUMPS.value
_ANTIAIR: Final[int] = Stage.ANTIAIR.value


@mypyc_attr(allow_interpreted_subclasses=True)
class Auto(Bot):
    """Thinks for each unit of a squad separately, from what that one unit sees."""

    def __init__(
        self, briefing: Briefing, stage: Stage = FINISHED, tuning: Tuning | None = None
    ) -> None:
        super().__init__(briefing)
        self.stage: int = stage.value
        self.tuning = tuning or Tuning()
        self._pilot.tuning = self.tuning
        self.saw_aero_on = 0  # the turn
        self.surveyed: View | None = None
        self.live: list[Contact] = []
        self.aeros: list[Contact] = []
        self.team_target: Contact | None = None
        self.patrols: defaultdict[str, Patrol] = defaultdict(
            lambda: Patrol(self._ground, self.tuning, self.rng)
        )

    def plan_motion(self, unit: Unit, view: View) -> Order:
        target = self.pick_target(unit, view)
        unfit = self.why_unfit(unit)
        if unit.run:
            return self._pilot.plan(unit, view, target, unfit)
        if unfit:
            track, reason = self.flee(unit, view, unfit)
        elif target:
            track, reason = self.engage(unit, view, target)
        else:
            track, reason = self.patrols[unit.id].move(unit, view)
        if target and not target.altitude:
            self.patrols[unit.id].note_sighting(unit, target.at)
        if not is_safe(view, track.at, self.tuning):
            track, reason = self.stay_inside(unit, view, target), "staying inside the field"
        return Order(unit.id, tuple(track.legs), (), self.pick_loads(unit, view), reason)

    def plan_fire(self, unit: Unit, view: View) -> Order:
        rules, known = self.rules, within_reach(self.rules, unit, self.known_enemies(unit, view))
        if not known:
            return Order(unit.id)
        spare_energy = self.uses_energy(unit) and self.why_unfit(unit) is not None
        energy, shots = 0 if spare_energy else unit.energy, []
        kind, needs = "", 0  # of the weapon that `target` was picked for
        target: Contact | None = None
        for index, mount in guns(rules, unit).items():
            if can_fire(rules, mount):
                if mount.weapon != kind:
                    kind, target = mount.weapon, self.pick_mark(unit, mount, known)
                    needs = rules.weapons[kind].energy
                if target is not None and needs <= energy:
                    shots.append(Shot(index, target.id))
                    energy -= needs
        fired = without_stalling(rules, unit, tuple(shots))
        return Order(unit.id, (), fired, None, firing_at(fired) or "saving energy" * spare_energy)

    def pick_mark(self, unit: Unit, mount: Mount, known: list[Contact]) -> Contact | None:
        """An Aero or the team target if the shot is worth taking, and else the nearest it can."""
        for contact in self.preferred_for_fire(known):
            if self.is_effective(unit, mount, line_to(unit, contact)):
                return contact
        for contact in known:
            if why_not(self.rules, unit, mount, line_to(unit, contact)) is None:
                return contact
        return None

    def survey(self, view: View) -> None:
        """Notes what every unit of the squad will ask of this view."""
        if view is not self.surveyed:
            self.surveyed = view
            self.live = [contact for contact in view.contacts if not contact.age]
            self.aeros = [contact for contact in self.live if contact.altitude]
            self.team_target = (
                next((c for c in self.live if c.id == view.team_target), None)
                if self.stage >= _TEAM
                else None
            )
            if self.aeros and view.phase is Phase.MOTION:
                self.saw_aero_on = view.turn

    def known_enemies(self, unit: Unit, view: View) -> list[Contact]:
        self.survey(view)
        if self.stage >= _COMMS:
            return self.live
        return [contact for contact in self.live if sees(unit, contact)]

    def pick_target(self, unit: Unit, view: View) -> Contact | None:
        known = self.known_enemies(unit, view)
        if self.stage >= _ANTIAIR and (aeros := self.aeros):
            weapon = main_weapon(self.rules, unit)
            long_range = weapon and weapon.battle_range >= self.tuning.long_range
            if long_range and (seen := [aero for aero in aeros if sees(unit, aero)]):
                return self.closest(unit, seen)
            on_ground = [contact for contact in known if not contact.altitude]
            known = on_ground or (aeros if unit.design.flies else [])
        if self.team_target and (known is self.live or self.team_target in known):
            return self.team_target
        return self.closest(unit, known)

    def preferred_for_fire(self, known: list[Contact]) -> list[Contact]:
        first = [c for c in known if c.altitude] if self.aeros and self.stage >= _ANTIAIR else []
        if self.team_target is not None:
            first.append(self.team_target)
        return first

    def is_effective(self, unit: Unit, mount: Mount, line: Line) -> bool:
        """A long-range weapon takes any shot at an Aero."""
        chance, tuning = hit_chance(self.rules, unit, mount, line), self.tuning
        if (
            line.airborne
            and self.stage >= _ANTIAIR
            and self.rules.weapons[mount.weapon].battle_range >= tuning.long_range
        ):
            return chance > 0
        return chance >= max(1, tuning.effective_chance)

    def pick_loads(self, unit: Unit, view: View) -> tuple[str, ...] | None:
        if self.stage < _ANTIAIR:
            return None
        return loads_after_sighting(self.rules, unit, view, self.saw_aero_on)

    def closest(self, unit: Unit, enemies: list[Contact]) -> Contact | None:
        """Teammates' coordinates count only when the unit sees nothing itself."""
        seen = [contact for contact in enemies if sees(unit, contact)]
        return nearest_first(unit, seen or enemies)[0] if enemies else None

    def why_unfit(self, unit: Unit) -> str | None:
        """Damage is a reason to flee only while there is repair left to flee for."""
        if self.stage < _FLEE:
            return None
        weapons = whole_weapons = 0
        armed = False
        for mount in unit.mounts:
            weapon = self.rules.weapons[mount.weapon]
            weapons, whole_weapons = weapons + mount.points, whole_weapons + weapon.points
            armed = armed or bool(mount.points and (mount.rounds or not weapon.rounds))
        if weapons and not armed:
            return "out of ammunition"
        if not unit.repair_stock:
            return None
        new, armor, low = unit.design, unit.armor, self.tuning.low_armor
        if armor[0] < low and all(armor[side] < min(low, new.armor[side]) for side in FRONT):
            return "front armor gone"
        if 2 * unit.chassis <= new.chassis:
            return "chassis half gone"
        if 2 * unit.control <= new.control:
            return "control half gone"
        if 2 * unit.life_support <= new.life_support:
            return "life support half gone"
        if 2 * unit.reactor <= new.reactor:
            return "reactor half gone"
        if new.battery and 2 * unit.battery <= new.battery:
            return "battery half gone"
        if whole_weapons and 2 * weapons <= whole_weapons:
            return "weapons half gone"
        if points := unit.hardpoints:
            whole = self.rules.fire.hardpoint_points * len(points)
            if 2 * sum([point.points for point in points]) <= whole:
                return "hardpoints half gone"
        return None

    def uses_energy(self, unit: Unit) -> bool:
        weapons = self.rules.weapons
        return any(weapons[name].energy for name in unit.design.weapons)

    def flee(self, unit: Unit, view: View, unfit: str) -> tuple[Track, str]:
        enemy = self.closest(unit, self.known_enemies(unit, view))
        if enemy is None:
            return Track(self._ground, unit), f"{unfit}: hiding until resupply"
        steering = Steering(self._ground, unit, enemy.at, self.best_angle(unit, REAR))
        return maneuvers.run(steering, enemy.at), f"{unfit}: running from {enemy.id}"

    def engage(self, unit: Unit, view: View, target: Contact) -> tuple[Track, str]:
        steering = self.steering(unit, self.faced(unit, target))
        weapon = main_weapon(self.rules, unit)
        if self.stage < _RANGE or weapon is None:
            return maneuvers.close(steering, target.at), f"closing on {target.id}"
        battle_range = weapon.battle_range * RANGE
        jump = self.may_attack_jump(unit, view)
        if not sees(unit, target) and weapon.delivery is not Delivery.INDIRECT:
            return maneuvers.close(steering, target.at, jump=jump), f"hunting {target.id}"
        if self.stage >= _CIRCLES:
            room = min(battle_range, self.tuning.elbow_room * RANGE)
            track, doing = maneuvers.circles(
                steering, target.at, battle_range, room, self.rng, jump=jump
            )
            return track, f"{doing} {target.id}"
        if distance(unit.at, target.at) < battle_range:
            return maneuvers.back_up(steering, target.at, battle_range), f"backing from {target.id}"
        return maneuvers.close(steering, target.at, battle_range), f"closing on {target.id}"

    def faced(self, unit: Unit, target: Contact) -> Contact:
        """It moves on the target, but its armor is for the closest enemy that it sees."""
        faced, least = target, -1
        for contact in [] if target.altitude else self.live:
            if not contact.altitude and sees(unit, contact):
                apart = squared(unit.at, contact.at)
                if least < 0 or apart < least:
                    faced, least = contact, apart
        return faced

    def steering(self, unit: Unit, faced: Contact) -> Steering:
        return Steering(self._ground, unit, faced.at, self.best_angle(unit, FRONT))

    def best_angle(self, unit: Unit, sides: tuple[Facing, Facing, Facing]) -> int:
        """How far off the nose to keep the enemy, so that it faces the strongest of these sides."""
        if self.stage < _FACING:
            return 0
        middle, right, left = [unit.armor[side] for side in sides]
        angle = 0
        if right > middle or left > middle:
            angle = self.tuning.side_angle if right >= left else -self.tuning.side_angle
        return angle if sides == FRONT else 180 - angle

    def may_attack_jump(self, unit: Unit, view: View) -> bool:
        soon = view.resupply_turn - view.turn < self.tuning.jump_window
        return self.stage >= _JUMPS and soon and jump_packs(unit) > 0

    def stay_inside(self, unit: Unit, view: View, target: Contact | None) -> Track:
        """Keeps facing the enemy on the way in if there is time to, and otherwise hurries."""
        if target:
            face = bearing(unit.at, target.at) - self.best_angle(unit, FRONT)
            track = to_middle(self._ground, unit, face)
            if is_safe(view, track.at, self.tuning):
                return track
        return to_middle(self._ground, unit)
