"""A trial: bots play in a thread, and the results are shown as they come in."""

from collections.abc import Callable, Iterator
from functools import partial

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.screen import ModalScreen
from textual.widgets import Static
from textual.worker import get_current_worker

from brg_engine.errors import InputError
from brg_tui.keyboard.bindings import close
from brg_tui.look.colors import BAD
from brg_tui.model.words import capital
from brg_tui.widgets.key_bar import KeyBar


class TrialScreen(ModalScreen[None]):
    BINDINGS = [close("enter", "t")]

    def __init__(self) -> None:
        super().__init__()
        self._table = Static(Text("\n").join(self.lines()), classes="card prompt")

    def play(self, is_unwanted: Callable[[], bool]) -> Iterator[None]:
        """Yields whenever there is more to show."""
        raise NotImplementedError

    def lines(self) -> Iterator[Text]:
        raise NotImplementedError

    def compose(self) -> ComposeResult:
        yield self._table
        yield KeyBar()

    def on_mount(self) -> None:
        self._run()

    @work(thread=True)
    def _run(self) -> None:
        worker, show = get_current_worker(), partial(self.app.call_from_thread, self._table.update)
        try:
            for _ in self.play(lambda: worker.is_cancelled):
                if worker.is_cancelled:
                    return
                show(Text("\n").join(self.lines()))
        except InputError as error:
            show(Text(f"{capital(str(error))}.", BAD))
