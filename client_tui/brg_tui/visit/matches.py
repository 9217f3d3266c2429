"""A server's matches: join one, watch one, or make a new one."""

from collections.abc import Awaitable, Callable, Iterator

from rich.text import Text
from textual.binding import Binding
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_protocol.client.session import Outage
from brg_protocol.messages import Listing, MatchInfo
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG
from brg_tui.model.words import capital
from brg_tui.widgets.form import ListScreen

_NEW = "new"


class MatchesScreen(ListScreen[None]):
    BINDINGS = [
        Binding("w", "watch", "Watch"),
        Binding("q,escape", "app.visit('leave')", "Back", key_display="q"),
    ]

    def __init__(
        self, choose: Callable[[str | None, bool, str | None], Awaitable[None]], trouble: str = ""
    ) -> None:
        self._choose = choose
        self._listing = Listing((), can_create=False)
        self._trouble = Static(Text(capital(trouble), BAD), id="talk")
        super().__init__("Matches on this server. Enter joins one.", self._trouble)

    @property
    def matches(self) -> tuple[MatchInfo, ...]:
        return self._listing.matches

    def show(self, news: Listing | Outage) -> None:
        if isinstance(news, Outage):
            self._trouble.update(Text(f"Trying again: {news.reason}", BAD))
        elif news != self._listing:
            self._listing = news
            self.options.refill(list(self._options()))

    def action_watch(self) -> None:
        if (option := self.options.highlighted_option) and option.id != _NEW:
            self.app.call_later(self._choose, option.id, True, None)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A match that has no seat to give can only be watched."""
        found = next((m for m in self._listing.matches if m.id == event.option.id), None)
        held = next((m.id for m in self._listing.matches if m.yours), None)
        watch = (
            found is not None and not found.yours and (found.turn > 0 or found.taken >= found.seats)
        )
        self.app.call_later(self._choose, found and found.id, watch, None if found else held)

    def _options(self) -> Iterator[Option]:
        for match in sorted(self._listing.matches, key=lambda m: (not m.yours, m.turn > 0)):
            yield Option(_describe(match), id=match.id)
        if self._listing.can_create:
            yield Option(Text("New match", STRONG), id=_NEW)


def _describe(match: MatchInfo) -> Text:
    state = f"turn {match.turn}" if match.turn else f"{match.taken} of {match.seats} seats"
    return Text.assemble(
        (match.map, STRONG),
        f"  {match.rules}" if match.rules else "",
        f"  {state}  ",
        ("your seat is waiting  " if match.yours else "", GOOD),
        (", ".join(match.players), FAINT),
    )
