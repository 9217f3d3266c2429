"""`brg edit` in a real terminal, and its map on a real server."""

import asyncio
import json
from pathlib import Path

import pytest

from battlerange.commands.edit import work_on
from brg_auto.agent import play_seat
from brg_auto.registry import find_bot
from brg_engine.errors import InputError
from brg_maps.catalog import choose_map, load_map, locate
from brg_maps.shelf import Shelf
from brg_protocol.address import Address
from brg_protocol.client.finder import find_server
from brg_protocol.client.session import Session
from brg_protocol.messages import Sit
from brg_protocol.replay import read_replay
from tests.support.bus import new_hello
from tests.support.processes import BRG, PATIENCE, Terminal, brief, serving


async def test_unsaved_work_outlives_a_kill_and_the_map_then_plays_on_a_server(home, tmp_path):
    path = tmp_path / "pond.toml"
    with Terminal(*BRG, "edit", path) as terminal:
        terminal.wait_for("No problems")
        terminal.press("4b ")
        terminal.wait_until(lambda: any(home.glob("drafts/*.json")))
        terminal.processes()[0].kill()
        terminal.wait_for("exit status")
    assert not path.exists()
    with Terminal(*BRG, "edit", path) as terminal:
        terminal.wait_for("This is your unsaved work")
        terminal.press("s")
        terminal.wait_for("Saved as")
        terminal.press("q")
        terminal.wait_for("exit status 0")
    made = load_map(str(path))
    assert (made.name, made.terrain[9][12:17]) == ("pond", ".~~~.")
    assert not any(home.glob("drafts/*"))

    with serving("--once", "--map", path, "--seats", 2, *brief(tmp_path)) as (server, where):
        found = await find_server(address := Address.parse(where))
        guests = (Session(address, found.id, new_hello(name), Sit()) for name in ("Red", "Blue"))
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(play_seat(guest, find_bot("auto")) for guest in guests))
        result = json.loads(server.communicate(timeout=PATIENCE)[0].splitlines()[-1])
    assert read_replay(Path(result["replay"])).setup.map == made


def test_what_is_named_opens_as_a_map_or_a_mission(home):
    shelf = Shelf(home)
    assert work_on("random:7", shelf, False).sketch.map == choose_map("random:7")
    staged = work_on("River", shelf, True)
    assert (staged.sketch.mission.map, staged.path) == (load_map("river"), None)
    staged.save(staged.sketch, path := shelf.place_for("mission", "Ford"))
    assert work_on("ford", shelf, False).path == path


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("rivr", "did you mean river"),
        (str(locate("design", "lancer")), "not a map or a mission"),
        (str(locate("map", "river").with_name("new.toml")), "for the stock files"),
        ("missing.txt", "cannot be read"),
        (__file__, "not valid TOML"),
    ],
)
def test_what_cannot_be_edited_is_refused_with_the_reason(name, reason, home):
    with pytest.raises(InputError, match=reason):
        work_on(name, Shelf(home), False)
