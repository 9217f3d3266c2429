"""Beside the map: the selected unit, the list of enemies and friends, and the chief enemy."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from brg_auto.skills.targeting import nearest_first
from brg_engine.geometry import RANGE, distance
from brg_engine.labels import is_friend
from brg_engine.rulebook.gunnery import line_to
from brg_engine.types.rules import Tactic
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact
from brg_tui.look.colors import BAD, FAINT, FRIEND, GOOD, ORIGIN_COLORS, STRONG, WARN
from brg_tui.map.picture import contact_mark
from brg_tui.model.plans.fire import FirePlan
from brg_tui.model.plans.flight import FlightPlan
from brg_tui.model.plans.motion import MotionPlan
from brg_tui.model.words import (
    TACTIC_TAKEN,
    armament,
    arrow,
    part,
    ranges,
    reach,
    repairs_at_resupply,
)
from brg_tui.panels.panel import Panel, clickable, heading, health, ring

_TITLE = 14
_PAIRS = (("chassis", "control"), ("life_support", "reactor"), ("battery", "energy"))
_NAME = 9
_SHORT = {Tactic.BRACE: "brace", Tactic.SPRINT: "sprint", Tactic.OVERWATCH: "watch"}


class UnitPanel(Panel):
    """Its armor as a ring, then its internals, weapons and loads."""

    def lines(self) -> Iterator[Text]:
        unit = self.battle.unit
        if unit is None:
            yield Text("No units left", BAD)
            return
        title = Text(
            f"{unit.id}{arrow(unit.heading, flies=unit.design.flies)} {unit.design.name}", STRONG
        )
        if unit.id in self.battle.planner.group:
            others = len(self.battle.planner.together) - 1
            title.append(f" +{others}" if others > 0 else "").stylize("reverse")
        title.truncate(_TITLE, overflow="ellipsis", pad=True)
        if unit.design.flies:
            yield title + Text.assemble(("top ".rjust(8), FAINT), str(unit.mobility // RANGE))
            speed, altitude = f"{unit.moved // RANGE:>4}  ", f"{unit.altitude // RANGE:>2}"
            yield Text.assemble(("speed ", FAINT), speed, ("altitude", FAINT), altitude.rjust(3))
        else:
            yield title + Text.assemble(("move ".rjust(7), FAINT), ranges(unit.mobility))
        yield from ring(unit.armor, unit.design.armor, unit.last_hit, "*")
        for left, right in _PAIRS:
            yield Text.assemble(_gauge(unit, left), " ", _gauge(unit, right))
        yield from self._weapons(unit)
        counts = Counter(part(point.load) for point in unit.hardpoints if point.load)
        loads = [f"{count}× {load}".removeprefix("1× ") for load, count in counts.items()]
        if repairs_at_resupply(self.battle.rules):
            yield Text.assemble(("repair ", FAINT), f"{unit.repair_stock:<5}", ", ".join(loads))
            loads = []
        if extras := [*loads, *map(part, unit.design.systems)]:
            yield Text(", ".join(extras))

    def _weapons(self, unit: Unit) -> Iterator[Text]:
        for name in dict.fromkeys(mount.weapon for mount in unit.mounts):
            mounts = [mount for mount in unit.mounts if mount.weapon == name]
            working = [mount for mount in mounts if mount.points]
            weapon = self.battle.rules.weapons[name]
            count = f"{len(working)}/{len(mounts)}" if working != mounts else f"{len(mounts)}×"
            line = Text(f"{count} {part(name)}", "" if working == mounts else BAD)
            tail = Text(f" {reach(weapon)}", FAINT)
            if weapon.rounds:
                rounds = sum(mount.rounds for mount in working)
                left = Text(f"[{rounds}]", health(rounds, weapon.rounds * len(mounts)))
                is_tight = len(line) + len(tail) + len(left) >= self.size.width
                tail += Text(" " * (not is_tight)) + left
            line.truncate(max(_TITLE, self.size.width - len(tail)), overflow="ellipsis")
            yield line + tail


def _gauge(unit: Unit, name: str) -> Text:
    left = getattr(unit, name)
    full = getattr(unit.design, name, left)
    label = name.split("_")[0].ljust(8)
    hurt = left < full
    return Text.assemble((label, FAINT), (f"{left:>2}{'!' if hurt else ' '}", BAD if hurt else ""))


class ContactsPanel(Panel):
    """Known enemies, nearest first, and then the rest of the team."""

    def lines(self) -> Iterator[Text]:
        view, unit = self.battle.view, self.battle.unit
        if unit is None:
            return
        sees_all = any(not is_friend(other.id) for other in view.allies)
        if not sees_all:
            yield heading("Enemy       range  took" if view.contacts else "No enemy in sight")
        for contact in nearest_first(unit, view.contacts):
            yield clickable(self._contact(unit, contact), f"pick({view.contacts.index(contact)})")
        friends = [other for other in (*view.units, *view.allies) if other.id != unit.id]
        if friends:
            yield heading(f"{'Units' if sees_all else 'Team':12}range armor")
        for friend in friends:
            number = (*view.units, *view.allies).index(friend)
            yield clickable(self._friend(unit, friend), f"follow({number})")

    def _contact(self, unit: Unit, contact: Contact) -> Text:
        battle, plan = self.battle, self.battle.planner.plan
        design = battle.history.designs.get(contact.id)
        name = design.name if design else "lost" if contact.age else "relayed"
        name = f"^{name}" if contact.altitude else name
        if number := battle.history.drones.number_of(contact.id):
            name = f"Drone #{number}"
        color = FAINT if contact.age else BAD if contact.sighting else WARN
        if design and design.drone and not contact.age:
            color = ORIGIN_COLORS[design.drone]
        line = _row(contact_mark(contact).text, name, distance(unit.at, contact.at), color)
        if contact.age:
            line.append(f" {contact.age} ago".rjust(6), FAINT)
        elif contact.sighting and contact.sighting.tactic:
            line.append(_SHORT[contact.sighting.tactic].rjust(7), WARN)
        else:
            line.append(f"{contact.sighting.absorbed if contact.sighting else contact.dealt:>6}")
        if contact.id == (battle.planner.team_target or battle.view.team_target):
            line.append("*", f"bold {WARN}")
        if isinstance(plan, FirePlan) and plan.target == contact:
            line.stylize(f"bold reverse {WARN} on #200000", 0, 3 + _NAME)
        return line

    def _friend(self, unit: Unit, friend: Unit) -> Text:
        left, full = sum(friend.armor), sum(friend.design.armor)
        color = FRIEND if is_friend(friend.id) else BAD
        name = self.battle.person_in(friend) if self.size.width <= 30 else None
        line = _row(friend.id, name or friend.design.name, distance(unit.at, friend.at), color)
        line.append(f"{100 * left // max(1, full):>5}%", health(left, full))
        if friend.id in self.battle.planner.group:
            line.stylize("reverse", 0, 2)
        if friend.id in self.battle.planner.done:
            line.append("✓", GOOD)
        move = self.battle.planner.plans.get(friend.id)
        tactic = move.tactic if isinstance(move, MotionPlan) else friend.tactic
        if self.size.width > 30 and tactic:
            line.append(f" {_SHORT[tactic]}", WARN)
        elif self.size.width > 30 and friend not in self.battle.view.units:
            line.append(f" {self.battle.names[friend.seat]}", FAINT)
        return line


def _row(label: str, name: str, apart: int, color: str) -> Text:
    line = Text.assemble((f"{label:<3}{name}", color))
    line.truncate(3 + _NAME, overflow="ellipsis", pad=True)
    return line.append(f"{round(apart / RANGE):>5}")


class EnemyPanel(Panel):
    def lines(self) -> Iterator[Text]:
        """The target or else the nearest, with the facing that it shows the player marked."""
        battle, plan = self.battle, self.battle.planner.plan
        unit = plan.moved_unit if isinstance(plan, MotionPlan | FlightPlan) else battle.unit
        if unit is None:
            return
        target = [plan.target] if isinstance(plan, FirePlan) and plan.target else []
        for contact in target + nearest_first(unit, battle.view.contacts):
            if seen := contact.sighting:
                tactic = f" {TACTIC_TAKEN[seen.tactic]}" if seen.tactic else ""
                name = seen.design.name + " drone" * bool(seen.design.drone)
                yield Text.assemble((f"{contact.id} {name}", f"bold {BAD}"), (tactic, WARN))
                shown = line_to(unit, contact).facing
                if not seen.design.drone:
                    yield from ring(seen.armor, seen.design.armor, shown, ">")
                for weapons in armament(seen.design, battle.rules).split(", "):
                    yield Text(weapons, FAINT)
                return
