"""Shown until the match starts."""

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Footer, Static

from brg_protocol.messages import Lobby
from brg_tui.panels.panel import BAD, FAINT, STRONG


class WaitingScreen(Screen[None]):
    BINDINGS = [Binding("q,escape", "app.quit", "Quit", key_display="q")]

    def __init__(self) -> None:
        super().__init__()
        self._card = Static("Taking a seat…", classes="card")
        self._card.border_title = "Battle Range"

    def compose(self) -> ComposeResult:
        yield self._card
        yield Footer(compact=True, show_command_palette=False)

    def show(self, lobby: Lobby) -> None:
        free = lobby.seats - len(lobby.players)
        text = Text.assemble((lobby.map, STRONG), f": waiting for {free} more\n")
        for player in lobby.players:
            text.append(f"\nTeam {player.team}  ", FAINT).append(player.name)
            text.append("  bot" if player.bot else "", FAINT)
        self._card.update(text)

    def show_outage(self, reason: str) -> None:
        self._card.update(Text(f"Trying again: {reason}", BAD))
