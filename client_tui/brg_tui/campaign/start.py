"""The campaign's first screen, which begins or continues a run and then leads it to its end."""

import unicodedata
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.screen import Screen
from textual.widgets import Static

from brg_engine.errors import InputError
from brg_engine.types.gauntlet import Difficulty
from brg_lab.campaign.course import daily_seed, engage, random_seed
from brg_lab.campaign.ladder import LEVELS
from brg_lab.campaign.run import BATTLES, MOST_SEED, Run
from brg_lab.campaign.saving import begun, read_run
from brg_tui.app import GameApp, game_of
from brg_tui.campaign.battle import CampaignBattle
from brg_tui.campaign.camp import CampScreen
from brg_tui.campaign.debrief import RunOver
from brg_tui.campaign.keeper import Keeper
from brg_tui.dialogs.prompt import Confirm, Prompt
from brg_tui.look.colors import FAINT, STRONG
from brg_tui.model.choices import cycle
from brg_tui.model.words import capital
from brg_tui.widgets.form import Form, Row
from brg_tui.widgets.key_bar import KeyBar

_STORY = (
    "Auto is a machine that learns from every defeat. Lead three tanks through nine battles, and "
    "stop it. Damage and losses stay with you, and the run ends if all three fall. Victories earn "
    "salvage, which pays for repairs and refits.\n"
)
_ERROR_SECONDS = 15


def has_unfinished_run(folder: Path) -> bool:
    try:
        run = read_run(folder)
    except (InputError, OSError):  # opening the campaign says why
        return False
    return run is not None and not run.is_over


def open_campaign(app: GameApp, seed: int | None = None, level: Difficulty | None = None) -> None:
    """A seed or a level is set for the next new run."""
    if isinstance(app.screen, CampaignScreen):  # a second Enter, close behind the first
        return
    try:
        app.push_screen(CampaignScreen(Keeper(app), seed, level))
    except (InputError, OSError) as error:
        app.notify(capital(str(error)), severity="error", timeout=_ERROR_SECONDS, markup=False)


class CampaignScreen(Screen[None]):
    BINDINGS = [Binding("q,escape", "dismiss", "Back", key_display="q")]

    def __init__(self, keeper: Keeper, seed: int | None, level: Difficulty | None) -> None:
        super().__init__(classes="centered")
        last = keeper.saved.run
        self._keeper = keeper
        self._seed = seed  # None is a new one for each run
        self._level = level or (last.difficulty if last else Difficulty.EASY)
        self._form = Form(self._rows, "" if seed is None and level is None else "New run")
        self._note = Static(id="about")

    @property
    def _unfinished(self) -> Run | None:
        run = self._keeper.saved.run
        return run if run and not run.is_over else None

    def compose(self) -> ComposeResult:
        with Vertical(id="menu", classes="card"):
            yield Static(Text.assemble(("Campaign\n", STRONG), _STORY))
            yield from (self._form, self._note)
        yield KeyBar()

    def on_unmount(self) -> None:
        self._keeper.saved.close()

    def on_form_changed(self) -> None:
        row = self._form.chosen
        self._note.update(Text(row.note if row else "", FAINT))

    def _rows(self) -> Iterator[Row]:
        def change_level(step: int) -> None:
            self._level = cycle(list(Difficulty), self._level, step)

        def change_seed(step: int) -> None:
            seeds = list(dict.fromkeys((None, daily_seed(), self._seed)))
            self._seed = cycle(seeds, self._seed, step)

        if run := self._unfinished:
            where = f"battle {run.step + 1} of {BATTLES}, {run.difficulty}, seed {run.seed}"
            names = ", ".join(run.squad[slot].name for slot in run.fielded)
            yield Row("Continue", where, activate=self._play, note=f"With {names}.")
        note = "It takes about an hour, and is saved as you go."
        if not game_of(self).preferences.has_played:
            note += " Hints explain the first turns, and the Tutorial in the menu teaches more."
        yield Row("New run", activate=self._begin, note=note)
        yield Row("Difficulty", self._level, change_level, note=LEVELS[self._level].about)
        seed = {None: "random", daily_seed(): f"today's, {self._seed}"}.get(self._seed)
        note = "A seed gives everyone the same squad and the same routes. Enter types one."
        yield Row("Seed", seed or str(self._seed), change_seed, self._ask_seed, note)
        if (last := self._keeper.saved.run) and last.is_over:
            how = f"{'won' if last.is_won else f'ended at battle {last.step}'}, score {last.score}"
            yield Row("Last run", how, activate=lambda: self.app.push_screen(RunOver(last)))

    @work
    async def _ask_seed(self) -> None:
        if seed := await self.app.push_screen_wait(Prompt("The seed", check=_checked_seed)):
            self._seed = int(seed)
            self._form.choose("New run")

    @work
    async def _begin(self) -> None:
        if not self.is_active:  # a second Enter, close behind the first
            return
        if old := self._unfinished:
            question = f"Give up the run that has reached battle {old.step + 1}?"
            if not await self.app.push_screen_wait(Confirm(question)):
                return
            if old.reports:
                self._keeper.enter_run(old)
        self._keeper.keep(begun(random_seed() if self._seed is None else self._seed, self._level))
        await self._lead()

    @work
    async def _play(self) -> None:
        if self.is_active:
            await self._lead()

    async def _lead(self) -> None:
        """From camp to battle and back, until the run ends or the player leaves."""
        keeper, show = self._keeper, self.app.push_screen_wait
        while not keeper.run.is_over:
            if not keeper.run.engagement:
                if (offer := await show(CampScreen(keeper))) is None:
                    break
                keeper.keep(engage(keeper.run, offer))
            try:
                battle = CampaignBattle(keeper, game_of(self).preferences.name or "You")
            except InputError as error:
                self.notify(f"The saved battle is damaged: {error}", severity="error", markup=False)
                break
            if not await show(battle):
                break
        else:
            await show(RunOver(keeper.run))
        self._form.choose("Continue")


def _checked_seed(text: str) -> str:
    digits = unicodedata.normalize("NFKC", text).strip()
    if not (digits.isdecimal() and int(digits) <= MOST_SEED):
        raise InputError(f"a seed is a whole number from 0 to {MOST_SEED}")
    return digits
