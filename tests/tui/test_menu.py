import shutil
import socket
from contextlib import asynccontextmanager

import pytest
from filelock import FileLock

from battlerange.interactive.client import joined
from battlerange.interactive.menu import MenuGames
from brg_maps.catalog import load_blueprint
from brg_protocol.address import Address
from brg_protocol.announcement import Announcement
from brg_protocol.client.known_servers import check_key
from brg_protocol.client.session import Session
from brg_protocol.discovery import LanGame
from brg_protocol.errors import LinkError
from brg_protocol.messages import Sit, Update
from brg_protocol.storage import write_record
from brg_server.core.notices import Listening
from brg_tui.model.games import LastServer
from tests.maps.test_files import SAMPLES
from tests.support.bus import new_hello
from tests.support.client import menu, preferences
from tests.support.live import live_server, next_of, until

TALL = (80, 30)  # with room for an error under the menu


async def on_the_lan(live, name="Friend"):
    return LanGame(name, (await live.notice(Listening)).server, live.address)


async def test_choices_are_remembered_and_a_bad_name_is_refused():
    async with menu() as player:
        await player.choose("Play", "enter")
        await player.choose("  Unit 1", "right")
        await player.sees("‹ Mortar ›")
        await player.press("q")
        await player.choose("Name", "enter", *"x" * 25, "enter")
        await player.sees("at most 24 columns")
        await player.press("ctrl+u", *"x[/]", "enter")
        await player.sees("x[/]")
    remembered = preferences()
    assert (remembered.name, remembered.design) == ("x[/]", "mortar")


@pytest.mark.parametrize("name", ["x[/]", "[@click=app.quit]x"])
async def test_a_game_on_the_lan_appears_by_itself_and_enter_joins_it(name, tmp_path):
    async with live_server(tmp_path) as live, menu([await on_the_lan(live, name)]) as player:
        await player.choose("Join", "enter")
        await player.sees(f"{name}  {live.address}")
        await player.press("enter")
        await player.sees("Matches on this server")
        await player.press("q")
        await player.sees("Seal your orders")


async def test_a_changed_key_is_trusted_only_on_a_yes(tmp_path):
    async with live_server(tmp_path) as live, menu([await on_the_lan(live)], size=TALL) as player:
        check_key(live.address, Announcement("x", (1,), bytes(32), bytes(32)), vouched=False)
        for answer, shown in (("n", "The server at"), ("y", "Matches on this server")):
            await player.choose("Join", "enter")
            await player.sees("Friend")
            await player.press("enter")
            await player.sees("Trust it?")
            await player.press(answer)
            await until(lambda: "Trust it?" not in player.text)
            await player.sees(shown)


async def test_a_password_is_asked_for_until_it_is_right_or_the_player_gives_up(tmp_path):
    async with (
        live_server(tmp_path, password=b"fish") as live,
        menu([await on_the_lan(live)], size=TALL) as player,
    ):
        for keys, shown in (
            (["escape"], "the password is wrong "),
            ([*"fish", "enter"], "Matches"),
        ):
            await player.choose("Join", "enter")
            await player.sees("Friend")
            await player.press("enter")
            await player.sees("This game needs a password")
            await player.press("x", "enter")
            await player.sees("Wrong password. Try again")
            await player.press(*keys)
            await player.sees(shown)


async def test_a_server_that_cannot_be_reached_gets_a_notice():
    with socket.socket() as shut:
        shut.bind(("127.0.0.1", 0))
        async with menu([LanGame("Friend", "0" * 16, Address(*shut.getsockname()))]) as player:
            await player.choose("Join", "enter")
            await player.sees("Friend")
            await player.press("enter")
            (note,) = await until(lambda: list(player.app._notifications))
            assert note.message.startswith("Cannot reach")


async def test_the_screen_lives_while_a_server_is_waited_for_and_ctrl_c_ends_the_wait():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        async with menu([LanGame("Friend", "0" * 16, Address(*silent.getsockname()))]) as player:
            await player.choose("Join", "enter")
            await player.sees("Friend")
            await player.press("enter")
            await player.sees("One moment")
            await player.press("ctrl+c")
        assert player.app.interrupted


async def test_a_saved_game_that_another_window_has_taken_up_is_left_to_it(home):
    shutil.copytree(SAMPLES / "saved", home)
    async with menu(size=TALL) as player:
        await player.sees("> Continue")
        with FileLock(next(home.glob("solo/*")) / "playing"):
            await player.press("enter")
            await player.sees("being played in another window")


async def test_replays_open_from_the_menu(home):
    (home / "replays").mkdir(parents=True)
    (home / "replays" / "one.brg").write_bytes((SAMPLES / "replay.brg").read_bytes())
    async with menu() as player:
        await player.choose("Record", "enter", "r", "enter")
        await player.sees("everything · playing")


@pytest.mark.parametrize(
    ("password", "shown"),
    [("", "no password 1 player: Ann"), ("fish", "needs a password 1 player Type")],
)
async def test_the_lan_list_says_who_is_there_and_whether_there_is_a_password(
    password, shown, tmp_path
):
    async with live_server(tmp_path, password=password.encode()) as live:
        game = await on_the_lan(live)
        async with Session(live.address, game.server, new_hello("Ann", password), Sit()) as ann:
            await ann.answered()
            async with menu([game]) as player:
                await player.choose("Join", "enter")
                await until(lambda: shown in " ".join(player.text.split()))


async def test_rejoin_leads_back_to_the_seat_and_asks_for_the_password_again(tmp_path, home):
    async with live_server(tmp_path / "data", password=b"fish", bots=[(2, "easy")]) as live:
        sit = Sit(None, (load_blueprint("lancer"),))
        async with joined(live.address, None, "Ann", sit, "fish", vouch=False, browse=True) as to:
            to.session.sit(sit)
            await next_of(to.session, Update)
        assert not any(b"fish" in path.read_bytes() for path in home.rglob("*") if path.is_file())
        async with menu() as player:
            await player.sees(f"{live.address}, as Ann")
            await player.choose("Rejoin", "enter")
            await player.sees("This game needs a password")
            await player.press(*"fish", "enter")
            await player.sees("your seat is waiting")


async def test_a_damaged_note_of_the_last_server_only_hides_rejoin(home):
    home.mkdir(exist_ok=True)
    (home / "last_server.json").write_text('{"format": 1, "address": 7}')
    async with menu() as player:
        await player.sees("Join")
        assert "Rejoin" not in player.text


async def test_a_host_does_not_lose_the_password_unawares(monkeypatch):
    given = []

    @asynccontextmanager
    async def host(games, options, password):
        given.append(password)
        raise LinkError("not today")
        yield

    monkeypatch.setattr(MenuGames, "host", host)
    async with menu() as player:
        await player.choose("Host", "enter", *"fish", "enter")
        await until(lambda: given)
    async with menu() as player:
        await player.choose("Host", "enter")
        for answer in "ny":
            await player.sees("Your last game had a password")
            await player.press("enter")
            await player.sees("Host with no password?")
            assert given == ["fish"]
            await player.press(answer)
        await until(lambda: given == ["fish", ""])
    assert not preferences().hosts_with_password


async def test_the_fullest_menu_fits_the_smallest_terminal(home):
    shutil.copytree(SAMPLES / "saved", home)
    write_record(home / "last_server.json", LastServer(1, "127.0.0.1:1", "0" * 16, "Club", "You"))
    async with menu() as player:
        await player.sees("> Continue")
        assert all(f" {row} " in player.text for row in ("Continue", "Rejoin", "Name", "q Quit"))
        assert "Seal your orders" in player.text
