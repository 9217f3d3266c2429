"""The lobby: who is there, each player's own choices, and the creator's."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.types.rules import Rules
from brg_engine.types.units import Blueprint
from brg_maps.misfits import OVER_BUDGET
from brg_protocol.commands import Action, AddBot, Begin, Configure, Remove
from brg_protocol.messages import Player, Presence, Roster
from brg_tui.app import game_of
from brg_tui.dialogs.chat import ChatScreen, remark_text
from brg_tui.dialogs.prompt import Confirm
from brg_tui.look.colors import BAD, FAINT, FRIEND, STRONG, WARN
from brg_tui.model.choices import cycle
from brg_tui.model.lobby import SETTINGS, SLOTS, LobbyChanges, Step, aero_limit, squad_of
from brg_tui.model.players import Players
from brg_tui.model.skirmish import about_rules
from brg_tui.model.words import capital
from brg_tui.profile.designs import Entry, entries
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_TALK_LINES = 4


class LobbyScreen(Screen[None]):
    BINDINGS = [
        Binding("s", "start", "Start"),
        Binding("c", "chat", "Chat", priority=True),
        Binding("q,escape", "app.visit('leave')", "Leave", key_display="q"),
    ]

    def __init__(self, players: Players, own: Sequence[Blueprint], invitation: str) -> None:
        super().__init__()
        self._players = players
        self._invitation = invitation
        self._level = next(iter(DIFFICULTIES))
        self._bot_team: int | None = None
        self._to_remove: int | None = None
        self._notice = ""
        self._changes = LobbyChanges(players, _by_name(entries(game_of(self).profile.shelf), own))
        self._form = Form(self._rows).add_class("scrolling")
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

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        roster = self._players.roster
        return action != "start" or bool(
            roster and roster.creator == roster.you and not roster.begun
        )

    def action_start(self) -> None:
        self._send(Begin())

    async def action_chat(self) -> None:
        await ChatScreen(self._players).open(self.app)

    def redraw(self, refusal: str | None = None) -> None:
        players, roster = self._players, self._players.roster
        self._notice = self._notice if refusal is None else refusal
        self._changes.go_on(refused=refusal is not None)
        self._title.update(self._headline(roster))
        self._people.update(Text("\n").join(_people(roster) if roster else ()))
        lines = [remark_text(remark) for _, remark in players.remarks]
        if trouble := players.outage or self._notice or self._own_problem():
            lines.append(Text(capital(trouble), BAD))
        self._talk.update(Text("\n").join(lines[-_TALK_LINES:]))
        self._form.redraw()
        self.refresh_bindings()

    def _own_problem(self) -> str:
        roster, me, found = self._players.roster, self._players.me, self._changes.misfit()
        if not (roster and me and me.problem):
            return ""
        if found is None:
            return f"{me.problem}. Choose another design."
        standard = "use" if roster.creator == me.id else "ask the creator for"
        other = f"{standard} the standard rules" if found[1].fits_standard else "choose another"
        return f"{me.problem}. Change it in the hangar, or {other}."

    def _headline(self, roster: Roster | None) -> Text:
        me = self._players.me
        if roster is None or me is None:
            return Text("Taking a seat…", STRONG)
        if me.presence is Presence.ASKING:
            state = f"waiting for team {me.team} to let you watch"
        elif me.problem:
            state = f"you cannot start ({_flaw(me)})"
        elif blocked := next((player for player in roster.players if player.problem), None):
            state = f"waiting for {blocked.name} ({_flaw(blocked)})"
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
        roster, me = self._players.roster, self._players.me
        if roster is None or me is None or roster.begun:
            return
        watching = me in roster.spectators
        yield Row("You", "watch" if watching else "play", self._stepper("watch"))
        yield Row("Team", str(me.team or "any"), self._stepper("team"))
        if not watching:
            squad = squad_of(roster, me)
            for number, (slot, design) in enumerate(zip(SLOTS, squad, strict=False), 1):
                label = f"Unit {number}" if len(squad) > 1 else "Design"
                yield Row(label, design or "random", self._stepper(slot), key=slot)
        yield from self._remedies(roster)
        if self.has_class("-tall"):
            yield Row("")
        is_creator = roster.creator == me.id
        for field, setting in SETTINGS.items():
            if setting.applies(roster):
                shown = (
                    setting.show(roster) if setting.show else str(getattr(roster.options, field))
                )
                yield Row(setting.label, shown, self._stepper(field) if is_creator else None)
        if is_creator:
            yield from self._creator_rows(roster)

    def _remedies(self, roster: Roster) -> Iterator[Row]:
        if not (roster.rules and (found := self._changes.misfit())):
            return
        blueprint, misfit = found
        hangar = partial(self._open_hangar, blueprint, roster.rules, roster.options.budget)
        yield Row("Hangar", f"change {blueprint.name}", activate=hangar)
        if misfit.fits_standard and roster.creator == roster.you:
            standard = Configure(replace(roster.options, rules=roster.rulesets[0]))
            yield Row("Standard", "play by those rules", activate=partial(self._send, standard))

    def _open_hangar(self, blueprint: Blueprint, rules: Rules, budget: int) -> None:
        """What is saved there is sent to the table. What is picked takes the design's place."""
        # Imported late, since every `brg play` passes through a lobby on its way to the first turn.
        from brg_tui.hangar.limits import Limits
        from brg_tui.hangar.screen import HangarScreen

        def closed(picked: str | None) -> None:
            now = entries(shelf)
            changed = _by_name([e for e in now if e not in before or e.key == picked], ())
            new = next((e.blueprint for e in now if e.key == picked and e.blueprint), blueprint)
            self._notice = ""
            self._changes.refit(changed, blueprint.name, new.name)

        shelf = game_of(self).profile.shelf
        before = entries(shelf)
        first = next((entry.key for entry in before if entry.blueprint == blueprint), "")
        self.app.push_screen(HangarScreen(Limits(rules, budget), first), closed)

    def _stepper(self, setting: str) -> Callable[[int], None]:
        return lambda step: self._send(Step(setting, step))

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
        yield Row("Start", activate=self.action_start)

    def _remove(self, other: Player) -> None:
        def answered(sure: bool | None) -> None:
            if sure:
                self._send(Remove(other.id))

        if other.bot:
            answered(True)
        else:
            question = f"Remove {other.name}, who could not come back to this match?"
            self.app.push_screen(Confirm(question), answered)

    def _send(self, change: Action | Step) -> None:
        self._notice = ""
        self._changes.ask(change)


