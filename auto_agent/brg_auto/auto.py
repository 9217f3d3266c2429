"""Auto, as Neil Kirby's 1991 article grows it: each stage adds one behavior to the one before.

`_ladder` tells that story, and `Auto` plays any rung of it. Below them, each stage has a section.
A new behavior is a function in a section of its own, a `Stage`, and a line of the ladder.
"""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import Final

from mypy_extensions import mypyc_attr

from brg_auto.bot import Bot
from brg_auto.skills.patrol import Patrol, is_safe, stay_inside
from brg_auto.skills.pilot import without_stalling
from brg_auto.skills.steering import Move, Steering, back_up, circles, close_on, run_from
from brg_auto.skills.targeting import (
    Armament,
    firing_at,
    first_in_line,
    hit_chance,
    loads_after_sighting,
    nearer_than,
    nearest,
    seen_by,
    sightings,
)
from brg_auto.tuning import AutoTuning
from brg_engine.geometry import RANGE, bearing, distance
from brg_engine.rulebook.driving import Track
from brg_engine.rulebook.gunnery import can_fire, guns, line_to, sees
from brg_engine.rulebook.power import jump_packs
from brg_engine.rulebook.tactics import cone_of, tactics_for, with_tactic
from brg_engine.types.orders import Order, Shot
from brg_engine.types.rules import Delivery, Tactic, Weapon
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

# An enum's members are slow to look up, and a Shot is slow to make, since it checks its target.
_MOTION: Final = Phase.MOTION
_INDIRECT: Final = Delivery.INDIRECT
_shot: Final = lru_cache(maxsize=4096)(Shot)


@cache
def _ladder() -> "dict[Stage, _Behaviors]":
    original = _Behaviors(known=_own_eyes, target=_closest, maneuver=_close_in, aim=_nearest_shot)
    facing = replace(original, angle=_show_strongest_armor)
    flee = replace(facing, why_unfit=_assess_self)
    ranged = replace(flee, maneuver=_hold_battle_range)
    circling = replace(ranged, maneuver=_cross_circles)
    comms = replace(circling, known=_team_eyes, maneuver=_hunt_unseen)
    team = replace(comms, target=_move_on_team_target, aim=_fire_on_team_target)
    jumps = replace(team, may_jump=_has_spare_pack)
    antiair = replace(jumps, target=_move_on_aeros, aim=_fire_on_aeros, loads=_load_missiles)
    finished = replace(antiair, tactic=_simple_tactic)  # which matters only if the rules have any
    rungs = original, facing, flee, ranged, circling, comms, team, jumps, finished
    return dict(zip(Stage, rungs, strict=True))


@dataclass(frozen=True)
class _Behaviors:
    """The questions that a unit asks itself, and how one stage answers each."""

    known: Callable[["Auto", Unit], list[Contact]]  # which enemies does it know of?
    target: Callable[["Auto", Unit, list[Contact]], Contact | None]  # which does it move on?
    maneuver: Callable[["Auto", Steering, Contact, Weapon, bool], Move]  # and how?
    aim: Callable[["Auto", Unit, Mount, list[Contact]], Contact | None]  # which does it fire at?
    angle: Callable[["Auto", Unit, tuple[Facing, Facing, Facing]], int] = lambda *_: 0
    why_unfit: Callable[["Auto", Unit], str | None] = lambda *_: None
    may_jump: Callable[["Auto", Unit, View], bool] = lambda *_: False
    loads: Callable[["Auto", Unit, View], tuple[str, ...] | None] = lambda *_: None
    tactic: Callable[["Auto", Unit, Track, list[Contact]], Tactic | None] = lambda *_: None


