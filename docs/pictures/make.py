"""Makes the manual's pictures of the game, by playing the real client on a fixed seed.

From the top of a clone, after `pip install -e '.[pictures]'`:

    python -m docs.pictures.make

It replaces the pictures in this folder, apart from fronts.png, which is a chart of a measurement.
It plays on loopback in a temporary folder, and leaves your own settings and record alone.
"""

import asyncio
import os
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL.Image import Image

from battlerange.interactive.menu import MenuGames
from brg_protocol.storage import home
from brg_tui.app import GameApp, game_of
from brg_tui.menu.screen import MenuScreen
from brg_tui.profile.preferences import Profile
from docs.pictures.drawing import draw, save_picture, save_recording
from docs.pictures.walkthrough import SIZE, Player, first_battle, steps

_FOLDER = Path(__file__).parent
_FRAME = 0.12  # seconds of playback
_SLOWED = 1.25  # times, so that a stranger can follow the playback
_KEY, _READING = 0.3, 1.2  # seconds for which the recording rests after a key, and after a step
_FROZEN = 1e-9  # a speed of animation at which only this script moves the playback on


async def snap(player: Player, name: str) -> None:
    await player.pilot.pause()
    save_picture(draw(player.rows), _FOLDER / name)


async def film_playback(player: Player) -> list[tuple[Image, float]]:
    frames, screen = [], player.screen
    while screen.battle.playback.clip:
        frames.append((draw(player.rows), _FRAME * _SLOWED))
        screen.battle.tick(_FRAME)
        screen.redraw()
        await player.pilot.pause()
    return frames


async def picture_the_battle() -> None:
    async with first_battle() as player:
        preferences = game_of(player.screen).preferences
        await snap(player, "first-start.png")
        preferences.animation, frames = _FROZEN, []
        for step in steps():
            for key in step.keys:
                await player.press(key)
                await player.pilot.pause()
                frames += await film_playback(player)
                frames.append((draw(player.rows), _KEY))
            frames[-1] = (frames[-1][0], _READING)
            if step.picture:
                await snap(player, step.picture)
        save_recording(frames, _FOLDER / "battle.gif")
        preferences.animation = 0
        await player.finish()
        await snap(player, "first-result.png")
        await player.pilot.press("d")
        await player.sees("paused")
        await snap(player, "replay.png")


async def picture_the_menu() -> None:
    profile = Profile(home())
    profile.preferences.name = "You"
    menu = partial(MenuScreen, MenuGames(profile.preferences, "127.0.0.1"))
    async with GameApp(profile, menu).run_test(size=SIZE) as pilot:
        player = Player(pilot)
        await snap(player, "menu.png")
        while "> Play " not in player.text:
            await pilot.press("down")
        await pilot.press("enter")
        await player.sees("Your squad")
        await snap(player, "setup.png")
        await pilot.press("h")
        await player.sees("Lancer")
        await pilot.press("enter")
        await player.sees("Fill armor")
        await snap(player, "hangar.png")


def main() -> None:
    os.environ.pop("NO_COLOR", None)
    with TemporaryDirectory() as folder:
        os.environ.update(BRG_HOME=folder, COLORTERM="truecolor", TERM="xterm-256color")
        asyncio.run(picture_the_menu())
        asyncio.run(picture_the_battle())


if __name__ == "__main__":
    main()