def _by_name(kept: Sequence[Entry], brought: Sequence[Blueprint]) -> dict[str, Blueprint]:
    """Of two designs with one name, the player's own is the one offered."""
    stock_first = sorted(kept, key=lambda entry: entry.path is not None)
    return {b.name: b for b in (*(entry.blueprint for entry in stock_first), *brought) if b}


def _people(roster: Roster) -> Iterator[Text]:
    for team in sorted({player.team or 0 for player in roster.players}):
        yield Text(f"Team {team}", f"bold {FRIEND}")
        yield from (_person(player, roster) for player in roster.players if player.team == team)
    if roster.spectators:
        yield Text("Watching", f"bold {FRIEND}")
        yield from (_person(spectator, roster) for spectator in roster.spectators)
    if roster.rules:
        rules = replace(roster.rules, aero_limit=aero_limit(roster))
        yield Text(f"\n{about_rules(rules, roster.options.mode)}", FAINT)


def _person(player: Player, roster: Roster) -> Text:
    notes = {"you": player.id == roster.you, "creator": player.id == roster.creator}
    others = roster.options.units - 1
    words = [
        *([player.design + f" +{others}" * bool(others)] if player.design else []),
        *(n for n, holds in notes.items() if holds),
    ]
    line = Text.assemble("  ", player.name, (f"  {', '.join(words)}", FAINT))
    return line.append(f"\n    {_flaw(player)}", BAD) if player.problem else line


def _flaw(player: Player) -> str:
    """A server of release 0.1.0 names none, and knows of only one."""
    return player.flaw or OVER_BUDGET
