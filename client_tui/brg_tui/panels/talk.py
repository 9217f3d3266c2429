"""Hints, chat, pings and word from the server."""

from collections.abc import Iterator

from rich.text import Text

from brg_engine.geometry import cell_of
from brg_protocol.messages import Remark
from brg_tui.colors import FRIEND, STRONG, WARN
from brg_tui.panels.panel import Panel, clickable

_LINES = 2


class TalkPanel(Panel):
    """Lies over the top of the map, for as long as there is something new."""

    FITS_ITS_TEXT = True

    def lines(self) -> Iterator[Text]:
        company, keys = self.battle.company, self.battle.preferences.key_names
        if self.battle.hint and self.battle.preferences.hints:
            yield Text.assemble(("Hint: ", f"bold {WARN}"), self.battle.hint)
        yield from map(remark_text, company.fresh_remarks()[-_LINES:])
        if asker := company.asker:
            yield Text.assemble(
                (f"{asker.name} asks to watch team {asker.team}: ", WARN),
                clickable(Text(f"{keys['allow']} allow", STRONG), "answer(True)"),
                " · ",
                clickable(Text(f"{keys['refuse']} refuse", STRONG), "answer(False)"),
            )

    def redraw(self) -> None:
        super().redraw()
        self.display = bool(self._shown)


def remark_text(remark: Remark) -> Text:
    if remark.name is None:
        return Text(f"* {remark.text}", WARN)
    if remark.at:
        return Text(f"{remark.name} pings {cell_of(remark.at)}", FRIEND)
    speaker = f"{remark.name} (team): " if remark.team_only else f"{remark.name}: "
    return Text.assemble((speaker, FRIEND if remark.team_only else STRONG), remark.text)
