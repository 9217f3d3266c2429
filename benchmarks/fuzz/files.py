"""The files that people pass around: missions, server configurations, maps and replays."""

import gzip
import json
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from random import Random

from msgspec.json import encode
from msgspec.structs import replace

from benchmarks.fuzz.mutation import Mutator, as_json, as_toml, garbled
from benchmarks.fuzz.oracle import SAMPLES, offered, play_turn, show, step
from brg_engine.errors import InputError
from brg_engine.match import Match
from brg_engine.modes import MODES
from brg_engine.types.gauntlet import Difficulty
from brg_engine.types.scenario import Scenario, Side, squad
from brg_engine.types.setup import Mode
from brg_lab.campaign.adaptation import swarm
from brg_lab.campaign.run import Memory
from brg_lab.mission import Attempt
from brg_lab.verify import first_difference
from brg_maps.catalog import BLITZ, DEFAULT_BUDGET, load_map, load_rules, stock_designs, stock_files
from brg_maps.document import read_document
from brg_maps.map_file import map_file_text
from brg_maps.mission_file import Mission, mission_file_text, parse_mission
from brg_maps.scenarios import setup_for
from brg_protocol.replay import read_replay, read_summary
from brg_server.config import Config, endpoint_from, read_config, settings_from
from brg_server.core.settings import Settings
from brg_tui.battle.replay import ReplayScreen
from brg_tui.map.animation import playback_picture
from brg_tui.map.scenes import planning_picture
from brg_tui.missions.solution import solved
from brg_tui.model.editing.flaws import flaws, likely_mode
from brg_tui.model.editing.sketch import sketch_of_map, sketch_of_mission
from brg_tui.model.replay import ReplayPosition
from tests.support.bus import Bus

_FRAMES = 6  # of a replay, so that a case is quick
_ROOT = SAMPLES.parents[1]


def mission(rng: Random, folder: Path) -> Iterator[bool]:
    """Its solution is played to the end, and the editor can check it and save it."""

    def read(path: Path) -> Mission:
        return Attempt(parse_mission(read_document(path))).mission

    path = folder / "mission.toml"
    if found := offered(path, as_toml(_missions().mutant(rng), rng), read):
        solved(found).finished_replay()
        step()
        flaws(sketch_of_mission(found), found.rules, Mode.ELIMINATION)
        assert offered(path, mission_file_text(found).encode(), read), "it cannot be saved"
    yield bool(found)


def battle_map(rng: Random, folder: Path) -> Iterator[bool]:
    """Bots play a turn on it, unless the match is refused, and the editor can check and save it."""
    path, read = folder / "map.toml", lambda path: load_map(str(path))
    if found := offered(path, as_toml(_maps().mutant(rng), rng), read):
        sketch, rules = sketch_of_map(found), load_rules(rng.choice((None, BLITZ)))
        mode = rng.choice((likely_mode(sketch), likely_mode(sketch), rng.choice(list(Mode))))
        teams = range(1, MODES[mode].open_teams(rng.choice((2, 2, 3))) + 1)
        sides = tuple(Side("Bot", team, squad((), 2)) for team in teams)
        scenario = Scenario(rules, found, sides, mode, stock_designs(rules, DEFAULT_BUDGET))
        match = None
        with suppress(InputError):
            match = Match(setup_for(scenario, rng.randrange(99), swarm(Memory(), rng)), 1)
        if match:
            play_turn(match)
        step()
        flaws(sketch, rules, mode)
        assert offered(path, map_file_text(found).encode(), read) == found, "it is saved wrong"
    yield bool(found)


def configuration(rng: Random, folder: Path) -> Iterator[bool]:
    """A server in memory answers a player under it. No address in it is ever bound or dialed."""

    def read(path: Path) -> Settings:
        config = read_config(path)
        endpoint_from(config)
        with suppress(OSError):  # which `brg` tells in one line
            config.folder.stat()
        return settings_from(config)

    (folder / "secret").write_text("secret")
    data = as_toml(_configurations().mutant(rng), rng)
    if settings := offered(folder / "server.toml", data, read):
        bus = Bus()
        bus.server.reconfigure(settings)
        first = bus.join(design=None, password=settings.password.decode())
        assert first.roster or first.refusals, "the server does not answer"
        for number in range(min(3, settings.options.seats - len(settings.bots) - 1)):
            bus.join(f"Player {number}", design=None, password=settings.password.decode())
        for seat in bus.seats:
            step()
            seat.play()
        bus.run(0.1)
    yield bool(settings)


def replay(rng: Random, folder: Path) -> Iterator[bool]:
    """It is listed, verified, and watched from every side."""
    path, data = folder / "game.brg", gzip.compress(as_json(_replays().mutant(rng), rng), 1)
    data = garbled(data, rng) if rng.random() < 0.02 else data
    offered(path, data, read_summary)
    if found := offered(path, data, read_replay):
        assert found.description
        first_difference(found)
        position = ReplayPosition(found)
        for team in position.teams:
            step()
            position.look_through(team)
            position.seek(0)
            for _ in found.frames:
                position.step()
                position.tick(0)
                if clip := position.battle.playback.clip:
                    playback_picture(position.battle, clip, rng.random())
                planning_picture(position.battle)
                position.reasons()
        if rng.random() < 0.04:
            show(partial(ReplayScreen, found), "space w right tab up v l")
    yield bool(found)


def _tables(*paths: Path) -> list[dict[str, object]]:
    return [tomllib.loads(path.read_text("utf-8")) for path in paths]


@cache
def _missions() -> Mutator:
    tables = _tables(*stock_files("mission").values(), SAMPLES / "mission-1/mission.toml")
    (hawk,), (zoned,) = _tables(stock_files("design")["hawk"]), _tables(stock_files("map")["hill"])
    own = {"blueprint": [_unnumbered(hawk) | {"name": "Lancer"}], "map": _unnumbered(zoned)}
    return Mutator([*tables, tables[0] | own])


def _unnumbered(table: dict[str, object]) -> dict[str, object]:
    return {key: value for key, value in table.items() if key != "format"}


@cache
def _maps() -> Mutator:
    samples = (SAMPLES / "v1/map.toml", SAMPLES / "v1/objectives.toml")
    return Mutator(_tables(*stock_files("map").values(), *samples))


@cache
def _configurations() -> Mutator:
    files = ("examples/server.toml", "server/config/server.toml", "tests/samples/club-1/club.toml")
    every = Config(
        bind="127.0.0.1",
        advertise="127.0.0.1:1",
        broker="mqtt://user@127.0.0.1:1",
        broker_password_file="secret",
        data="data",
        library=".",
        gene_pool="pool.json",
        password="secret",
        max_seats=8,
        teams=2,
        bots=("2:easy",),
        difficulty=Difficulty.HARD,
        aero_limit=1,
        seed=1,
    )
    modes = [json.loads(encode(replace(every, mode=m, map=MODES[m].map))) for m in Mode]
    return Mutator([*_tables(*(_ROOT / file for file in files)), *modes])


@cache
def _replays() -> Mutator:
    """The start, the middle and the end of each sample."""
    parts = []
    for path in sorted(SAMPLES.glob("**/*.brg")):
        whole = json.loads(gzip.decompress(path.read_bytes()))
        frames = whole["frames"]
        for first in (0, len(frames) // 4 * 2, max(0, len(frames) - _FRAMES) // 2 * 2):
            opening = frames[first - 1]["after"] if first else whole["opening"]
            parts.append(whole | {"opening": opening, "frames": frames[first:][:_FRAMES]})
    return Mutator(parts)
