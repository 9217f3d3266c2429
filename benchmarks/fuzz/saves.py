"""What the game saves: a campaign, the record, settings, drafts, solo games and competitions."""

import json
import shutil
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache, partial
from pathlib import Path
from random import Random

from msgspec.json import encode
from msgspec.structs import replace

from battlerange.interactive import solo
from battlerange.interactive.menu import MenuGames
from benchmarks.fuzz.mutation import Mutator, as_json, garbled
from benchmarks.fuzz.oracle import SAMPLES, offered, show, step
from brg_engine.errors import InputError
from brg_engine.rulebook.ground import Ground
from brg_engine.types.orders import HOLD
from brg_lab.campaign import words
from brg_lab.campaign.course import engage, settle
from brg_lab.campaign.offers import offers_for
from brg_lab.campaign.policy import Policy, prepared
from brg_lab.campaign.run import Route, Run
from brg_lab.campaign.saving import SavedRun, opened, read_run, retreat, saved_phases
from brg_lab.competition.ledger import Terms, open_ledger, stored_seed
from brg_lab.summary import summarize
from brg_maps.catalog import BLITZ, load_rules
from brg_protocol.errors import LinkError
from brg_protocol.loop import run_loop
from brg_protocol.storage import home
from brg_tui.editor.drawing import picture_of
from brg_tui.editor.library import LibraryScreen
from brg_tui.menu.record import RecordScreen
from brg_tui.menu.record_pages import overview, pages
from brg_tui.menu.screen import MenuScreen
from brg_tui.model.editing.drafts import Draft, draft_of, left_drafts
from brg_tui.model.editing.easel import Easel
from brg_tui.model.editing.flaws import flaws, likely_mode
from brg_tui.model.skirmish import Skirmish
from brg_tui.profile.preferences import Preferences, Profile
from brg_tui.profile.record import PlayerRecord


def save(rng: Random, folder: Path) -> Iterator[bool]:
    kinds = (_campaign, _campaign, _record, _settings, _draft, _solo_game, _competition)
    yield rng.choice(kinds)(rng, folder)


def _campaign(rng: Random, folder: Path) -> bool:
    """The camp is described, a phase is played, and the run is saved and read again."""

    def read(_: Path) -> Run | None:
        with closing(SavedRun(folder)) as saved:
            return saved.run

    run = offered(folder / "campaign.json", as_json(_runs().mutant(rng), rng), read)
    if run and rng.random() < 0.03:
        show(partial(_menu, "open_campaign"), "enter down down down")
    if run is None or run.is_over:
        return bool(run)
    words.about_adaptation(run)
    for offer in run.offers:
        assert words.about_enemy(run, offer) + words.about_drift(run, offer)
        assert not offer.bonus or words.about_bonus(run, offer.bonus)
    if not run.engagement:
        run = engage(prepared(run, Policy(spends=False)), rng.randrange(len(run.offers)))
    try:
        match = opened(run, "You")
    except InputError:  # the screen says that the saved battle is damaged
        return False
    for orders in saved_phases(run):
        step()
        match.resume([orders])
    if not match.match.result:
        match.resolve(HOLD)
    if not match.match.result:
        retreat(match)
    with closing(SavedRun(folder)) as saved:
        saved.keep(settle(run, match.match.view(0)))
    return bool(read(folder))


def _record(rng: Random, folder: Path) -> bool:
    record, data = PlayerRecord(folder), as_json(_samples("record-1/*.json").mutant(rng), rng)
    if entries := offered(record.path, data, lambda _: record.read()):
        overview(entries)
        for page in pages(entries):
            for index, item in enumerate(page.items):
                assert page.line(index) and page.about(item)
        for battle in entries.battles[:1]:
            record.enter_battle(replace(battle, id="another"))
        if rng.random() < 0.03:
            show(RecordScreen, "down right right right right enter")
    return bool(entries)


def _settings(rng: Random, folder: Path) -> bool:
    data = as_json(_preferences().mutant(rng), rng)
    profile = offered(folder / "settings.json", data, lambda _: Profile(folder))
    if profile is None or any(folder.glob("settings.damaged-*")):
        return False
    Skirmish(profile).trouble()
    profile.change(has_played=True)
    if rng.random() < 0.1:
        show(_menu, rng.choice(("enter down right", "up up enter down right")))
    return True


