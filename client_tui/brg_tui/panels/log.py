"""The latest of the log, where the screen has room for it."""

from collections.abc import Iterator

from rich.text import Text

from brg_tui.panels.panel import FAINT, TONES, Panel


class LogPanel(Panel):
    def lines(self) -> Iterator[Text]:
        """Newest turn first, with what concerns the player at the top of it."""
        for turn, lines in list(reversed(self.battle.log.items()))[:3]:
            yield Text(f"Turn {turn}", FAINT)
            for line in sorted(lines, key=lambda line: not line.brief):
                yield Text(line.text, TONES[line.tone])
