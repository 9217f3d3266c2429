"""What the menu, the client and the replay viewer have in common."""

import os
from pathlib import Path
from typing import TypeVar

from rich.console import Console
from textual.app import App
from textual.binding import Binding

from brg_tui.map.palette import GLYPHS_ONLY, palette_for

T = TypeVar("T")


class GameApp(App[T]):
    TITLE = "Battle Range"
    CSS_PATH = Path(__file__).parent / "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS = [Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True)]

    def __init__(self) -> None:
        colors = None if "NO_COLOR" in os.environ else Console(force_terminal=True).color_system
        self.palette = palette_for(colors)
        self.interrupted = False  # it was left by Ctrl-C or a signal, and not through its own keys
        super().__init__(ansi_color=self.palette is GLYPHS_ONLY)

    def action_interrupt(self) -> None:
        self.interrupted = True
        self.exit()
