"""The hangar's editor, for a tank of the squad: it is paid for in salvage, and saves no file."""

from collections.abc import Iterator

from rich.text import Text
from textual import work
from textual.binding import Binding

from brg_engine.errors import InputError
from brg_engine.types.units import Blueprint
from brg_lab.campaign import workshop
from brg_lab.campaign.run import Run
from brg_maps.misfits import Quote
from brg_tui.hangar.editor import Editor
from brg_tui.hangar.limits import Limits
from brg_tui.look.colors import BAD, PRIZE, STRONG
from brg_tui.profile.designs import Entry
from brg_tui.widgets.form import Row


class _RunLimits(Limits):
    def quotes(self, blueprint: Blueprint) -> list[Quote]:
        return super().quotes(blueprint)[:1]


class RefitScreen(Editor):
    """Answers only with a design that `workshop.refit` will take."""

    BINDINGS = [Binding("s", "save", "Pay")]

    def __init__(self, run: Run, slot: int) -> None:
        self._campaign, self._slot = run, slot
        blueprint = run.squad[slot].blueprint
        limits = _RunLimits(run.world.rules, workshop.refit_budget(run, slot))
        super().__init__(limits, blueprint, Entry("", blueprint))

    def entitle(self, subject: Text) -> None:
        run = self._campaign
        member = run.squad[self._slot]
        cost = workshop.refit_price(member, self._draft.blueprint, run.world.rules)
        bill = f" · this refit costs {cost} of your {run.salvage} salvage"
        self._title.update(
            Text.assemble((member.name, STRONG), (bill, BAD if cost > run.salvage else PRIZE))
        )

    def action_rules(self) -> None:
        """A run has one ruleset."""

    @work
    async def action_save(self) -> None:
        try:
            workshop.refit(self._campaign, self._slot, self._draft.blueprint)
        except InputError as error:
            self._say(str(error), BAD)
            self._forms[0].redraw()
        else:
            self.dismiss(Entry("", self._draft.blueprint))

    def _body(self) -> Iterator[Row]:
        return (row for row in super()._body() if row.label not in ("Name…", "Hull"))
