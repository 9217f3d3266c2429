"""A server's matches: join one, watch one, take over a bot's seat in one, or make a new one."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial

from msgspec.structs import replace
from rich.console import Group
from rich.padding import Padding
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import ModalScreen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from brg_protocol.client.session import Outage
from brg_protocol.messages import Listing, MatchInfo, Sit
from brg_tui.keyboard.bindings import back, close
from brg_tui.look.colors import BAD, FAINT, GOOD, STRONG, WARN
from brg_tui.model.words import capital
from brg_tui.widgets.form import Form, ListScreen, Row, titled
from brg_tui.widgets.key_bar import KeyBar

_TITLE = titled("Matches on this server", "Enter joins one")
_NEW, _NEXT = "new", "next"
_EVERYTHING = 0  # in place of a team to watch


class MatchesScreen(ListScreen[None]):
    BINDINGS = [
        Binding("w", "watch", "Watch"),
        Binding("s", "app.visit('standings')", "Standings"),
        back("app.visit('leave')", "Leave"),
    ]

    def __init__(self, own: Sit, sit: Callable[[Sit], Awaitable[None]], trouble: str = "") -> None:
        """`own` has the player's choices, which go with whatever place is asked for."""
        self._own, self._sit = replace(own, match=None, create=False, watch=False), sit
        self._listing: Listing | None = None
        self._trouble = Static(Text(capital(trouble), BAD), id="talk")
        super().__init__(_TITLE, self._trouble)

    @property
    def matches(self) -> tuple[MatchInfo, ...]:
        return self._listing.matches if self._listing else ()

    def show(self, news: Listing | Outage) -> None:
        if isinstance(news, Outage):
            self._trouble.update(Text(f"Trying again: {news.reason}", BAD))
        elif news != self._listing:
            self._listing = news
            greeting = f"\n{news.greeting}" * bool(news.greeting)
            self.heading.update(Text.assemble(_TITLE, (greeting, WARN)))
            self.options.refill(list(_options(news)))

    def action_watch(self) -> None:
        if match := self._match_of(self.options.highlighted_option):
            self._watch(match)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        """A player who asks for another table gives up any seat that is waiting for them."""
        if (match := self._match_of(event.option)) is None:
            held = next((match.id for match in self.matches if match.yours), None)
            self._ask(create=event.option.id == _NEW, after=held)
        elif match.yours or _has_seat(match):
            self._ask(match=match.id)
        elif match.can_take_over:
            self._ask(match=match.id, take_over=True, team=None)
        else:
            self._watch(match)

    def _match_of(self, option: Option | None) -> MatchInfo | None:
        return next((match for match in self.matches if option and match.id == option.id), None)

    def _watch(self, match: MatchInfo) -> None:
        def chosen(team: int | None) -> None:
            if team is not None:
                self._ask(match=match.id, watch=True, team=team or None)

        if match.yours or len(match.teams) + match.is_open < 2:
            chosen(_EVERYTHING)  # the server then picks what there is
        elif self.is_active:
            self.app.push_screen(WatchScreen(match), chosen)

    def _ask(self, **place: object) -> None:
        self.app.call_later(self._sit, replace(self._own, **place))


class WatchScreen(ModalScreen[int]):
    """Answers with the team to watch."""

    BINDINGS = [close()]

    def __init__(self, match: MatchInfo) -> None:
        super().__init__()
        self._match = match

    def compose(self) -> ComposeResult:
        note = "" if self._match.is_open else " That team must agree."
        with Vertical(classes="card prompt"):
            yield Static(Text.assemble(("Whose view will you watch?", STRONG), note, "\n"))
            yield Form(self._rows)
        yield KeyBar()

    def _rows(self) -> Iterator[Row]:
        if self._match.is_open:
            yield Row("Everything", activate=partial(self._choose, _EVERYTHING))
        sides = _sides(self._match)
        for team in self._match.teams:
            yield Row(f"Team {team}", sides.get(team, ""), activate=partial(self._choose, team))

    def _choose(self, team: int) -> None:
        if self.is_active:
            self.dismiss(team)


def _has_seat(match: MatchInfo) -> bool:
    return not match.turn and match.taken < match.seats


def _options(listing: Listing) -> Iterator[Option]:
    """Enter takes the first, so a match that can be played comes before any other."""

    def rank(match: MatchInfo) -> tuple[bool, ...]:
        return not match.yours, not _has_seat(match), not match.can_take_over, match.turn > 0

    for match in sorted(listing.matches, key=rank):
        yield Option(_describe(match), id=match.id)
    if listing.can_create:
        yield Option(Text("New match", STRONG), id=_NEW)
    elif not any(map(_has_seat, listing.matches)):
        yield Option(Text("Wait for the next match", STRONG), id=_NEXT)


def _describe(match: MatchInfo) -> Group:
    state = f"turn {match.turn}" if match.turn else f"{match.taken} of {match.seats} seats"
    offer = "your seat is waiting" if match.yours else "take over a bot" * match.can_take_over
    title = Text.assemble(
        (match.map, STRONG),
        f"  {match.rules}" if match.rules else "",
        f"  {state}  ",
        (offer, GOOD),
        ("to watch" * (not offer and not _has_seat(match)), FAINT),
    )
    names = " v ".join(_sides(match).values()) or ", ".join(match.players)
    return Group(title, Padding(Text(names, FAINT), (0, 0, 0, 2)))


def _sides(match: MatchInfo) -> dict[int, str]:
    """The names on each team. A server of release 0.1.0 does not say."""
    seats = list(zip(match.player_teams, match.players, strict=False))
    return {
        team: ", ".join(name for own, name in seats if own == team)
        for team in sorted(set(match.player_teams))
    }
