import pytest

from brg_protocol.address import Address
from brg_protocol.discovery import LanGame
from brg_tui.menu.choices import Join, Setback
from brg_tui.preferences import load_preferences
from tests.maps.test_files import SAMPLES
from tests.support.client import menu
from tests.support.live import until


async def test_choices_are_remembered_and_a_bad_name_is_refused():
    async with menu() as player:
        await player.choose("Design", "right")
        await player.choose("Name", "enter", *"x" * 25, "enter")
        await player.sees("at most 24 columns")
        await player.press("ctrl+u", *"x[/]", "enter")
        await player.sees("x[/]")
    remembered = load_preferences()
    assert (remembered.name, remembered.design) == ("x[/]", "mortar")


@pytest.mark.parametrize("name", ["x[/]", "[@click=app.quit]x"])
async def test_a_game_on_the_lan_appears_by_itself_and_enter_joins_it(name):
    async with menu([LanGame(name, "0" * 16, Address("127.0.0.1", 99))]) as player:
        await player.choose("Join", "enter")
        await player.sees(f"{name}  127.0.0.1:99")
        await player.press("enter")
        assert await until(lambda: player.app.return_value) == Join("127.0.0.1:99", "", "0" * 16)


async def test_a_changed_key_is_trusted_only_on_a_yes():
    async with menu(setback=Setback(Join("127.0.0.1", ""), "changed", "f" * 16)) as player:
        await player.sees("impostor")
        await player.press("y")
        assert await until(lambda: player.app.return_value) == Join("127.0.0.1", "", "f" * 16, True)


async def test_replays_open_from_the_menu(home):
    (home / "replays").mkdir(parents=True)
    (home / "replays" / "one.brg").write_bytes((SAMPLES / "replay.brg").read_bytes())
    async with menu() as player:
        await player.choose("Replays", "enter", "enter")
        await player.sees("everything · playing")