@mypyc_attr(allow_interpreted_subclasses=True)
class Auto(Bot):
    """Thinks for each unit of a squad separately, from what that one unit sees."""

    def __init__(
        self, briefing: Briefing, stage: Stage = FINISHED, tuning: AutoTuning | None = None
    ) -> None:
        super().__init__(briefing)
        self._by_stage = _ladder()[stage]
        self._tuning = self._pilot.tuning = tuning or AutoTuning()
        self._saw_aero_on = 0  # the turn
        self._surveyed: View | None = None
        self._live: list[Contact] = []
        self._aeros: list[Contact] = []
        self._live_tanks: list[Contact] = []
        self._sightings: dict[str, list[Contact]] = {}  # the live ones, by who sees them
        self._armaments: dict[tuple[Mount, ...], Armament] = {}
        self._team_target: Contact | None = None
        self._patrols: defaultdict[str, Patrol] = defaultdict(
            lambda: Patrol(self._ground, self._tuning, self.rng)
        )

    def plan_motion(self, unit: Unit, view: View) -> Order:
        known = self._known_enemies(unit, view)
        target, unfit = self._by_stage.target(self, unit, known), self._why_unfit(unit)
        if unit.run:
            return self._pilot.plan(unit, view, target, unfit)
        track, reason = self._drive(unit, view, known, target, unfit)
        tactic = self._by_stage.tactic(self, unit, track, known) if self.rules.tactics else None
        if tactic is not None:
            ready = with_tactic(self.rules, unit, tactic)
            track, reason = self._drive(ready, view, known, target, unfit)
        if tactic is Tactic.BRACE:
            reason = "bracing, since it would not have moved far"
        loads = self._by_stage.loads(self, unit, view)
        return Order(unit.id, tuple(track.legs), (), loads, reason, None, tactic)

    def _drive(
        self,
        unit: Unit,
        view: View,
        known: list[Contact],
        target: Contact | None,
        unfit: str | None,
    ) -> Move:
        if unfit:
            track, reason = _flee(self, unit, known, unfit)
        elif target:
            track, reason = self._engage(unit, view, target)
        else:
            track, reason = self._patrols[unit.id].move(unit, view)
        if target and not target.altitude:
            self._patrols[unit.id].note_sighting(unit, target.at)
        if view.field and not is_safe(self._ground, view, track.at, self._tuning):
            angle = self._by_stage.angle(self, unit, FRONT)
            face = bearing(unit.at, target.at) - angle if target else None
            track, reason = stay_inside(self._ground, unit, view, face, self._tuning)
        return track, reason

    def plan_fire(self, unit: Unit, view: View) -> Order:
        """A unit that flees saves its energy for running."""
        live, arms = self._known_enemies(unit, view), self._armament(unit)
        known = nearer_than(unit, live if arms.lobs else self._seen_by(unit, live), arms.reach)
        if not known:
            return Order(unit.id)
        saving = _uses_energy(self, unit) and self._why_unfit(unit) is not None
        energy, shots = 0 if saving else unit.energy, []
        kind, target = "", None  # the weapon that was last aimed, and at what
        for index, mount, needs in _with_loads(self, unit) if self._aeros else arms.ready:
            if needs <= energy:
                if mount.weapon != kind:
                    kind, target = mount.weapon, self._by_stage.aim(self, unit, mount, known)
                if target is not None:
                    shots.append(_shot(index, target.id))
                    energy -= needs
        fired = without_stalling(self.rules, unit, tuple(shots))
        return Order(unit.id, (), fired, None, firing_at(fired) or "saving energy" * saving)

    def _known_enemies(self, unit: Unit, view: View) -> list[Contact]:
        if view is not self._surveyed:
            self._survey_view(view)
        return self._by_stage.known(self, unit)

    def _survey_view(self, view: View) -> None:
        """Sorts a new view into what every unit of the squad will ask of it."""
        live, aeros, self._team_target = [], [], None
        for contact in view.contacts:
            if not contact.age:
                live.append(contact)
                if contact.altitude:
                    aeros.append(contact)
                if contact.id == view.team_target:
                    self._team_target = contact
        self._surveyed, self._sightings = view, sightings(live)
        self._live, self._aeros, self._live_tanks = live, aeros, live
        if aeros:
            self._live_tanks = [contact for contact in live if not contact.altitude]
            if view.phase is _MOTION:
                self._saw_aero_on = view.turn

    def _seen_by(self, unit: Unit, contacts: list[Contact]) -> list[Contact]:
        if contacts is self._live:
            return self._sightings.get(unit.id) or []
        return seen_by(unit, contacts)

    def _armament(self, unit: Unit) -> Armament:
        arms = self._armaments.get(unit.mounts)
        if arms is None:
            arms = self._armaments[unit.mounts] = Armament(self.rules, unit.mounts)
        return arms

    def _why_unfit(self, unit: Unit) -> str | None:
        return self._by_stage.why_unfit(self, unit)

    def _engage(self, unit: Unit, view: View, target: Contact) -> Move:
        steering, weapon = self._steering(unit, target), self._armament(unit).main
        if weapon is None:
            return close_on(steering, target.at), f"closing on {target.id}"
        jump = self._by_stage.may_jump(self, unit, view)
        return self._by_stage.maneuver(self, steering, target, weapon, jump)

    def _steering(self, unit: Unit, target: Contact) -> Steering:
        """It moves on the target, but its armor is for the closest enemy that it sees."""
        faced = (
            target
            if target.altitude
            else nearest(unit, self._seen_by(unit, self._live_tanks)) or target
        )
        return Steering(self._ground, unit, faced.at, self._by_stage.angle(self, unit, FRONT))


