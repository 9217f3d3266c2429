"""Who a visitor is, what is kept for them, and whom the server lets in."""

import json
import os
import re

from brg_server.ssh.homes import Homes, trim_replays
from brg_server.ssh.limits import REPLAY_BYTES
from tests.ssh.visitors import ENTER, WELCOME, Door, by_openssh, door_in, needs_openssh, new_key
from tests.support.live import until
from tests.support.processes import brg_json, running


@needs_openssh
async def test_a_guest_plays_through_openssh_and_gets_the_seat_back_after_a_drop(tmp_path):
    async with door_in(tmp_path, server={"bots": [(2, "idle")]}) as door:
        async with by_openssh(tmp_path, door.port) as ada:
            await ada.see("You are a guest")
            await ada.choose("Play")
            await ada.see("New match")
            ada.press(ENTER)
            await ada.see("Idle bot")
            ada.press("s")
            await ada.see("Turn 1")
            assert "guest of that name is here" in await (await door.visit()).farewell()
            ada.press(ENTER)
            await ada.see("Turn 2")
        await until(lambda: "connection was lost" in door.log[-1])
        assert not any((door.folder / "ssh/guests").iterdir())
        async with by_openssh(tmp_path, door.port) as ada:
            await ada.see("your seat is waiting")


async def test_a_stranger_without_the_password_gets_nothing_and_leaves_nothing(tmp_path):
    async with door_in(tmp_path, server={"password": b"sesame"}) as door:
        stranger = await door.visit(key=new_key())
        await stranger.see("needs a password")
        for _ in range(3):
            stranger.press("guess")
            await stranger.see("•••••")
            stranger.press(ENTER)
            await stranger.wait_until(lambda: "•" not in stranger.text)
            await stranger.wait_until(lambda: "Try again" in stranger.text or stranger.told)
        assert "the password is wrong" in await stranger.farewell()
        assert WELCOME.encode() not in stranger.output
        assert not any((door.folder / "ssh/homes").iterdir())


async def test_a_ban_follows_the_key_and_keeps_out_a_guest_of_that_name(tmp_path):
    key, data = new_key(), ("--data", tmp_path / "data")
    with running("serve", "--bind=127.0.0.1", "--port=0", "--ssh=0", "--json", *data) as server:
        listening, opened = server.stdout.readline(), server.stdout.readline()
        door = Door(int(re.search(r"SSH is open on port (\d+)", opened)[1]), tmp_path / "data")
        ada = await door.visit(key=key)
        await ada.choose("Play")
        await ada.see("New match")
        brg_json(
            "admin", "ban", "Ada", "--host", f"127.0.0.1:{json.loads(listening)['port']}", *data
        )
        assert "banned" in await ada.farewell()
        for again in (await door.visit("Countess", key), await door.visit("ADA")):
            assert "banned" in await again.farewell()
            assert WELCOME.encode() not in again.output


async def test_a_key_keeps_its_designs_through_a_restart_and_no_name_is_a_path(tmp_path):
    key = new_key()
    async with door_in(tmp_path) as door:
        ada = await door.visit(key=key)
        await ada.choose("Hangar")
        await ada.see("n New")
        ada.press("c")
        await ada.see("s Save")
        ada.press("s")
        await ada.see("under what name")
        ada.press("../../Mine" + ENTER)
        await ada.see("yours")
    (design,) = tmp_path.rglob("*.toml")
    assert design.parents[2] == door.folder / "ssh/homes"
    async with door_in(tmp_path, server={"password": b"sesame"}) as door:
        ada = await door.visit("Countess", key)
        await ada.see("needs a password")
        ada.press("sesame" + ENTER)
        await ada.choose("Hangar")
        await ada.see("../../Mine")
        ada.screen.resize(40, 120)
        ada.channel.change_terminal_size(120, 40)
        await ada.wait_until(lambda: "q Back" in ada.screen.display[39])
        ada.press("q")
        await ada.see("Welcome, Countess")
        ada.press("q")
        assert await ada.farewell() == "" and ada.channel.get_exit_status() == 0


def visit(homes, key, *files):
    """Whether the home was a lasting one, and the secret in it."""
    with homes.opened(key, f"key/{key}") as home:
        for name in files:
            (home.folder / name).parent.mkdir(exist_ok=True)
            (home.folder / name).touch()
        return home.is_kept, (home.folder / "client.json").read_text()


def test_a_full_server_drops_no_work_and_still_knows_every_key(tmp_path):
    homes = Homes(tmp_path, 2, b"seed")
    _, adas = visit(homes, "ada", "designs/mine.toml")
    _, bos = visit(homes, "bo", "settings.json")
    assert adas != bos
    assert visit(homes, "cy", "replays/one.brg")[0]
    assert visit(homes, "bo") == (False, bos)
    assert {home.name for home in (tmp_path / "homes").iterdir()} == {"ada", "cy"}
    assert visit(Homes(tmp_path, 2, b"a new host key"), "ada") == (True, adas)


def test_the_oldest_replays_give_way(tmp_path):
    (tmp_path / "replays").mkdir()
    for time, name in enumerate(("old", "recent", "new")):
        (path := tmp_path / "replays" / name).write_bytes(bytes(REPLAY_BYTES // 2))
        os.utime(path, (time, time))
    trim_replays(tmp_path)
    assert {path.name for path in tmp_path.glob("replays/*")} == {"recent", "new"}
