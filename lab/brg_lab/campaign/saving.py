"""The one run that a player has on the go, which only one window may hold at a time."""

import secrets
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from msgspec.structs import replace

from brg_auto.registry import stock_bots
from brg_engine.errors import InputError, NewerFormat
from brg_engine.rulebook.designs import price
from brg_engine.types.gauntlet import DRONES, Difficulty
from brg_engine.types.orders import Orders
from brg_engine.types.rules import Rules
from brg_engine.types.setup import fits
from brg_engine.types.views import Stoppage
from brg_lab.campaign.course import battle_seed, daily_seed, new_run, scenario_of
from brg_lab.campaign.run import FORMAT, SQUAD, Feat, Offer, Run
from brg_lab.practice import Practice
from brg_protocol.storage import read_record, set_aside, write_record

_FILE = "campaign.json"


class SavedRun:
    """Raises InputError if another window has it, and NewerFormat. Close it to let it go."""

    def __init__(self, folder: Path) -> None:
        self.run: Run | None = None
        self.notice = ""  # what became of a damaged file
        self._path = folder / _FILE
        self._lock = FileLock(folder / "locks" / "campaign.lock", timeout=0)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError("the campaign is open in another window; close it there") from None
        try:
            self.run = read_run(folder)
        except (NewerFormat, OSError):
            self.close()
            raise
        except InputError:
            kept = set_aside(self._path, ".damaged")
            self.notice = f"Your saved run was damaged. The file is now {kept}"

    def keep(self, run: Run) -> None:
        """Raises OSError, but then holds the run all the same."""
        self.run = run
        write_record(self._path, run)

    def close(self) -> None:
        self._lock.release()


def read_run(folder: Path) -> Run | None:
    """Raises InputError for one that cannot be played on."""
    path = folder / _FILE
    run = read_record(path, Run, FORMAT, "delete it to start afresh")
    if run and not run.is_over and not _can_be_played(run):
        raise InputError(f"{path}: damaged; it has no battle that can be fought")
    return run


def _can_be_played(run: Run) -> bool:
    """What the types allow, but no run comes to. Raises InputError for a tank that is not legal."""
    rules, memory = run.world.rules, run.memory
    for tank in (*run.world.tanks, *(member.blueprint for member in run.squad)):
        price(tank, rules)
    if not (run.offers and run.fielded and all(_is_sound(offer, rules) for offer in run.offers)):
        return False
    if run.engagement:
        seats = len(scenario_of(run).sides) + bool(run.offer.waves)
        if any(seat >= seats for phase in run.engagement.phases for seat, _ in phase):
            return False
    return all(harm.outings for harm in (*memory.designs.values(), *memory.personas.values()))


def _is_sound(offer: Offer, rules: Rules) -> bool:
    """It may name only stock bots, so that opening a saved run runs nobody's code."""
    if offer.bonus and offer.bonus.feat is Feat.CHAMPION and offer.bonus.target >= SQUAD:
        return False
    if offer.waves:
        return not offer.foes and all(wave.genome for wave in offer.waves.waves)
    foes = offer.foes
    return bool(foes) and all(foe.bot in stock_bots() and fits(foe.design, rules) for foe in foes)


def begun(seed: int, difficulty: Difficulty) -> Run:
    """A new run for a person, with an id of its own."""
    id = f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"
    return replace(new_run(seed, difficulty), id=id, is_daily=seed == daily_seed())


def opened(run: Run, player: str) -> Practice:
    """The battle in play, before its first phase."""
    assert run.engagement
    scenario, edition = scenario_of(run, player), run.engagement.edition
    return Practice(scenario, battle_seed(run), run.offer.waves, edition=edition)


def saved_phases(run: Run) -> list[dict[int, Orders]]:
    """For `Practice.resume`."""
    assert run.engagement
    return [dict(phase) for phase in run.engagement.phases]


def with_phases(run: Run, match: Practice) -> Run:
    """With every phase that has been played in the battle."""
    assert run.engagement
    phases = tuple(tuple(frame.orders.items()) for frame in match.replay.frames)
    return replace(run, engagement=replace(run.engagement, phases=phases))


def retreat(match: Practice) -> None:
    match.match.stop(Stoppage.SURRENDER, DRONES)
    match.replay.result = match.match.result
