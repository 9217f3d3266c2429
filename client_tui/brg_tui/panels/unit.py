"""The selected unit: its armor as a ring, then its internals, weapons and loads."""

from collections import Counter
from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import RANGE
from brg_engine.types.units import Unit
from brg_tui.colors import BAD, FAINT, STRONG
from brg_tui.panels.panel import Panel, health
from brg_tui.panels.ring import ring
from brg_tui.words import arrow, part, ranges, reach

_TITLE = 14
_PAIRS = (("chassis", "control"), ("life_support", "reactor"), ("battery", "energy"))


class UnitPanel(Panel):
    def lines(self) -> Iterator[Text]:
        unit = self.battle.unit
        if unit is None:
            yield Text("No units left", BAD)
            return
        title = Text(
            f"{unit.id}{arrow(unit.heading, flies=unit.design.flies)} {unit.design.name}", STRONG
        )
        if unit.id in self.battle.group:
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
        yield Text.assemble(("repair ", FAINT), f"{unit.repair_stock:<5}", ", ".join(loads))
        if unit.design.systems:
            yield Text(", ".join(map(part, unit.design.systems)))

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
                tail.append(f" [{rounds}]", health(rounds, weapon.rounds * len(mounts)))
            line.truncate(max(_TITLE, self.size.width - len(tail)), overflow="ellipsis")
            yield line + tail


def _gauge(unit: Unit, name: str) -> Text:
    left = getattr(unit, name)
    full = getattr(unit.design, name, left)
    label = name.split("_")[0].ljust(8)
    hurt = left < full
    return Text.assemble((label, FAINT), (f"{left:>2}{'!' if hurt else ' '}", BAD if hurt else ""))
