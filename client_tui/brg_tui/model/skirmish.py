"""The solo battle that the player has set up. Each choice is a preference, so it is remembered."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from brg_engine.errors import InputError
from brg_engine.modes import MODES
from brg_engine.rulebook.designs import aeros_in_words, price
from brg_engine.types.bounds import THOUSANDTHS
from brg_engine.types.maps import Map
from brg_engine.types.rules import Rules
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint, Design, HullType
from brg_maps.catalog import (
    DEFAULT_BUDGET,
    choose_map,
    load_blueprint,
    load_rules,
    mixed_squad,
    stock_rulesets,
)
from brg_maps.misfits import NOT_ALLOWED, Misfit, aero_misfit, find_misfit
from brg_protocol.commands import Options
from brg_tui.model.words import turns
from brg_tui.profile.preferences import MOST_UNITS, Profile


class Trouble(NamedTuple):
    """Why the battle cannot begin."""

    misfit: Misfit
    design: str | None = None  # the one to look at in the hangar, if that could help


class Skirmish:
    """Reading a file raises InputError. `trouble` reports the same without raising."""

    def __init__(self, profile: Profile, mode: Mode | None = None) -> None:
        """With a `mode`, the remembered one is left as it is."""
        self._profile, self._wanted, self._mode = profile, profile.preferences, mode
        self.reload()

    def reload(self) -> None:
        """Each file is read once, until this is called."""
        find = self._profile.shelf.resolve
        self._rules: Callable[[str], Rules] = cache(lambda n: load_rules(find("ruleset", n)))
        self._map: Callable[[str], Map | None] = cache(lambda n: choose_map(find("map", n)))
        self.blueprint: Callable[[str], Blueprint] = cache(
            lambda name: load_blueprint(find("design", name))
        )

    @property
    def mode(self) -> Mode:
        return self._mode or self._wanted.mode

    @property
    def is_alone(self) -> bool:
        """Against waves, the player has one unit and no allies."""
        return MODES[self.mode].waves

    @property
    def squad(self) -> list[str]:
        return self._wanted.squad[:1] if self.is_alone else self._wanted.squad

    @property
    def allies(self) -> int:
        return 0 if self.is_alone else self._wanted.allies

    @property
    def sides(self) -> str:
        """In units, as in `3 against 3`."""
        units = len(self.squad)
        return f"{units * (1 + self.allies)} against {units * self._wanted.enemies}"

    @property
    def map_name(self) -> str:
        return self._wanted.map if MODES[self.mode].any_map else MODES[self.mode].map

    @property
    def map(self) -> Map | None:
        """None is a new one for each match."""
        return self._map(self.map_name)

    @property
    def rules(self) -> Rules:
        return self._rules(self._wanted.rules)

    @property
    def options(self) -> Options:
        seats = 1 if self.is_alone else 1 + self.allies + self._wanted.enemies
        units = len(self.squad)
        return Options(self.map_name, seats, 2, units, DEFAULT_BUDGET, 0, False, self.mode)

    def rulesets(self) -> list[str]:
        return [*stock_rulesets(), *self._profile.shelf.files("ruleset")]

    def design(self, name: str) -> Design:
        return price(self.blueprint(name), self.rules)

    def choose(self, slot: int, design: str) -> None:
        squad = self._wanted.squad
        squad[slot] = design
        self._remember(squad)

    def resize(self, step: int) -> None:
        """A new unit is of a design that the squad lacks."""
        squad = self._wanted.squad
        self._remember(mixed_squad(max(1, min(MOST_UNITS, len(squad) + step)), squad))

    def replace_lost_designs(self) -> None:
        """For those that were renamed or deleted."""
        known, squad = self._profile.shelf.names("design"), self._wanted.squad
        if len(kept := [name for name in squad if name in known]) < len(squad):
            self._remember(mixed_squad(len(squad), kept))

    def misfit(self, name: str) -> Misfit | None:
        try:
            blueprint = self.blueprint(name)
        except InputError as error:
            return Misfit("unreadable", str(error))
        if self.is_alone and blueprint.hull is HullType.AERO:
            return Misfit(
                NOT_ALLOWED, f"{blueprint.name} is an Aero, and the Gauntlet is for tanks"
            )
        return find_misfit(blueprint, self.rules, DEFAULT_BUDGET, load_rules())

    def trouble(self) -> Trouble | None:
        try:
            MODES[self.mode].check(self.map)
            limit, misfits = self.rules.aero_limit, {name: self.misfit(name) for name in self.squad}
        except InputError as error:
            return Trouble(Misfit("unreadable", str(error)))
        for name, misfit in misfits.items():
            if misfit:
                return Trouble(misfit, name)
        misfit = aero_misfit(sum(self.design(name).flies for name in self.squad), limit)
        return misfit and Trouble(misfit._replace(fits_standard=True))

    def _remember(self, squad: list[str]) -> None:
        self._profile.change(design=squad[0], squadmates=squad[1:])


def about_rules(rules: Rules, mode: Mode) -> str:
    """What sets a ruleset apart in this mode, in one line."""
    parts = [f"tactics ({', '.join(rules.tactics)})" if rules.tactics else "no tactics"]
    if rules.aero_limit is not None and not MODES[mode].waves:
        parts.append(f"{aeros_in_words(rules.aero_limit)} a team")
    if not (MODES[mode].has_objectives or MODES[mode].waves):
        parts += ["supply drops"] * (rules.drops is not None)
        parts += [f"repairs every {turns(rules.resupply.every)}"] * (rules.resupply.repair > 0)
        if rules.mechanics.closing_field:
            parts.append(f"a field that closes from turn {rules.closing.start}")
        parts.append(f"up to {turns(rules.turn_limit)}")
    return f"{rules.name}: {', '.join(parts)}."


def cost_of(design: Design) -> int:
    """Rounded up, so that one which is over the budget never looks within it."""
    return -(-design.cost // THOUSANDTHS)
