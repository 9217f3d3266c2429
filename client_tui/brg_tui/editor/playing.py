"""A battle on the map that is being edited. It leaves no replay, and nothing in the record."""

from textual.binding import Binding

from brg_engine.types.views import Result
from brg_lab.practice import Practice
from brg_tui.battle.practice import PracticeScreen
from brg_tui.battle.results import ResultsScreen
from brg_tui.dialogs.prompt import Confirm
from brg_tui.keyboard.bindings import back


class TryoutScreen(PracticeScreen):
    def __init__(self, match: Practice) -> None:
        super().__init__(match)
        self.battle.players.solo = True

    def show_result(self, result: Result) -> None:
        self.app.push_screen(_Outcome(self.battle, result), lambda _: self._leave(True))

    def action_leave(self) -> None:
        self.app.push_screen(Confirm("Go back to the editor?"), self._leave)

    def _leave(self, is_sure: bool | None) -> None:
        if is_sure:
            self.dismiss(None)


class _Outcome(ResultsScreen, inherit_bindings=False):
    BINDINGS = [
        Binding("l", "log", "Log"),
        back(label="Editor"),
    ]
