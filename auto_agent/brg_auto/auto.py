"""Auto, as Neil Kirby's 1991 paper grows it: each stage adds one behavior to the one before."""

from collections import defaultdict
from enum import IntEnum, auto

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
    volley,
    within_reach,
)
from brg_auto.tuning import Tuning
from brg_engine.driving import Track
from brg_engine.geometry import RANGE, bearing, distance
from brg_engine.gunnery import can_fire, guns, line_to, sees
from brg_engine.power import jump_packs
from brg_engine.types.lines import Line
from brg_engine.types.orders import Order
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


@mypyc_attr(allow_interpreted_subclasses=True)
class Auto(Bot):
    """Thinks for each unit of a squad separately, from what that one unit sees."""

    def __init__(
        self, briefing: Briefing, stage: Stage = FINISHED, tuning: Tuning | None = None
    ) -> None:
        super().__init__(briefing)
        self.stage = stage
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
        return Order(
            unit.id, legs=tuple(track.legs), loads=self.pick_loads(unit, view), reason=reason
        )

    def plan_fire(self, unit: Unit, view: View) -> Order:
        rules, known = self.rules, within_reach(self.rules, unit, self.known_enemies(unit, view))
        if not known:
            return Order(unit.id)
        favorites = [(c, line_to(unit, c)) for c in self.preferred_for_fire(known, view)]
        spare_energy = self.uses_energy(unit) and self.why_unfit(unit) is not None
        preferences, choices = [], known
        judged = ""  # the kind of weapon that `choices` was worked out for
        for index, mount in guns(rules, unit).items():
            if not can_fire(rules, mount) or (spare_energy and rules.weapons[mount.weapon].energy):
                continue
            if favorites and mount.weapon != judged:
                judged = mount.weapon
                choices = [c for c, line in favorites if self.is_effective(unit, mount, line)]
            preferences.append((index, choices or known))
        shots = without_stalling(rules, unit, volley(rules, unit, preferences))
        return Order(
            unit.id, shots=shots, reason=firing_at(shots) or "saving energy" * spare_energy
        )

    def survey(self, view: View) -> None:
        """Notes what every unit of the squad will ask of this view."""
        if view is not self.surveyed:
            self.surveyed = view
            self.live = [contact for contact in view.contacts if not contact.age]
            self.aeros = [contact for contact in self.live if contact.altitude]
            self.team_target = (
                next((c for c in self.live if c.id == view.team_target), None)
                if self.stage >= Stage.TEAM
                else None
            )
            if self.aeros and view.phase is Phase.MOTION:
                self.saw_aero_on = view.turn

    def known_enemies(self, unit: Unit, view: View) -> list[Contact]:
        self.survey(view)
        if self.stage >= Stage.COMMS:
            return self.live
        return [contact for contact in self.live if sees(unit, contact)]

    def pick_target(self, unit: Unit, view: View) -> Contact | None:
        known = self.known_enemies(unit, view)
        if self.stage >= Stage.ANTIAIR and (aeros := self.aeros):
            weapon = main_weapon(self.rules, unit)
            long_range = weapon and weapon.battle_range >= self.tuning.long_range
            if long_range and (seen := [aero for aero in aeros if sees(unit, aero)]):
                return self.closest(unit, seen)
            on_ground = [contact for contact in known if not contact.altitude]
            known = on_ground or (aeros if unit.design.flies else [])
        if self.team_target and (known is self.live or self.team_target in known):
            return self.team_target
        return self.closest(unit, known)

    def preferred_for_fire(self, known: list[Contact], view: View) -> list[Contact]:
        aeros = (
            [c for c in known if c.altitude] if self.aeros and self.stage >= Stage.ANTIAIR else []
        )
        return [*aeros, self.team_target] if self.team_target else aeros

    def is_effective(self, unit: Unit, mount: Mount, line: Line) -> bool:
        """A long-range weapon takes any shot at an Aero."""
        chance, tuning = hit_chance(self.rules, unit, mount, line), self.tuning
        if (
            line.airborne
            and self.stage >= Stage.ANTIAIR
            and self.rules.weapons[mount.weapon].battle_range >= tuning.long_range
        ):
            return chance > 0
        return chance >= tuning.effective_chance

    def pick_loads(self, unit: Unit, view: View) -> tuple[str, ...] | None:
        if self.stage < Stage.ANTIAIR:
            return None
        return loads_after_sighting(self.rules, unit, view, self.saw_aero_on)

    def closest(self, unit: Unit, enemies: list[Contact]) -> Contact | None:
        """Teammates' coordinates count only when the unit sees nothing itself."""
        seen = [contact for contact in enemies if sees(unit, contact)]
        return min(seen or enemies, key=lambda c: distance(unit.at, c.at), default=None)

    def why_unfit(self, unit: Unit) -> str | None:
        """Damage is a reason to flee only while there is repair left to flee for."""
        if self.stage < Stage.FLEE:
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
        hardpoints = sum([point.points for point in unit.hardpoints])
        for name, left, whole in (
            ("chassis", unit.chassis, new.chassis),
            ("control", unit.control, new.control),
            ("life support", unit.life_support, new.life_support),
            ("reactor", unit.reactor, new.reactor),
            ("battery", unit.battery, new.battery),
            ("weapons", weapons, whole_weapons),
            ("hardpoints", hardpoints, self.rules.fire.hardpoint_points * len(unit.hardpoints)),
        ):
            if 0 < whole >= 2 * left:
                return f"{name} half gone"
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
        faced = self.faced(unit, target)
        steering = self.steering(unit, faced)
        weapon = main_weapon(self.rules, unit)
        if self.stage < Stage.RANGE or weapon is None:
            return maneuvers.close(steering, target.at), f"closing on {target.id}"
        battle_range = weapon.battle_range * RANGE
        jump = self.may_attack_jump(unit, view)
        if not sees(unit, target) and weapon.delivery is not Delivery.INDIRECT:
            return maneuvers.close(steering, target.at, jump=jump), f"hunting {target.id}"
        if self.stage >= Stage.CIRCLES:
            # From this near, a move around the enemy halts at contact, facing the wrong way.
            if distance(unit.at, faced.at) < min(battle_range, self.tuning.elbow_room * RANGE):
                back = maneuvers.back_up(steering, faced.at, battle_range)
                return back, f"backing from {faced.id}"
            track, doing = maneuvers.circles(steering, target.at, battle_range, self.rng, jump=jump)
            return track, f"{doing} {target.id}"
        if distance(unit.at, target.at) < battle_range:
            return maneuvers.back_up(steering, target.at, battle_range), f"backing from {target.id}"
        return maneuvers.close(steering, target.at, battle_range), f"closing on {target.id}"

    def faced(self, unit: Unit, target: Contact) -> Contact:
        """It moves on the target, but its armor is for the closest enemy that it sees."""
        faced, least = target, -1
        for contact in [] if target.altitude else self.live:
            if not contact.altitude and sees(unit, contact):
                apart = distance(unit.at, contact.at)
                if least < 0 or apart < least:
                    faced, least = contact, apart
        return faced

    def steering(self, unit: Unit, faced: Contact) -> Steering:
        return Steering(self._ground, unit, faced.at, self.best_angle(unit, FRONT))

    def best_angle(self, unit: Unit, sides: tuple[Facing, Facing, Facing]) -> int:
        """How far off the nose to keep the enemy, so that it faces the strongest of these sides."""
        if self.stage < Stage.FACING:
            return 0
        middle, right, left = [unit.armor[side] for side in sides]
        angle = 0
        if right > middle or left > middle:
            angle = self.tuning.side_angle if right >= left else -self.tuning.side_angle
        return angle if sides == FRONT else 180 - angle

    def may_attack_jump(self, unit: Unit, view: View) -> bool:
        soon = view.resupply_turn - view.turn < self.tuning.jump_window
        return self.stage >= Stage.JUMPS and soon and jump_packs(unit) > 0

    def stay_inside(self, unit: Unit, view: View, target: Contact | None) -> Track:
        """Keeps facing the enemy on the way in if there is time to, and otherwise hurries."""
        if target:
            face = bearing(unit.at, target.at) - self.best_angle(unit, FRONT)
            track = to_middle(self._ground, unit, face)
            if is_safe(view, track.at, self.tuning):
                return track
        return to_middle(self._ground, unit)
