"""The lobby: who is there, each player's own choices, and the creator's."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.types.bounds import MAX_SEATS, MAX_TEAMS
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.setup import Mode
from brg_engine.types.units import Blueprint
from brg_protocol.commands import Action, AddBot, Begin, Choose, Configure, Remove
from brg_protocol.messages import Player, Presence, Roster
from brg_tui.colors import BAD, FAINT, FRIEND, STRONG, WARN
from brg_tui.form import BUDGETS, Form, Row, cycle, nudge
from brg_tui.hangar.store import entries
from brg_tui.key_bar import KeyBar
from brg_tui.model.company import Company
from brg_tui.panels.talk import remark_text
from brg_tui.screens.chat import ChatScreen
from brg_tui.screens.prompt import Confirm
from brg_tui.words import capital

_CLOCKS = (0, 10_000, 20_000, 30_000, 60_000, 120_000, 300_000)
_TALK_LINES = 4


class LobbyScreen(Screen[None]):
    BINDINGS = [
        Binding("c", "chat", "Chat"),
        Binding("q,escape", "app.leave", "Leave", key_display="q"),
    ]

    def __init__(self, company: Company, own: Sequence[Blueprint], invitation: str) -> None:
        super().__init__()
        self._company = company
        self._invitation = invitation
        self._designs = {b.name: b for b in (*(e.blueprint for e in entries()), *own) if b}
        self._level = next(iter(DIFFICULTIES))
        self._bot_team: int | None = None
        self._to_remove: int | None = None
        self._notice = ""
        self._form = Form(lambda: list(self._rows())).add_class("scrolling")
        self._title, self._people, self._talk = (
            Static(id=name) for name in ("title", "people", "talk")
        )

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield self._form
            yield VerticalScroll(self._people, can_focus=False)
        yield self._talk
        yield KeyBar()

    def on_mount(self) -> None:
        self.redraw()

    def action_chat(self) -> None:
        self.app.push_screen(ChatScreen(self._company))

    def redraw(self, refusal: str | None = None) -> None:
        company, roster = self._company, self._company.roster
        self._notice = self._notice if refusal is None else refusal
        self._title.update(self._headline(roster))
        self._people.update(Text("\n").join(_people(roster) if roster else ()))
        lines = [remark_text(remark) for _, remark in company.remarks]
        if trouble := company.outage or self._notice:
            lines.append(Text(capital(trouble), BAD))
        self._talk.update(Text("\n").join(lines[-_TALK_LINES:]))
        self._form.redraw()

    def _headline(self, roster: Roster | None) -> Text:
        me = self._company.me
        if roster is None or me is None:
            return Text("Taking a seat…", STRONG)
        if me.presence is Presence.ASKING:
            state = f"waiting for team {me.team} to let you watch"
        elif any(player.problem for player in roster.players):
            state = "a design is over the budget"
        elif roster.automatic:
            state = f"waiting for {roster.options.seats - len(roster.players)} more"
        else:
            state = "start when ready" if roster.creator == me.id else "waiting for its creator"
        title = Text.assemble(
            (roster.options.map, STRONG), f": {state}", (f" · match {roster.match}", FAINT)
        )
        if self._invitation:
            title.append("\nFriends choose Join, or type: ", FAINT)
            title.append(self._invitation, WARN)
        return title

    def _rows(self) -> Iterator[Row]:
        roster, me = self._company.roster, self._company.me
        if roster is None or me is None or roster.begun:
            return
        send, teams, names = (
            self._send,
            range(1, roster.options.open_teams + 1),
            list(self._designs),
        )
        watching = me in roster.spectators
        yield Row(
            "You", "watch" if watching else "play", lambda _: send(Choose(watch=not watching))
        )
        yield Row(
            "Team", str(me.team or "any"), lambda step: send(Choose(cycle(teams, me.team, step)))
        )
        if not watching:
            design = me.design or "random"
            yield Row(
                "Design",
                design,
                lambda step: send(Choose(blueprints=(self._designs[cycle(names, design, step)],))),
            )
        yield Row("")
        yield from self._option_rows(roster, editable=roster.creator == me.id)
        if roster.creator == me.id:
            yield from self._creator_rows(roster)

    def _option_rows(self, roster: Roster, *, editable: bool) -> Iterator[Row]:
        options = roster.options

        def row(label: str, field: str, choices: Sequence[object], shown: str = "") -> Row:
            def change(step: int) -> None:
                chosen = (nudge if type(value) is int else cycle)(choices, value, step)
                self._send(Configure(replace(options, **{field: chosen})))

            value = getattr(options, field)
            return Row(label, shown or str(value), change if editable else None)

        clock = f"{options.clock / 1000:g} seconds" if options.clock else "none"
        least = max(min(2, options.open_teams), len(roster.players))
        yield row("Mode", "mode", list(Mode))
        yield row("Map", "map", roster.maps)
        yield row("Seats", "seats", range(least, MAX_SEATS + 1))
        if options.mode is Mode.GAUNTLET:
            yield row("Difficulty", "difficulty", list(Difficulty))
        else:
            yield row("Teams", "teams", range(2, MAX_TEAMS + 1))
        yield row("Units each", "units", sorted({*range(1, 6), options.units}))
        yield row("Budget", "budget", sorted({*BUDGETS, options.budget}))
        yield row("Clock", "clock", sorted({*_CLOCKS, options.clock}), clock)
        sees = "see everything" if options.reveal else "ask a team"
        yield row("Spectators", "reveal", (False, True), sees)

    def _creator_rows(self, roster: Roster) -> Iterator[Row]:
        def change_level(step: int) -> None:
            self._level = cycle(list(DIFFICULTIES), self._level, step)

        def change_team(step: int) -> None:
            self._bot_team = cycle(teams, team, step)

        def change_victim(step: int) -> None:
            self._to_remove = cycle(list(others), victim, step)

        teams = [None, *range(1, roster.options.open_teams + 1)]
        team = self._bot_team if self._bot_team in teams else None
        yield Row(
            "Add a bot", self._level, change_level, lambda: self._send(AddBot(self._level, team))
        )
        yield Row("  to team", str(team or "smallest"), change_team)
        others = {
            one.id: one for one in (*roster.players, *roster.spectators) if one.id != roster.you
        }
        if others:
            victim = self._to_remove if self._to_remove in others else next(iter(others))
            name = f"{others[victim].name}, team {others[victim].team or '-'}"
            yield Row("Remove", name, change_victim, lambda: self._remove(others[victim]))
        yield Row("Start", activate=lambda: self._send(Begin()))

    def _remove(self, other: Player) -> None:
        def answered(sure: bool | None) -> None:
            if sure:
                self._send(Remove(other.id))

        if other.bot:
            answered(True)
        else:
            question = f"Remove {other.name}, who could not come back to this match?"
            self.app.push_screen(Confirm(question), answered)

    def _send(self, action: Action) -> None:
        self._notice = ""
        self._company.command(action)


def _people(roster: Roster) -> Iterator[Text]:
    for team in sorted({player.team or 0 for player in roster.players}):
        yield Text(f"Team {team}", f"bold {FRIEND}")
        yield from (_person(player, roster) for player in roster.players if player.team == team)
    if roster.spectators:
        yield Text("Watching", f"bold {FRIEND}")
        yield from (_person(spectator, roster) for spectator in roster.spectators)


def _person(player: Player, roster: Roster) -> Text:
    notes = {"you": player.id == roster.you, "creator": player.id == roster.creator}
    words = [
        *([player.design] if player.design else []),
        *(n for n, holds in notes.items() if holds),
    ]
    line = Text.assemble("  ", player.name, (f"  {', '.join(words)}", FAINT))
    return line.append("  over budget", BAD) if player.problem else line