# Original: close on the nearest enemy in sight, and fire at the nearest that can be hit.


def _own_eyes(bot: Auto, unit: Unit) -> list[Contact]:
    return bot._seen_by(unit, bot._live)


def _closest(bot: Auto, unit: Unit, known: list[Contact]) -> Contact | None:
    """One that it sees itself comes before any that it has only been told of."""
    return nearest(unit, bot._seen_by(unit, known) or known)


def _close_in(bot: Auto, steering: Steering, target: Contact, weapon: Weapon, jump: bool) -> Move:
    return close_on(steering, target.at), f"closing on {target.id}"


def _nearest_shot(bot: Auto, unit: Unit, mount: Mount, known: list[Contact]) -> Contact | None:
    return first_in_line(bot.rules, unit, mount, known)


# Facing: spread the damage, or the front plate falls while those beside it are whole.


def _show_strongest_armor(bot: Auto, unit: Unit, sides: tuple[Facing, Facing, Facing]) -> int:
    """How far off the nose to keep the enemy, so that it faces the strongest of these sides."""
    armor, angle = unit.armor, 0
    middle, right, left = armor[sides[0]], armor[sides[1]], armor[sides[2]]
    if (right > middle or left > middle) and not cone_of(bot.rules, unit):
        angle = bot._tuning.side_angle if right >= left else -bot._tuning.side_angle
    return angle if sides == FRONT else 180 - angle


# Flee: a unit that is unfit for battle runs, rear armor first, until it is resupplied.


def _assess_self(bot: Auto, unit: Unit) -> str | None:
    """Damage is a reason to flee only while there is repair left to flee for."""
    arms = bot._armament(unit)
    if arms.points and not arms.ready:
        return "out of ammunition"
    if not unit.repair_stock:
        return None
    new, armor, low = unit.design, unit.armor, bot._tuning.low_armor
    if armor[0] < low and _is_front_gone(unit, low):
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
    if arms.whole_points and 2 * arms.points <= arms.whole_points:
        return "weapons half gone"
    spare = 0  # twice the points that are left, less those that there were
    for point in unit.hardpoints:
        spare += 2 * point.points - bot.rules.fire.hardpoint_points
    return "hardpoints half gone" if spare <= 0 and unit.hardpoints else None


def _is_front_gone(unit: Unit, low: int) -> bool:
    return all(unit.armor[side] < min(low, unit.design.armor[side]) for side in FRONT)


def _flee(bot: Auto, unit: Unit, known: list[Contact], unfit: str) -> Move:
    enemy = _closest(bot, unit, known)
    if enemy is None:
        return Track(bot._ground, unit), f"{unfit}: hiding until resupply"
    steering = Steering(bot._ground, unit, enemy.at, bot._by_stage.angle(bot, unit, REAR))
    return run_from(steering, enemy.at), f"{unfit}: running from {enemy.id}"


def _uses_energy(bot: Auto, unit: Unit) -> bool:
    for name in unit.design.weapons:  # noqa: SIM110 (a generator is slower, and this is hot)
        if bot.rules.weapons[name].energy:
            return True
    return False


# Range: close only as far as the main weapon's battle range, and back up when inside it.


def _hold_battle_range(
    bot: Auto, steering: Steering, target: Contact, weapon: Weapon, jump: bool
) -> Move:
    battle_range = weapon.battle_range * RANGE
    if distance(steering.unit.at, target.at) < battle_range:
        return back_up(steering, target.at, battle_range), f"backing from {target.id}"
    return close_on(steering, target.at, battle_range), f"closing on {target.id}"


# Circles, the first milestone: move to where the mobility circle meets the battle-range circle.


def _cross_circles(
    bot: Auto, steering: Steering, target: Contact, weapon: Weapon, jump: bool
) -> Move:
    battle_range = weapon.battle_range * RANGE
    room = min(battle_range, bot._tuning.elbow_room * RANGE)
    track, doing = circles(steering, target.at, battle_range, room, bot.rng, jump=jump)
    return track, f"{doing} {target.id}"


