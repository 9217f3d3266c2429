"""The latest of the log, where the screen has room for it."""

from collections.abc import Iterator

from rich.text import Text

from brg_tui.colors import FAINT
from brg_tui.panels.panel import TONES, Panel

_TURNS = 5


class LogPanel(Panel):
    def lines(self) -> Iterator[Text]:
        """Newest turn first, with what concerns the player at the top of it."""
        for turn, lines in list(reversed(self.battle.log.items()))[:_TURNS]:
            for line in sorted(lines, key=lambda line: line.tone):
                yield Text.assemble((f"{turn:>2} ", FAINT), (line.text, TONES[line.tone]))