def _draft(rng: Random, folder: Path) -> bool:
    def read(_: Path) -> Draft | None:
        return left_drafts(folder)[0].draft

    data = as_json(_samples("draft-1/*.json").mutant(rng), rng)
    if draft := offered(folder / "drafts" / "draft.json", data, read):
        work, sketch, rules = draft.work, draft.sketch, load_rules(BLITZ)
        draft_of(folder, work)
        easel = Easel(work.sketch, work.source)
        easel.resume(sketch)
        picture_of(easel, Ground(sketch.map, rules), frozenset(), sight=True)
        flaws(sketch, rules, likely_mode(sketch))
        with suppress(InputError):
            work.save(sketch, folder / "saved.toml")
        if rng.random() < 0.04:
            show(LibraryScreen, "enter u i")
    return bool(draft)


def _solo_game(rng: Random, folder: Path) -> bool:
    """Now and then it is continued, on a real server on loopback."""

    async def go_on(game: solo.SoloGame) -> None:
        async with solo.continued(place, game, lambda _: None) as connection:
            await connection.session.answered()

    place = shutil.copytree(SAMPLES / "v1/saved/solo/zzjd9z8l", folder / "solo" / "game")
    shutil.copy(SAMPLES / "v1/saved/client.json", folder)
    data = as_json(_samples("v*/**/game.json").mutant(rng), rng)
    games = offered(place / "game.json", data, lambda _: solo.saved_games())
    if games and rng.random() < 0.015:
        if rng.random() < 0.3:
            other = place / rng.choice(("journal.sqlite", "identity.json", "rules.toml"))
            other.write_bytes(garbled(other.read_bytes(), rng))
        with suppress(InputError, LinkError):
            run_loop(go_on(games[0][2]))
        assert (place / "journal.sqlite").exists(), "the game was lost"
    return bool(games)


def _competition(rng: Random, folder: Path) -> bool:
    place = shutil.copytree(SAMPLES / "competition-1", folder / "out")
    terms = Terms(**_samples("competition-1/*.json").samples[0])
    if rng.random() < 0.3:
        data = as_json(_samples("competition-1/*.json").mutant(rng), rng)
        return offered(place / "competition.json", data, lambda _: stored_seed(place)) is not None
    line = as_json(_results().mutant(rng), rng).replace(b"\n", b"")
    (place / "results.jsonl").write_bytes(line)
    with open_ledger(place, terms) as ledger:
        assert (place / "results.jsonl").read_bytes().startswith(line), "a result was lost"
        return bool(ledger.games and summarize(list(ledger.games.values())))


def _menu(opening: str = "") -> MenuScreen:
    """The keys that are pressed on it must never reach Host or Join."""
    games = MenuGames(Profile(home()).preferences, "127.0.0.1")
    return MenuScreen(games, getattr(MenuScreen, opening, None))


@cache
def _samples(pattern: str) -> Mutator:
    return Mutator(json.loads(path.read_bytes()) for path in sorted(SAMPLES.glob(pattern)))


@cache
def _preferences() -> Mutator:
    newest = Preferences(keys={"commit": "x"}, hints_seen={"still": 1}, lessons=["move"])
    return Mutator([*_samples("v1/**/settings.json").samples, json.loads(encode(newest))])


@cache
def _results() -> Mutator:
    lines = (SAMPLES / "competition-1/results.jsonl").read_bytes().splitlines()
    return Mutator(map(json.loads, lines))


@cache
def _runs() -> Mutator:
    """The sample in its battle, in camp, and facing a swarm."""
    run = read_run(SAMPLES / "campaign-1")
    assert run
    camps = (replace(run, engagement=None, seed=seed, salvage=500) for seed in range(99))
    camps = (replace(camp, offers=offers_for(camp)) for camp in camps)
    camp, n = next((c, n) for c in camps for n, o in enumerate(c.offers) if o.route is Route.SWARM)
    return Mutator(json.loads(encode(r)) for r in (run, camp, engage(camp, n)))