# Comms: teammates pass on coordinates. Mortars fire at them, and the rest go to look.


def _team_eyes(bot: Auto, unit: Unit) -> list[Contact]:
    return bot._live


def _hunt_unseen(
    bot: Auto, steering: Steering, target: Contact, weapon: Weapon, jump: bool
) -> Move:
    if sees(steering.unit, target) or weapon.delivery is _INDIRECT:
        return _cross_circles(bot, steering, target, weapon, jump)
    return close_on(steering, target.at, jump=jump), f"hunting {target.id}"


# Team, the second milestone: all go after the enemy that has taken the most fire.


def _move_on_team_target(bot: Auto, unit: Unit, known: list[Contact]) -> Contact | None:
    if bot._team_target and (known is bot._live or bot._team_target in known):
        return bot._team_target
    return _closest(bot, unit, known)


def _fire_on_team_target(
    bot: Auto, unit: Unit, mount: Mount, known: list[Contact]
) -> Contact | None:
    target, least = bot._team_target, bot._tuning.effective_chance or 1
    if target and hit_chance(bot.rules, unit, mount, line_to(unit, target)) >= least:
        return target
    return _nearest_shot(bot, unit, mount, known)


# Jumps: a pack that resupply is about to replace may as well be spent on the attack.


def _has_spare_pack(bot: Auto, unit: Unit, view: View) -> bool:
    return view.resupply_turn - view.turn < bot._tuning.jump_window and jump_packs(unit) > 0


# Antiair: long-range weapons put Aeros first. The rest fire at one only given a good shot.


def _move_on_aeros(bot: Auto, unit: Unit, known: list[Contact]) -> Contact | None:
    if aeros := bot._aeros:
        weapon, seen = bot._armament(unit).main, seen_by(unit, aeros)
        if seen and weapon and weapon.battle_range >= bot._tuning.long_range:
            return nearest(unit, seen)
        known = bot._live_tanks or (aeros if unit.design.flies else [])
    return _move_on_team_target(bot, unit, known)


def _fire_on_aeros(bot: Auto, unit: Unit, mount: Mount, known: list[Contact]) -> Contact | None:
    if bot._aeros:
        long_range = bot.rules.weapons[mount.weapon].battle_range >= bot._tuning.long_range
        least = 1 if long_range else bot._tuning.effective_chance or 1
        for aero in known:
            if aero.altitude and hit_chance(bot.rules, unit, mount, line_to(unit, aero)) >= least:
                return aero
    return _fire_on_team_target(bot, unit, mount, known)


def _with_loads(bot: Auto, unit: Unit) -> list[tuple[int, Mount, int]]:
    """An armament's ready mounts, and the hardpoints' loads, which fire only at Aeros."""
    rules, carried = bot.rules, guns(bot.rules, unit).items()
    return [
        (n, gun, rules.weapons[gun.weapon].energy) for n, gun in carried if can_fire(rules, gun)
    ]


def _load_missiles(bot: Auto, unit: Unit, view: View) -> tuple[str, ...] | None:
    if not bot._saw_aero_on:
        return None
    return loads_after_sighting(bot.rules, unit, view, bot._saw_aero_on)


# Tactics, which the article did not have: a second look at the move that it would have made.

_STRIDE = 3  # ranges that an enemy may well come in a move
_LIVELY = 2  # ranges moved from which a unit is hard to hit


def _simple_tactic(bot: Auto, unit: Unit, track: Track, known: list[Contact]) -> Tactic | None:
    """It sprints to the fight, watches for an enemy that keeps moving, and braces if it is slow."""
    weapon, enemy = bot._armament(unit).main, nearest(unit, known)
    if track.flights:
        return None
    apart = distance(track.at, enemy.at) // RANGE if enemy else 0
    seen = enemy.sighting if enemy and sees(unit, enemy) and not enemy.altitude else None
    if not (weapon and enemy) or apart > weapon.max_range + _STRIDE:
        wanted = Tactic.SPRINT
    elif seen and seen.moved >= _LIVELY * RANGE and apart > _STRIDE and weapon.can_watch:
        wanted = Tactic.OVERWATCH
    elif seen and distance(unit.at, track.at) < _LIVELY * RANGE and apart < weapon.max_range:
        wanted = Tactic.BRACE
    else:
        return None
    return wanted if wanted in tactics_for(bot.rules, unit) else None
