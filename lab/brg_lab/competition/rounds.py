"""Plays a competition's games. Each depends on nothing but its two entries and the seed."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256

import msgspec
from msgspec import structs

from brg_auto.decider import Decider, dismiss
from brg_auto.outside.pipe import dropping_stderr
from brg_auto.outside.user_bot import TIME_BANK, TIMEOUT, UserBot, reset_failures, retire_programs
from brg_auto.registry import short_name
from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_engine.seeds import derive
from brg_lab.competition.entries import Entry
from brg_lab.competition.ledger import FORMAT, Fixture, Terms
from brg_lab.entrants import maker_for
from brg_lab.series import Game, Series, forfeited, play_game, setup_of
from brg_lab.tournament import pairings
from brg_lab.workers import Workers
from brg_protocol.replay import pack_replay

_AUDITION = 10  # phases in which an entry must give one good answer


@dataclass(frozen=True)
class Bout:
    """One game to be played."""

    series: Series
    entries: tuple[Entry, Entry]
    number: int
    is_recorded: bool

    @property
    def fixture(self) -> Fixture:
        one, other = self.entries
        return Fixture((one.name, other.name), (one.digest, other.digest), self.number)


def terms_of(model: Series) -> Terms:
    """What must stay the same for a stopped competition to be resumed."""
    scenario = model.scenario
    squads = [[piece.design for piece in side.units] for side in scenario.sides]
    whole = {"--rules": scenario.rules, "--map": scenario.map}
    rosters = {"--units, --designs or --budget": (squads, scenario.pool)}
    settings = {
        flag: sha256(msgspec.json.encode(value)).hexdigest()[:16]
        for flag, value in (whole | rosters).items()
    }
    limits = {"--bot-timeout": TIMEOUT, "--time-bank": TIME_BANK}
    settings |= {flag: os.environ.get(variable, "") for flag, variable in limits.items()}
    return Terms(FORMAT, str(model.seed), settings | {"--mode": scenario.mode})


def audition_all(entries: Sequence[Entry], model: Series, crew: Workers) -> Iterator[Entry]:
    """Each entry, in order, with its `problem` if it cannot play."""
    return crew.map(_audition, [(entry, model) for entry in entries])


def schedule(entries: Sequence[Entry], model: Series, *, record: bool) -> list[Bout]:
    """Two entries that are both broken do not meet."""
    by_name = {entry.name: entry for entry in entries}
    bouts = []
    for series in pairings(sorted(by_name), model):
        pair = by_name[series.bots[0]], by_name[series.bots[1]]
        if not all(entry.problem for entry in pair):
            seated = _seated(series, pair)
            bouts += [Bout(seated, pair, number, record) for number in range(series.games)]
    return bouts


def results(
    bouts: Sequence[Bout],
    known: Mapping[Fixture, Game],
    crew: Workers,
    begin: Callable[[int], object],
    keep: Callable[[Fixture, Game, bytes], object],
) -> dict[tuple[str, str], list[Game]]:
    """`begin` is told how many games are still to be played, and `keep` is given each."""
    games, waiting = dict(known), []
    for bout in bouts:
        if broken := [side for side, entry in enumerate(bout.entries) if entry.problem]:
            games[bout.fixture] = forfeited(bout.series, bout.number, broken[0])
        elif bout.fixture not in games:
            waiting.append(bout)
    begin(len(waiting))
    for bout, (game, replay) in crew.as_they_come(_play, waiting):
        games[bout.fixture] = game
        keep(bout.fixture, game, replay)
    by_pair: dict[tuple[str, str], list[Game]] = {}
    for bout in bouts:
        by_pair.setdefault(bout.fixture.names, []).append(games[bout.fixture])
    return by_pair


def _seated(series: Series, pair: tuple[Entry, Entry]) -> Series:
    names = (short_name(f"{entry.name}.py") for entry in pair)
    sides = zip(series.scenario.sides, names, strict=True)
    seats = tuple(structs.replace(side, name=name) for side, name in sides)
    scenario = structs.replace(series.scenario, sides=seats)
    return replace(series, scenario=scenario, own_squads=(pair[0].squad, pair[1].squad))


def _play(bout: Bout) -> tuple[Game, bytes]:
    makers = [maker_for(entry.bot) for entry in bout.entries if entry.bot]
    retire_programs(keep=makers)
    for maker in makers:
        reset_failures(maker)
    with dropping_stderr():  # one entry's notes on every phase would bury the progress
        game = play_game(bout.series, bout.number, makers, record=bout.is_recorded)
    replay = pack_replay(game.played.replay) if game.played.replay else b""
    return replace(game, played=replace(game.played, replay=None)), replay


def _audition(job: tuple[Entry, Series]) -> Entry:
    """An entry that cannot start would otherwise be waited for in every game."""
    entry, model = job
    if entry.bot is None:
        return entry
    bot: Decider | None = None
    fault = None
    try:
        series = replace(model, own_squads=(entry.squad, None), impartial=False)
        match = Match(setup_of(series, 0), derive(model.seed, "audition"))
        maker = maker_for(entry.bot)
        reset_failures(maker)
        bot = maker(match.briefing(0))
        for _ in range(_AUDITION):
            orders = bot.decide(match.view(0))
            if orders.fault is None and not (isinstance(bot, UserBot) and bot.is_given_up):
                return entry
            fault = fault or orders.fault
            match.resolve({})
            if match.result:
                break
    except InputError as error:
        return replace(entry, problem=str(error))
    finally:
        dismiss(bot)
        retire_programs(keep=())  # their stderr was kept, so that a crash could show its cause
    return replace(entry, problem=fault.reason if fault else "it gave no answer")
