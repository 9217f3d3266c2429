"""What the hangar measures designs by: a budget, and one of several rulesets."""

from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.catalog import DEFAULT_BUDGET, stock_rulesets
from brg_maps.misfits import Quote, quote
from brg_tui.model.choices import cycle


class Limits:
    """The player may change the budget and the rules, so a game from the hangar reads them back."""

    def __init__(
        self, rules: Rules | None = None, budget: int = DEFAULT_BUDGET, ruleset: str = ""
    ) -> None:
        """The rules are Blitz unless others are given. `ruleset` is the name of a player's own."""
        self._rulesets = dict(stock_rulesets())
        if rules and rules not in self._rulesets.values():
            self._rulesets = {**self._rulesets, ruleset: rules}
        self.budget = budget
        # What `--rules` calls the rules that are in use.
        self.ruleset = next(name for name, each in self._rulesets.items() if rules in (None, each))

    @property
    def rules(self) -> Rules:
        return self._rulesets[self.ruleset]

    @property
    def next_rules(self) -> Rules:
        return self._rulesets[self._after(1)]

    def switch(self) -> None:
        self.ruleset = self._after(1)

    def quotes(self, blueprint: Blueprint) -> list[Quote]:
        """One for each ruleset, beginning with the one in use."""
        names = map(self._after, range(len(self._rulesets)))
        return [quote(blueprint, self._rulesets[name], self.budget) for name in names]

    def _after(self, steps: int) -> str:
        return cycle(list(self._rulesets), self.ruleset, steps)
