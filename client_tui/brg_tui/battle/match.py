"""The Match dialog, with its pause, draw and surrender, and the notice that a bot has the seat."""

from collections.abc import Iterator
from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.screen import ModalScreen
from textual.widgets import Static

from brg_protocol.commands import Call, Control
from brg_protocol.messages import Player, Roster
from brg_tui.dialogs.prompt import Confirm
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import BAD, FAINT, FRIEND, STRONG, WARN
from brg_tui.model.battle import Battle
from brg_tui.model.controls import WORDINGS, controls_for, tally, whereabouts
from brg_tui.model.players import Players
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_LOOK_SECONDS = 0.1


class MatchScreen(ModalScreen[None]):
    """Its rows stay as they were when it opened, so that none moves under the player's Enter."""

    BINDINGS = [close("k")]

    def __init__(self, players: Players, roster: Roster) -> None:
        super().__init__()
        self._players, self._roster = players, roster
        self._form, self._note = Form(self._rows, label=16), Static(id="about")

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="card prompt", can_focus=False):
            yield Static(Text("Match\n", STRONG))
            yield self._form
            if not self._players.solo:
                yield self._note
                yield Static(Text("\n").join(_teams(self._roster)))
        yield KeyBar()

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(row.note if row else "", FAINT))

    def _rows(self) -> Iterator[Row]:
        me, votes = self._players.me, {vote.control: vote for vote in self._roster.votes}
        for control in controls_for(self._roster, solo=self._players.solo):
            words, vote = WORDINGS[control], votes.get(control)
            is_own = bool(vote and me and vote.caller == me.name)
            state = ""
            if vote:
                state = (
                    f"{tally(vote)}: {'take it back' if is_own else f'agree with {vote.caller}'}"
                )
            call = partial(self._call, control, agree=not is_own)
            yield Row(words.label, state, activate=call, note=words.about)

    def _call(self, control: Control, *, agree: bool) -> None:
        def answered(sure: bool | None) -> None:
            if sure:
                self._players.command(Call(control, agree))
                self.dismiss()

        if not self.is_active:  # a second Enter, close behind the first
            return
        if agree and (question := WORDINGS[control].question):
            self.app.push_screen(Confirm(question), answered)
        else:
            answered(True)


def _teams(roster: Roster) -> Iterator[Text]:
    def named(player: Player) -> Text:
        notes = ["you" * (player.id == roster.you), "creator" * (player.id == roster.creator)]
        note = ", ".join(filter(None, [*notes, whereabouts(player)]))
        return Text.assemble(player.name, (f" ({note})" * bool(note), FAINT))

    own = next((player.team for player in roster.players if player.id == roster.you), None)
    for team in sorted({player.team or 0 for player in roster.players}):
        names = Text(", ").join(named(one) for one in roster.players if one.team == team)
        yield Text.assemble((f"Team {team}: ", FRIEND if team == own else BAD), names)
    if roster.spectators:
        yield Text.assemble(("Watching: ", FAINT), Text(", ").join(map(named, roster.spectators)))


class IdleScreen(ModalScreen[None]):
    """It takes every key and click, so that the one which wakes the player gives no order."""

    def __init__(self, battle: Battle) -> None:
        super().__init__()
        self._battle = battle

    def compose(self) -> ComposeResult:
        yield Static(
            Text.assemble(
                ("A bot is playing for you, since your clock kept running out.\n", f"bold {WARN}"),
                ("Press any key, or click, to take your seat back.", STRONG),
            ),
            id="idle",
        )

    def on_mount(self) -> None:
        self.set_interval(_LOOK_SECONDS, self._close_if_over)

    def on_key(self, event: events.Key) -> None:
        event.stop()
        self.on_click()

    def on_click(self) -> None:
        if self._battle.is_idle:
            self._battle.come_back()
        self._close_if_over()

    def _close_if_over(self) -> None:
        if self.is_active and not self._battle.is_idle:
            self.dismiss()
