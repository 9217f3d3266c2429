"""Auto, as Neil Kirby's 1991 paper grows it: each stage adds one behavior to the one before."""

from collections import defaultdict
from enum import IntEnum, auto
from typing import Final

from mypy_extensions import mypyc_attr

from brg_auto.bot import Bot
from brg_auto.tactics.patrol import Patrol, is_safe, to_middle
from brg_auto.tactics.pilot import without_stalling
from brg_auto.tactics.steering import Steering, back_up, circles, close_on, run_from
from brg_auto.tactics.targeting import (
    firing_at,
    hit_chance,
    loads_after_sighting,
    main_weapon,
    nearest_first,
    within_reach,
)
from brg_auto.tuning import AutoTuning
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
        self, briefing: Briefing, stage: Stage = FINISHED, tuning: AutoTuning | None = None
    ) -> None:
        super().__init__(briefing)
        self._stage: int = stage.value
        self._tuning = tuning or AutoTuning()
        self._pilot.tuning = self._tuning
        self._saw_aero_on = 0  # the turn
        self._surveyed: View | None = None
        self._live: list[Contact] = []
        self._aeros: list[Contact] = []
        self._team_target: Contact | None = None
        self._patrols: defaultdict[str, Patrol] = defaultdict(
            lambda: Patrol(self._ground, self._tuning, self.rng)
        )

    def plan_motion(self, unit: Unit, view: View) -> Order:
        target = self._pick_target(unit, view)
        unfit = self._why_unfit(unit)
        if unit.run:
            return self._pilot.plan(unit, view, target, unfit)
        if unfit:
            track, reason = self._flee(unit, view, unfit)
        elif target:
            track, reason = self._engage(unit, view, target)
        else:
            track, reason = self._patrols[unit.id].move(unit, view)
        if target and not target.altitude:
            self._patrols[unit.id].note_sighting(unit, target.at)
        if not is_safe(view, track.at, self._tuning):
            track, reason = self._stay_inside(unit, view, target), "staying inside the field"
        return Order(unit.id, tuple(track.legs), (), self._pick_loads(unit, view), reason)

    def plan_fire(self, unit: Unit, view: View) -> Order:
        rules, known = self.rules, within_reach(self.rules, unit, self._known_enemies(unit, view))
        if not known:
            return Order(unit.id)
        spare_energy = self._uses_energy(unit) and self._why_unfit(unit) is not None
        energy, shots = 0 if spare_energy else unit.energy, []
        kind, needs = "", 0  # of the weapon that `target` was picked for
        target: Contact | None = None
        for index, mount in guns(rules, unit).items():
            if can_fire(rules, mount):
                if mount.weapon != kind:
                    kind, target = mount.weapon, self._pick_mark(unit, mount, known)
                    needs = rules.weapons[kind].energy
                if target is not None and needs <= energy:
                    shots.append(Shot(index, target.id))
                    energy -= needs
        fired = without_stalling(rules, unit, tuple(shots))
        return Order(unit.id, (), fired, None, firing_at(fired) or "saving energy" * spare_energy)

    def _pick_mark(self, unit: Unit, mount: Mount, known: list[Contact]) -> Contact | None:
        """An Aero or the team target if the shot is worth taking, and else the nearest it can."""
        for contact in self._preferred_for_fire(known):
            if self._is_effective(unit, mount, line_to(unit, contact)):
                return contact
        for contact in known:
            if why_not(self.rules, unit, mount, line_to(unit, contact)) is None:
                return contact
        return None

    def _survey(self, view: View) -> None:
        """Notes what every unit of the squad will ask of this view."""
        if view is not self._surveyed:
            self._surveyed = view
            self._live = [contact for contact in view.contacts if not contact.age]
            self._aeros = [contact for contact in self._live if contact.altitude]
            self._team_target = (
                next((c for c in self._live if c.id == view.team_target), None)
                if self._stage >= _TEAM
                else None
            )
            if self._aeros and view.phase is Phase.MOTION:
                self._saw_aero_on = view.turn

    def _known_enemies(self, unit: Unit, view: View) -> list[Contact]:
        self._survey(view)
        if self._stage >= _COMMS:
            return self._live
        return [contact for contact in self._live if sees(unit, contact)]

    def _pick_target(self, unit: Unit, view: View) -> Contact | None:
        known = self._known_enemies(unit, view)
        if self._stage >= _ANTIAIR and (aeros := self._aeros):
            weapon = main_weapon(self.rules, unit)
            long_range = weapon and weapon.battle_range >= self._tuning.long_range
            if long_range and (seen := [aero for aero in aeros if sees(unit, aero)]):
                return self._closest(unit, seen)
            on_ground = [contact for contact in known if not contact.altitude]
            known = on_ground or (aeros if unit.design.flies else [])
        if self._team_target and (known is self._live or self._team_target in known):
            return self._team_target
        return self._closest(unit, known)

    def _preferred_for_fire(self, known: list[Contact]) -> list[Contact]:
        first = [c for c in known if c.altitude] if self._aeros and self._stage >= _ANTIAIR else []
        if self._team_target is not None:
            first.append(self._team_target)
        return first

    def _is_effective(self, unit: Unit, mount: Mount, line: Line) -> bool:
        """A long-range weapon takes any shot at an Aero."""
        chance, tuning = hit_chance(self.rules, unit, mount, line), self._tuning
        if (
            line.airborne
            and self._stage >= _ANTIAIR
            and self.rules.weapons[mount.weapon].battle_range >= tuning.long_range
        ):
            return chance > 0
        return chance >= max(1, tuning.effective_chance)

    def _pick_loads(self, unit: Unit, view: View) -> tuple[str, ...] | None:
        if self._stage < _ANTIAIR:
            return None
        return loads_after_sighting(self.rules, unit, view, self._saw_aero_on)

    def _closest(self, unit: Unit, enemies: list[Contact]) -> Contact | None:
        """Teammates' coordinates count only when the unit sees nothing itself."""
        seen = [contact for contact in enemies if sees(unit, contact)]
        return nearest_first(unit, seen or enemies)[0] if enemies else None

    def _why_unfit(self, unit: Unit) -> str | None:
        """Damage is a reason to flee only while there is repair left to flee for."""
        if self._stage < _FLEE:
            return None
        weapons = whole_weapons = 0
        armed = False
        for mount in unit.mounts:
            weapon = self.rules.weapons[mount.weapon]
            weapons, whole_weapons = weapons + mount.points, whole_weapons + weapon.points
            armed = armed or can_fire(self.rules, mount)
        if weapons and not armed:
            return "out of ammunition"
        if not unit.repair_stock:
            return None
        new, armor, low = unit.design, unit.armor, self._tuning.low_armor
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

    def _uses_energy(self, unit: Unit) -> bool:
        weapons = self.rules.weapons
        return any(weapons[name].energy for name in unit.design.weapons)

    def _flee(self, unit: Unit, view: View, unfit: str) -> tuple[Track, str]:
        enemy = self._closest(unit, self._known_enemies(unit, view))
        if enemy is None:
            return Track(self._ground, unit), f"{unfit}: hiding until resupply"
        steering = Steering(self._ground, unit, enemy.at, self._best_angle(unit, REAR))
        return run_from(steering, enemy.at), f"{unfit}: running from {enemy.id}"

    def _engage(self, unit: Unit, view: View, target: Contact) -> tuple[Track, str]:
        steering = self._steering(unit, self._faced(unit, target))
        weapon = main_weapon(self.rules, unit)
        if self._stage < _RANGE or weapon is None:
            return close_on(steering, target.at), f"closing on {target.id}"
        battle_range = weapon.battle_range * RANGE
        jump = self._may_attack_jump(unit, view)
        if not sees(unit, target) and weapon.delivery is not Delivery.INDIRECT:
            return close_on(steering, target.at, jump=jump), f"hunting {target.id}"
        if self._stage >= _CIRCLES:
            room = min(battle_range, self._tuning.elbow_room * RANGE)
            track, doing = circles(steering, target.at, battle_range, room, self.rng, jump=jump)
            return track, f"{doing} {target.id}"
        if distance(unit.at, target.at) < battle_range:
            return back_up(steering, target.at, battle_range), f"backing from {target.id}"
        return close_on(steering, target.at, battle_range), f"closing on {target.id}"

    def _faced(self, unit: Unit, target: Contact) -> Contact:
        """It moves on the target, but its armor is for the closest enemy that it sees."""
        faced, least = target, -1
        for contact in [] if target.altitude else self._live:
            if not contact.altitude and sees(unit, contact):
                apart = squared(unit.at, contact.at)
                if least < 0 or apart < least:
                    faced, least = contact, apart
        return faced

    def _steering(self, unit: Unit, faced: Contact) -> Steering:
        return Steering(self._ground, unit, faced.at, self._best_angle(unit, FRONT))

    def _best_angle(self, unit: Unit, sides: tuple[Facing, Facing, Facing]) -> int:
        """How far off the nose to keep the enemy, so that it faces the strongest of these sides."""
        if self._stage < _FACING:
            return 0
        middle, right, left = [unit.armor[side] for side in sides]
        angle = 0
        if right > middle or left > middle:
            angle = self._tuning.side_angle if right >= left else -self._tuning.side_angle
        return angle if sides == FRONT else 180 - angle

    def _may_attack_jump(self, unit: Unit, view: View) -> bool:
        soon = view.resupply_turn - view.turn < self._tuning.jump_window
        return self._stage >= _JUMPS and soon and jump_packs(unit) > 0

    def _stay_inside(self, unit: Unit, view: View, target: Contact | None) -> Track:
        """Keeps facing the enemy on the way in if there is time to, and otherwise hurries."""
        if target:
            face = bearing(unit.at, target.at) - self._best_angle(unit, FRONT)
            track = to_middle(self._ground, unit, face)
            if is_safe(view, track.at, self._tuning):
                return track
        return to_middle(self._ground, unit)
