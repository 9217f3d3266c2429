"""Auto, as Neil Kirby's 1991 paper grows it: each stage adds one behavior to the one before."""

from collections import defaultdict
from enum import IntEnum, auto
from random import Random

from brg_auto import maneuvers
from brg_auto.patrol import Patrol, is_safe, to_middle
from brg_auto.pilot import Pilot, without_stalling
from brg_auto.steering import Steering
from brg_auto.targeting import hit_chance, main_weapon, nearest_first, volley
from brg_auto.tuning import Tuning
from brg_engine.driving import Track
from brg_engine.geometry import RANGE, bearing, distance
from brg_engine.ground import ground_for
from brg_engine.gunnery import guns, line_to, sees
from brg_engine.power import jump_packs
from brg_engine.types.orders import Order, Orders
from brg_engine.types.rules import Delivery
from brg_engine.types.units import CORE, FRONT, REAR, Facing, Unit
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


class Auto:
    """Thinks for each unit of a squad separately, from what that one unit sees."""

    def __init__(
        self, briefing: Briefing, stage: Stage = FINISHED, tuning: Tuning | None = None
    ) -> None:
        self.rules = briefing.rules
        self.ground = ground_for(briefing.map, briefing.rules)
        self.stage = stage
        self.tuning = tuning or Tuning()
        self.rng = Random(briefing.bot_seed)
        self.pilot = Pilot(self.ground, self.tuning)
        self.saw_aero_on = 0  # the turn
        self.patrols: defaultdict[str, Patrol] = defaultdict(
            lambda: Patrol(self.ground, self.tuning, self.rng)
        )

    def decide(self, view: View) -> Orders:
        plan = self.plan_motion if view.phase is Phase.MOTION else self.plan_fire
        return Orders(tuple(plan(unit, view) for unit in view.units))

    def plan_motion(self, unit: Unit, view: View) -> Order:
        if any(contact.altitude and not contact.age for contact in view.contacts):
            self.saw_aero_on = view.turn
        target = self.pick_target(unit, view)
        unfit = self.why_unfit(unit)
        if unit.design.flies:
            return self.pilot.plan(unit, view, target, unfit)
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
        known = nearest_first(unit, self.known_enemies(unit, view))
        if not known:
            return Order(unit.id)
        favorites = [(c, line_to(unit, c)) for c in self.preferred_for_fire(known, view)]
        spare_energy = self.why_unfit(unit) is not None
        preferences = []
        for index, mount in guns(self.rules, unit).items():
            if spare_energy and self.rules.weapons[mount.weapon].energy:
                continue
            effective = [
                contact
                for contact, line in favorites
                if hit_chance(self.rules, unit, mount, line) >= self.tuning.effective_chance
            ]
            preferences.append((index, effective or known))
        shots = volley(self.rules, unit, preferences)
        if unit.design.flies:
            shots = without_stalling(self.rules, unit, shots)
        targets = ", ".join(sorted({str(shot.target) for shot in shots}))
        reason = f"firing at {targets}" if shots else "saving energy" if spare_energy else ""
        return Order(unit.id, shots=shots, reason=reason)

    def known_enemies(self, unit: Unit, view: View) -> list[Contact]:
        if self.stage >= Stage.COMMS:
            return [contact for contact in view.contacts if not contact.age]
        return [contact for contact in view.contacts if sees(unit, contact)]

    def team_target(self, view: View) -> Contact | None:
        if self.stage < Stage.TEAM:
            return None
        return next((c for c in view.contacts if c.id == view.team_target), None)

    def pick_target(self, unit: Unit, view: View) -> Contact | None:
        known = self.known_enemies(unit, view)
        if self.stage >= Stage.ANTIAIR and (aeros := [c for c in known if c.altitude]):
            weapon = main_weapon(self.rules, unit)
            long_range = weapon and weapon.battle_range >= self.tuning.long_range
            if long_range and (seen := [aero for aero in aeros if sees(unit, aero)]):
                return self.closest(unit, seen)
            on_ground = [contact for contact in known if not contact.altitude]
            known = on_ground or (aeros if unit.design.flies else [])
        team_target = self.team_target(view)
        return team_target if team_target in known else self.closest(unit, known)

    def preferred_for_fire(self, known: list[Contact], view: View) -> list[Contact]:
        aeros = [c for c in known if c.altitude] if self.stage >= Stage.ANTIAIR else []
        team_target = self.team_target(view)
        return [*aeros, team_target] if team_target else aeros

    def pick_loads(self, unit: Unit, view: View) -> tuple[str, ...] | None:
        """Anti-aircraft missiles if it has seen an Aero since the last resupply."""
        if self.stage < Stage.ANTIAIR or not self.saw_aero_on or view.turn != view.resupply_turn:
            return None
        missiles = [name for name in self.rules.weapons if self.rules.is_load(name)]
        if missiles and self.saw_aero_on > view.turn - self.rules.resupply.every:
            return (missiles[0],) * len(unit.hardpoints)
        return unit.design.hardpoints

    def closest(self, unit: Unit, enemies: list[Contact]) -> Contact | None:
        """Teammates' coordinates count only when the unit sees nothing itself."""
        return min(
            enemies,
            key=lambda contact: (not sees(unit, contact), distance(unit.at, contact.at)),
            default=None,
        )

    def why_unfit(self, unit: Unit) -> str | None:
        """Damage is a reason to flee only while there is repair left to flee for."""
        if self.stage < Stage.FLEE:
            return None
        armed = main_weapon(self.rules, unit) is not None
        if not armed and any(mount.points for mount in unit.mounts):
            return "out of ammunition"
        if not unit.repair_stock:
            return None
        if all(
            unit.armor[side] < min(self.tuning.low_armor, unit.design.armor[side]) for side in FRONT
        ):
            return "front armor gone"
        for name, (left, whole) in self.internals(unit).items():
            if 0 < whole >= 2 * left:
                return f"{name.replace('_', ' ')} half gone"
        return None

    def internals(self, unit: Unit) -> dict[str, tuple[int, int]]:
        """The points left in each kind of internal, and its points when whole."""
        weapons = sum(self.rules.weapons[mount.weapon].points for mount in unit.mounts)
        hardpoints = self.rules.fire.hardpoint_points * len(unit.hardpoints)
        return {
            **{part: (getattr(unit, part), getattr(unit.design, part)) for part in CORE},
            "weapons": (sum(mount.points for mount in unit.mounts), weapons),
            "hardpoints": (sum(point.points for point in unit.hardpoints), hardpoints),
        }

    def flee(self, unit: Unit, view: View, unfit: str) -> tuple[Track, str]:
        enemy = self.closest(unit, self.known_enemies(unit, view))
        if enemy is None:
            return Track(self.ground, unit), f"{unfit}: hiding until resupply"
        steering = Steering(self.ground, unit, enemy.at, self.best_angle(unit, REAR))
        return maneuvers.run(steering, enemy.at), f"{unfit}: running from {enemy.id}"

    def engage(self, unit: Unit, view: View, target: Contact) -> tuple[Track, str]:
        steering = Steering(self.ground, unit, target.at, self.best_angle(unit, FRONT))
        weapon = main_weapon(self.rules, unit)
        if self.stage < Stage.RANGE or weapon is None:
            return maneuvers.close(steering, target.at), f"closing on {target.id}"
        battle_range = weapon.battle_range * RANGE
        jump = self.may_attack_jump(unit, view)
        if not sees(unit, target) and weapon.delivery is not Delivery.INDIRECT:
            return maneuvers.close(steering, target.at, jump=jump), f"hunting {target.id}"
        if self.stage >= Stage.CIRCLES:
            track, doing = maneuvers.circles(steering, target.at, battle_range, self.rng, jump=jump)
            return track, f"{doing} {target.id}"
        if distance(unit.at, target.at) < battle_range:
            return maneuvers.back_up(steering, target.at, battle_range), f"backing from {target.id}"
        return maneuvers.close(steering, target.at, battle_range), f"closing on {target.id}"

    def best_angle(self, unit: Unit, sides: tuple[Facing, Facing, Facing]) -> int:
        """How far off the nose to keep the enemy, so that it faces the strongest of these sides."""
        if self.stage < Stage.FACING:
            return 0
        middle, right, left = sides
        angles = {middle: 0, right: self.tuning.side_angle, left: -self.tuning.side_angle}
        angle = angles[max(sides, key=unit.armor.__getitem__)]
        return angle if middle is Facing.FRONT else 180 - angle

    def may_attack_jump(self, unit: Unit, view: View) -> bool:
        soon = view.resupply_turn - view.turn < self.tuning.jump_window
        return self.stage >= Stage.JUMPS and soon and jump_packs(unit) > 0

    def stay_inside(self, unit: Unit, view: View, target: Contact | None) -> Track:
        """Keeps facing the enemy on the way in if there is time to, and otherwise hurries."""
        if target:
            face = bearing(unit.at, target.at) - self.best_angle(unit, FRONT)
            track = to_middle(self.ground, unit, face)
            if is_safe(view, track.at, self.tuning):
                return track
        return to_middle(self.ground, unit)
