"""Known enemies, nearest first, and then the rest of the team."""

from collections.abc import Iterator

from rich.text import Text

from brg_auto.tactics.targeting import nearest_first
from brg_engine.geometry import RANGE, distance
from brg_engine.types.units import Unit
from brg_engine.types.views import Contact
from brg_tui.colors import BAD, FAINT, FRIEND, GOOD, ORIGIN_COLORS, WARN
from brg_tui.map.marks import contact_mark
from brg_tui.model.fire_plan import FirePlan
from brg_tui.panels.panel import Panel, clickable, heading, health

_NAME = 9


class ContactsPanel(Panel):
    def lines(self) -> Iterator[Text]:
        view, unit = self.battle.view, self.battle.unit
        if unit is None:
            return
        sees_all = any(not other.id.isdigit() for other in view.allies)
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
        design = battle.designs.get(contact.id)
        name = design.name if design else "lost" if contact.age else "relayed"
        name = f"^{name}" if contact.altitude else name
        color = FAINT if contact.age else BAD if contact.sighting else WARN
        if design and design.drone and not contact.age:
            color = ORIGIN_COLORS[design.drone]
        line = _row(contact_mark(contact).text, name, distance(unit.at, contact.at), color)
        if contact.age:
            line.append(f"{contact.age} ago".rjust(6), FAINT)
        else:
            line.append(f"{contact.sighting.absorbed if contact.sighting else contact.dealt:>6}")
        if contact.id == (battle.planner.team_target or battle.view.team_target):
            line.append("*", f"bold {WARN}")
        if isinstance(plan, FirePlan) and plan.target == contact:
            line.stylize(f"bold reverse {WARN} on #200000", 0, 3 + _NAME)
        return line

    def _friend(self, unit: Unit, friend: Unit) -> Text:
        left, full = sum(friend.armor), sum(friend.design.armor)
        color = FRIEND if friend.id.isdigit() else BAD
        line = _row(friend.id, friend.design.name, distance(unit.at, friend.at), color)
        line.append(f"{100 * left // max(1, full):>5}%", health(left, full))
        if friend.id in self.battle.group:
            line.stylize("reverse", 0, 2)
        if friend.id in self.battle.planner.done:
            line.append("✓", GOOD)
        elif self.size.width > 30:
            line.append(f"  {self.battle.names[friend.seat]}", FAINT)
        return line


def _row(label: str, name: str, apart: int, color: str) -> Text:
    line = Text.assemble((f"{label:<3}{name}", color))
    line.truncate(3 + _NAME, overflow="ellipsis", pad=True)
    return line.append(f"{round(apart / RANGE):>5}")
