"""What Tactician infers about each enemy that a view does not tell: energy, rounds and wounds."""

from typing import Any

from msgspec.structs import replace

from battlerange import (
    RANGE,
    Bot,
    Contact,
    Fired,
    Forward,
    Sim,
    Turn,
    Unit,
    View,
    bearing,
    distance,
)

OLDEST = 3  # turns for which an enemy that is out of sight stays in the simulations
REACTORS_SHARE = 0.7  # of the damage that gets inside


def id_of(letters: str) -> str:
    """In a Sim, contact B is its own team's unit 2, and that team calls our unit 2 B."""
    return str(sum((ord(c) - ord("A") + 1) * 26**n for n, c in enumerate(reversed(letters))))


class Dossier:
    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.units: dict[str, Unit] = {}  # the best guess at each enemy, by its id in a Sim
        self.resupply_turn = 0

    def guesses(self, view: View) -> dict[str, dict[str, Any] | None]:
        """For `Sim.from_view`."""
        return {contact.id: self._guess(contact, view) for contact in view.contacts}

    def _guess(self, contact: Contact, view: View) -> dict[str, Any] | None:
        unit = self.units.get(id_of(contact.id))
        if contact.age > OLDEST or (contact.altitude and not contact.sighting):
            return None
        if unit is None or (contact.sighting and contact.sighting.design != unit.design):
            if contact.sighting and contact.sighting.moved:  # which drains a battery
                return {"energy": contact.sighting.design.reactor}
            return None if contact.age else {}
        fields = ["energy", "reactor", "mounts", "hardpoints"]
        if not contact.sighting:
            fields += ["design", "team", "armor", "heading"]
        if contact.age:
            is_exposed = any(self.bot.can_see(own.at, unit.at) for own in view.units if own.is_tank)
            if is_exposed and "stealth" not in unit.design.systems:
                return None  # it cannot be where it was expected
            fields.append("at")
        return {field: getattr(unit, field) for field in fields}

    def keep(self, sim: Sim) -> None:
        """The Sim has joined the guesses to what is in sight."""
        self.units |= {unit.id: unit for unit in sim.units if unit.team != self.bot.briefing.team}

    def note_moves(self, view: View, expected: dict[str, list[Unit]]) -> None:
        """`expected` has each enemy after each move that was foreseen, likeliest first."""
        for contact in view.contacts:
            name = id_of(contact.id)
            if name not in expected:
                continue
            nearest = min(expected[name], key=lambda unit: distance(unit.at, contact.at))
            if contact.age:
                self.units[name] = expected[name][0]
            elif distance(nearest.at, contact.at) < RANGE // 2:
                self.units[name] = nearest
            else:
                self.units[name] = self._surprised(self.units[name], contact)

    def _surprised(self, unit: Unit, contact: Contact) -> Unit:
        """It is taken to have driven straight there, or to have jumped if that is too far."""
        length, seen = distance(unit.at, contact.at), contact.sighting
        if length > unit.mobility * 1.3 and seen and not seen.tactic:
            unit = spent_pack(unit)
        moved = self.bot.after(unit, [Turn(bearing(unit.at, contact.at)), Forward(length)])
        return replace(moved, at=contact.at)

    def note_shots(self, view: View) -> None:
        for shot in view.events:
            if not isinstance(shot, Fired):
                continue
            is_gun = shot.weapon in self.bot.rules.weapons  # and not a strike from a crate
            if shot.attacker and shot.weapon and is_gun and (unit := self._enemy(shot.attacker)):
                self.units[unit.id] = self._fired(unit, shot.weapon)
            if shot.target and shot.facing is not None and (unit := self._enemy(shot.target)):
                self.units[unit.id] = _struck(unit, shot.facing, shot.damage)
        if view.resupply_turn > self.resupply_turn:
            self.units = {name: self._resupplied(unit) for name, unit in self.units.items()}
            self.resupply_turn = view.resupply_turn

    def _enemy(self, label: str) -> Unit | None:
        return None if label.isdigit() else self.units.get(id_of(label))

    def _fired(self, unit: Unit, weapon: str) -> Unit:
        mounts = list(unit.mounts)
        loaded = [n for n, mount in enumerate(mounts) if mount.weapon == weapon and mount.rounds]
        if loaded:
            fullest = max(loaded, key=lambda n: mounts[n].rounds)
            mounts[fullest] = replace(mounts[fullest], rounds=mounts[fullest].rounds - 1)
        energy = max(0, unit.energy - self.bot.rules.weapons[weapon].energy)
        return replace(unit, mounts=tuple(mounts), energy=energy)

    def _resupplied(self, unit: Unit) -> Unit:
        design = unit.design
        full = zip(unit.mounts, design.rounds, strict=True)
        return replace(
            unit,
            mounts=tuple(replace(mount, rounds=rounds) for mount, rounds in full),
            hardpoints=tuple(replace(point, load=point.next_load) for point in unit.hardpoints),
            reactor=design.reactor if self.bot.rules.resupply.repair else unit.reactor,
        )


def spent_pack(unit: Unit) -> Unit:
    points = list(unit.hardpoints)
    for index, point in enumerate(points):
        if point.load == "jump-pack":
            points[index] = replace(point, load=None)
            break
    return replace(unit, hardpoints=tuple(points))


def _struck(unit: Unit, facing: int, damage: int) -> Unit:
    armor = list(unit.armor)
    through = max(0, damage - armor[facing])
    armor[facing] -= damage - through
    reactor = max(1, unit.reactor - round(through * REACTORS_SHARE))
    energy = min(unit.energy, reactor + unit.battery)
    return replace(unit, armor=tuple(armor), reactor=reactor, energy=energy)
