"""The lobby: who is there, each player's own choices, and the creator's."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from msgspec.structs import replace
from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from brg_auto.registry import DIFFICULTIES
from brg_engine.rulebook.ground import ground_for
from brg_engine.types.gauntlet import DRONES, PLAYERS
from brg_engine.types.units import Blueprint
from brg_protocol.commands import Action, AddBot, Begin, Configure, Ready, Remove, Shuffle
from brg_protocol.messages import Player, Roster
from brg_tui.app import game_of
from brg_tui.dialogs.chat import ChatScreen, remark_text
from brg_tui.dialogs.prompt import Confirm
from brg_tui.keyboard.bindings import back
from brg_tui.look.colors import BAD, FAINT, STRONG
from brg_tui.map.map_picture import MapPicture
from brg_tui.model.choices import cycle
from brg_tui.model.lobby import SETTINGS, SLOTS, LobbyChanges, Step, squad_of, unready
from brg_tui.model.players import Players
from brg_tui.model.words import capital
from brg_tui.profile.designs import Entry, entries
from brg_tui.visit.lobby_text import few, headline, people
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_TALK_LINES = 4


class LobbyScreen(Screen[None]):
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        Binding("s", "start", "Start"),
        Binding("r", "ready", "Ready"),
        Binding("h", "hangar", "Hangar"),
        Binding("m", "map", "Map"),
        Binding("t", "take_over", show=False),  # the offer names it
        Binding("c", "chat", "Chat", priority=True),
        back("app.visit('leave')", "Leave"),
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
        self._title.auto_links = False
        self._picture = MapPicture()
        self._no_picture = Static(
            Text("The map is made when the match begins.", FAINT), id="unmade"
        )
        self._no_picture.display = False

    def compose(self) -> ComposeResult:
        yield self._title
        with Horizontal():
            yield self._form
            with Vertical(id="table"):
                yield VerticalScroll(self._people, can_focus=False)
                yield Vertical(self._no_picture, self._picture, id="field")
        yield self._talk
        yield KeyBar()

    def on_mount(self) -> None:
        self.redraw()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        roster, me = self._players.roster, self._players.me
        if action not in ("start", "ready", "hangar", "map", "take_over"):
            return True
        if roster is None or me is None or roster.begun:
            return False
        is_creator, plays = roster.creator == me.id, me in roster.players
        is_waited_for = roster.when_ready or not (is_creator or roster.automatic)
        return {
            "start": is_creator,
            "ready": roster.has_controls and plays and is_waited_for,
            "hangar": roster.rules is not None and plays,
            "map": self._players.preview is not None,
            "take_over": roster.offer is not None,
        }[action]

    def action_start(self) -> None:
        """The first press asks everyone to get ready, and a second offers to wait no longer."""
        if not ((roster := self._players.roster) and self.is_active):
            return
        absent = [*unready(roster), *roster.expected]
        if roster.when_ready and not roster.automatic and absent:
            self._confirm(f"Start now, without waiting for {few(absent)}?", Begin())
        elif roster.expected:
            question = f"Start without {few(roster.expected)}, still at the last result?"
            self._confirm(question, Begin(when_ready=True))
        else:
            self._send(Begin(when_ready=roster.has_controls))

    def action_ready(self) -> None:
        if me := self._players.me:
            self._send(Ready(not me.ready))

    def action_hangar(self) -> None:
        """It opens on the unit whose row is chosen, or else on the first."""
        roster, me, row = self._players.roster, self._players.me, self._form.chosen
        if roster and me:
            slot = SLOTS.index(row.id) if row and row.id in SLOTS else 0
            name = dict(enumerate(squad_of(roster, me))).get(slot)
            self._open_hangar(self._changes.designs.get(name or ""), [slot])

    def action_map(self) -> None:
        self.toggle_class("-map")

    def action_take_over(self) -> None:
        self.app.call_later(game_of(self).action_visit, "take_over")

    async def action_chat(self) -> None:
        await ChatScreen(self._players).open(self.app)

    def redraw(self, refusal: str | None = None) -> None:
        players, roster = self._players, self._players.roster
        self._notice = self._notice if refusal is None else refusal
        self._changes.go_on(refused=refusal is not None)
        if roster and (me := players.me):
            self._title.update(headline(roster, me, self._invitation))
            self._people.update(Text("\n").join(people(roster)))
            self._show_map(roster, me)
        else:
            self._title.update(Text("Taking a seat…", STRONG))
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

    def _show_map(self, roster: Roster, me: Player) -> None:
        """The last picture stays until the next has come, so that the screen does not flicker."""
        if (preview := self._players.preview) and roster.rules:
            teams = {team: f"Team {team}" for team in range(1, roster.options.teams + 1)}
            if roster.options.open_teams == 1:
                teams = {PLAYERS: "Players", DRONES: "Drones"}
            ground = ground_for(preview.map, roster.rules) if preview.map else None
            self._picture.show(ground, me.team if me in roster.players else None, teams)
            self._no_picture.display = ground is None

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
        yield from self._remedies(roster, me)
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

    def _remedies(self, roster: Roster, me: Player) -> Iterator[Row]:
        if not (roster.rules and (found := self._changes.misfit())):
            return
        blueprint, misfit = found
        slots = [n for n, name in enumerate(squad_of(roster, me)) if name == blueprint.name]
        hangar = partial(self._open_hangar, blueprint, slots or [0])
        yield Row("Hangar", f"change {blueprint.name}", activate=hangar)
        if misfit.fits_standard and roster.creator == roster.you:
            standard = Configure(replace(roster.options, rules=roster.rulesets[0]))
            yield Row("Standard", "play by those rules", activate=partial(self._send, standard))

    def _open_hangar(self, blueprint: Blueprint | None, slots: Sequence[int]) -> None:
        """What is saved there can be chosen at once. What is picked goes into these `slots`."""
        # Imported late, since every `brg play` passes through a lobby on its way to the first turn.
        from brg_tui.hangar.limits import Limits
        from brg_tui.hangar.screen import HangarScreen

        def closed(picked: str | None) -> None:
            now = entries(shelf)
            changed = _by_name([e for e in now if e not in before or e.key == picked], ())
            new = next((e.blueprint for e in now if e.key == picked), None)
            self._notice = ""
            self._changes.refit(changed, dict.fromkeys(slots, new.name) if new else {})

        roster, me = self._players.roster, self._players.me
        if not (roster and roster.rules and me and self.is_active):
            return
        if me.ready:  # or the match could begin while a design is half made
            self._send(Ready(False))
        shelf = game_of(self).profile.shelf
        before = entries(shelf)
        first = next((entry.key for entry in before if entry.blueprint == blueprint), "")
        limits = Limits(roster.rules, roster.options.budget)
        self.app.push_screen(HangarScreen(limits, first), closed)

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
        if roster.has_controls and len(roster.players) > 2 and roster.options.open_teams > 1:
            yield Row("Shuffle", "deal even teams", activate=partial(self._send, Shuffle()))
        yield Row("Start", activate=self.action_start)

    def _remove(self, other: Player) -> None:
        if other.bot:
            self._send(Remove(other.id))
        else:
            question = f"Remove {other.name}, who could not come back to this match?"
            self._confirm(question, Remove(other.id))

    def _confirm(self, question: str, action: Action) -> None:
        self.app.push_screen(Confirm(question), lambda sure: self._send(action) if sure else None)

    def _send(self, change: Action | Step) -> None:
        self._notice = ""
        self._changes.ask(change)


def _by_name(kept: Sequence[Entry], brought: Sequence[Blueprint]) -> dict[str, Blueprint]:
    """Of two designs with one name, the player's own is the one offered."""
    stock_first = sorted(kept, key=lambda entry: entry.path is not None)
    return {b.name: b for b in (*(entry.blueprint for entry in stock_first), *brought) if b}
