"""The real client under Pilot, seated on a real server."""

import asyncio
from contextlib import asynccontextmanager, nullcontext
from functools import partial

from battlerange.interactive.menu import MenuGames
from brg_auto.registry import find_bot
from brg_engine.types.views import Phase
from brg_maps.catalog import load_blueprint
from brg_protocol.messages import Sit
from brg_protocol.storage import home
from brg_tui.app import GameApp
from brg_tui.battle.replay import ReplayScreen
from brg_tui.battle.results import ResultsScreen
from brg_tui.battle.screen import BattleScreen
from brg_tui.keyboard.driver import KeyParser
from brg_tui.menu.screen import MenuScreen
from brg_tui.model.games import Connection
from brg_tui.profile.preferences import Profile
from brg_tui.visit.screen import VisitScreen
from tests.support.live import live_server, until


def profile():
    """As the next run of the client would find it."""
    return Profile(home())


def preferences():
    return profile().preferences


def remember(**settings):
    profile().change(**settings)


class Player:
    def __init__(self, pilot):
        self.pilot = pilot
        self.app = pilot.app

    @property
    def visit(self):
        return self._open(VisitScreen)

    @property
    def screen(self):
        return self.visit.battle if self.visit else self._open(BattleScreen)

    def _open(self, kind):
        return next((screen for screen in self.app.screen_stack if isinstance(screen, kind)), None)

    @property
    def battle(self):
        return self.screen.battle

    @property
    def plan(self):
        return self.battle.planner.plan

    @property
    def text(self):
        return "\n".join(strip.text for strip in self.app.screen._compositor.render_strips())

    def animate(self, speed=1):
        self.app.preferences.animation = speed

    async def press(self, *keys):
        await self.pilot.press(*keys)

    def send(self, data):
        """What a terminal sends, all at once and with no wait for its effect."""
        for event in KeyParser().feed(data):
            self.app.post_message(event)

    async def hold(self, data, pause=0.3, beat=0.03, repeats=12):
        """A key held down. Its times are a keyboard's, however busy the machine is."""
        (first, *run) = (event for _ in range(1 + repeats) for event in KeyParser().feed(data))
        self.app.post_message(first)
        await asyncio.sleep(pause)
        for number, event in enumerate(run):
            event.time = first.time + pause + number * beat
            self.app.post_message(event)
        await self.pilot.pause()

    async def sees(self, text):
        try:
            await until(lambda: text in self.text, every=0.05)
        except TimeoutError:
            raise AssertionError(f"{text!r} never appeared on:\n{self.text}") from None

    async def choose(self, label, *keys):
        """Goes to a row of the form, and presses keys there."""
        await self.sees(f" {label} ")
        while f"> {label} " not in self.text:
            await self.press("down")
        await self.press(*keys)

    async def click(self, cell, **options):
        camera = self.screen.map.camera
        offset = (2 * (cell[0] - camera.left), cell[1] - camera.top)
        await self.pilot.click(self.screen.map, offset, **options)

    async def click_on(self, text):
        await self.sees(text)
        row, line = next((n, line) for n, line in enumerate(self.text.split("\n")) if text in line)
        await self.pilot.click(offset=(line.index(text), row))

    async def reaches(self, turn, phase=Phase.MOTION):
        await until(lambda: (self.battle.view.turn, self.battle.view.phase) == (turn, phase))
        await until(lambda: self.battle.playback.clip is None)
        await self.pilot.pause()

    async def play_to_the_end(self):
        """Takes Auto's advice in every phase, and skips ahead if destroyed."""
        while not isinstance(self.app.screen, ResultsScreen):
            if self.screen and self.battle.sealed is None and not self.battle.view.result:
                view = self.battle.view
                if view.phase is Phase.MOTION and view.units:
                    await self.press("a")
                await self.press("enter")
            await asyncio.sleep(0.01)


@asynccontextmanager
async def piloted(session, size=(80, 24), **options):
    """Playback is off, since its frames are most of a test's work. `Player.animate` turns it on."""
    sit = session._client.request or Sit(None, (load_blueprint("lancer"),))
    connecting = nullcontext(Connection(session, sit, **options))
    app = GameApp(profile(), partial(VisitScreen, connecting, is_recorded=True))
    app.preferences.animation = 0
    async with session, app.run_test(size=size) as pilot:
        yield Player(pilot)


@asynccontextmanager
async def duel(folder, design="lancer", enemy="lancer", bot="idle", size=(80, 24), **settings):
    """The player, on team 1, in a battle against one bot."""
    async with live_server(folder, **settings) as live:
        live.seat(live.session("Bot", 2, (enemy,), bot=True), find_bot(bot))
        async with piloted(live.session("Red", 1, (design,)), size) as player:
            await player.sees("Turn 1")
            await player.pilot.pause()
            yield player


@asynccontextmanager
async def menu(lan=(), opening=None, size=(80, 24)):
    """Discovery is scripted here. `benchmarks/lan.py` runs the real one, in network namespaces."""

    @asynccontextmanager
    async def browse(changed):
        asyncio.get_running_loop().call_soon(changed, list(lan))
        yield

    own = profile()
    own.preferences.name = own.preferences.name or "You"
    games = MenuGames(own.preferences, "127.0.0.1")
    games.browse = browse
    async with GameApp(own, partial(MenuScreen, games, opening)).run_test(size=size) as pilot:
        yield Player(pilot)


def hangar(**options):
    return menu(opening=MenuScreen.open_hangar, **options)


def in_lesson(index):
    return menu(opening=lambda screen: screen.open_tutorial(index))


def viewer_of(replay):
    return GameApp(profile(), partial(ReplayScreen, replay))
