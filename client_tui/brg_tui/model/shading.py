"""The danger of every cell to one tank, worked out only for the cells that are asked about.

It counts the enemies on the ground, and none of their jumps, since an Aero or a jump can reach
almost any cell. Overwatch fires on the way to a cell, so it counts only within the tank's reach.
"""

from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from brg_engine.geometry import RANGE, Cell, Point, center_of, distance
from brg_engine.rulebook.ground import Ground
from brg_engine.rulebook.sight import can_see
from brg_engine.rulebook.tactics import cone_of
from brg_engine.rulebook.threats import threat_along, threat_on_the_way, worst_threats
from brg_engine.types.lines import Line
from brg_engine.types.rules import STEALTH, Delivery
from brg_engine.types.units import Facing, Unit
from brg_tui.model.enemies import Enemies
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import has_overwatch

_GRAIN = RANGE // 4  # lengths are rounded up to this, so that few volleys need working out
_LEVELS = 9
_ROUND = 5  # a step is a multiple of this much damage


class Shade(NamedTuple):
    damage: int  # to expect, if each enemy makes its best move against this cell
    level: int  # the same in the shading's steps, from 0 to 9
    hidden: bool  # from every enemy, where it is now


class _Shooter:
    """One enemy, with each place that it might fire from."""

    def __init__(self, ground: Ground, stances: tuple[Unit, ...], unit: Unit) -> None:
        weapons = [ground.rules.weapons[mount.weapon] for mount in stances[0].mounts]
        self.at = stances[0].at
        self._ground = ground
        self._stances = stances
        self._unit = unit
        self._lobs = any(weapon.delivery is Delivery.INDIRECT for weapon in weapons)
        self._shakes = any(weapon.shake for weapon in weapons)
        self._range = max((weapon.max_range for weapon in weapons), default=0) * RANGE
        self._reach = self._range + max(distance(self.at, way.at) for way in stances)
        self._volleys: dict[tuple[object, int, int, int, bool], int] = {}

    @property
    def most(self) -> int:
        """From its best range, at a tank that has moved a little."""
        lengths = range(RANGE, self._range + 1, RANGE)
        return max((self._volley(self._stances[0], n, RANGE, True) for n in lengths), default=0)

    def worst(self, place: Point, moved: int) -> int:
        """Sight is what takes time, so it is traced from the best places first."""
        if distance(self.at, place) > self._reach:
            return 0
        lines = [(way, -(-distance(way.at, place) // _GRAIN) * _GRAIN) for way in self._stances]
        blind = max(self._volley(*line, moved, False) for line in lines) if self._lobs else 0
        aimed = [(self._volley(way, apart, moved, True), way.at) for way, apart in lines]
        for damage, eye in sorted(aimed, reverse=True):
            if damage <= blind or _sees(self._ground, eye, place, self._unit):
                return max(damage, blind)
        return blind

    def on_the_way(self, move: MotionPlan, supposed: frozenset[str]) -> int:
        """Its overwatch. A supposed move has one only if the player gave it that tactic."""
        enemy, ground = self._stances[0], self._ground
        if not move.moments or distance(self.at, move.unit.at) > self._range + _length(move):
            return 0
        if enemy.id in supposed:
            shot = cone_of(ground.rules, enemy) and threat_on_the_way(ground, enemy, move.moments)
            return shot.expected if shot else 0
        threats = worst_threats(ground, (enemy,), move.moved_unit, move.moments).values()
        return max((threat.expected for threat in threats if threat.tactic), default=0)

    def _volley(self, way: Unit, apart: int, moved: int, seen: bool) -> int:
        if (key := (way.tactic, way.moved * self._shakes, apart, moved, seen)) not in self._volleys:
            unit = self._unit
            line = Line(
                way.at, way.at, apart, 0, Facing.FRONT, moved, False, seen, unit.dust, unit.tactic
            )
            threat = threat_along(self._ground.rules, way, unit, line)
            self._volleys[key] = threat.expected if threat else 0
        return self._volleys[key]


class Shading:
    """The tank is taken to drive straight to each cell, and to show its front there.

    One whose tactic holds it still is taken to have stood there all along.
    """

    def __init__(
        self,
        plan: MotionPlan,
        enemies: tuple[tuple[Unit, ...], ...],
        supposed: frozenset[str],
        eyes: tuple[Point, ...],
    ) -> None:
        """The plan has no goal. `enemies` has each one's stances, and `eyes` where each stands."""
        ground, unit = plan.ground, plan.mover
        self._plan = plan
        self._supposed = supposed
        self._watched = plan.reach if has_overwatch(ground.rules) else frozenset()
        self._eyes = eyes
        self._ground = ground
        self._unit = unit
        self._shooters = [_Shooter(ground, stances, unit) for stances in enemies]
        self._most_evasion = 0 if plan.is_rooted else ground.rules.fire.evasion_ranges * RANGE
        self._shades: dict[Cell, Shade] = {}
        # The damage of one level. It suits these enemies, or three would paint all the map alike.
        # It leaves out the tactic, so that choosing one visibly changes the digits.
        plain = replace(unit, tactic=None, dust=0)
        most = sum(_Shooter(ground, stances, plain).most for stances in enemies)
        self.step = _ROUND * max(1, -(-most // (100 * _LEVELS * _ROUND)))

    def at(self, cell: Cell) -> Shade:
        if cell not in self._shades:
            place = center_of(cell)
            moved = min(self._most_evasion, distance(self._unit.at, place) // _GRAIN * _GRAIN)
            move = self._plan.going_to(cell) if cell in self._watched else None
            worst = (
                max(each.worst(place, moved), each.on_the_way(move, self._supposed) if move else 0)
                for each in self._shooters
            )
            damage = -(-sum(worst) // 100)
            level = max(min(1, damage), min(_LEVELS, round(damage / self.step)))
            hidden = not any(_sees(self._ground, eye, place, self._unit) for eye in self._eyes)
            self._shades[cell] = Shade(damage, level, hidden)
        return self._shades[cell]


def _length(move: MotionPlan) -> int:
    """How far from its start the move ever gets."""
    return max(distance(move.unit.at, at) for at in move.track.path)


def _sees(ground: Ground, eye: Point, place: Point, unit: Unit) -> bool:
    return can_see(ground, eye, place, stealthy=STEALTH in unit.design.systems and not unit.fired)


def shading_for(plan: MotionPlan, enemies: Enemies) -> Shading | None:
    """None if no enemy is known on the ground."""
    supposed = {name: guess.moved_unit for name, guess in enemies.guesses.items()}
    eyes = tuple(supposed.get(name, enemies.known[name].unit).at for name in enemies.movable)
    stances = tuple(
        (supposed[enemy.unit.id],) if enemy.unit.id in supposed else tuple(enemy.stances)
        for enemy in enemies.threatening(plan.unit.at)
        if not enemy.unit.run
    )
    aimless = plan.blank().jumping() if plan.jump else plan.blank().using(plan.tactic)
    return _shading(aimless, stances, frozenset(supposed), eyes) if eyes else None


_shading = lru_cache(maxsize=16)(Shading)
