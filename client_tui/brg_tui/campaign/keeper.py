"""Keeps what the screens decide: the saved run, the replays, and the player's record."""

from pathlib import Path

from msgspec.structs import replace

from brg_engine.errors import InputError
from brg_engine.types.gauntlet import HIVE_NAME
from brg_lab.campaign.course import own_fates, settle
from brg_lab.campaign.run import Route, Run
from brg_lab.campaign.saving import SavedRun
from brg_lab.campaign.words import opponent_name
from brg_lab.practice import Practice
from brg_protocol.replay import SUFFIX, write_replay
from brg_tui.app import GameApp
from brg_tui.model.words import capital
from brg_tui.profile.record import BattleKind, RunEntry, battle_entry

_NOTICE_SECONDS = 15


class Keeper:
    """A disk that fails is told of once, and play goes on. Raises what `SavedRun` does."""

    def __init__(self, app: GameApp) -> None:
        self._app, self._profile = app, app.profile
        self.saved = SavedRun(app.profile.folder)
        self._told: set[str] = set()
        if self.saved.notice:
            self._tell(self.saved.notice)

    @property
    def run(self) -> Run:
        assert self.saved.run
        return self.saved.run

    def keep(self, run: Run) -> None:
        try:
            self.saved.keep(run)
        except OSError as error:
            self._tell(f"the run cannot be saved in {self._profile.folder}: {error.strerror}")

    def finish_battle(self, match: Practice) -> None:
        """The run is saved last. If the game dies before that, all of this is done again, and
        the record counts it once."""
        before, view = self.run, match.match.view(0)
        assert view.result
        after, name = settle(before, view), f"{before.id}-campaign-{before.step + 1}"
        replay = self._save_replay(match, name)
        entry = battle_entry(
            name, BattleKind.CAMPAIGN, match.start.briefing, view.result, _opponent(before)
        )
        designs = (before.squad[slot].blueprint.name for slot in own_fates(before, view.result))
        units = tuple(replace(u, design=d) for u, d in zip(entry.units, designs, strict=True))
        try:
            self._profile.record.enter_battle(replace(entry, units=units), replay)
        except InputError as error:
            self._tell(str(error))
        if after.is_over:
            self.enter_run(after, replay)
        self.keep(after)

    def enter_run(self, run: Run, replay: Path | None = None) -> None:
        names = tuple(member.name for member in run.squad)
        seed, level = str(run.seed), run.difficulty.value
        entry = RunEntry(
            run.id, seed, run.is_daily, level, run.victories, run.score, run.is_won, names
        )
        try:
            self._profile.record.enter_run(entry, replay)
        except InputError as error:
            self._tell(str(error))

    def _save_replay(self, match: Practice, name: str) -> Path | None:
        path = self._profile.replays / f"{name}{SUFFIX}"
        try:
            write_replay(path, match.replay)
        except OSError as error:
            self._tell(f"the replay cannot be saved in {path.parent}: {error.strerror}")
            return None
        return path

    def _tell(self, problem: str) -> None:
        if problem not in self._told:
            self._told.add(problem)
            self._app.notify(
                capital(problem), severity="warning", timeout=_NOTICE_SECONDS, markup=False
            )


def _opponent(run: Run) -> str:
    names = {Route.SWARM: HIVE_NAME, Route.WARBAND: "Warband"}
    return names.get(run.offer.route) or opponent_name(run.offer.foes[0].bot)
